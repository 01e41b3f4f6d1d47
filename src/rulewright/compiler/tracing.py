"""The points that a move reaches, as a bit mask in which each has the place of its number."""

from rulewright.compiler.lowering import Lowering
from rulewright.compiler.rules import CompiledRules
from rulewright.ir.instrumenting import OBSERVABLES, guards_of, instrumented, recording
from rulewright.semantics.interpreter import Interpreter, Values
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import State


class Tracer:
    def __init__(self, rules: CompiledRules) -> None:
        self._rules, setup = rules, rules.setup
        self._lowering = Lowering(
            Interpreter(instrumented(rules.spec), setup.interpreter.parameters, setup.readings)
        )

    def opening_points(self) -> int:
        rules = self._rules
        return 0 if rules.setup.start else self._of_step(rules.spec.opening, rules.blank, ())

    def move_points(self, state: State, move: Move) -> int:
        """The points of all the move's guards and, if it is legal, of its effects and the observables after."""
        rules, args = self._rules, self._rules.packed_args(move)
        points: int = self._lowering.definitions[guards_of(move.action)](state, (), *args)
        if rules.refusal(state, move) is None:
            points |= self._of_step(rules.spec.actions[move.action].effect, state, args)
        return points

    def _of_step(self, effect: str, state: State, args: Values) -> int:
        assert isinstance(state, tuple)
        after = self._lowering.steps[recording(effect)]((*state, 0), *args)
        points: int = after[-1] | self._lowering.definitions[OBSERVABLES](after, ())
        return points
