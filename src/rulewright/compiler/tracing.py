"""The points that a move reaches, as a bit mask in which each has the place of its number."""

from contextlib import suppress
from functools import cached_property

from rulewright.compiler import algebra as a
from rulewright.compiler.calls import Call, Lazy
from rulewright.compiler.layout import Overflow, mask_of
from rulewright.compiler.lowering import Lowering
from rulewright.compiler.rules import NativeRules
from rulewright.compiler.terms import NO_ROWS, TRUE
from rulewright.compiler.units import Later, Steps, Unit, Write, wanted
from rulewright.ir.instrumenting import OBSERVABLES, REACHED, guards_of, instrumented, recording
from rulewright.semantics.interpreter import Interpreter, Values
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State

#: The bit of `WANTED` which says that a move is legal, and so is to be made.
IS_LEGAL = 1


class Tracer:
    """It plays the instrumented spec, whose state is that of the game followed by the points."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._spec, setup = rules, rules.spec, rules.setup
        self._interpreter = Interpreter(
            instrumented(rules.spec), setup.interpreter.parameters, setup.readings
        )
        self._calls = Lazy(self._call)

    def opening_points(self) -> int:
        # A game has only one, and compiling it would take longer.
        blank = tuple(self._interpreter.blank(each.type) for each in self._spec.variables.values())
        return 0 if self._rules.setup.start else self._of_step(self._spec.opening, (), blank)

    def move_points(self, state: State, move: Move) -> int:
        """The points of all the move's guards and, if it is legal, of its effects and the observables after."""
        rules = self._rules
        is_legal = rules.refusal(state, move) is None
        if isinstance(rules, NativeRules):
            with suppress(Overflow):
                points = self._calls[move.action](state, rules.packed[move], wanted=is_legal << IS_LEGAL)
                return int.from_bytes(points, "little")
        now, effect = rules.values(state), self._spec.actions[move.action].effect
        of_guards = mask_of(self._interpreter.call(guards_of(move.action), move.values, now))
        return of_guards | (self._of_step(effect, move.values, now) if is_legal else 0)

    def _of_step(self, effect: str, args: Values, now: Values) -> int:
        after = self._interpreter.step(recording(effect), args, (*now, frozenset()))
        return mask_of(after[-1] | self._interpreter.call(OBSERVABLES, (), after))

    @cached_property
    def lowering(self) -> Lowering:
        return Lowering(self._interpreter)

    @cached_property
    def _steps(self) -> Steps:
        return Steps(self.lowering)

    def unit(self, name: str) -> Unit:
        """It makes a move of this action, if that is legal, and leaves the points behind the state."""
        lowering, action = self.lowering, self._spec.actions[name]
        args, reached, is_legal = (
            lowering.arguments(action.locals),
            lowering.variable(REACHED),
            wanted(IS_LEGAL),
        )
        observing = Unit((Write(TRUE, reached, a.union(reached, lowering.call(OBSERVABLES))),))
        return Unit(
            (Write(TRUE, reached, lowering.call(guards_of(name), args)),),
            (
                Later(is_legal, self._steps.of(recording(action.effect)), a.join(*args)),
                Later(is_legal, observing, NO_ROWS),
            ),
        )

    def _call(self, name: str) -> Call:
        assert isinstance(self._rules, NativeRules)

        def make() -> tuple[Unit, int, int]:
            reached = self.lowering.variable(REACHED)
            return self.unit(name), reached.value, 8 * reached.width

        return Call(self._rules.machine, make)
