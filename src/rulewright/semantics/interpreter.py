"""The meaning of the spec language. The compiler and the SMT encoding are both tested against this file.

A value is a bool, an int, None, a tuple or a frozenset. An enum's member is its position, and a cell is
`row * columns + column`. A record is the tuple of its fields, a multiset the sorted tuple of its items, and a
map the tuple of its values in the order of its keys. A state is the tuple of its variables.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeAlias

from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.source import Diagnostic, Span, SpecError
from rulewright.ir.spec import Spec
from rulewright.ir.types import GridType, Type
from rulewright.semantics.limits import few_enough, multiplied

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
        few_enough(span, merged)
    return tuple(sorted(merged))


_OPERATORS: dict[ir.Operator, Callable[..., Value]] = {
    "not": operator.not_,
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "add": operator.add,
    "sub": operator.sub,
    "div": operator.floordiv,
    "mod": operator.mod,
    "min": min,
    "max": max,
    "as_int": lambda index: index,
    "some": lambda item: item,
    "is_some": lambda option: option is not None,
    "or_else": lambda option, default: default if option is None else option,
    "record": lambda *items: items,
    "map": lambda *items: items,
    "set": lambda *items: frozenset(items),
    "union": operator.or_,
    "intersection": operator.and_,
    "difference": operator.sub,
    "subset": operator.le,
    "contains": operator.contains,
    "size": len,
    "nonempty": bool,
    "multiset": lambda *items: tuple(sorted(items)),
    "remove": remove,
    "count": lambda items, item: items.count(item),
}

_FOLDS: dict[ir.FoldKind, Callable[[Iterator[Value], Value], Value]] = {
    "all": lambda values, _: all(values),
    "any": lambda values, _: any(values),
    "sum": lambda values, _: sum(values),
    "min": lambda values, default: min(values, default=default),
    "max": lambda values, default: max(values, default=default),
    "first": next,
    "filter": lambda values, _: frozenset(values),
    "union": lambda values, _: frozenset().union(*values),
}


class Interpreter:
    def __init__(self, spec: Spec, parameters: Mapping[str, Value], readings: Mapping[str, str]) -> None:
        self.spec, self.parameters, self.readings = spec, parameters, readings
        self.slots = {name: position for position, name in enumerate(spec.variables)}
        self._domains: dict[Type, dict[Value, int]] = {}
        self._constants: dict[str, Value] = {}
        self._shapes: dict[GridType, tuple[int, int]] = {}

    # Expressions

    def value(self, expr: ir.Expr, frame: Frame = Frame({})) -> Value:  # noqa: B008 (a Frame never changes)
        match expr:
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
        raise TypeError(expr)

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
        if function := _OPERATORS.get(expr.operator):
            return function(*args)
        match expr.operator, expr.type, expr.args[0].type if args else None:
            case "mul", _, _:
                return multiplied(expr.span, *args)
            case "merge", _, _:
                return _merged(expr.span, args)
            case "blank", type, _:
                return self.blank(type)
            case "every", types.SetType(item), _:
                return frozenset(self.domain(item))
            case "wrap", index, _:
                return args[0] % len(self.domain(index))
            case "get", _, types.MapType(key):
                return args[0][self.domain(key)[args[1]]]
            case "put", types.MapType(key), _:
                position = self.domain(key)[args[1]]
                return (*args[0][:position], args[2], *args[0][position + 1 :])
            case "cell", GridType() as grid, _:
                rows, columns = self.shape(grid)
                return args[0] % rows * columns + args[1] % columns
            case "row", _, GridType() as grid:
                return args[0] // self.shape(grid)[1]
            case "column", _, GridType() as grid:
                return args[0] % self.shape(grid)[1]
            case "neighbours", _, GridType() as grid:
                return self.neighbours(grid, args)
            case "reachable", types.SetType(GridType() as grid), _:
                return frozenset().union(*self._rings(grid, *args))
            case "connected", _, types.SetType(GridType() as grid):
                return args[0] == frozenset().union(*self._rings(grid, sorted(args[0])[:1], args[0]))
            case "distance", _, GridType() as grid:
                start, end = self.neighbours(grid, args[:1]), self.neighbours(grid, args[1:2])
                rings = enumerate(self._rings(grid, start, args[2]), start=1)
                return next((length for length, ring in rings if ring & end), None)
        raise TypeError(expr)

    def _fold(self, fold: ir.Fold, frame: Frame) -> Value:
        source = self.value(fold.source, frame)
        items = sorted(source) if isinstance(source, frozenset) else source
        frames = ((item, frame.with_name(fold.item.name, item)) for item in items)
        if fold.kind == "until":
            found = frozenset[Value]()
            for _, inner in frames:
                found |= self.value(fold.body, inner)
                if self.value(fold.where, inner):
                    break
            return found
        entries = (
            (item, self.value(fold.body, inner)) for item, inner in frames if self.value(fold.where, inner)
        )
        if fold.kind == "map":
            return tuple(map(dict(entries).get, self.domain(fold.item.type)))
        if fold.kind == "merge":
            return _merged(fold.span, (items for _, items in entries))
        default = None if fold.default is None else self.value(fold.default, frame)
        return _FOLDS[fold.kind]((value for _, value in entries), default)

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

        found = self.spec.effects[effect]
        run(
            found.body, Frame({each.name: arg for each, arg in zip(found.parameters, args, strict=True)}, now)
        )

    def opening(self) -> Values:
        blank = tuple(self.blank(variable.type) for variable in self.spec.variables.values())
        return self.step(self.spec.opening, (), blank)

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
                case _:
                    raise TypeError(type)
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
            case types.MultisetType():
                return ()
            case types.RecordType(items=items):
                return tuple(map(self.blank, items))
            case types.MapType(key, item):
                return (self.blank(item),) * len(self.domain(key))
        return 0

    # SetupChooser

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
