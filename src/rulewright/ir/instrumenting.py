"""The points of a spec, which are its rules, branches and boundaries, and the pass that makes a spec record them.

The points that a formula passes are a pure function of the state, just as its value is. So they are a formula too,
and any back end that can play a spec can measure coverage.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple, assert_never

from rulewright.ir import nodes as ir
from rulewright.ir.analysis import body_of, playing_functions
from rulewright.ir.source import Span
from rulewright.ir.spec import Definition, Effect, Function, Spec, StateVariable
from rulewright.ir.types import BOOL, INT, EnumType, SetType, tuple_of

COMPARISONS = ("lt", "le", "gt", "ge", "min", "max")
SIDES = {-1: "one below", 0: "equal", 1: "one above"}

#: What an instrumented spec has besides. No name in a spec's text holds a space.
REACHED = "points reached"
OBSERVABLES = "points of the observables"


def guards_of(action: str) -> str:
    """The definition that gives the points of an action's guards."""
    return f"points of the guards of {action}"


def recording(effect: str) -> str:
    """The effect that does what this one does, and adds its points to the last variable."""
    return f"recording {effect}"


class Point(NamedTuple):
    """Something that can happen in a rule.

    A `rule` is used. A `guard`, the test of a `branch`, or a `condition` (a part of `and` or `or`, or the `if`
    of a comprehension) comes out "true" or "false". At a `boundary`, the left of two compared numbers is
    "one below", "equal" to or "one above" the right.
    """

    kind: Literal["rule", "guard", "branch", "condition", "boundary"]
    span: Span
    outcome: str


def has_boundary(node: ir.Node) -> bool:
    return isinstance(node, ir.Op) and node.operator in COMPARISONS and node.span.is_written


@lru_cache(maxsize=8)
def tests_of(spec: Spec) -> dict[int, Literal["guard", "branch", "condition"]]:
    """The expressions whose truth is a point, by their `id`."""
    tests: dict[int, Literal["guard", "branch", "condition"]] = {}
    written = set[int]()
    for node in ir.walk(*body_of(spec, *playing_functions(spec))):
        if node.span.is_written:
            written.add(id(node))
        match node:
            case ir.If(test=test) | ir.When(test=test):
                tests[id(test)] = "branch"
            case ir.Op(operator="and" | "or", args=parts):
                tests |= {id(part): "condition" for part in parts if id(part) not in tests}
            case ir.Fold(where=where) if not isinstance(where, ir.Literal):
                tests.setdefault(id(where), "condition")
    tests = {key: kind for key, kind in tests.items() if key in written}
    return tests | {
        id(guard.condition): "guard" for action in spec.actions.values() for guard in action.guards
    }


@lru_cache(maxsize=8)
def points_of(spec: Spec) -> dict[Point, int]:
    """Each point with its number."""

    def all_points() -> Iterator[Point]:
        tests = tests_of(spec)
        yield from (Point("rule", rule.span, "used") for rule in spec.rules.values())
        for node in ir.walk(*body_of(spec, *playing_functions(spec))):
            if id(node) in tests:
                yield from (Point(tests[id(node)], node.span, outcome) for outcome in ("true", "false"))
            if has_boundary(node):
                yield from (Point("boundary", node.span, side) for side in SIDES.values())

    return {point: number for number, point in enumerate(dict.fromkeys(all_points()))}


@lru_cache(maxsize=8)
def instrumented(spec: Spec) -> Spec:
    return _Instrumenter(spec).instrumented()


class _Instrumenter:
    def __init__(self, spec: Spec) -> None:
        self.spec, self.tests, self.numbers = spec, tests_of(spec), points_of(spec)
        names = tuple(map(str, self.numbers.values()))
        self.point = EnumType("point of the spec", "", names, names)
        self.type = SetType(self.point)
        self.span = spec.effects[spec.opening].span
        self.nothing: ir.Expr = ir.op(self.span, self.type, "set")

    def instrumented(self) -> Spec:
        spec, span = self.spec, self.span
        definitions, effects = dict(spec.definitions), dict(spec.effects)

        def define(name: str, parameters: tuple[ir.Local, ...], body: ir.Expr) -> None:
            definitions[name] = Definition(name, "", span, parameters, None, body)

        for name in playing_functions(spec):
            if definition := spec.definitions.get(name):
                define(
                    f"points of {name}",
                    definition.parameters,
                    self._used(definition, self._of(definition.body)),
                )
                continue
            effect = spec.effects[name]
            define(
                f"points of {name}", effect.parameters, self._used(effect, self._of_statements(effect.body))
            )
            reached = self._union(
                [ir.Variable(span, self.type, REACHED), self._of_call(name, effect.parameters)]
            )
            body = ir.Assign(span, REACHED, reached), ir.Do(span, name, effect.parameters, later=False)
            effects[recording(name)] = Effect(recording(name), "", span, effect.parameters, None, body)
            afresh = (
                ir.Assign(span, REACHED, self.nothing),
                ir.Do(span, recording(name), effect.parameters, later=True),
            )
            effects[f"supposed {name}"] = Effect(
                f"supposed {name}", "", span, effect.parameters, None, afresh
            )
            effects[name] = replace(effect, body=tuple(map(_recording_further_steps, effect.body)))
        for name, action in spec.actions.items():
            define(guards_of(name), action.locals, self._of_all(guard.condition for guard in action.guards))
        define(OBSERVABLES, (), self._union([self._of_call(name, ()) for name in spec.observables.values()]))
        variables = spec.variables | {REACHED: StateVariable(REACHED, "", self.type, span)}
        return replace(spec, definitions=definitions, effects=effects, variables=variables)

    def _only(self, point: Point) -> ir.Expr:
        return ir.op(self.span, self.type, "set", ir.Literal(self.span, self.point, self.numbers[point]))

    def _union(self, parts: Sequence[ir.Expr]) -> ir.Expr:
        """In halves, so that a long list makes no deep formula."""
        parts = [part for part in parts if part is not self.nothing]
        if len(parts) < 2:
            return parts[0] if parts else self.nothing
        half = len(parts) // 2
        return ir.op(self.span, self.type, "union", self._union(parts[:half]), self._union(parts[half:]))

    def _either(self, test: ir.Expr, yes: ir.Expr, no: ir.Expr) -> ir.Expr:
        return yes if yes is no else ir.If(self.span, self.type, test, yes, no)

    def _used(self, function: Function, within: ir.Expr) -> ir.Expr:
        rule = self.spec.rules.get(function.rule or "")
        return self._union([self._only(Point("rule", rule.span, "used")), within]) if rule else within

    def _of_call(self, name: str, args: tuple[ir.Expr, ...]) -> ir.Expr:
        # A constant is worked out once, which is no part of any move.
        return (
            self.nothing
            if name in self.spec.constants
            else ir.Call(self.span, self.type, f"points of {name}", args)
        )

    def _of_statements(self, statements: Sequence[ir.Statement]) -> ir.Expr:
        parts: list[ir.Expr] = []
        for statement in reversed(statements):
            match statement:
                case ir.Assign(value=value):
                    parts.append(self._of(value))
                case ir.Bind(name=name, value=value):
                    parts = [self._of(value), ir.Let(self.span, self.type, name, value, self._union(parts))]
                case ir.When(test=test, yes=yes, no=no):
                    parts += (
                        self._of(test),
                        self._either(test, self._of_statements(yes), self._of_statements(no)),
                    )
                case ir.Do(effect=effect, args=args, later=later):
                    parts += self._of_all(args), self.nothing if later else self._of_call(effect, args)
                case ir.Each(item=item, source=source, body=body):
                    always, within = ir.Literal(self.span, BOOL, True), self._of_statements(body)
                    parts += (
                        self._of(source),
                        ir.Fold(self.span, self.type, "union", item, source, always, within),
                    )
                case ir.Show(value=value, audience=audience):
                    parts.append(self._of_all([value, audience]))
                case _:
                    assert_never(statement)
        return self._union(parts)

    def _of_all(self, exprs: Iterable[ir.Expr]) -> ir.Expr:
        return self._union(list(map(self._of, exprs)))

    def _of(self, expr: ir.Expr) -> ir.Expr:
        if not (kind := self.tests.get(id(expr))):
            return self._within(expr)
        outcomes = (self._only(Point(kind, expr.span, outcome)) for outcome in ("true", "false"))
        return self._union([self._within(expr), self._either(expr, *outcomes)])

    def _within(self, expr: ir.Expr) -> ir.Expr:
        match expr := ir.variant(expr):
            case ir.Op(operator="and" | "or"):
                return self._of_chain(expr)
            case ir.Op(args=args) if has_boundary(expr):
                gap, boundary = ir.op(self.span, INT, "sub", *args), self.nothing
                for size, side in SIDES.items():
                    is_there = ir.op(self.span, BOOL, "eq", gap, ir.Literal(self.span, INT, size))
                    boundary = self._either(
                        is_there, self._only(Point("boundary", expr.span, side)), boundary
                    )
                return self._union([self._of_all(args), boundary])
            case ir.Op(args=args):
                return self._of_all(args)
            case ir.Call(function=function, args=args):
                return self._union([self._of_all(args), self._of_call(function, args)])
            case ir.If(test=test, yes=yes, no=no):
                return self._union([self._of(test), self._either(test, self._of(yes), self._of(no))])
            case ir.Let(value=value, body=body):
                return self._union([self._of(value), replace(expr, type=self.type, body=self._of(body))])
            case ir.Field(record=inner) | ir.After(value=inner):
                return self._of(inner)
            case ir.Supposing(effect=effect, args=args, value=value):
                there = self._union([ir.Variable(self.span, self.type, REACHED), self._of(value)])
                supposed = ir.Supposing(self.span, self.type, f"supposed {effect}", args, there)
                return self._union([self._of_all(args), supposed])
            case ir.Fold():
                return self._within_fold(expr)
            case ir.Literal() | ir.Local() | ir.Variable() | ir.ParameterValue() | ir.InForce():
                return self.nothing
        assert_never(expr)

    def _of_chain(self, chain: ir.Op) -> ir.Expr:
        """A part of `and` or `or` counts only if those before it leave the answer open."""
        if len(chain.args) == 1:
            return self._of(chain.args[0])
        half = len(chain.args) // 2
        first, second = replace(chain, args=chain.args[:half]), replace(chain, args=chain.args[half:])
        is_open = first if chain.operator == "and" else ir.op(self.span, BOOL, "not", first)
        return self._union(
            [self._of_chain(first), self._either(is_open, self._of_chain(second), self.nothing)]
        )

    def _within_fold(self, fold: ir.Fold) -> ir.Expr:
        span, where = self.span, fold.where
        body = self._union([self._of(where), self._either(where, self._of(fold.body), self.nothing)])
        rounds = ir.Fold(span, self.type, "union", fold.item, fold.source, ir.Literal(span, BOOL, True), body)
        if fold.kind in ("all", "any", "first"):
            decides = where if fold.kind == "first" else ir.op(span, BOOL, "and", where, _deciding(fold))
            rounds = replace(rounds, kind="until", where=decides)
        around = self._of_all(filter(None, (fold.source, fold.default)))
        if body is self.nothing:
            return around
        return self._union([around, self._carrying(fold, fold.carried, body) if fold.carried else rounds])

    def _carrying(self, fold: ir.Fold, carried: ir.Local, points: ir.Expr) -> ir.Expr:
        """The fold again, which now also carries the points so far, and whether it goes on."""
        assert fold.default is not None
        span, type = self.span, tuple_of(self.span, fold.type, self.type, BOOL)
        all_three = ir.Local(carried.span, type, f"{carried.name} with its points")
        value, so_far, goes_on = (ir.Field(span, its, all_three, at) for at, its in enumerate(type.items))
        true = ir.Literal(span, BOOL, True)
        following = ir.op(
            span,
            type,
            "record",
            ir.If(span, fold.type, fold.where, fold.body, carried),
            self._union([so_far, points]),
            fold.where if fold.kind == "repeat" else true,
        )
        start = ir.op(span, type, "record", fold.default, self.nothing, true)
        body = ir.Let(span, type, carried.name, value, _copied(following, {}))
        return ir.Field(
            span,
            self.type,
            ir.Fold(span, type, "repeat", fold.item, fold.source, goes_on, body, start, all_three),
            1,
        )


def _copied(node: Any, copies: dict[int, Any]) -> Any:
    """The compiler takes one node to have one value, and here what is carried gets another meaning."""
    if id(node) not in copies:
        copies[id(node)] = ir.with_children(node, lambda child: _copied(child, copies))
    return copies[id(node)]


def _deciding(fold: ir.Fold) -> ir.Expr:
    return fold.body if fold.kind == "any" else ir.op(fold.span, BOOL, "not", fold.body)


def _recording_further_steps(node: Any) -> Any:
    if isinstance(node, ir.Do) and node.later:
        return replace(node, effect=recording(node.effect))
    return ir.with_children(node, _recording_further_steps) if isinstance(node, ir.When | ir.Each) else node
