"""The types of the spec language."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypeAlias, assert_never

from rulewright.ir.geometry import Geometry, Layer
from rulewright.ir.source import Node, Span


@dataclass(frozen=True)
class Expr(Node):
    """A formula. Its kinds are in `nodes`. It stands here because types hold formulas, such as their sizes."""

    type: Type


@dataclass(frozen=True)
class BoolType:
    def __str__(self) -> str:
        return "bool"


@dataclass(frozen=True)
class IntType:
    """Unbounded integers. A declared range is a claim about a value, and makes no new type."""

    low: Expr | None = field(default=None, compare=False)
    high: Expr | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return "int"


@dataclass(frozen=True)
class Named:
    """A type that a spec declares. Its name is unique in the spec."""

    name: str
    text: str = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class EnumType(Named):
    members: tuple[str, ...]
    #: How each member is written in JSON.
    labels: tuple[str, ...]
    #: Of an IntEnum, what each member counts as. They ascend.
    numbers: tuple[int, ...] = ()


@dataclass(frozen=True)
class PlaceType(EnumType):
    """The spaces of a board of any shape, or their corners, or their edges. To play, it is an enum like any other."""

    board: Geometry = field(compare=False, repr=False, kw_only=True)
    layer: Layer = field(compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class IndexType(Named):
    count: Expr = field(compare=False, repr=False)


@dataclass(frozen=True)
class OrdinalType(IndexType):
    """The places of a list, or the rounds of a loop."""


@dataclass(frozen=True)
class GridType(Named):
    rows: Expr = field(compare=False, repr=False)
    columns: Expr = field(compare=False, repr=False)
    #: The offsets to a cell's neighbours, each with its opposite.
    steps: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class RecordType(Named):
    """A record or, without a name and field names, a tuple."""

    names: tuple[str, ...]
    items: tuple[Type, ...]
    span: Span = field(compare=False, repr=False)
    #: How the spec's own text writes the `names`.
    attributes: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __str__(self) -> str:
        return self.name or f"tuple[{', '.join(map(str, self.items))}]"


@dataclass(frozen=True)
class ListType(RecordType):
    """To play, it is a record of its length and a map from its places, of which those past the length are blank."""

    #: The most items that it is claimed to have. There is a place for one more, so that the claim can be seen to fail.
    bound: Expr | None = field(default=None, compare=False, repr=False)
    #: The number of its places.
    capacity: int = 0

    @property
    def entries(self) -> MapType:
        assert isinstance(self.items[1], MapType)
        return self.items[1]

    @property
    def item(self) -> Type:
        return self.entries.item

    def __str__(self) -> str:
        return f"list[{self.item}]"


@dataclass(frozen=True)
class HistoryType:
    """Any number of values of any type, of which the rules can only ask how often one has occurred."""

    item: Type

    def __str__(self) -> str:
        return f"History[{self.item}]"


@dataclass(frozen=True)
class OptionType:
    item: Type

    def __str__(self) -> str:
        return f"{self.item} | None"


@dataclass(frozen=True)
class SetType:
    item: Type

    def __str__(self) -> str:
        return f"set[{self.item}]"


@dataclass(frozen=True)
class MultisetType:
    item: Type

    def __str__(self) -> str:
        return f"Multiset[{self.item}]"


@dataclass(frozen=True)
class MapType:
    """A value for every key. A partial map's values are options, and its JSON leaves out the absent ones."""

    key: Type
    item: Type
    partial: bool = False

    def __str__(self) -> str:
        if self.partial and isinstance(self.item, OptionType):
            return f"Partial[{self.key}, {self.item.item}]"
        return f"dict[{self.key}, {self.item}]"


Type: TypeAlias = (
    BoolType
    | IntType
    | EnumType
    | IndexType
    | GridType
    | RecordType
    | OptionType
    | SetType
    | MultisetType
    | MapType
    | HistoryType
)

BOOL = BoolType()
INT = IntType()
#: The type of `by` in an action of chance.
CHANCE = EnumType("Chance", "", ("chance",), ("chance",))


def tuple_of(span: Span, *items: Type) -> RecordType:
    return RecordType("", "", (), items, span)


def optional(type: Type) -> OptionType:
    return type if isinstance(type, OptionType) else OptionType(type)


def required(type: Type) -> Type:
    return type.item if isinstance(type, OptionType) else type


def has_lists(type: Type) -> bool:
    return any(isinstance(part, ListType) for part in types_in(type))


def unbounded(type: Type) -> Type:
    """The same type without the bounds of its lists. Only where a bound is declared may a longer list be put."""
    match type:
        case ListType(entries=entries):
            return replace(type, items=(INT, unbounded(entries)), bound=None)
        case RecordType(name="", items=items):
            return replace(type, items=tuple(map(unbounded, items)))
        case OptionType(item) | MapType(item=item) | HistoryType(item):
            return replace(type, item=unbounded(item))
    return type


def is_ranked(type: Type) -> bool:
    return isinstance(type, EnumType) and bool(type.numbers)


def is_collection(type: Type) -> bool:
    return isinstance(type, SetType | MultisetType)


def is_finite(type: Type) -> bool:
    """Whether a type's values can be listed: only such types make sets, keys and most arguments."""
    if isinstance(type, RecordType):
        return all(map(is_finite, type.items))
    return isinstance(type, BoolType | EnumType | IndexType | GridType)


def parts_of(type: Type) -> tuple[Type, ...]:
    match type:
        case RecordType(items=items):
            return items
        case MapType(key, item):
            return key, item
        case OptionType(item) | SetType(item) | MultisetType(item) | HistoryType(item):
            return (item,)
        case BoolType() | IntType() | EnumType() | IndexType() | GridType():
            return ()
    assert_never(type)


def types_in(type: Type) -> Iterator[Type]:
    """The type, and all that it is made of."""
    yield type
    for part in parts_of(type):
        yield from types_in(part)


def sizes_of(type: Type) -> tuple[Expr, ...]:
    """The formulas that say how many values an index or a grid has."""
    match type:
        case IndexType(count=count):
            return (count,)
        case GridType(rows=rows, columns=columns):
            return rows, columns
        case (
            BoolType()
            | IntType()
            | EnumType()
            | RecordType()
            | OptionType()
            | SetType()
            | MultisetType()
            | MapType()
            | HistoryType()
        ):
            return ()
    assert_never(type)
