"""The values of the spec language, made of terms.

A bool, a number, an enum's member and a cell are one term each. A record is a tuple, and an option the pair of
whether it is there and what it is. A set, a multiset and a map are tables: tuples with an entry for each value of
a finite type, or else functions of a cell of an abstract board. A history is one term, as `opaque` has it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, TypeAlias, assert_never

from rulewright.ir import types
from rulewright.ir.types import GridType, Type
from rulewright.prove import terms
from rulewright.prove.smtlib import escaped
from rulewright.prove.terms import Formula, Symbol, Term, all_of, and_, eq, forall, implies, term
from rulewright.semantics.interpreter import Interpreter, Value

Symbolic: TypeAlias = Any

#: A solver's model may hold absurdly many copies of an item. They are only ever shown.
_MOST_COPIES = 1000


class NeedsGrounding(Exception):
    """A rule says something that only a board of a stated size can express."""


class OverCells:
    """A table with an entry for each cell of an abstract board."""

    def __init__(
        self, sort: str, entry: Callable[[Term], Symbolic], as_set: Callable[[], Term] | None = None
    ) -> None:
        self.sort = sort
        self.at = cache(entry)
        #: The set as one term, which is what the board's functions take.
        self.as_set: Callable[[], Term] = cache(as_set or (lambda: terms.bind("set_of", sort, self.at)))


def named(type: Type, value: Symbolic) -> Symbolic:
    """A set of cells as a symbol with a definition, which the solver unfolds only for the cells that matter."""
    if (
        isinstance(type, types.SetType)
        and isinstance(value, OverCells)
        and not (cells := value.as_set()).free
    ):
        return OverCells(value.sort, lambda cell: terms.member(cells, cell), lambda: cells)
    return value


def leaves(value: Symbolic) -> list[Term]:
    if isinstance(value, tuple):
        return [each for part in value for each in leaves(part)]
    return [value] if isinstance(value, Term) else []


def entrywise(function: Callable[..., Symbolic], *tables: Symbolic) -> Symbolic:
    if isinstance(tables[0], OverCells):
        return OverCells(tables[0].sort, lambda cell: function(*(table.at(cell) for table in tables)))
    return tuple(map(function, *tables))


def every_entry(test: Callable[..., Formula], *tables: Symbolic) -> Formula:
    results = entrywise(test, *tables)
    return forall(results.sort, results.at) if isinstance(results, OverCells) else all_of(results)


def choose(test: Formula, yes: Symbolic, no: Symbolic) -> Symbolic:
    if not isinstance(test, Term) or yes is no:
        return yes if test else no
    if isinstance(yes, tuple | OverCells):
        return entrywise(lambda a, b: choose(test, a, b), yes, no)
    return terms.ite(test, yes, no)


def equal(type: Type, left: Symbolic, right: Symbolic) -> Formula:
    if left is right:
        return True
    match type:
        case types.OptionType(item):
            return and_(
                eq(left[0], right[0]), implies(and_(left[0], right[0]), equal(item, left[1], right[1]))
            )
        case types.RecordType(items=items):
            return all_of(map(equal, items, left, right))
        case types.SetType() | types.MultisetType():
            return every_entry(eq, left, right)
        case types.MapType(item=item):
            return every_entry(lambda a, b: equal(item, a, b), left, right)
        case types.HistoryType():
            return eq(left, right)
        case types.BoolType() | types.IntType() | types.EnumType() | types.IndexType() | types.GridType():
            return eq(left, right)
    assert_never(type)


def entry_type(type: types.SetType | types.MultisetType | types.MapType) -> tuple[Type, Type]:
    """The types of a table's keys and of its entries."""
    if isinstance(type, types.MapType):
        return type.key, type.item
    return type.item, types.BOOL if isinstance(type, types.SetType) else types.INT


class Universe:
    """The sizes of the types in one case of a proof. An abstract board has none."""

    def __init__(self, interpreter: Interpreter, abstract: Iterable[GridType]) -> None:
        self.interpreter = interpreter
        #: The sort of each abstract board's cells. The dot keeps it apart from the sorts of SMT-LIB.
        self.sorts: dict[Type, str] = {grid: f"grid.{escaped(grid.name)}" for grid in abstract}
        #: The true function behind each symbol of `opaque`, and a number for each list of types that one takes.
        self.meanings: dict[str | Symbol, Callable[..., Value]] = {}
        self.signatures: dict[tuple[Type, ...], int] = {}

    def domain(self, type: Type) -> dict[Value, int]:
        if self.is_abstract(type):
            raise NeedsGrounding(f"the rules go through {type} one by one")
        return self.interpreter.domain(type)

    def is_abstract(self, type: Type) -> bool:
        """Whether a value of the type has anything to do with the cells of an abstract board."""
        match type:
            case types.RecordType(items=items):
                return any(map(self.is_abstract, items))
            case (
                types.OptionType(item)
                | types.SetType(item)
                | types.MultisetType(item)
                | types.HistoryType(item)
            ):
                return self.is_abstract(item)
            case types.MapType(key, item):
                return self.is_abstract(key) or self.is_abstract(item)
            case types.BoolType() | types.IntType() | types.EnumType() | types.IndexType() | types.GridType():
                return type in self.sorts
        assert_never(type)

    def table(self, key: Type, entry: Callable[[Symbolic], Symbolic]) -> Symbolic:
        if key in self.sorts:
            return OverCells(self.sorts[key], entry)
        return tuple(map(entry, self.domain(key)))

    def lookup(self, key_type: Type, table: Symbolic, key: Symbolic) -> Symbolic:
        if isinstance(table, OverCells):
            return table.at(key)
        domain = self.domain(key_type)
        if key in domain:
            return table[domain[key]]
        result = table[-1]
        for candidate, entry in reversed(list(zip(domain, table[:-1], strict=False))):
            result = choose(equal(key_type, key, candidate), entry, result)
        return result

    def unknown(self, type: Type, name: str, cells: tuple[Term, ...] = ()) -> Symbolic:
        """Any value of the type, in symbols whose names begin with `name`. Declared ranges are not assumed."""
        match type:
            case types.BoolType():
                return term(Symbol(name), terms.BOOL, *cells)
            case types.IntType() | types.HistoryType():
                return term(Symbol(name), terms.INT, *cells)
            case types.OptionType(item):
                return self.unknown(types.BOOL, f"{name}.is_there", cells), self.unknown(
                    item, f"{name}.it", cells
                )
            case types.RecordType(items=items):
                return tuple(self.unknown(item, f"{name}.{at}", cells) for at, item in enumerate(items))
            case types.SetType() | types.MultisetType() | types.MapType():
                key, item = entry_type(type)

                def entry(each: Symbolic) -> Symbolic:
                    is_cell = key in self.sorts
                    its_name = name if is_cell else f"{name}.{self.domain(key)[each]}"
                    its_cells = (*cells, each) if is_cell else cells
                    if isinstance(type, types.MultisetType):
                        return term(Symbol(its_name, low=0), terms.INT, *its_cells)
                    return self.unknown(item, its_name, its_cells)

                return self.table(key, entry)
            case GridType() if type in self.sorts:
                return term(Symbol(name), self.sorts[type], *cells)
            case types.EnumType() | types.IndexType() | GridType():
                size = len(self.domain(type))
                return 0 if size == 1 else term(Symbol(name, 0, size - 1), terms.INT, *cells)
        assert_never(type)

    def blank(self, type: Type) -> Symbolic:
        match type:
            case types.OptionType(item):
                return False, self.blank(item)
            case types.RecordType(items=items):
                return tuple(map(self.blank, items))
            case types.SetType() | types.MultisetType() | types.MapType():
                key, item = entry_type(type)
                return self.table(key, lambda _: self.blank(item))
            case GridType() if type in self.sorts:
                return term("cell", self.sorts[type], 0, 0)
            case types.HistoryType():
                return 0
            case types.BoolType() | types.IntType() | types.EnumType() | types.IndexType() | types.GridType():
                return self.interpreter.blank(type)
        assert_never(type)

    def concrete(
        self, type: Type, value: Symbolic, number: Callable[[Any], int], cells: Mapping[str, Sequence[Term]]
    ) -> Value:
        """The interpreter's value, given a number for each term and a term for each cell of each abstract board."""

        def part(type: Type, value: Symbolic) -> Value:
            return self.concrete(type, value, number, cells)

        match type:
            case types.OptionType(item):
                it = part(item, value[1])
                return it if number(value[0]) else None
            case types.RecordType(items=items):
                return tuple(map(part, items, value))
            case types.SetType() | types.MultisetType() | types.MapType():
                key, item = entry_type(type)
                if isinstance(value, OverCells):
                    entries = {number(cell): part(item, value.at(cell)) for cell in cells[value.sort]}
                else:
                    entries = dict(zip(self.domain(key), (part(item, each) for each in value), strict=True))
                if isinstance(type, types.MapType):
                    return tuple(entries[each] for each in sorted(entries))
                members = (each for each in sorted(entries) for _ in range(min(entries[each], _MOST_COPIES)))
                return frozenset(members) if isinstance(type, types.SetType) else tuple(members)
            case types.HistoryType(item):
                # A solver gives a mere number, which says nothing of what has occurred.
                flats: Any = number(value)
                return (
                    tuple(self.unflat(item, iter(each)) for each in flats) if isinstance(flats, tuple) else ()
                )
            case types.BoolType() | types.IntType() | types.EnumType() | types.IndexType() | types.GridType():
                return number(value)
        assert_never(type)

    def known(self, type: Type, value: Value) -> Symbolic:
        """A value of the interpreter, of a type that is not abstract."""
        match type:
            case types.OptionType(item):
                return self.blank(type) if value is None else (True, self.known(item, value))
            case types.RecordType(items=items):
                return tuple(map(self.known, items, value))
            case types.SetType(item):
                return self.table(item, lambda each: each in value)
            case types.MultisetType(item):
                return self.table(item, value.count)
            case types.MapType(item=item):
                return tuple(self.known(item, each) for each in value)
            case types.HistoryType(item):
                return tuple(tuple(self.flat(item, self.known(item, each))) for each in value) or 0
            case types.BoolType() | types.IntType() | types.EnumType() | types.IndexType() | types.GridType():
                return value
        assert_never(type)

    def flat(self, type: Type, value: Symbolic) -> list[terms.Number]:
        """Its terms in a row, which are the same for equal values."""
        if self.is_abstract(type):
            raise NeedsGrounding(f"the rules take a whole {type} at once")
        match type:
            case types.OptionType(item):
                return [value[0], *self.flat(item, choose(value[0], value[1], self.blank(item)))]
            case types.RecordType(items=items):
                return [part for pair in zip(items, value, strict=True) for part in self.flat(*pair)]
            case types.SetType() | types.MultisetType() | types.MapType():
                return [part for entry in value for part in self.flat(entry_type(type)[1], entry)]
        return [value]

    def unflat(self, type: Type, numbers: Iterator[Value]) -> Value:
        """The interpreter's value, from the first of these values of terms in a row."""

        def filled(blank: Symbolic) -> Symbolic:
            return tuple(map(filled, blank)) if isinstance(blank, tuple) else next(numbers)

        return self.concrete(type, filled(self.blank(type)), lambda each: each, {})
