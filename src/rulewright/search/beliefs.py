"""The games that a player cannot tell from the true one.

They are made from what the player has seen alone. So two games that look the same give the very same worlds, and
nothing that is built on them can peek.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import zip_longest
from random import Random
from typing import NamedTuple

from rulewright.ir.analysis import body_of, hidden_arguments, showing_actions, variables_read, variables_set
from rulewright.ir.spec import Spec
from rulewright.search.policies import UNIFORM
from rulewright.semantics.codec import BadValue, Json
from rulewright.semantics.moves import CHANCE, Move, decode_move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.sights import sights_of
from rulewright.semantics.traces import Trace

MOST_WORLDS = 16
#: How many guesses at a hidden move are tried for one that fits.
_GUESSES = 6
#: In moves replayed: the effort to mend a world when none is left, and to vary each before a decision.
_MENDING, _VARYING = 30_000, 20
#: How far from what was seen a world is if it does not allow the move.
_ILLEGAL = 1000
_LEAST_WEIGHT = 0.005


class _Seen(NamedTuple):
    """Of one move."""

    #: With None for each argument that is `hidden`.
    move: Move
    hidden: tuple[int, ...]
    #: What it has shown, and the values of all that the player sees and that it could change.
    news: Json


class _World(NamedTuple):
    moves: list[Move]
    states: list[State]

    def then(self, move: Move, state: State) -> "_World":
        return _World([*self.moves, move], [*self.states, state])


class Belief:
    def __init__(self, rules: Rules, player: int, size: int = MOST_WORLDS) -> None:
        self._rules, self._player, self._size = rules, player, size
        self._seen, self._heard = list[_Seen](), list[Move]()
        #: The places of the hidden moves, each with a weight that falls while no other move is found to fit there.
        self._secrets: dict[int, float] = {}
        #: They have all got equally far. That is to the end, unless none could be found that goes on.
        self._worlds = [_World([], [rules.opening()])] * size
        #: How many moves it has replayed.
        self.steps, self._may_vary = 0, False
        setup = rules.setup
        if setup.start:  # The player has seen the moves that lead there too.
            opening = rules.state_of(setup.interpreter.opening())
            self._worlds, state = [_World([], [opening])] * size, opening
            for move in (decode_move(setup, each) for each in setup.start.moves):
                self._watch(state, move, state := rules.apply(state, move))

    def is_of(self, trace: Trace) -> bool:
        return trace.rules is self._rules and trace.moves[: len(self._heard)] == self._heard

    def worlds(self, trace: Trace, random: Random) -> list[State]:
        """Possible present states. There are none if no game was found that fits."""
        for before, move, after, _ in trace.turns(len(self._heard)):
            self._watch(before, move, after)
            self._heard.append(move)
        while (done := len(self._worlds[0].moves)) < len(self._seen):
            if not (further := self._advanced(done, random)):
                return []
            self._worlds = [further[at % len(further)] for at in range(self._size)]
        self._vary(random)
        return [each.states[-1] for each in self._worlds]

    def _watch(self, before: State, move: Move, after: State) -> None:
        """Nothing else looks at the true game."""
        spec = self._rules.spec
        hidden = () if move.by == self._player else hidden_arguments(spec, spec.actions[move.action])
        visible = move._replace(args=tuple(None if at in hidden else it for at, it in enumerate(move.args)))
        if hidden:
            self._secrets[len(self._seen)] = 1
            self._may_vary = True
        self._seen.append(_Seen(visible, hidden, self._news(before, move, after) if self._secrets else None))

    def _news(self, before: State, move: Move, after: State) -> Json:
        rules, player = self._rules, self._player
        public, private, shows = _in_sight(rules.spec, move.action)
        return [
            _sights(rules, before, move)[player].shown if shows else None,
            *(rules.evaluate(each, after) for each in public),
            *(rules.evaluate(each, after, player) for each in private),
        ]

    def _step(self, state: State, at: int, wanted: Move | None, random: Random) -> tuple[float, Move, State]:
        """The move at a place in the game: the one `wanted` if it fits, or else a guess. First comes its misfit."""
        rules, seen, best = self._rules, self._seen[at], (_ILLEGAL * 1.0, self._seen[at].move, state)
        tried, self.steps = set[Move](), self.steps + 1
        for move in self._guesses(state, seen, wanted, random):
            if move not in tried and not rules.refusal(state, move):
                tried.add(move)
                after = rules.apply(state, move)
                misfit = 0 if seen.news is None else _distance(seen.news, self._news(state, move, after))
                best = min(best, (misfit, move, after), key=lambda each: each[0])
                if not misfit:
                    break
        return best

    def _guesses(self, state: State, seen: _Seen, wanted: Move | None, random: Random) -> Iterator[Move]:
        if wanted or not seen.hidden:
            yield wanted or seen.move
        if seen.hidden and (kin := [it for it in self._rules.legal_moves(state) if it[:2] == seen.move[:2]]):
            for _ in range(_GUESSES):
                drawn = UNIFORM.choose(self._rules, state, kin, random)
                args = (drawn.args[at] if at in seen.hidden else it for at, it in enumerate(seen.move.args))
                yield seen.move._replace(args=tuple(args))
            if (
                seen.move.by == CHANCE
            ):  # The move may have shown what chance has drawn, however unlikely that was.
                yield from (each for each in random.sample(kin, len(kin)) if _looks_like(each, seen))

    def _advanced(self, at: int, random: Random) -> list[_World]:
        """The worlds that can go on with this move. If there is none, one is mended."""
        distinct = {each.states[-1]: each for each in self._worlds}.values()
        for told in self._revealed(at):
            replayed = (self._replayed(each, told, at + 1, random)[0] for each in distinct)
            if further := list(filter(None, replayed)):
                return further
        worlds = self._worlds if self._seen[at].hidden else distinct
        steps = [(each, *self._step(each.states[-1], at, None, random)) for each in worlds]
        if further := [each.then(move, state) for each, misfit, move, state in steps if not misfit]:
            return further
        world, least, *_ = min(steps, key=lambda each: each[1])
        effort = _MENDING if self._secrets else 0
        while effort > 0:
            other, cost = self._changed(world, random)
            effort -= cost
            if other:
                misfit, move, state = self._step(other.states[-1], at, None, random)
                if not misfit:
                    return [other.then(move, state)]
                # A worse one is taken at times, for two hidden moves may have to change together.
                if misfit <= least or random.random() < 0.05:
                    world, least = other, misfit
        return []

    def _revealed(self, at: int) -> Iterator[dict[int, Move | None]]:
        """If the move shows a value for each player: their last hidden moves, supposing that these are the values.

        Sealed bids are opened so. To guess them all would take long.
        """
        setup, news = self._rules.setup, self._seen[at].news
        shown = [value for thing in (news and news[0]) or () for value in thing.values()]
        for value in (each for each in shown if isinstance(each, list | dict)):
            values = list(value.values()) if isinstance(value, dict) else value
            places = (each for each in self._secrets if each <= at)
            last, told = {self._seen[each].move.by: each for each in places}, dict[int, Move | None]()
            for player, data in enumerate(values) if len(values) == len(self._rules.players) else ():
                if data is not None and player in last:
                    move, (position, *_), _ = self._seen[last[player]]
                    type = setup.spec.actions[move.action].arguments[position].type
                    with suppress(BadValue):
                        told[last[player]] = move.with_arg(position, setup.codec.decode(type, data, ""))
            if told and all(len(self._seen[each].hidden) == 1 for each in told):
                yield told

    def _vary(self, random: Random) -> None:
        """Worlds die out, and the rest are copied. This makes the copies differ again, as long as that succeeds."""
        effort, self._may_vary = _VARYING * self._size * self._may_vary, False
        while effort > 0:
            number = random.randrange(self._size)
            other, cost = self._changed(self._worlds[number], random, effort + _VARYING * self._size)
            self._worlds[number], effort = other or self._worlds[number], effort - cost
            self._may_vary |= other is not None

    def _changed(self, world: _World, random: Random, most: int = _MENDING) -> tuple[_World | None, int]:
        """The world with one hidden move drawn anew, if all still fits and the state is another. And the cost."""
        end = len(world.moves)
        if not (places := [each for each in self._secrets if end - most <= each < end]):
            return None, _GUESSES
        (place,) = random.choices(places, [self._secrets[each] for each in places])
        other, cost = self._replayed(world, {place: None}, end, random)
        self._secrets[place] = 1 if other else max(self._secrets[place] * 0.6, _LEAST_WEIGHT)
        return other, cost

    def _replayed(
        self, world: _World, changes: Mapping[int, Move | None], end: int, random: Random
    ) -> tuple[_World | None, int]:
        """Up to the end, with other moves at some places. None stands for a guess, which has to make a difference."""
        first, wanted = (
            min(changes),
            dict(enumerate(world.moves[min(changes) :], min(changes))) | dict(changes),
        )
        moves, states = world.moves[:first], world.states[: first + 1]
        for at in range(first, end):
            misfit, move, state = self._step(states[-1], at, wanted.get(at), random)
            if misfit or (changes[first] is None and state == world.states[at + 1]):
                return None, at - first + _GUESSES
            moves.append(move)
            states.append(state)
        return _World(moves, states), end - first + _GUESSES


_sights = lru_cache(maxsize=4096)(sights_of)


@lru_cache(maxsize=1024)
def _in_sight(spec: Spec, action: str) -> tuple[list[str], list[str], bool]:
    """Of what an action can change: what all see, and what one player does. And whether it shows anything."""
    changed = variables_set(spec, *body_of(spec, spec.actions[action].effect))
    secrets = [each.function for each in spec.theorems.values() if each.kind == "secret" and each.function]
    public, private = (
        [name for name in names if changed & variables_read(spec, *body_of(spec, name))]
        for names in (spec.observables.values(), [*spec.views.values(), *secrets])
    )
    return public, private, action in showing_actions(spec)


def _looks_like(move: Move, seen: _Seen) -> bool:
    return move == move.example() and all(
        at in seen.hidden or it == seen.move.args[at] for at, it in enumerate(move.args)
    )


def _distance(one: Json, other: Json) -> float:
    """It tells a world that is nearly right from one that is far off."""
    if one == other:
        return 0
    if isinstance(one, dict) and isinstance(other, dict):
        return sum(_distance(one.get(key), other.get(key)) for key in one | other) or 1
    if isinstance(one, list) and isinstance(other, list):
        return sum(_distance(*pair) for pair in zip_longest(one, other)) or 1
    return 2 - 1 / abs(one - other) if type(one) is type(other) is int else 2
