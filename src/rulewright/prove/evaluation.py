"""The true value of a term on a real board.

Hypotheses that contradict each other prove anything. So each query's premises, lemmas and instances included, are
evaluated on a played position, where they must come out true.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import prod
from typing import Any, assert_never

from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.types import GridType, Type
from rulewright.prove.abridging import Omission
from rulewright.prove.symbolic import OverCells, Symbolic, Universe, entry_type
from rulewright.prove.terms import BINDERS, BOOL, Number, Symbol, Term, set_sort, subterms, term
from rulewright.semantics.interpreter import Frame, Interpreter, Value

_PLAIN: dict[str, Callable[..., Any]] = {
    "not": operator.not_,
    "=": operator.eq,
    "<=": operator.le,
    "+": lambda *numbers: sum(numbers),
    "count": lambda *formulas: sum(formulas),
    "*": lambda *numbers: prod(numbers),
    "div": operator.floordiv,
    "mod": operator.mod,
    "member": operator.contains,
    "numbered": lambda number: number,
}
#: Only a guard that bounds an integer argument puts a quantifier on it, and real games keep such numbers small.
_INTEGERS = range(-100, 401)


class Model:
    """Values for the symbols. Those not given one are 0 or false."""

    def __init__(self, universe: Universe, interpreter: Interpreter) -> None:
        self.universe, self.interpreter = universe, interpreter
        self.grids = {sort: grid for grid, sort in universe.sorts.items() if isinstance(grid, GridType)}
        self.cells = {
            sort: [term("numbered", sort, cell) for cell in interpreter.domain(grid)]
            for sort, grid in self.grids.items()
        }
        self._symbols: dict[tuple[Any, ...], Value] = {}
        self._known: dict[Any, Value] = {}
        self._filled = 0

    def assign(self, type: Type, unknown: Symbolic, value: Value) -> None:
        """Gives the symbols of an unknown value of the type the values that make it this one."""
        match type:
            case types.OptionType(item):
                self.assign(types.BOOL, unknown[0], value is not None)
                self.assign(item, unknown[1], self.interpreter.blank(item) if value is None else value)
            case types.RecordType(items=items):
                for parts in zip(items, unknown, value, strict=True):
                    self.assign(*parts)
            case types.SetType() | types.MultisetType() | types.MapType():
                key, item = entry_type(type)
                entries = (
                    map(unknown.at, self.cells[unknown.sort]) if isinstance(unknown, OverCells) else unknown
                )
                for (each, position), entry in zip(
                    self.interpreter.domain(key).items(), entries, strict=True
                ):
                    if isinstance(type, types.MapType):
                        self.assign(item, entry, value[position])
                    else:
                        self.assign(item, entry, each in value if item == types.BOOL else value.count(each))
            case types.BoolType() | types.IntType() | types.EnumType() | types.IndexType() | types.GridType():
                if isinstance(unknown, Term):
                    self._symbols[(unknown.op, *map(self.value, unknown.args))] = value
            case types.HistoryType():
                if not self.universe.is_abstract(type):  # If it is, no formula can look into it.
                    self.assign(types.INT, unknown, self.universe.known(type, value))
            case _:
                assert_never(type)

    def fill_in(self, omissions: Sequence[Omission]) -> None:
        """Gives those that are new their true values."""
        kinds = [each.type for each in self.interpreter.spec.variables.values()]
        state_of = cache(lambda state: tuple(map(self.concrete, kinds, state)))
        for expr, frame, unknown in omissions[self._filled :]:
            names = {
                each.name: self.concrete(each.type, frame.names[each.name])
                for each in ir.walk(expr)
                if isinstance(each, ir.Local) and each.name in frame.names
            }
            value = self.interpreter.value(expr, Frame(names, state_of(frame.now), state_of(frame.after)))
            self.assign(expr.type, unknown, value)
        self._filled = len(omissions)

    def concrete(self, type: Type, value: Symbolic) -> Value:
        return self.universe.concrete(type, value, self.value, self.cells)

    def value(self, formula: Number) -> Value:
        return self._bottom_up(formula, {})

    def _bottom_up(self, formula: Number, bound: Mapping[Term, int]) -> Value:
        # Going bottom up keeps the recursion shallow, however deep the term.
        for each in subterms([formula], lambda each: each.op not in BINDERS and each not in self._known):
            self._value(each, bound)
        return self._value(formula, bound)

    def _body(self, formula: Number, bound: Mapping[Term, int]) -> Value:
        """A binder's body is worked out for every cell, so it pays to go top down and skip what is not needed."""
        try:
            return self._value(formula, bound)
        except RecursionError:
            return self._bottom_up(formula, bound)

    def _value(self, each: Number, bound: Mapping[Term, int]) -> Value:
        if not isinstance(each, Term):
            return each
        key = (each, *[bound[variable] for variable in each.free]) if each.free else each
        if key not in self._known:
            self._known[key] = bound[each] if each in bound else self._compute(each, bound)
        return self._known[key]

    def _compute(self, each: Term, bound: Mapping[Term, int]) -> Value:
        op = each.op
        args = (self._value(arg, bound) for arg in each.args)
        if op in BINDERS:
            variable, body = each.args
            domain = _INTEGERS if op == "forall" else self._cells_to_try(each)
            if op in ("every", "forall"):
                return all(self._body(body, {**bound, variable: value}) for value in domain)
            cells = frozenset(cell for cell in domain if self._body(body, {**bound, variable: cell}))
            if op == "choice":
                return min(cells, default=0)
            return cells if op == "set_of" else len(cells)
        if op in self.universe.meanings:
            return self.universe.meanings[op](*args)
        if isinstance(op, Symbol):
            return self._symbols.get((op, *args), False if each.sort == BOOL else 0)
        if op in ("and", "or"):
            return all(args) if op == "and" else any(args)
        if op == "ite":
            return self._value(each.args[1 if next(args) else 2], bound)
        return _PLAIN[op](*args) if op in _PLAIN else self._on_the_board(each, list(args))

    def _cells_to_try(self, binder: Term) -> range:
        return range(len(self.cells[binder.args[0].sort]))

    def _on_the_board(self, each: Term, args: list[Value]) -> Value:
        sort = (each if each.op == "cell" else each.args[0]).sort
        grid = self.grids[sort.removeprefix(set_sort(""))]
        match each.op:
            case "beside":
                return args[1] in self.interpreter.neighbours(grid, args[:1])
            case "has_route" | "route_length":
                length = self._operate("distance", types.INT, grid, args)
                return length is not None if each.op == "has_route" else length or 1
            case "connected" | "reachable":
                return self._operate(each.op, types.SetType(grid), types.SetType(grid), args)
            case "cell" | "row" | "column":
                return self._operate(each.op, grid, grid, args)
        raise TypeError(each.op)

    def _operate(self, operator: ir.Operator, result: Type, first: Type, args: list[Value]) -> Value:
        """Leaves the meaning of a board's function to the interpreter, which goes by these two types."""
        span = next(iter(self.grids.values())).rows.span
        return self.interpreter.operate(
            ir.Op(span, result, operator, (ir.Local(span, first, "first"),)), args
        )
