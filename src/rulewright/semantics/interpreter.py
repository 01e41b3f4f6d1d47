"""The meaning of the spec language. The compiler and the SMT encoding are both tested against this file.

A value is a bool, an int, None, a tuple or a frozenset. An enum's member is its position, and a cell is
`row * columns + column`. A record is the tuple of its fields, a multiset the sorted tuple of its items, and a
map the tuple of its values in the order of its keys. A history is the tuple of its values, and a state that of its
variables.
"""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias, assert_never

from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import places_touching
from rulewright.ir.source import Diagnostic, Span, SpecError
from rulewright.ir.spec import Spec
from rulewright.ir.types import GridType, Type
from rulewright.semantics.limits import few_enough, multiplied
from rulewright.semantics.trails import longest_trail

Value: TypeAlias = Any
Values: TypeAlias = tuple[Value, ...]

MAX_DOMAIN = 10_000


class Frame(NamedTuple):
    names: Mapping[str, Value]
    now: Values = ()
    after: Values = ()

    def with_name(self, name: str, value: Value) -> "Frame":
        return Frame({**self.names, name: value}, self.now, self.after)


def remove(items: Values, removed: Values) -> Values:
    rest = list(items)
    for item in removed:
        if item in rest:
            rest.remove(item)
    return tuple(rest)


def _merged(span: Span, multisets: Iterable[Values]) -> Values:
    merged: list[Value] = []
    for items in multisets:
        merged += items
        few_enough(span, len(merged))
    return tuple(sorted(merged))


class Interpreter:
    def __init__(self, spec: Spec, parameters: Mapping[str, Value], readings: Mapping[str, str]) -> None:
        self.spec, self.parameters, self.readings = spec, parameters, readings
        self.slots = {name: position for position, name in enumerate(spec.variables)}
        self._domains: dict[Type, dict[Value, int]] = {}
        self._constants: dict[str, Value] = {}
        self._shapes: dict[GridType, tuple[int, int]] = {}

    # Expressions

    def value(self, expr: ir.Expr, frame: Frame = Frame({})) -> Value:  # noqa: B008 (a Frame never changes)
        match expr := ir.variant(expr):
            case ir.Op(operator="and", args=args):
                return all(self.value(arg, frame) for arg in args)
            case ir.Op(operator="or", args=args):
                return any(self.value(arg, frame) for arg in args)
            case ir.Op(args=args):
                return self.operate(expr, [self.value(arg, frame) for arg in args])
            case ir.Local(name=name):
                return frame.names[name]
            case ir.Variable(name=name):
                return frame.now[self.slots[name]]
            case ir.Literal(value=value):
                return value
            case ir.Call(function=function, args=args):
                return self.call(function, [self.value(arg, frame) for arg in args], frame.now, frame.after)
            case ir.If(test=test, yes=yes, no=no):
                return self.value(yes if self.value(test, frame) else no, frame)
            case ir.Let(name=name, value=named, body=body):
                return self.value(body, frame.with_name(name, self.value(named, frame)))
            case ir.Fold():
                return self._fold(expr, frame)
            case ir.Field(record=record, position=position):
                return self.value(record, frame)[position]
            case ir.ParameterValue(name=name):
                return self.parameters[name]
            case ir.InForce(ruling=ruling, reading=reading):
                return self.readings[ruling] == reading
            case ir.After(value=inner):
                return self.value(inner, frame._replace(now=frame.after))
            case ir.Supposing(effect=effect, args=args, value=inner):
                state = self.step(effect, [self.value(arg, frame) for arg in args], frame.now)
                return self.value(inner, frame._replace(now=state))
        assert_never(expr)

    def call(self, function: str, args: Sequence[Value] = (), now: Values = (), after: Values = ()) -> Value:
        if function in self._constants:
            return self._constants[function]
        definition = self.spec.definitions[function]
        names = {parameter.name: arg for parameter, arg in zip(definition.parameters, args, strict=True)}
        value = self.value(definition.body, Frame(names, now, after))
        if function in self.spec.constants:
            self._constants[function] = value
        return value

    def operate(self, expr: ir.Op, args: Sequence[Value]) -> Value:
        operands: Any = expr.args[0].type if args else None  # The type of the first.
        result: Any = expr.type
        match expr.operator:
            case "get":
                return args[0][self.domain(operands.key)[args[1]]]
            case "put":
                position = self.domain(operands.key)[args[1]]
                return (*args[0][:position], args[2], *args[0][position + 1 :])
            case "and":
                return all(args)
            case "or":
                return any(args)
            case "not":
                return not args[0]
            case "eq" | "ne" | "lt" | "le" | "gt" | "ge" | "add" | "sub" | "mod" | "contains":
                return getattr(operator, expr.operator)(*args)
            case "mul":
                return multiplied(expr.span, *args)
            case "div":
                return args[0] // args[1]
            case "min":
                return min(args)
            case "max":
                return max(args)
            case "as_int" | "some":
                return args[0]
            case "wrap":
                return args[0] % len(self.domain(result))
            case "blank":
                return self.blank(result)
            case "is_some":
                return args[0] is not None
            case "or_else":
                return args[1] if args[0] is None else args[0]
            case "record" | "map":
                return tuple(args)
            case "every":
                return frozenset(self.domain(result.item))
            case "set":
                return frozenset(args)
            case "union":
                return args[0] | args[1]
            case "intersection":
                return args[0] & args[1]
            case "difference":
                return args[0] - args[1]
            case "subset":
                return args[0] <= args[1]
            case "size":
                return len(args[0])
            case "nonempty":
                return bool(args[0])
            case "multiset":
                return tuple(sorted(args))
            case "merge":
                return _merged(expr.span, args)
            case "remove":
                return remove(*args)
            case "count" | "occurrences":
                return args[0].count(args[1])
            case "scale":
                few_enough(expr.span, len(args[0]) * args[1])
                return tuple(item for item in args[0] for _ in range(args[1]))
            case "extended":
                return (*args[0], args[1])
            case "touching":
                return places_touching(expr)[args[0]]
            case "trail":
                edges, firsts, seconds, stops = args
                positions = map(self.domain(operands.item).__getitem__, edges)
                return longest_trail(expr.span, [(firsts[at], seconds[at]) for at in positions], stops)
            case "cell":
                rows, columns = self.shape(result)
                return args[0] % rows * columns + args[1] % columns
            case "row":
                return args[0] // self.shape(operands)[1]
            case "column":
                return args[0] % self.shape(operands)[1]
            case "neighbours":
                return self.neighbours(operands, args)
            case "reachable":
                return frozenset().union(*self._rings(result.item, *args))
            case "connected":
                return args[0] == frozenset().union(*self._rings(operands.item, sorted(args[0])[:1], args[0]))
            case "distance":
                start, end = self.neighbours(operands, args[:1]), self.neighbours(operands, args[1:2])
                rings = enumerate(self._rings(operands, start, args[2]), start=1)
                return next((length for length, ring in rings if ring & end), None)
        assert_never(expr.operator)

    def _fold(self, fold: ir.Fold, frame: Frame) -> Value:
        source = self.value(fold.source, frame)
        items = sorted(source) if isinstance(source, frozenset) else source
        frames = ((item, frame.with_name(fold.item.name, item)) for item in items)
        entries = (
            (item, self.value(fold.body, inner)) for item, inner in frames if self.value(fold.where, inner)
        )
        values = (value for _, value in entries)
        default = None if fold.default is None else self.value(fold.default, frame)
        match fold.kind:
            case "all":
                return all(values)
            case "any":
                return any(values)
            case "sum":
                return sum(values)
            case "min":
                return min(values, default=default)
            case "max":
                return max(values, default=default)
            case "first":
                return next(values, default)
            case "filter":
                return frozenset(values)
            case "union":
                return frozenset().union(*values)
            case "merge":
                return _merged(fold.span, values)
            case "map":
                return tuple(map(dict(entries).get, self.domain(fold.item.type)))
            case "until":
                found = frozenset[Value]()
                for _, inner in frames:
                    found |= self.value(fold.body, inner)
                    if self.value(fold.where, inner):
                        break
                return found
            case "reduce" | "repeat":
                assert fold.carried is not None
                for _, inner in frames:
                    if self.value(fold.where, inner := inner.with_name(fold.carried.name, default)):
                        default = self.value(fold.body, inner)
                    elif fold.kind == "repeat":
                        break
                return default
        assert_never(fold.kind)

    # Effects

    def step(self, effect: str, args: Sequence[Value], now: Values) -> Values:
        """The state after an effect and, one after the other, the further steps that it sets off."""
        after: list[Value] = list(now)
        later: list[tuple[str, list[Value]]] = []
        self.perform(effect, args, now, after, later)
        state = tuple(after)
        for further, its_args in later:
            state = self.step(further, its_args, state)
        return state

    def perform(
        self,
        effect: str,
        args: Sequence[Value],
        now: Values,
        after: list[Value],
        later: list[tuple[str, list[Value]]],
    ) -> None:
        def run(statements: Iterable[ir.Statement], frame: Frame) -> None:
            for statement in statements:
                match statement:
                    case ir.Assign(variable=variable, value=value):
                        after[self.slots[variable]] = self.value(value, frame)
                    case ir.Bind(name=name, value=value):
                        frame = frame.with_name(name, self.value(value, frame))
                    case ir.When(test=test, yes=yes, no=no):
                        run(yes if self.value(test, frame) else no, frame)
                    case ir.Do(effect=other, args=exprs, later=True):
                        later.append((other, [self.value(expr, frame) for expr in exprs]))
                    case ir.Do(effect=other, args=exprs):
                        self.perform(other, [self.value(expr, frame) for expr in exprs], now, after, later)
                    case ir.Each(item=item, source=source, body=body):
                        for each in sorted(self.value(source, frame)):
                            run(body, frame.with_name(item.name, each))
                    case ir.Show():
                        self.show(statement, frame)
                    case _:
                        assert_never(statement)

        found = self.spec.effects[effect]
        run(
            found.body, Frame({each.name: arg for each, arg in zip(found.parameters, args, strict=True)}, now)
        )

    def show(self, statement: ir.Show, frame: Frame) -> None:
        """For a subclass that wants to know what the players are shown."""

    def blank_state(self) -> Values:
        return tuple(self.blank(variable.type) for variable in self.spec.variables.values())

    def opening(self) -> Values:
        return self.step(self.spec.opening, (), self.blank_state())

    # Types

    def domain(self, type: Type) -> dict[Value, int]:
        """The values of a finite type in ascending order, each with its position."""
        if type not in self._domains:
            match type:
                case types.BoolType():
                    values: Iterable[Value] = (False, True)
                case types.EnumType(members=members):
                    values = range(len(members))
                case types.IndexType(count=count):
                    values = range(self._size(type, count.span, self.value(count)))
                case GridType():
                    values = range(prod(self.shape(type)))
                case types.RecordType(items=items):
                    fields = [self.domain(item) for item in items]
                    self._size(type, type.span, prod(map(len, fields)))
                    values = product(*fields)
                case (
                    types.IntType()
                    | types.OptionType()
                    | types.SetType()
                    | types.MultisetType()
                    | types.MapType()
                    | types.HistoryType()
                ):
                    raise TypeError(type)
                case _:
                    assert_never(type)
            self._domains[type] = {value: position for position, value in enumerate(values)}
        return self._domains[type]

    def sizes(self, among: Iterable[Type]) -> dict[Type, int]:
        """The number of values of each index and grid among these types."""
        return {type: len(self.domain(type)) for type in among if types.sizes_of(type)}

    def _size(self, type: Type, cause: Span, size: int) -> int:
        if not 1 <= size <= MAX_DOMAIN:
            hint = f"A finite type has 1 to {MAX_DOMAIN:,} values."
            raise SpecError([Diagnostic(cause, f"{type} would have {size:,} values", hint)])
        return size

    def blank(self, type: Type) -> Value:
        """What a variable holds before the opening gives it a value."""
        match type:
            case types.BoolType():
                return False
            case types.OptionType():
                return None
            case types.SetType():
                return frozenset()
            case types.MultisetType() | types.HistoryType():
                return ()
            case types.RecordType(items=items):
                return tuple(map(self.blank, items))
            case types.MapType(key, item):
                return (self.blank(item),) * len(self.domain(key))
            case types.IntType() | types.EnumType() | types.IndexType() | GridType():
                return 0
        assert_never(type)

    # Boards

    def shape(self, grid: GridType) -> tuple[int, int]:
        if grid not in self._shapes:
            rows, columns = self.value(grid.rows), self.value(grid.columns)
            self._size(grid, grid.rows.span, max(rows, 0) * max(columns, 0))
            self._shapes[grid] = rows, columns
        return self._shapes[grid]

    def neighbours(self, grid: GridType, cells: Iterable[int]) -> frozenset[int]:
        rows, columns = self.shape(grid)
        return frozenset(
            (row + down) * columns + column + across
            for row, column in (divmod(cell, columns) for cell in cells)
            for down, across in grid.steps
            if 0 <= row + down < rows and 0 <= column + across < columns
        )

    def _rings(
        self, grid: GridType, sources: Iterable[int], through: frozenset[int]
    ) -> Iterator[frozenset[int]]:
        """The sources within `through`, then the cells of it one step further, and so on."""
        ring = through.intersection(sources)
        while ring:
            yield ring
            through -= ring
            ring = self.neighbours(grid, ring) & through
