"""Values to and from JSON, by their types."""

import json
from typing import Any, TypeAlias, assert_never

from rulewright.ir import types
from rulewright.ir.types import Type
from rulewright.semantics.interpreter import Interpreter, Value
from rulewright.semantics.limits import long_numbers
from rulewright.support.errors import RulewrightError, nearest

Json: TypeAlias = Any


class BadValue(RulewrightError):
    """JSON that does not fit its type."""


@long_numbers()
def brief(data: Json, limit: int = 80) -> str:
    text = json.dumps(data, ensure_ascii=False, default=repr)
    return text if len(text) <= limit else text[: limit - 3] + "..."


def bad(where: str, expected: str, data: Json) -> BadValue:
    return BadValue(f"{where} must be {expected}, not {brief(data)}")


def whole_number(data: Json, where: str, low: int | None = None, high: int | None = None) -> int:
    # Some languages write 3 as 3.0. None writes it as true, and past 2**53 a float has lost digits.
    if isinstance(data, float) and data.is_integer() and abs(data) <= 2**53:
        data = int(data)
    if type(data) is not int or (low is not None and data < low) or (high is not None and data > high):
        limits = (f" from {low}" if low is not None else "") + (f" to {high}" if high is not None else "")
        raise bad(where, "a whole number" + (f"{limits} up" if high is None and limits else limits), data)
    return data


class Codec:
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter

    def encode(self, type: Type, value: Value) -> Json:
        """Equal values give equal JSON, for sets and multisets are sorted."""
        match type:
            case types.BoolType():
                return bool(value)
            case types.EnumType(labels=labels):
                return labels[value]
            case types.GridType():
                return list(divmod(value, self.interpreter.shape(type)[1]))
            case types.OptionType(item):
                return None if value is None else self.encode(item, value)
            case types.SetType(item) | types.MultisetType(item):
                return [self.encode(item, each) for each in sorted(value)]
            case types.ListType(item=item):
                return [self.encode(item, each) for each in value[1][: value[0]]]
            case types.HistoryType(item):
                return [self.encode(item, each) for each in value]
            case types.RecordType(names=names, items=items):
                fields = list(map(self.encode, items, value))
                return dict(zip(names, fields, strict=True)) if names else fields
            case types.MapType(key, item, partial):
                entries = [self.encode(item, each) for each in value]
                if isinstance(key, types.EnumType):
                    pairs = zip(key.labels, entries, strict=True)
                    return {label: entry for label, entry in pairs if entry is not None or not partial}
                if isinstance(key, types.GridType):
                    columns = self.interpreter.shape(key)[1]
                    return [entries[start : start + columns] for start in range(0, len(entries), columns)]
                return entries
            case types.IntType() | types.IndexType():
                return value
        assert_never(type)

    def decode(self, type: Type, data: Json, where: str, *, ranges: bool = False) -> Value:
        """The value that JSON stands for. `where` names it in an error, and `ranges` enforces declared ranges."""

        def part(type: Type, data: Json, step: str | int) -> Value:
            return self.decode(
                type, data, f"{where}[{step}]" if isinstance(step, int) else f"{where}.{step}", ranges=ranges
            )

        match type:
            case types.BoolType():
                if not isinstance(data, bool):
                    raise bad(where, "true or false", data)
                return data
            case types.IntType(low, high):
                limits = [self.interpreter.value(each) if each and ranges else None for each in (low, high)]
                return whole_number(data, where, *limits)
            case types.IndexType():
                return whole_number(data, where, 0, len(self.interpreter.domain(type)) - 1)
            case types.EnumType(labels=labels):
                if data not in labels:
                    raise bad(where, f"one of {', '.join(map(json.dumps, labels))}", data)
                return labels.index(data)
            case types.GridType():
                rows, columns = self.interpreter.shape(type)
                row, column = _list(data, where, 2, "a cell, [row, column]")
                row = whole_number(row, f"the row of {where}", 0, rows - 1)
                return row * columns + whole_number(column, f"the column of {where}", 0, columns - 1)
            case types.OptionType(item):
                return None if data is None else self.decode(item, data, where, ranges=ranges)
            case types.SetType(item) | types.MultisetType(item):
                members = [part(item, each, at) for at, each in enumerate(_list(data, where))]
                if isinstance(type, types.MultisetType):
                    return tuple(sorted(members))
                if len(set(members)) < len(members):
                    raise bad(where, "a set, with no item twice", data)
                return frozenset(members)
            case types.HistoryType(item):
                return tuple(part(item, each, at) for at, each in enumerate(_list(data, where)))
            case types.ListType(item=item, capacity=capacity, bound=bound):
                most = self.interpreter.value(bound) if bound and ranges else capacity
                if len(listed := self.decode(types.HistoryType(item), data, where, ranges=ranges)) > most:
                    raise bad(where, f"a list of at most {most}", data)
                return len(listed), listed + (self.interpreter.blank(item),) * (capacity - len(listed))
            case types.RecordType(names=(), items=items):
                return tuple(map(part, items, _list(data, where, len(items)), range(len(items))))
            case types.RecordType(names=names, items=items):
                return tuple(map(part, items, fields_of(data, where, names), names))
            case types.MapType(types.EnumType(labels=labels), item, partial):
                entries = fields_of(data, where, labels, partial=partial)
                return tuple(part(item, entry, label) for label, entry in zip(labels, entries, strict=True))
            case types.MapType(types.GridType() as grid, item):
                rows, columns = self.interpreter.shape(grid)
                return tuple(
                    self.decode(item, entry, f"{where}[{row}][{column}]", ranges=ranges)
                    for row, entries in enumerate(_list(data, where, rows))
                    for column, entry in enumerate(_list(entries, f"{where}[{row}]", columns))
                )
            case types.MapType(key, item):
                entries = _list(data, where, len(self.interpreter.domain(key)))
                return tuple(part(item, entry, at) for at, entry in enumerate(entries))
        assert_never(type)


def _list(data: Json, where: str, length: int | None = None, what: str = "") -> list[Json]:
    if not isinstance(data, list | tuple) or length not in (None, len(data)):
        raise bad(where, what or ("a list" if length is None else f"a list of {length}"), data)
    return list(data)


def fields_of(data: Json, where: str, names: tuple[str, ...], *, partial: bool = False) -> list[Json]:
    """The values of an object that has just these keys or, if partial, some of them."""
    if not isinstance(data, dict):
        raise bad(where, "an object", data)
    for key in data:
        if key not in names:
            raise BadValue(f"{where} has an unknown key {brief(key)}. {nearest(str(key), names)}")
    if not partial and (missing := [name for name in names if name not in data]):
        raise BadValue(f'{where} lacks the key "{missing[0]}"')
    return [data.get(name) for name in names]
