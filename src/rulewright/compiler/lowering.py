"""The formulas of a spec as terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, assert_never

from rulewright.compiler import algebra as a
from rulewright.compiler import memory
from rulewright.compiler.boards import Board
from rulewright.compiler.layout import MOST_WORDS, Layout, Overflow, Shape, mask_of, mask_width
from rulewright.compiler.loops import Kind, Loop, every, exists, gather, substitute
from rulewright.compiler.terms import (
    NONE,
    ONE,
    TRUE,
    ZERO,
    Term,
    constant,
    node,
    number,
    overflow,
    stored,
    variable,
)
from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import function, grid_of
from rulewright.ir.source import SpecError
from rulewright.ir.types import Type
from rulewright.semantics.interpreter import MAX_DOMAIN, Interpreter, Value


@dataclass(frozen=True, eq=False)
class Scope:
    """One use of a function. Its locals all have different names, so they can share one table."""

    names: dict[str, Term]
    #: The address of the state that it reads.
    now: int
    #: The expressions lowered so far, by their `id`. Each is kept too, so that no other can take its `id`.
    lowered: dict[int, tuple[Term, ir.Expr]] = field(default_factory=dict)


def item_for(local: ir.Local, count: int, role: str = "") -> Term:
    """Named by its place, so that a loop is one term even where two functions hold it."""
    span = local.span
    return variable(f"{span.source.path}:{span.line}:{span.column} {local.name} {role}", count)


class Lowering:
    def __init__(self, interpreter: Interpreter, settings: Sequence[ir.Expr] = ()) -> None:
        self.spec, self.interpreter = interpreter.spec, interpreter
        self.layout = Layout(interpreter)
        self._scopes: dict[tuple[str, tuple[Term, ...], int], Scope] = {}
        self._constants: dict[str, Term] = {}
        *self._offsets, self.state_width = self.layout.offsets(it.type for it in self.spec.variables.values())
        offsets = self.layout.offsets(each.type for each in settings)
        self._settings = {
            each: stored(memory.SETTINGS + 8 * offset, self.layout.shape(each.type))
            for each, offset in zip(settings, offsets, strict=False)
        }
        if self.state_width > MOST_WORDS:
            raise Overflow

    def scope(self, name: str, args: Sequence[Term], now: int = memory.NOW) -> Scope:
        key = name, tuple(args), now
        if key not in self._scopes:
            names = (each.name for each in function(self.spec, name).parameters)
            self._scopes[key] = Scope(dict(zip(names, args, strict=True)), now)
        return self._scopes[key]

    def variable(self, name: str, now: int = memory.NOW) -> Term:
        offset = self._offsets[self.interpreter.slots[name]]
        return stored(now + 8 * offset, self.layout.shape(self.spec.variables[name].type))

    def arguments(self, parameters: Iterable[ir.Local]) -> list[Term]:
        """As the caller of a unit has left them."""
        kinds = [each.type for each in parameters]
        *offsets, width = self.layout.offsets(kinds)
        if width > MOST_WORDS:
            raise Overflow
        return [
            stored(memory.ARGS + 8 * at, self.layout.shape(it)) for at, it in zip(offsets, kinds, strict=True)
        ]

    def fixed(self, type: Type, value: Value) -> Term:
        width = self.layout.shape(type).width
        try:
            return constant(int.from_bytes(self.layout.packer(type)(value), "little"), width)
        except Overflow:
            return overflow(width)

    def _given(self, expr: ir.Expr) -> Term:
        try:
            return self._settings.get(expr) or self.fixed(expr.type, self.interpreter.value(expr))
        except SpecError:  # It passes a limit, which the interpreter will say if play ever reads it.
            return overflow(self.layout.shape(expr.type).width)

    def call(self, name: str, args: Sequence[Term] = (), now: int = memory.NOW) -> Term:
        body = self.spec.definitions[name].body
        if name not in self.spec.constants:
            return self.value(body, self.scope(name, args, now))
        if name not in self._constants:
            self._constants[name] = self._given(ir.Call(body.span, body.type, name, ()))
        return self._constants[name]

    def value(self, expr: ir.Expr, scope: Scope) -> Term:
        if id(expr) not in scope.lowered:
            scope.lowered[id(expr)] = self._value(ir.variant(expr), scope), expr
        return scope.lowered[id(expr)][0]

    def _value(self, expr: ir.Variant, scope: Scope) -> Term:
        match expr:
            case ir.Op(args=args):
                return self._operate(expr, [self.value(arg, scope) for arg in args])
            case ir.Local(name=name):
                return scope.names[name]
            case ir.Variable(name=name):
                return self.variable(name, scope.now)
            case ir.Literal(value=value):
                return number(value)
            case ir.Call(function=name, args=args):
                return self.call(name, [self.value(arg, scope) for arg in args], scope.now)
            case ir.If(test=test, yes=yes, no=no):
                condition = self.value(test, scope)
                if condition.is_constant:
                    return self.value(yes if condition.value else no, scope)
                return a.choice(condition, self.value(yes, scope), self.value(no, scope))
            case ir.Let(name=name, value=named, body=body):
                scope.names[name] = self.value(named, scope)
                return self.value(body, scope)
            case ir.Fold():
                return self._fold(expr, scope)
            case ir.Field(record=record, position=position):
                return self._field(record.type, self.value(record, scope), position)
            case ir.ParameterValue() | ir.InForce():
                return self._given(expr)
            case ir.After(value=inner):
                return self.value(inner, Scope(scope.names, memory.AFTER))
        assert_never(expr)

    def _field(self, type: Type, record: Term, position: int) -> Term:
        assert isinstance(type, types.RecordType)
        if self.layout.is_scalar(type):
            place, size = self.layout.digits(type)[position]
            return a.modulo(a.divide(record, number(place)), number(size))
        return a.field(
            record, self.layout.offsets(type.items)[position], self.layout.shape(type.items[position])
        )

    def _is_some(self, type: Type, option: Term) -> Term:
        if self.layout.is_scalar(types.required(type)):
            return a.negated(a.equal(option, NONE))
        return a.field(option, 0, Shape(1, 0, 1))

    def _operate(self, expr: ir.Op, args: list[Term]) -> Term:
        layout, shape = self.layout, self.layout.shape(expr.type)
        operands: Any = expr.args[0].type if args else None  # The type of the first.
        result: Any = expr.type
        x, y, *_ = *args, ZERO, ZERO
        match expr.operator:
            case "and":
                return a.all_of(*args)
            case "or":
                return a.either(*args)
            case "not":
                return a.negated(x)
            case "eq":
                return a.equal(x, y)
            case "ne":
                return a.negated(a.equal(x, y))
            case "lt":
                return a.less(x, y)
            case "gt":
                return a.less(y, x)
            case "le":
                return a.negated(a.less(y, x))
            case "ge":
                return a.negated(a.less(x, y))
            case "add":
                return a.add(x, y)
            case "sub":
                return a.subtract(x, y)
            case "mul":
                return a.multiply(x, y)
            case "div":
                return a.divide(x, y)
            case "mod":
                return a.modulo(x, y)
            case "min":
                return a.minimum(x, y)
            case "max":
                return a.maximum(x, y)
            case "as_int":
                return x
            case "wrap":
                return a.modulo(x, number(layout.size(result)))
            case "blank":
                return self.fixed(result, self.interpreter.blank(result))
            case "some":
                return x if layout.is_scalar(operands) else a.join(ONE, x)
            case "is_some":
                return self._is_some(operands, x)
            case "or_else" if layout.is_scalar(result):
                return a.or_else(x, y, shape)
            case "or_else":
                item = a.field(x, 1, shape)
                return item if y.is_zero else a.choice(self._is_some(operands, x), item, y)
            case "record" if layout.is_scalar(result):
                places = (number(place) for place, _ in layout.digits(result))
                return a.add(*map(a.multiply, args, places))
            case "record" | "map":
                return a.join(*args)
            case "get" if x.op == "loop" and x.value == "join" and not (loop := Loop.of(x)).body.is_costly:
                if loop.body.width != shape.width:  # It is the one entry of a map, or has such entries.
                    return a.get(x, y, shape)
                return substitute(loop.body, loop.item, {loop.item: y})
            case "get":
                return a.get(x, y, shape)
            case "put":
                return a.put(*args)
            case "every":
                return constant((1 << layout.size(result.item)) - 1, shape.width)
            case "set":
                return a.union(constant(0, shape.width), *(a.bit(each, shape.width) for each in args))
            case "union":
                return a.union(x, y)
            case "intersection":
                return a.both(x, y)
            case "difference":
                return a.without(x, y)
            case "subset":
                return a.negated(a.nonempty(a.without(x, y)))
            case "contains":
                return a.has(x, y)
            case "size":
                return a.size(x) if isinstance(operands, types.SetType) else a.total(x)
            case "nonempty":
                return a.nonempty(x)
            case "multiset":
                return a.merge(constant(0, shape.width), *(a.copies(each, ONE, shape.width) for each in args))
            case "merge":
                return a.merge(x, y)
            case "remove":
                return a.remove(x, y)
            case "count":
                return a.count(x, y)
            case "cell":
                rows, columns = map(number, self.interpreter.shape(result))
                return a.add(a.multiply(a.modulo(x, rows), columns), a.modulo(y, columns))
            case "row":
                return a.divide(x, number(self._board(expr).columns))
            case "column":
                return a.modulo(x, number(self._board(expr).columns))
            case "neighbours":
                return a.spread(a.bit(x, shape.width), self._board(expr))
            case "connected":
                return a.connected(x, self._board(expr))
            case "reachable" | "distance":
                return node(expr.operator, tuple(args), shape, self._board(expr))
        assert_never(expr.operator)

    def _board(self, operation: ir.Op) -> Board:
        grid = grid_of(operation)
        return Board(*self.interpreter.shape(grid), grid.steps)

    def _rounds(self, fold: ir.Fold, scope: Scope) -> tuple[Term, Term, Term]:
        """The variable of a fold's loop, its set, and how often each round counts. This names the fold's item."""
        source, type, name = self.value(fold.source, scope), fold.source.type, fold.item.name
        if not isinstance(type, types.RecordType):
            item = scope.names[name] = item_for(fold.item, self.layout.size(fold.item.type))
            if isinstance(type, types.SetType):
                return item, source, ONE
            return item, a.support(source), a.count(source, item)
        count = len(type.items)
        if self.layout.is_scalar(type):
            source = a.join(*(self._field(type, source, position) for position in range(count)))
        if source.is_constant and self.layout.is_scalar(fold.item.type):
            # Numbers that ascend, such as those of a range, are as good as a set of them.
            numbers = memoryview(source.data).cast("q").tolist()
            if all(one < other for one, other in pairwise([-1, *numbers, MAX_DOMAIN // 10])):
                item = scope.names[name] = item_for(fold.item, numbers[-1] + 1)
                return item, constant(mask_of(numbers), mask_width(numbers[-1] + 1)), ONE
        position = item_for(fold.item, count)
        scope.names[name] = a.get(source, position, self.layout.shape(fold.item.type))
        return position, every(position), ONE

    def _fold(self, fold: ir.Fold, scope: Scope) -> Term:
        item, source, times = self._rounds(fold, scope)
        where, body, shape = (
            self.value(fold.where, scope),
            self.value(fold.body, scope),
            self.layout.shape(fold.type),
        )
        default = ZERO if fold.default is None else self.value(fold.default, scope)

        def gathered(kind: Kind, body: Term) -> Term:
            return gather(kind, item, source, where, body)

        match fold.kind:
            case "any":
                return exists(item, source, a.all_of(where, body))
            case "all":
                return a.negated(exists(item, source, a.all_of(where, a.negated(body))))
            case "first":
                return Loop("first", item, source, where, body, default).simplified()
            case "max":
                return a.or_else(gathered("max", body), default, shape)
            case "min":
                highest = gathered("max", a.subtract(ZERO, body))
                return a.subtract(ZERO, a.or_else(highest, a.subtract(ZERO, default), shape))
            case "sum":
                return gathered("add", a.multiply(body, times))
            case "merge":
                return gathered("merge", a.scale(body, times))
            case "filter":
                return gathered("union", a.bit(body, shape.width))
            case "union" | "until":
                return gathered(fold.kind, body)
            case "map":
                is_key = a.all_of(a.has(source, item), where)
                entry = body if is_key is TRUE else a.choice(is_key, body, self.fixed(fold.body.type, None))
                return gather("join", item, every(item), TRUE, entry)
        assert_never(fold.kind)
