"""Which rules, branches and boundaries of a spec a move reaches."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from rulewright.lang import ir
from rulewright.lang.analysis import body_of, playing_functions
from rulewright.lang.source import Span
from rulewright.lang.spec import Spec
from rulewright.run.interpreter import Frame, Interpreter, Value, Values
from rulewright.run.moves import Move
from rulewright.run.rules import Rules, State

COMPARISONS = ("lt", "le", "gt", "ge", "min", "max")
SIDES = {-1: "one below", 0: "equal", 1: "one above"}


class Point(NamedTuple):
    """Something that can happen in a rule.

    A `rule` is used. A `guard`, the test of a `branch`, or a `condition` (a part of `and` or `or`, or the `if`
    of a comprehension) comes out "true" or "false". At a `boundary`, the left of two compared numbers is
    "one below", "equal" to or "one above" the right.
    """

    kind: Literal["rule", "guard", "branch", "condition", "boundary"]
    span: Span
    outcome: str


@lru_cache(maxsize=8)
def tests_of(spec: Spec) -> dict[int, Literal["guard", "branch", "condition"]]:
    """The expressions whose truth is a point, by their `id`."""
    tests: dict[int, Literal["guard", "branch", "condition"]] = {}
    for node in ir.walk(*body_of(spec, *playing_functions(spec))):
        match node:
            case ir.If(test=test) | ir.When(test=test):
                tests[id(test)] = "branch"
            case ir.Op(operator="and" | "or", args=parts):
                tests |= {id(part): "condition" for part in parts if id(part) not in tests}
            case ir.Fold(where=where) if not isinstance(where, ir.Literal):
                tests.setdefault(id(where), "condition")
    return tests | {
        id(guard.condition): "guard" for action in spec.actions.values() for guard in action.guards
    }


def points_of(spec: Spec) -> list[Point]:
    return list(bits_of(spec))


@lru_cache(maxsize=8)
def bits_of(spec: Spec) -> dict[Point, int]:
    """Each point as a mask of one bit."""

    def all_points() -> Iterator[Point]:
        tests = tests_of(spec)
        yield from (Point("rule", rule.span, "used") for rule in spec.rules.values())
        for node in ir.walk(*body_of(spec, *playing_functions(spec))):
            if id(node) in tests:
                yield from (Point(tests[id(node)], node.span, outcome) for outcome in ("true", "false"))
            if isinstance(node, ir.Op) and node.operator in COMPARISONS:
                yield from (Point("boundary", node.span, side) for side in SIDES.values())

    return {point: 1 << place for place, point in enumerate(dict.fromkeys(all_points()))}


class Tracer(Interpreter):
    """Notes the points that the interpreter passes."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules.spec, rules.setup.interpreter.parameters, rules.setup.readings)
        self.rules = rules
        # Constants and the sizes of types are worked out once, which is no part of any move.
        self.domain, self.shape = rules.setup.interpreter.domain, rules.setup.interpreter.shape  # type: ignore[method-assign]
        self._tests = tests_of(rules.spec)
        self._bits = bits_of(rules.spec)
        self._reached: set[Point] = set()

    def opening_points(self) -> set[Point]:
        self._reached = set()
        self._observe(self.opening())
        return self._reached

    def move_points(self, state: State, move: Move) -> set[Point]:
        """The points of all the move's guards and, if it is legal, of its effects and the observables after."""
        self._reached = set()
        action, now = self.spec.actions[move.action], self.rules.values(state)
        frame = self.rules.frame(move, now)
        for guard in action.guards:
            self.value(guard.condition, frame)
        if self.rules.refusal(state, move) is None:
            self._observe(self.step(action.effect, move.values, now))
        return self._reached

    def opening_mask(self) -> int:
        """The points as a bit mask, in which bit `n` stands for `points_of(spec)[n]`."""
        return sum(map(self._bits.__getitem__, self.opening_points()))

    def move_mask(self, state: State, move: Move) -> int:
        return sum(map(self._bits.__getitem__, self.move_points(state, move)))

    def _observe(self, now: Values) -> None:
        for function in self.spec.observables.values():
            self.call(function, (), now)

    def value(self, expr: ir.Expr, frame: Frame = Frame({})) -> Value:  # noqa: B008
        value = super().value(expr, frame)
        if kind := self._tests.get(id(expr)):
            self._reached.add(Point(kind, expr.span, "true" if value else "false"))
        return value

    def operate(self, expr: ir.Op, args: Sequence[Value]) -> Value:
        if expr.operator in COMPARISONS and (side := SIDES.get(args[0] - args[1])):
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

    def _note(self, rule: str | None) -> None:
        if rule:
            self._reached.add(Point("rule", self.spec.rules[rule].span, "used"))


@lru_cache(maxsize=64)
def tracer_for(rules: Rules) -> Tracer:
    """The fastest way to trace these rules."""
    from rulewright.run.compiler.rules import CompiledRules
    from rulewright.run.compiler.tracing import CompiledTracer  # a subclass, so it imports this file

    return CompiledTracer(rules) if isinstance(rules, CompiledRules) else Tracer(rules)
