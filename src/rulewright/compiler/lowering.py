"""The formulas of a spec as terms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, assert_never

from rulewright.compiler import algebra as a
from rulewright.compiler import histories, memory
from rulewright.compiler.boards import Board
from rulewright.compiler.layout import MOST_WORDS, Layout, Overflow, Shape, mask_of, mask_width
from rulewright.compiler.loops import Kind, Loop, every, exists, gather, repeated, substitute
from rulewright.compiler.terms import (
    FALSE,
    NONE,
    ONE,
    TRUE,
    ZERO,
    Term,
    constant,
    node,
    number,
    overflow,
    parts,
    stored,
    variable,
)
from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import function, grid_of, places_touching
from rulewright.ir.source import SpecError
from rulewright.ir.types import Type
from rulewright.semantics.interpreter import MAX_DOMAIN, Interpreter, Value

#: The address of a state or, of one that is only supposed, the value of each variable.
Now: TypeAlias = int | tuple[Term, ...]


class Change(NamedTuple):
    condition: Term
    variable: str
    value: Term


class Further(NamedTuple):
    condition: Term
    effect: str
    args: list[Term]


@dataclass(frozen=True, eq=False)
class Scope:
    """One use of a function. Its locals all have different names, so they can share one table."""

    names: dict[str, Term]
    now: Now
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
        self._scopes: dict[tuple[str, tuple[Term, ...], Now], Scope] = {}
        self._constants: dict[str, Term] = {}
        *self._offsets, self.state_width = self.layout.offsets(it.type for it in self.spec.variables.values())
        offsets = self.layout.offsets(each.type for each in settings)
        self._settings = {
            each: stored(memory.SETTINGS + 8 * offset, self.layout.shape(each.type))
            for each, offset in zip(settings, offsets, strict=False)
        }
        if self.state_width > MOST_WORDS:
            raise Overflow

    def scope(self, name: str, args: Sequence[Term], now: Now = memory.NOW) -> Scope:
        key = name, tuple(args), now
        if key not in self._scopes:
            names = (each.name for each in function(self.spec, name).parameters)
            self._scopes[key] = Scope(dict(zip(names, args, strict=True)), now)
        return self._scopes[key]

    def variable(self, name: str, now: Now = memory.NOW) -> Term:
        if isinstance(now, tuple):
            return now[self.interpreter.slots[name]]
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

    def call(self, name: str, args: Sequence[Term] = (), now: Now = memory.NOW) -> Term:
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
            case ir.Supposing(effect=effect, args=args, value=inner):
                state = self._supposed(effect, [self.value(arg, scope) for arg in args], scope.now)
                return self.value(inner, Scope(scope.names, state))
        assert_never(expr)

    def step(self, effect: str, args: Sequence[Term], now: Now = memory.NOW) -> Iterator[Change | Further]:
        return self._perform(self.spec.effects[effect].body, self.scope(effect, args, now), TRUE)

    def _perform(
        self, statements: Iterable[ir.Statement], scope: Scope, path: Term
    ) -> Iterator[Change | Further]:
        for statement in statements if path is not FALSE else ():
            match statement:
                case ir.Assign(variable=name, value=value):
                    yield Change(path, name, self.value(value, scope))
                case ir.Bind(name=name, value=value):
                    scope.names[name] = self.value(value, scope)
                case ir.When(test=test, yes=yes, no=no):
                    condition = self.value(test, scope)
                    yield from self._perform(yes, scope, a.all_of(path, condition))
                    yield from self._perform(no, scope, a.all_of(path, a.negated(condition)))
                case ir.Do(effect=effect, args=exprs, later=True):
                    yield Further(path, effect, [self.value(expr, scope) for expr in exprs])
                case ir.Do(effect=effect, args=exprs):
                    inner = self.scope(effect, [self.value(expr, scope) for expr in exprs], scope.now)
                    yield from self._perform(self.spec.effects[effect].body, inner, path)
                case ir.Each(item=item, source=source, body=body):
                    for each in map(number, range(self.layout.size(item.type))):
                        is_taken = a.all_of(path, a.has(self.value(source, scope), each))
                        yield from self._perform(
                            body, Scope(scope.names | {item.name: each}, scope.now), is_taken
                        )
                case ir.Show():
                    pass
                case _:
                    assert_never(statement)

    def _supposed(self, effect: str, args: Sequence[Term], now: Now) -> tuple[Term, ...]:
        state, parts = (
            {name: self.variable(name, now) for name in self.spec.variables},
            list(self.step(effect, args, now)),
        )
        for condition, name, value in (each for each in parts if isinstance(each, Change)):
            state[name] = a.choice(condition, value, state[name])
        values = tuple(state.values())
        for condition, further, its_args in (each for each in parts if isinstance(each, Further)):
            following = self._supposed(further, its_args, values)
            values = tuple(a.choice(condition, *pair) for pair in zip(following, values, strict=True))
        return values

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
            case "scale":
                return a.scale(x, a.maximum(y, ZERO))
            case "extended":
                return histories.extended(layout.history(result), x, y)
            case "occurrences":
                position = item_for(
                    ir.Local(expr.span, types.INT, "the position"), layout.history(operands).room
                )
                return histories.occurrences(layout.history(operands), x, y, position)
            case "touching":
                return a.get(self.fixed(types.MapType(operands, result), places_touching(expr)), x, shape)
            case "trail":
                return node("trail", tuple(args), Shape(1, 0, 64 * x.width))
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
        if fold.carried:
            name = item_for(fold.carried, 1).value
            scope.names[fold.carried.name] = node("carried", (), self.layout.shape(fold.type), name)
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
            case "reduce" | "repeat":
                assert fold.carried is not None
                carried = scope.names[fold.carried.name]
                if fold.kind == "repeat":
                    return repeated(item, carried, source, where, body, default)
                own = [each for each in parts("and", where) if each.depends_on(carried)]
                others = a.all_of(*(each for each in parts("and", where) if each not in own))
                taken = gather("union", item, source, others, a.bit(item, source.width))
                return repeated(item, carried, taken, TRUE, a.choice(a.all_of(*own), body, carried), default)
        assert_never(fold.kind)
