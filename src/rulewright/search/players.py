"""Computer players. Each is given by its number of playouts a move, which is 0 for random play."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from rulewright.compiler.layout import Overflow
from rulewright.compiler.memory import FULL_TANK
from rulewright.compiler.rules import NativeRules
from rulewright.ir.analysis import hidden_arguments
from rulewright.search.beliefs import MOST_WORLDS, Belief
from rulewright.search.native.searching import MOST_PLAYOUTS, Option, TreeSearch
from rulewright.search.policies import UNIFORM, Luck
from rulewright.search.rollouts import program_of, rollout
from rulewright.search.standing import LONG, standing_in, usual_length
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

#: A game of fewer than `_SHORT` moves gets ten times as many: they cost little, and one slip decides it.
PLAYOUTS, _SHORT = 400, 30
#: The playouts where many games are wanted, and the work for them all: a few seconds, counted as fuel.
BRIEF, _WORK = 30, 3 * FULL_TANK
_LONGEST = 1000
#: The playouts for which one more world is worth its cost.
_A_WORLD = 12
#: What it costs to replay one move in Python.
_A_STEP = 100_000
_POLICIES = f"random, search, or search:N with N playouts a move, from 1 to {MOST_PLAYOUTS:,}"


def playouts_of(policy: str, rules: Rules) -> int:
    if policy == "random":
        return 0
    if policy == "search":
        return PLAYOUTS * (10 if usual_length(rules) < _SHORT else 1)
    if not (given := re.fullmatch(r"search:([0-9]{1,9})", policy)) or not 0 < int(given[1]) <= MOST_PLAYOUTS:
        raise RulewrightError(f"unknown policy '{policy}'. The policies are {_POLICIES}.")
    return int(given[1])


def lineup(policies: Sequence[str], rules: Rules) -> tuple[int, ...]:
    """From one policy for all players, or one for each."""
    players = len(rules.players)
    if len(policies) not in (1, players):
        raise RulewrightError(
            f"--play is given {len(policies)} times. Give it once for all players, or once for each of the"
            f" {players}, as {_POLICIES}."
        )
    return tuple(playouts_of(each, rules) for each in policies) * (players // len(policies))


def policy_name(playouts: int) -> str:
    return f"search:{playouts}" if playouts else "random"


class Searcher:
    """One player of one game, by Monte Carlo tree search in the worlds that fit all that the player has seen."""

    def __init__(self, rules: Rules, player: int, playouts: int, *, peeks: bool = False) -> None:
        spec, self._player, self._playouts = rules.spec, player, playouts
        self._has_secrets = not peeks and any(hidden_arguments(spec, each) for each in spec.actions.values())
        if self._has_secrets and rules.setup.position is not None:
            raise RulewrightError(
                "a computer player needs the whole game from its opening, for a position does not say who knows what"
            )
        try:
            if not isinstance(rules, NativeRules):
                raise Overflow
            self._rules, self._standing = rules, standing_in(rules)
            self._tree = program_of(
                TreeSearch,
                rules.build,
                len(rules.players),
                self._standing.measures,
                self._standing.all_can_lose,
            )
        except Overflow:
            raise RulewrightError(f"{spec.name} is too large for native code, which search needs") from None
        self._new_belief = partial(Belief, rules, player, min(max(playouts // _A_WORLD, 2), MOST_WORLDS))
        self._belief, self._positions = self._new_belief(), Counter[str]()
        #: How many of its moves were made at random, for want of a search.
        self.unsearched = self._burnt = 0

    @property
    def work(self) -> int:
        """So far, in fuel. Unlike time, that is the same in every run."""
        return self._burnt + self._belief.steps * _A_STEP

    def options(self, trace: Trace, random: Random) -> list[list[Option]]:
        """The legal moves that the search has tried, by action. The most visited come first."""
        worlds = [trace.state]
        if self._has_secrets:
            self._belief = self._belief if self._belief.is_of(trace) else self._new_belief()
            worlds = self._belief.worlds(trace, random)
        if not (native := [each for each in worlds if isinstance(each, bytes)]):
            return []
        cutoff, luck = self._standing.cutoff(native[0]), Luck(random.getrandbits(64))
        self._burnt -= self._tree.work
        found = self._tree.options(self._rules.settings, native, self._player, self._playouts, cutoff, luck)
        self._burnt += self._tree.work
        legal = ([it for it in each if not self._rules.refusal(trace.state, it.move)] for each in found)
        ranked = (sorted(each, key=lambda it: (it.visits, it.value), reverse=True) for each in legal if each)
        return sorted(ranked, key=lambda each: (_visits(each), each[0].value), reverse=True)

    def move(self, trace: Trace, random: Random) -> Move:
        rules = self._rules
        own = [each for each in rules.legal_moves(trace.state) if each.by == self._player]
        if own == [own[0].example()]:
            return own[0]
        if not (options := self.options(trace, random)):
            self.unsearched += 1
            return UNIFORM.choose(rules, trace.state, own, random)
        if options[1:]:
            position = repr(
                [rules.view(trace.state, self._player), sorted(it[0].move.action for it in options)]
            )
            self._positions[position] += 1
            if (
                self._positions[position] > 2
            ):  # It is going round in circles, as with offers that nobody accepts.
                return random.choices(options, [_visits(each) ** 2 for each in options])[0][0].move
        return options[0][0].move


def _visits(options: Sequence[Option]) -> int:
    return sum(each.visits for each in options)


class Players:
    """The policy for one game, whose trace it follows. If several may move, `UNIFORM` says who does."""

    def __init__(self, trace: Trace, playouts: Sequence[int], *, peeks: bool = False) -> None:
        self._trace = trace
        self.searchers = {
            player: Searcher(trace.rules, player, each, peeks=peeks)
            for player, each in enumerate(playouts)
            if each
        }

    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        move = UNIFORM.choose(rules, state, legal, random)
        if move.by == CHANCE or move.by not in self.searchers:
            return move
        return self.searchers[move.by].move(self._trace, Random(random.randrange(2**32)))


def competent_games(rules: Rules, random: Random, fewest: int, most: int) -> Iterator[Trace]:
    """Games between players with `BRIEF` playouts. There are none if so few would be too much work."""
    if usual_length(rules) > LONG:
        return
    work = 0
    for number in range(1, most + 1):
        try:
            players = Players(trace := Trace(rules), [BRIEF] * len(rules.players))
        except RulewrightError:
            return
        rollout(trace, players, random, _LONGEST)
        work += sum(each.work for each in players.searchers.values())
        if number == 1 and work * fewest > _WORK:
            return
        yield trace
        if work > _WORK and number >= fewest:
            return
