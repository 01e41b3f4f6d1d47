"""What the points of a move are, said by watching the interpreter. The pass that instruments a spec is held to it."""

from collections.abc import Sequence

from rulewright.ir import nodes as ir
from rulewright.ir.instrumenting import SIDES, Point, has_boundary, tests_of
from rulewright.search.coverage import coverage_map
from rulewright.semantics.interpreter import Frame, Interpreter, Value, Values
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State


class Watcher(Interpreter):
    """Notes the points that the interpreter passes."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules.spec, rules.setup.interpreter.parameters, rules.setup.readings)
        self.rules = rules
        # Constants and the sizes of types are worked out once, which is no part of any move.
        self.domain, self.shape = rules.setup.interpreter.domain, rules.setup.interpreter.shape
        self._tests = tests_of(rules.spec)
        self._reached: set[Point] = set()

    def opening_points(self) -> int:
        self._reached = set()
        self._observe(self.opening())
        return coverage_map(self.spec).mask(self._reached)

    def move_points(self, state: State, move: Move) -> int:
        """The points of all the move's guards and, if it is legal, of its effects and the observables after."""
        self._reached = set()
        action, now = self.spec.actions[move.action], self.rules.values(state)
        frame = self.rules.frame(move, now)
        for guard in action.guards:
            self.value(guard.condition, frame)
        if self.rules.refusal(state, move) is None:
            self._observe(self.step(action.effect, move.values, now))
        return coverage_map(self.spec).mask(self._reached)

    def _observe(self, now: Values) -> None:
        for function in self.spec.observables.values():
            self.call(function, (), now)

    def value(self, expr: ir.Expr, frame: Frame = Frame({})) -> Value:  # noqa: B008
        value = super().value(expr, frame)
        if kind := self._tests.get(id(expr)):
            self._reached.add(Point(kind, expr.span, "true" if value else "false"))
        return value

    def operate(self, expr: ir.Op, args: Sequence[Value]) -> Value:
        if has_boundary(expr) and (side := SIDES.get(args[0] - args[1])):
            self._reached.add(Point("boundary", expr.span, side))
        return super().operate(expr, args)

    def call(self, function: str, args: Sequence[Value] = (), now: Values = (), after: Values = ()) -> Value:
        if function in self.spec.constants:
            return self.rules.setup.interpreter.call(function)
        self._note(self.spec.definitions[function].rule)
        return super().call(function, args, now, after)

    def perform(
        self,
        effect: str,
        args: Sequence[Value],
        now: Values,
        after: list[Value],
        later: list[tuple[str, list[Value]]],
    ) -> None:
        self._note(self.spec.effects[effect].rule)
        super().perform(effect, args, now, after, later)

    def show(self, statement: ir.Show, frame: Frame) -> None:
        self.value(statement.value, frame), self.value(statement.audience, frame)

    def _note(self, rule: str | None) -> None:
        if rule:
            self._reached.add(Point("rule", self.spec.rules[rule].span, "used"))
