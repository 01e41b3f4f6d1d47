"""How many entries a value has. Dicts that are each small can nest to one that fits in no machine."""

from collections.abc import Mapping
from math import prod
from typing import assert_never

from rulewright.ir import types
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.types import BOOL, EnumType, MapType, MultisetType, OptionType, RecordType, SetType, Type

MAX_ENTRIES = 10_000_000


def count_values(type: Type, sizes: Mapping[Type, int]) -> int:
    """Of a finite type. `sizes` has the numbers for indexes and grids, and one that it lacks counts as 1."""
    if isinstance(type, RecordType):
        return prod(count_values(item, sizes) for item in type.items)
    if isinstance(type, EnumType):
        return len(type.members)
    return 2 if type == BOOL else sizes.get(type, 1)


def count_entries(type: Type, sizes: Mapping[Type, int], *, sets_as_tables: bool = False) -> int:
    """A set or a multiset is one entry or, as a table, has one for each item that it could hold."""

    def entries(type: Type) -> int:
        match type:
            case MapType(key, item):
                return count_values(key, sizes) * entries(item)
            case RecordType(items=items):
                return sum(map(entries, items))
            case OptionType(item):
                return entries(item)
            case SetType(item) | MultisetType(item):
                return count_values(item, sizes) if sets_as_tables else 1
            case types.HistoryType(item):
                return entries(item)
            case types.BoolType() | types.IntType() | types.EnumType() | types.IndexType() | types.GridType():
                return 1
        assert_never(type)

    return entries(type)


def check_entries(span: Span, type: Type, sizes: Mapping[Type, int]) -> None:
    if (count := count_entries(type, sizes)) > MAX_ENTRIES:
        message = f"with the dicts within it, this would have {count:,} entries"
        raise Diagnostic(
            span, message, f"The limit is {MAX_ENTRIES:,}. Nest fewer dicts, or use smaller keys."
        )
