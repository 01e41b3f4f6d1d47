"""A game that can be played: legal moves, their results, and what can be seen."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Protocol, TypeAlias

from rulewright.ir.analysis import bounds
from rulewright.ir.instrumenting import OBSERVABLES, guards_of, instrumented, recording
from rulewright.ir.nodes import Local
from rulewright.ir.source import Diagnostic, SpecError
from rulewright.ir.spec import Action, Guard, Theorem
from rulewright.ir.types import INT
from rulewright.semantics.codec import Json
from rulewright.semantics.interpreter import MAX_DOMAIN, Frame, Interpreter, Value, Values
from rulewright.semantics.moves import CHANCE, Move, Range, encode_actor
from rulewright.semantics.setup import Setup

#: A position. It never changes, and equal positions are equal. Only `Rules` looks inside.
State: TypeAlias = Hashable

#: How many combinations the finite arguments of one action may have.
MAX_COMBINATIONS = 1_000_000


class Checker(Protocol):
    def __call__(self, state: State, after: State | None = None) -> list[Theorem]:
        """The invariants that are false of a state, or the transition theorems that are false of it and the next."""


class Rules:
    """Every method here follows the interpreter, and so defines what a faster subclass must do."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.spec = setup, setup.spec
        self._interpreter = setup.interpreter
        self.players = tuple(self._interpreter.domain(self.spec.players))
        for action in self.spec.actions.values():
            sizes = [
                len(self._interpreter.domain(each.type)) for each in action.arguments if each.type != INT
            ]
            if prod(sizes) > MAX_COMBINATIONS:
                message = f"the arguments of '{action.name}' would have {prod(sizes):,} combinations"
                hint = f"The limit is {MAX_COMBINATIONS:,}. Split the move into several."
                raise SpecError([Diagnostic(action.arguments[-1].span, message, hint)])

    def values(self, state: State) -> Values:
        """The state's variables, as the interpreter has them."""
        assert isinstance(state, tuple)
        return state

    def state_of(self, values: Values) -> State:
        return values

    def opening(self) -> State:
        """Where play begins."""
        start = self.setup.start
        return self.state_of(start.state if start else self._interpreter.opening())

    def winners(self, state: State) -> frozenset[int] | None:
        winners: frozenset[int] | None = self._interpreter.call(self.spec.outcome, (), self.values(state))
        return winners

    def legal_moves(self, state: State) -> list[Move]:
        """In the order of actions, actors and arguments. An integer that only has limits is a `Range`."""
        if self.winners(state) is not None:
            return []
        return self.lister(*self.spec.actions.values())(state)

    def lister(self, *actions: Action) -> Callable[[State], list[Move]]:
        """What lists the moves that meet the guards of these actions, which need not be the spec's."""
        return lambda state: [
            move for each in actions for move in self._legal_moves(each, self.values(state))
        ]

    def _legal_moves(self, action: Action, now: Values) -> Iterator[Move]:
        value, domain = self._interpreter.value, self._interpreter.domain
        domains = [[0] if each.type == INT else domain(each.type) for each in action.arguments]
        for by, *args in product(self.actors(action), *domains):
            frame = self.frame(Move(by, action.name, tuple(args)), now)
            options: list[list[Value]] = [[arg] for arg in args]
            for position, argument in enumerate(action.arguments):
                if argument.type == INT:
                    limits = bounds(action, argument)
                    low: Value = max((value(each, frame) for each in limits.lows), default=None)
                    high: Value = min((value(each, frame) for each in limits.highs), default=None)
                    options[position] = (
                        list(numbers_to_try(argument, low, high)) if limits.others else [Range(low, high)]
                    )
            for move in (Move(by, action.name, chosen) for chosen in product(*options)):
                frame = self.frame(move.example(), now)
                if all(value(guard.condition, frame) for guard in action.guards):
                    yield move

    def actors(self, action: Action) -> tuple[int, ...]:
        return (CHANCE,) if action.is_chance else self.players

    def broken_guards(self, state: State, move: Move) -> list[Guard]:
        """The action's guards that are false. `refusal` also knows of the game's end and the wrong kind of actor."""
        frame = self.frame(move, self.values(state))
        guards = self.spec.actions[move.action].guards
        return [guard for guard in guards if not self._interpreter.value(guard.condition, frame)]

    def refusal(self, state: State, move: Move) -> str | None:
        """The id of the rule that forbids a move, or None if it is legal."""
        action = self.spec.actions[move.action]
        if self.winners(state) is not None:
            return self.spec.definitions[self.spec.outcome].rule
        if action.is_chance != (move.by == CHANCE):
            return action.rule
        return next((guard.rule for guard in self.broken_guards(state, move)), None)

    def apply(self, state: State, move: Move) -> State:
        """The state after a legal move."""
        effect = self.spec.actions[move.action].effect
        return self.state_of(self._interpreter.step(effect, move.values, self.values(state)))

    def odds(self, state: State, move: Move) -> int:
        weight = self.spec.actions[move.action].odds
        if weight is None:
            return 1
        return int(self._interpreter.value(weight, self.frame(move, self.values(state))))

    def outcomes(self, state: State, moves: Iterable[Move]) -> dict[Move, int]:
        """The weight of each single move that these legal moves of chance stand for."""
        odds: dict[Move, int] = {}
        for move in moves:
            for argument, arg in zip(self.spec.actions[move.action].arguments, move.args, strict=True):
                if isinstance(arg, Range):
                    numbers_to_try(argument, *arg.limits)
            odds |= {single: max(self.odds(state, single), 0) for single in move.spelt_out()}
        return odds

    def is_stuck(self, state: State) -> bool:
        return self.winners(state) is None and not self.legal_moves(state)

    def to_move(self, state: State) -> list[int]:
        return sorted({move.by for move in self.legal_moves(state)})

    def observe(self, state: State) -> dict[str, Json]:
        """Every observable, with `to_move` and `winners`."""
        seen = {name: self.evaluate(function, state) for name, function in self.spec.observables.items()}
        return seen | {"to_move": [encode_actor(self.setup, actor) for actor in self.to_move(state)]}

    def view(self, state: State, player: int) -> dict[str, Json]:
        """What everybody observes, and what this player alone sees."""
        own = {name: self.evaluate(function, state, player) for name, function in self.spec.views.items()}
        return self.observe(state) | own

    def evaluate(self, function: str, state: State, *args: Value, after: State | None = None) -> Json:
        """The value of any definition, as JSON."""
        next_values = () if after is None else self.values(after)
        value = self._interpreter.call(function, args, self.values(state), next_values)
        return self.setup.codec.encode(self.spec.definitions[function].body.type, value)

    def holds(self, theorem: Theorem, state: State, after: State | None = None) -> bool:
        """Whether an invariant is true of a state, or a transition theorem of a state and the next."""
        assert theorem.function is not None
        return bool(self.evaluate(theorem.function, state, after=after))

    def checker(self, claims: Sequence[Theorem]) -> Checker:
        return lambda state, after=None: [each for each in claims if not self.holds(each, state, after)]

    def opening_points(self) -> int:
        """Points are a bit mask, in which each has the place of its number."""
        return (
            0 if self.setup.start else self._points_of(self.spec.opening, (), self._interpreter.blank_state())
        )

    def points(self, state: State, move: Move) -> int:
        """Those of all the move's guards and, if it is legal, of its effects and the observables after."""
        now, effect = self.values(state), self.spec.actions[move.action].effect
        of_guards = sum(1 << each for each in self._tracer.call(guards_of(move.action), move.values, now))
        return of_guards | (0 if self.refusal(state, move) else self._points_of(effect, move.values, now))

    def _points_of(self, effect: str, args: Values, now: Values) -> int:
        after = self._tracer.step(recording(effect), args, (*now, frozenset()))
        return sum(1 << each for each in after[-1] | self._tracer.call(OBSERVABLES, (), after))

    @cached_property
    def _tracer(self) -> Interpreter:
        return Interpreter(instrumented(self.spec), self._interpreter.parameters, self.setup.readings)

    def frame(self, move: Move, now: Values) -> Frame:
        """What the guards of a move are evaluated in."""
        names = (each.name for each in self.spec.actions[move.action].locals)
        return Frame(dict(zip(names, move.values, strict=True)), now)


def numbers_to_try(argument: Local, low: int, high: int) -> range:
    """The values of an integer argument that cannot stand as a range."""
    if high - low >= MAX_DOMAIN:
        message = f"the values of '{argument.name}' must be tried one by one, and there are more than {MAX_DOMAIN:,}"
        raise SpecError([Diagnostic(argument.span, message, "Give it closer limits.")])
    return range(low, high + 1)
