"""Illegal moves that are nearly legal. Only they find an engine that allows too much."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from rulewright.conform.planning.chart import Mask, Table
from rulewright.lang.spec import Action
from rulewright.lang.types import INT
from rulewright.run.interpreter import Interpreter, Value
from rulewright.run.moves import CHANCE, MAX_INTEGER, Move, Range
from rulewright.run.rules import State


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


def _domains(interpreter: Interpreter, action: Action) -> Iterator[Sequence[Value] | None]:
    """The well-formed values of each argument, or None for an integer."""
    for each in action.arguments:
        if each.name in action.one_of:
            yield sorted(set(interpreter.value(action.one_of[each.name])))
        else:
            yield None if each.type == INT else list(interpreter.domain(each.type))


class Prober:
    def __init__(self, table: Table, random: Random) -> None:
        self._table, self._rules, self._random = table, table.rules, random
        self._domains = {
            name: list(_domains(table.setup.interpreter, action))
            for name, action in table.spec.actions.items()
        }

    def probes(self, state: State, legal: Sequence[Move], past: Sequence[Move]) -> Iterator[Probe]:
        """A sample of the moves that break exactly one guard. `past` lends arguments, such as cells in use."""
        is_over = not legal and self._rules.winners(state) is not None
        for action in self._table.spec.actions.values():
            if not all(domain is None or domain for domain in self._domains[action.name]):
                continue
            for move in dict.fromkeys(self._candidates(action, legal, past)):
                if is_over:
                    yield Probe(move, "over", 0)
                elif action.is_chance != (move.by == CHANCE):
                    yield Probe(move, "actor", 0)
                elif len(broken := self._rules.broken_guards(state, move)) == 1:
                    flaw = next(at for at, guard in enumerate(action.guards) if guard is broken[0])
                    is_awaited = bool(legal) and move.by == legal[0].by != CHANCE and not action.arguments
                    onward = move._replace(by=(move.by + 1) % len(self._rules.players))
                    next_points = self._table.points(state, onward) if is_awaited else 0
                    yield Probe(move, flaw, self._table.points(state, move), next_points)

    def along(self, moves: Sequence[Move], states: Sequence[State]) -> list[list[Probe]]:
        """The probes that could be sent before each move of a game, and after the last."""
        legal_moves = self._rules.legal_moves
        return [list(self.probes(state, legal_moves(state), moves[:at])) for at, state in enumerate(states)]

    def _candidates(self, action: Action, legal: Sequence[Move], past: Sequence[Move]) -> Iterator[Move]:
        random, actors = self._random, self._rules.actors(action)
        kin = [move for move in legal if move.action == action.name]
        if kin:
            model = random.choice(kin)
            others = [actor for actor in (*self._rules.players, CHANCE) if actor != model.by]
            yield model.example()._replace(by=random.choice(others))
            for _ in range(3 if model.args else 0):
                yield Move(model.by, action.name, self._arguments(action, model.args, past))
        awaited = [move.by for move in legal[:1] if move.by in actors]
        for by in (*(() if kin else awaited * (1 + len(action.arguments))), random.choice(actors)):
            yield Move(by, action.name, self._arguments(action, [0] * len(action.arguments), past))

    def _arguments(self, action: Action, near: Sequence[Value], past: Sequence[Move]) -> tuple[Value, ...]:
        random, args = self._random, []
        for argument, domain, arg in zip(action.arguments, self._domains[action.name], near, strict=True):
            if domain is None:
                limits = [each for each in (arg if isinstance(arg, Range) else [arg]) if each is not None]
                number = random.choice(limits) + random.choice([-1, -1, -1, 0, 1, 1, 1, -50, 50])
                args.append(max(-MAX_INTEGER + 1, min(number, MAX_INTEGER - 1)))
                continue
            earlier = random.choice(past) if past and random.random() < 0.6 else None
            theirs = (
                zip(self._table.spec.actions[earlier.action].arguments, earlier.args, strict=True)
                if earlier
                else ()
            )
            used = [value for each, value in theirs if each.type == argument.type and value in domain]
            args.append(used[0] if used else random.choice(domain))
        return tuple(args)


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
    actions = tuple(dict.fromkeys(move.action for move in legal))
    situation, others = (past[-1].action if past else "", actions), []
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
