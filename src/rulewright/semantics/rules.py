"""A game that can be played: legal moves, their results, and what can be seen."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice, product
from math import prod
from typing import Protocol, TypeAlias

from rulewright.ir.analysis import bounds, integer_arguments, open_arguments
from rulewright.ir.instrumenting import OBSERVABLES, guards_of, instrumented, recording
from rulewright.ir.nodes import Local
from rulewright.ir.selections import closed_conditions, selection
from rulewright.ir.source import Diagnostic, SpecError
from rulewright.ir.spec import Action, Guard, Theorem
from rulewright.ir.types import INT, OptionType, is_collection, required
from rulewright.semantics.codec import Json
from rulewright.semantics.families import MOST_LISTED, Family, Part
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
            sizes = [len(self.choices(each)) for each in action.arguments]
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
        """In the order of actions, actors and arguments.

        An integer that only has limits is a `Range`, and moves that may be too many to list are a `Family`.
        """
        if self.winners(state) is not None:
            return []
        return [move for move in self._list_all(state) if not isinstance(move, Family) or move.first]

    @cached_property
    def _list_all(self) -> Callable[[State], list[Move]]:
        return self.lister(*self.spec.actions.values())

    def lister(self, *actions: Action) -> Callable[[State], list[Move]]:
        """What lists the moves that meet the guards of these actions, which need not be the spec's.

        A family among them may turn out to have no move.
        """
        return lambda state: [
            move
            for each in actions
            for move in self.gathered(
                each, state, self._moves(each, self.values(state), as_limits=each.is_wide)
            )
        ]

    def gathered(self, action: Action, state: State, moves: Iterable[Move]) -> Iterable[Move]:
        """The moves of one action as a list of legal moves has them."""
        if has_many_numbers(action):
            if len(moves := list(islice(moves, MOST_LISTED + 1))) <= MOST_LISTED:
                return moves
            moves = self._moves(action, self.values(state), as_limits=True)
        elif not action.is_wide:
            return moves
        broken = partial(self.broken_guards, state)
        return (Family.of(move, self.spec.actions[action.name], broken) for move in moves)

    def choices(self, argument: Local) -> Collection[Value]:
        """The values of an argument that is run through. Any other has its blank one here."""
        if argument.type == INT or is_collection(argument.type):
            return [self._interpreter.blank(argument.type)]
        domain = self._interpreter.domain(required(argument.type))
        return [None, *domain] if isinstance(argument.type, OptionType) else domain

    def _moves(self, action: Action, now: Values, *, as_limits: bool) -> Iterator[Move]:
        """`as_limits`, each open argument is left as its limits, and the guards that speak of it are not asked."""
        value = self._interpreter.value
        conditions = closed_conditions(action) if as_limits else [each.condition for each in action.guards]
        for by, *args in product(self.actors(action), *map(self.choices, action.arguments)):
            frame = self.frame(Move(by, action.name, tuple(args)), now)
            if as_limits and not all(value(each, frame) for each in conditions):
                continue
            options = (
                self._options(action, argument, frame, as_limits)
                if argument in open_arguments(action)
                else [arg]
                for argument, arg in zip(action.arguments, args, strict=True)
            )
            for move in (Move(by, action.name, chosen) for chosen in product(*options)):
                frame = self.frame(move.example(), now)
                if as_limits or all(value(each, frame) for each in conditions):
                    yield move

    def _options(self, action: Action, argument: Local, frame: Frame, as_limits: bool) -> Sequence[Value]:
        value, pooled = self._interpreter.value, is_collection(argument.type) and selection(action, argument)
        limits = pooled.sizes if pooled else bounds(action, argument)
        low: Value = max((value(each, frame) for each in limits.lows), default=None)
        high: Value = min((value(each, frame) for each in limits.highs), default=None)
        if not as_limits:
            return numbers_to_try(argument, low, high) if limits.others else [Range(low, high)]
        if None not in (low, high) and low > high:
            return []
        return [Part(value(pooled.pool, frame), low, high) if pooled else Range(low, high)]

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
        reached = self._tracer.call(guards_of(move.action), move.values, (*now, frozenset()))
        of_guards = sum(1 << each for each in reached)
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


def has_many_numbers(action: Action) -> bool:
    """Whether a player's move has several integers that are tried one by one, so that their numbers multiply."""
    tried = [each for each in integer_arguments(action) if bounds(action, each).others]
    return len(tried) > 1 and not action.is_chance and not action.is_wide


def numbers_to_try(argument: Local, low: int, high: int) -> range:
    """The values of an integer argument that cannot stand as a range."""
    if high - low >= MAX_DOMAIN:
        message = f"the values of '{argument.name}' must be tried one by one, and there are more than {MAX_DOMAIN:,}"
        raise SpecError([Diagnostic(argument.span, message, "Give it closer limits.")])
    return range(low, high + 1)
