"""Finding the games that are worth an engine's time.

The spec plays much faster than most engines. So it tries many games, varies the best, and passes on those
that reach what has been reached least.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from math import fsum
from operator import attrgetter, or_
from random import Random

from rulewright.conform.planning.features import (
    ANOTHER_PLAYER,
    SAME_PLAYER,
    Ended,
    Paired,
    Reached,
    Table,
    further_features,
    plain_features,
)
from rulewright.conform.planning.near_misses import MOST_WAYS_SOUGHT, PATIENCE, some_of, ways_to_fail
from rulewright.conform.planning.oracle import Oracle, oracle_for
from rulewright.search.coverage import Mask, bits
from rulewright.search.guided import Trial, guided_games
from rulewright.search.native.playing import THE_END
from rulewright.search.parameters import cost_of_a_move
from rulewright.search.players import Players
from rulewright.search.policies import UNIFORM, Policy, Weighted
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import Move, decode_move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

#: A game is given up as unfinished after this many moves.
LONGEST_GAME = 1000
#: While no game has ended, some get this many moves instead: the game may just be a long one.
MARATHON = 10_000
_SHORTLIST, _FEW = 60, 4
#: How often, for one board, a state is searched for a near miss.
_MOST_SEARCHES = 20_000
#: A game counts as at least this many moves, so that a small game is tried on many boards too.
_LEAST_COST = 50
#: There are many more pairs than points, and one shows less.
_WEIGHT_OF_A_PAIR = 0.1
_PLAYOUTS, _LONGEST_PLAYED_WELL = 16, 2000


@dataclass(frozen=True)
class Plan:
    """Legal moves, and the policy by which to go on if an engine takes another way."""

    moves: tuple[Move, ...]
    policy: Policy
    features: frozenset[Hashable] = frozenset()
    longest: int = LONGEST_GAME
    #: Illegal moves that few states give room to, each with the number of moves before it.
    near_misses: Sequence[tuple[int, Move]] = ()

    def from_the_beginning(self, setup: Setup) -> "Plan":
        """An engine gets to the setup's start by the moves that lead there."""
        earlier = tuple(decode_move(setup, each) for each in setup.start.moves) if setup.start else ()
        later = [(len(earlier) + at, move) for at, move in self.near_misses]
        return Plan(earlier + self.moves, self.policy, self.features, len(earlier) + self.longest, later)


@dataclass(frozen=True)
class Steered:
    """Another policy's move gives way to one that keeps off the points to `avoid`, or reaches one to `seek`."""

    policy: Policy
    oracle: Oracle
    avoid: Mask
    seek: Mask = 0

    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        move = self.policy.choose(rules, state, legal, random)
        points = self.oracle.rules.points(state, move) if self.avoid or self.seek else 0
        finds_nothing = bool(self.seek) and not points & self.seek
        for _ in range(4 if points & self.avoid else int(finds_nothing)):
            other = UNIFORM.choose(rules, state, legal, random)
            its_points = self.oracle.rules.points(state, other)
            if not its_points & self.avoid and (points & self.avoid or its_points & self.seek):
                return other
        return move


@dataclass(frozen=True)
class Frontier:
    """What a test seeks beyond single points: every ending at this table, and pairs of `rare` points."""

    table: Table
    rare: Mask = 0
    #: The actions that the engine does not have.
    lacks: frozenset[str] = frozenset()
    #: Games to start from.
    earlier: Sequence[Sequence[Move]] = ()
    #: The search goes on for this long, even if its effort is spent.
    seconds: float = 0
    #: Whether computer players are to play one of the games. They reach positions that random play does not.
    has_players: bool = False


@dataclass(frozen=True)
class Campaign:
    """To find games of about `wanted` moves in all, by trying `effort` moves. Both are less on a large board."""

    setup: Setup
    seen: Mapping[Hashable, int]
    seed: int
    effort: int
    wanted: int
    #: The points to keep off where there is a choice.
    avoid: Mask = 0
    first_policy: Policy | None = None
    longest: int = LONGEST_GAME
    #: Whether Hypothesis is to draw the games, in place of guided play.
    is_drawn: bool = False
    frontier: Frontier | None = None


class Trials:
    """The games that a campaign tries. One is worth the more, the rarer its features are among the `counts`."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self.oracle, self.random = campaign, oracle_for(campaign.setup), Random(campaign.seed)
        self.counts, self.features = Counter(campaign.seen), dict[Trial, frozenset[Hashable]]()

    def __iter__(self) -> Iterator[Trial]:
        campaign, frontier = self._campaign, self._campaign.frontier
        known = defaultdict[str, Mask](int, {THE_END: 0} if frontier else {})
        for feature in self.counts:
            if isinstance(feature, Reached):
                known[feature.action] |= 1 << feature.point
            elif isinstance(feature, Ended) and frontier and feature.table == frontier.table:
                known[THE_END] |= 1 << feature.point
        return guided_games(
            self.oracle.rules,
            self.worth,
            self.random,
            campaign.longest,
            first=campaign.first_policy,
            known=known,
            steered=self._steered,
            sought=self._partners,
            earlier=frontier.earlier if frontier else (),
        )

    def worth(self, trial: Trial) -> float:
        if trial not in self.features:
            self.features[trial] = self._features(trial.trace)
        counts = Counter((self.counts.get(it, 0), isinstance(it, Paired)) for it in self.features[trial])
        # `fsum` is exact, so the order of a set, which differs between processes, cannot change a choice.
        novelty = fsum(
            features * (_WEIGHT_OF_A_PAIR if is_pair else 1) / (1 + count) ** 2
            for (count, is_pair), features in counts.items()
        )
        return float(novelty / (self.length(trial.trace) + 20) ** 0.5)

    def played_well(self) -> Iterator[Plan]:
        """One game, if the spec can be searched. Its players may peek, since only the moves count."""
        trace = Trace(self.oracle.rules)
        with suppress(RulewrightError):
            players = Players(trace, [_PLAYOUTS] * len(trace.rules.players), peeks=True)
            rollout(trace, players, self.random, _LONGEST_PLAYED_WELL, traces=True)
            yield Plan(tuple(trace.moves), UNIFORM, self._features(trace), len(trace.moves))

    def length(self, trace: Trace) -> int:
        """How much of it is worth sending. A test sends a very long game only for the sake of its end."""
        is_cut = self._campaign.frontier and trace.winners is None
        return min(len(trace.moves), LONGEST_GAME) if is_cut else len(trace.moves)

    def _features(self, trace: Trace) -> frozenset[Hashable]:
        avoid, frontier, length = self._campaign.avoid, self._campaign.frontier, self.length(trace)
        if avoid:  # The engine goes wrong there, so the rest would not be compared.
            length = next((at for at, points in enumerate(trace.points[:length]) if points & avoid), length)
        further = further_features(trace, length, frontier.table, frontier.rare) if frontier else ()
        return frozenset(plain_features(trace, self.oracle.opening_points, length).union(further))

    def _steered(self, policy: Policy) -> Policy:
        campaign = self._campaign
        if campaign.frontier and isinstance(policy, Weighted):
            policy = policy.without(campaign.frontier.lacks)
        return Steered(policy, self.oracle, campaign.avoid) if campaign.avoid else policy

    def _partners(self, trace: Trace) -> Mask:
        """At times, the rare points that have not yet followed one of those in a game."""
        rare = self._campaign.frontier.rare if self._campaign.frontier else 0
        if not (held := list(bits(reduce(or_, trace.points, 0) & rare))) or self.random.random() < 0.5:
            return 0
        first, how = self.random.choice(held), self.random.choice([SAME_PLAYER, ANOTHER_PLAYER])
        return sum(1 << each for each in bits(rare) if Paired(how, first, each) not in self.counts)


def generate(campaign: Campaign) -> list[Plan]:
    trials, cost, frontier = Trials(campaign), cost_of_a_move(campaign.setup), campaign.frontier
    effort, wanted, tried = campaign.effort / cost, campaign.wanted / cost**0.5, iter(trials)
    if not effort:
        return []
    fewest, end = (_FEW + len(frontier.earlier), time.monotonic() + frontier.seconds) if frontier else (0, 0)
    while effort > 0 or len(trials.features) < fewest or time.monotonic() < end:
        effort -= max(next(tried).played, _LEAST_COST // 2)

    plans, rest = list[Plan](), list(trials.features)
    if frontier and frontier.has_players:
        plans += trials.played_well()
    ranked = sorted(rest, key=attrgetter("worth"), reverse=True)
    rare, best_few = _must_be_played(trials, ranked), set(ranked[:_SHORTLIST])
    while rare or (rest and wanted > 0):
        # Every third game is taken unjudged, for an engine can go wrong where the spec sees nothing special.
        shortlist = [] if len(plans) % 3 == 2 else [each for each in rest if each in best_few]
        best = max(rare or shortlist or rest[:1], key=trials.worth)
        rest.remove(best)
        needs, length = rare.pop(best, {}), trials.length(best.trace)
        its_features, misses = trials.features[best].union(needs), list(filter(None, needs.values()))
        if wanted <= 0 and all(needs.values()):
            its_features, length = frozenset(needs), max(at for at, _ in misses)
        plans.append(
            Plan(tuple(best.trace.moves[:length]), best.policy, its_features, campaign.longest, misses)
        )
        trials.counts.update(its_features)
        wanted -= max(length, _LEAST_COST)
    return plans


def _must_be_played(
    trials: Trials, games: list[Trial]
) -> dict[Trial, dict[Hashable, tuple[int, Move] | None]]:
    """The shortest game that ends, and the best that gives room to each way to fail, unless enough games have."""
    oracle, seen, random = trials.oracle, trials.counts, trials.random
    found = defaultdict[Trial, dict[Hashable, tuple[int, Move] | None]](dict)
    ends = [each for each in games if each.trace.moves and each.trace.winners is not None]
    if ends and not seen["an end"]:
        found[min(ends, key=lambda each: len(each.trace.moves))]["an end"] = None
    places = [
        (each, at)
        for each in games
        for at in range(1, trials.length(each.trace) + (each.trace.winners is None))
    ]
    # Each way has native code of its own, so a spec with very many gets to them bit by bit.
    ways = some_of(
        [each for each in ways_to_fail(oracle.spec) if seen[each] < _FEW], MOST_WAYS_SOUGHT, random
    )
    for way in ways:
        most = min(_MOST_SEARCHES // len(ways), PATIENCE // oracle.near_misses.costs[way.action])
        for trial, at in map(places.__getitem__, sorted(some_of(range(len(places)), most, random))):
            if move := oracle.near_misses.find(way, trial.trace.states[at], random):
                found[trial][way] = at, move
                break
    return found
