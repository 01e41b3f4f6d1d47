"""Illegal moves that are nearly legal. Only they find an engine that allows too much."""

import time
from collections import Counter, deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

from rulewright.conform.planning.near_misses import MOST_WAYS_SOUGHT, PATIENCE, some_of, ways_to_fail
from rulewright.conform.planning.oracle import Oracle
from rulewright.ir.spec import Action
from rulewright.ir.types import MultisetType, SetType
from rulewright.search.coverage import Mask
from rulewright.semantics.families import Family
from rulewright.semantics.interpreter import Value
from rulewright.semantics.moves import CHANCE, MAX_INTEGER, Move, Range
from rulewright.semantics.rules import State

#: A way to fail that has been found this often has had its share of effort.
_FINDS = 10
#: In one state, no more actions than these are guessed at, so that a game with very many still gets on.
_MOST_GUESSED = 24
_SHARE, _SHARE_IF_NEW = 0.35, 0.5


class Probe(NamedTuple):
    move: Move
    #: The position of the one guard that it breaks, or why it is refused whatever the guards say.
    flaw: int | str
    points: Mask
    #: What the guards would make of the same move by the next player. Engines mix players up.
    next_points: Mask = 0

    @property
    def kind(self) -> Hashable:
        return self.move.action, self.flaw, self.points, self.next_points


class Prober:
    """Guesses near misses, and has the spec list those that a guess would seldom hit.

    `effort` counts what has gone into each way to fail, and may be shared between games.
    """

    def __init__(
        self,
        oracle: Oracle,
        random: Random,
        effort: Counter[Hashable] | None = None,
        lacks: Collection[str] = (),
    ) -> None:
        self._oracle, self._rules, self._random = oracle, oracle.rules, random
        self._effort = Counter[Hashable]() if effort is None else effort
        self._domains = oracle.near_misses.domains
        self._actions = [
            action
            for name, action in oracle.spec.actions.items()
            if name not in lacks and all(domain is None or domain for domain in self._domains[name])
        ]
        self._ways = [way for way in ways_to_fail(oracle.spec) if way.action not in lacks]
        #: For each action, a legal move from each of the last states in which it had one.
        self._lately_legal = {name: deque[Move](maxlen=6) for name in oracle.spec.actions}

    def probes(self, state: State, legal: Sequence[Move], past: Sequence[Move]) -> Iterator[Probe]:
        """A sample of the moves that break exactly one guard. `past` lends arguments, such as cells in use."""
        is_over = not legal and self._rules.winners(state) is not None
        guessed = some_of(self._actions, _MOST_GUESSED, self._random)
        guesses = (move for action in guessed for move in self._guesses(action, legal, past))
        moves = dict.fromkeys([*guesses, *(() if is_over else self._listed(state))])
        return (Probe(each, "over", 0) for each in moves) if is_over else self.among(moves, state, legal)

    def among(self, moves: Iterable[Move], state: State, legal: Sequence[Move]) -> Iterator[Probe]:
        """Those that are probes, in a game that goes on."""
        actions = self._oracle.spec.actions
        for move in (each._replace(args=tuple(map(self._single, each.args))) for each in moves):
            if actions[move.action].is_chance != (move.by == CHANCE):
                yield Probe(move, "actor", 0)
            elif (flaw := self._oracle.lone_flaw(state, move)) is not None:
                is_awaited = bool(legal) and move.by == legal[0].by != CHANCE and not move.args
                onward = move._replace(by=(move.by + 1) % len(self._rules.players))
                next_points = self._oracle.rules.points(state, onward) if is_awaited else 0
                yield Probe(move, flaw, self._oracle.rules.points(state, move), next_points)

    def along(self, moves: Sequence[Move], states: Sequence[State]) -> list[list[Probe]]:
        """The probes that could be sent before each move of a game, and after the last."""
        legal_moves = self._rules.legal_moves
        return [list(self.probes(state, legal_moves(state), moves[:at])) for at, state in enumerate(states)]

    def _listed(self, state: State) -> Iterator[Move]:
        """Each way to fail is sought in every state at first, and ever less often once it has had its share."""
        near_misses, random = self._oracle.near_misses, self._random
        for way in some_of(self._ways, MOST_WAYS_SOUGHT, random):
            if random.random() * self._effort[way] <= PATIENCE:
                self._effort[way] += near_misses.costs[way.action]
                if move := near_misses.find(way, state, random):
                    self._effort[way] += PATIENCE // _FINDS
                    yield move

    def _single(self, arg: Value) -> Value:
        return _within_limits(self._random.choice(arg.limits)) if isinstance(arg, Range) else arg

    def _guesses(self, action: Action, legal: Sequence[Move], past: Sequence[Move]) -> Iterator[Move]:
        random, actors = self._random, self._rules.actors(action)
        kin = [move for move in legal if move.action == action.name]
        if kin:
            model = random.choice(kin)
            model = model.drawn(random) if isinstance(model, Family) else model
            others = [actor for actor in (*self._rules.players, CHANCE) if actor != model.by]
            yield model.example()._replace(by=random.choice(others))
            for _ in range(3 if model.args else 0):
                yield Move(model.by, action.name, self._arguments(action, model.args, past))
            if len(model.args) > 1:
                # Two arguments at random seldom make any sense together.
                position, lately = random.randrange(len(model.args)), self._lately_legal[action.name]
                yield model.example().with_arg(position, self._arguments(action, model.args, past)[position])
                lately.append(model.example())
                yield random.choice(lately)
        awaited = [move.by for move in legal[:1] if move.by in actors]
        for by in (*(() if kin else awaited * (1 + len(action.arguments))), random.choice(actors)):
            yield Move(by, action.name, self._arguments(action, [0] * len(action.arguments), past))

    def _arguments(self, action: Action, near: Sequence[Value], past: Sequence[Move]) -> tuple[Value, ...]:
        random, args = self._random, []
        for argument, domain, arg in zip(action.arguments, self._domains[action.name], near, strict=True):
            if isinstance(argument.type, SetType | MultisetType):
                args.append(self._nearly(argument.type, arg or ()))
                continue
            if domain is None:
                limits = [each for each in (arg if isinstance(arg, Range) else [arg]) if each is not None]
                number = random.choice(limits) + random.choice([-1, -1, -1, 0, 1, 1, 1, -50, 50])
                args.append(_within_limits(number))
                continue
            earlier = random.choice(past) if past and random.random() < 0.6 else None
            theirs = (
                zip(self._oracle.spec.actions[earlier.action].arguments, earlier.args, strict=True)
                if earlier
                else ()
            )
            used = [value for each, value in theirs if each.type == argument.type and value in domain]
            args.append(used[0] if used else random.choice(domain))
        return tuple(args)

    def _nearly(self, type: SetType | MultisetType, items: Collection[Value]) -> Value:
        """With an item more or less, or both."""
        random, values = self._random, list(self._oracle.setup.interpreter.domain(type.item))
        kept = random.sample(sorted(items), max(len(items) - random.randrange(2), 0))
        changed = [*kept, *random.choices(values, k=random.randrange(2))]
        return frozenset(changed) if isinstance(type, SetType) else tuple(sorted(changed))


def _within_limits(number: int) -> int:
    return max(-MAX_INTEGER + 1, min(number, MAX_INTEGER - 1))


def situation_of(legal: Sequence[Move], past: Sequence[Move]) -> tuple[str, tuple[str, ...]]:
    """The last action, and the legal ones."""
    return past[-1].action if past else "", tuple(dict.fromkeys(move.action for move in legal))


class Ration:
    """The time for probes. In a game with many actions they would take nearly all, and no game would get far."""

    def __init__(self) -> None:
        self._began, self._spent, self._visits = time.monotonic(), 0.0, Counter[Hashable]()

    @contextmanager
    def asked(self, situation: Hashable) -> Iterator[bool]:
        """Whether there is time now. A situation that has seldom been probed is the last to go without."""
        now, share = time.monotonic(), _SHARE_IF_NEW if self._visits[situation] < _FINDS else _SHARE
        has_time = self._spent <= share * (now - self._began)
        self._visits[situation] += has_time
        yield has_time
        self._spent += time.monotonic() - now


def rarest(
    probes: Iterable[Probe],
    legal: Sequence[Move],
    past: Sequence[Move],
    sent: Counter[Hashable],
    random: Random,
    zeal: float = 3,
) -> Iterator[Probe]:
    """Each probe of a new kind and, the less often the more of its kind have been `sent`, one of the others.

    Probes are of one kind if they reach the same points, after the same action and beside the same legal ones.
    """
    situation, others = situation_of(legal, past), []
    actions = situation[1]
    for probe in probes:
        kind = probe.kind, situation
        # Where only an argument is wrong, one kind holds many cases: each cell, and each reason against it.
        cases = 10 if probe.move.action in actions and probe.move.args else 1
        if not sent[kind]:
            sent[kind] += 1
            yield probe
        elif random.random() * sent[kind] < zeal * cases:
            others.append((probe, kind))
    if others:
        probe, kind = min(others, key=lambda each: sent[each[1]])
        sent[kind] += 1
        yield probe
