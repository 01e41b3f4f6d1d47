"""Supposing that an engine plays a changed spec, and hearing its games again.

An engine's answers are not kept. It is enough to know where they were the spec's own, and what the wrong ones were.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from rulewright.compiler import rules_for
from rulewright.conform.judging.discrepancies import Discrepancy, Script
from rulewright.formats.observations import observed
from rulewright.ir import nodes as ir
from rulewright.ir.analysis import body_of, callee
from rulewright.ir.mutants import Mutant, is_playable
from rulewright.ir.source import SpecError
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Json
from rulewright.semantics.interpreter import Interpreter, Value, Values
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

#: Work is counted, not timed, so that a run can repeat. These cost as much as so many of the interpreter's operations.
_COMPILING, _A_STEP, _A_GAME = 30_000, 12, 40
#: What a change that nobody has checked can run into: a divisor of 0, a number without limits, a limit of the language.
_NONSENSE = ZeroDivisionError, TypeError, SpecError, RulewrightError


class Hearing:
    """A game as the spec plays it, with what the engine had right."""

    def __init__(self, spec: Spec, game: Script) -> None:
        self.game, self._spec = game, spec

    @cached_property
    def trace(self) -> Trace:
        return Trace(rules_for(self.game.setup(self._spec)), self.game.moves)

    def last_exchanges(self, count: int) -> int:
        """The position of their first move, or -1 if they take in the opening."""
        answered = [at for at, names in enumerate(self.game.agreed[: len(self.game.moves)]) if names]
        return answered[-count] if len(answered) >= count else -1


class Hypothesis:
    """That the engine has this mutant in a spec with these readings."""

    def __init__(self, spec: Spec, base: Spec, mutant: Mutant, readings: Mapping[str, str]) -> None:
        """The `readings` are those that differ from the games' own, and `base` is what the mutant is of."""
        self.mutant, self.readings, self._spec, self._base = mutant, dict(readings), spec, base
        self._touched = _callers(spec).of(mutant.function, *map(_asked, readings))
        self._guarded = {
            name
            for name, action in spec.actions.items()
            if action.effect in self._touched and self._touches([each.condition for each in action.guards])
        }
        self._shown = {name for name, it in (spec.observables | spec.views).items() if it in self._touched}
        if "winners" in self._shown:
            self._guarded = set(spec.actions)
        self._acting = self._guarded | {
            name for name, it in spec.actions.items() if it.effect in self._touched
        }
        self.work = 0
        self._rules: dict[Setup, Rules] = {}
        self._interpreted = Counter[Hashable]()

    def reproduces(
        self, case: Discrepancy, hearing: Hearing, start: int = -1, *, at_once: bool = False
    ) -> bool:
        """Whether it gives the wrong answer, from the spec's own state before the move at `start`.

        Where it contradicts a right answer on the way, it fails `at_once`, or else goes on from the spec's state.
        """
        trace, last = hearing.trace, len(case.moves) - (not case.answer)
        if not (self._shown or self._acts_in(trace.moves[max(start, 0) :], start < 0)):
            return False
        try:
            state = trace.states[max(start, 0)]
            for position, (state, agrees) in self._heard(hearing, start, last):  # noqa: B007 (the last state counts)
                if not agrees and at_once and position < last:
                    return False
            if not case.answer:
                is_disputed = self._allows(trace.rules, state, case.moves[-1]) != trace.turn(-1).is_legal
                return is_disputed and self._agrees(trace, state, last, _last_agreed(hearing.game))
            return all(
                self._observed(trace.rules, state, name) == it for name, it in case.answer.items()
            ) and (self._agrees(trace, state, last, case.agreed))
        except _NONSENSE:
            return False

    def contradictions(self, hearing: Hearing) -> Iterator[bool]:
        """For each right answer in a game, whether it gives another. The last move may have been disputed."""
        try:
            yield from (
                not agrees for _, (_, agrees) in self._heard(hearing, -1, len(hearing.game.moves) - 1)
            )
        except _NONSENSE:
            yield True

    def _acts_in(self, moves: Sequence[Move], has_opening: bool) -> bool:
        return any(move.action in self._acting for move in moves) or (
            has_opening and self._spec.opening in self._touched
        )

    def _heard(self, hearing: Hearing, start: int, end: int) -> Iterator[tuple[int, tuple[State, bool]]]:
        """After each number of moves: its state, and whether it agrees with the engine's right answers."""
        trace, agreed = hearing.trace, hearing.game.agreed
        rules, refused, state = trace.rules, set(trace.refused), trace.states[max(start, 0)]
        self.work += _A_GAME
        for position in range(start, end):
            if position < 0:
                agrees = True
                if self._spec.opening in self._touched:
                    own = self._own(rules)
                    state = rules.state_of(own.values(own.opening()))
            elif state == trace.states[position] and trace.moves[position].action not in self._acting:
                agrees, state = True, trace.states[position + 1]
            else:
                move, is_legal = trace.moves[position], position not in refused
                agrees = self._allows(rules, state, move) == is_legal
                state = self._after(rules, state, move) if agrees and is_legal else state
            agrees = agrees and self._agrees(trace, state, position + 1, agreed[position + 1])
            if not agrees and position + 1 < len(trace.moves):
                state = trace.states[position + 1]
            yield position + 1, (state, agrees)

    def _agrees(self, trace: Trace, state: State, length: int, names: frozenset[str]) -> bool:
        rules, ours = trace.rules, trace.states[length]
        if state == ours:
            names &= self._shown
        elif self._guarded:
            names -= {"to_move"}  # Listing the moves would cost more than all the rest.
        return all(
            self._observed(rules, state, name) == observed(rules, ours, name) for name in sorted(names)
        )

    def _allows(self, rules: Rules, state: State, move: Move) -> bool:
        rules, state = self._asking(rules, state, move.action in self._guarded)
        return rules.refusal(state, move) is None

    def _after(self, rules: Rules, state: State, move: Move) -> State:
        own, state = self._asking(rules, state, self._spec.actions[move.action].effect in self._touched)
        state = own.apply(state, move)
        return state if own is rules else rules.state_of(own.values(state))

    def _observed(self, rules: Rules, state: State, name: str) -> Json:
        is_touched = bool(self._guarded) if name == "to_move" else name in self._shown
        return observed(*self._asking(rules, state, is_touched), name)

    def _asking(self, rules: Rules, state: State, is_touched: bool) -> tuple[Rules, State]:
        """The spec's own rules are native already, and answer whatever the change cannot affect."""
        self.work += _A_STEP
        if not is_touched:
            return rules, state
        own = self._own(rules)
        return own, own.state_of(rules.values(state))

    def _own(self, original: Rules) -> Rules:
        """Interpreted at first, since most hypotheses fail at once. Compiled when that would have paid."""
        setup = original.setup
        sizes, rules = tuple(setup.sizes.values()), self._rules.get(setup)
        if isinstance(rules, Interpreted):
            spent = rules.interpreter.operations
            self.work, self._interpreted[sizes] = self.work + spent, self._interpreted[sizes] + spent
            rules.interpreter.operations = 0
        if not isinstance(rules, Interpreted | None):
            return rules
        if self._interpreted[sizes] > _COMPILING and self._is_playable:
            self.work += _COMPILING // 2
            changed = Setup(self._planted, setup.params, setup.readings | self.readings, setup.start)
            rules = self._rules[setup] = rules_for(changed)
        elif rules is None:
            interpreter = Sharing(self._planted, setup, setup.readings | self.readings, self._touched)
            rules = self._rules[setup] = Interpreted(original, interpreter)
        return rules

    @cached_property
    def _planted(self) -> Spec:
        return self.mutant.planted(self._base)

    @cached_property
    def _is_playable(self) -> bool:
        return is_playable(self.mutant, self._base)

    def _touches(self, formulas: Sequence[ir.Expr]) -> bool:
        span = self.mutant.span
        return any(node.span == span or _needed(node) in self._touched for node in ir.walk(*formulas))


def _last_agreed(game: Script) -> frozenset[str]:
    """A refused move gets no answer to agree with."""
    return next(filter(None, reversed(game.agreed)), frozenset())


def _asked(ruling: str) -> str:
    return f"the ruling {ruling}"


def _needed(node: ir.Node) -> str | None:
    return _asked(node.ruling) if isinstance(node, ir.InForce) else callee(node)


class _Callers:
    def __init__(self, spec: Spec) -> None:
        self._direct = defaultdict[str | None, set[str]](set)
        for name in (*spec.definitions, *spec.effects):
            for node in ir.walk(*body_of(spec, name)):
                self._direct[_needed(node)].add(name)

    def of(self, *names: str) -> set[str]:
        """These functions and rulings, and all functions that depend on them."""
        found = set(names)
        while more := set().union(*(self._direct[name] for name in found)) - found:
            found |= more
        return found


_callers = lru_cache(maxsize=4)(_Callers)


class Sharing(Interpreter):
    """Hundreds of hypotheses take the same step, so they share the values of the definitions that they leave alone."""

    def __init__(self, spec: Spec, setup: Setup, readings: Mapping[str, str], touched: set[str]) -> None:
        super().__init__(spec, setup.interpreter.parameters, readings)
        self._setup, self._touched, self.operations = setup, touched, 0
        self._domains = setup.interpreter._domains
        self.altered: dict[str, Callable[[Values, Value], Value]] = {}

    def call(self, function: str, args: Sequence[Value] = (), now: Values = (), after: Values = ()) -> Value:
        if function in self._touched:
            value = super().call(function, args, now, after)
            return self.altered[function](tuple(args), value) if function in self.altered else value
        self.operations += 1
        if function in self.spec.constants:
            return self._setup.interpreter.call(function)
        known, key = _known_values(self._setup, now), (function, *args)
        if key not in known:
            known[key] = super().call(function, args, now, after)
        return known[key]

    def operate(self, expr: ir.Op, args: Sequence[Value]) -> Value:
        self.operations += 1
        return super().operate(expr, args)


@lru_cache(maxsize=512)
def _known_values(setup: Setup, now: Values) -> dict[Hashable, Any]:
    return {}


class Interpreted(Rules):
    def __init__(self, original: Rules, interpreter: Sharing) -> None:
        self.setup, self.spec, self.players = original.setup, interpreter.spec, original.players
        self.interpreter = self._interpreter = interpreter
