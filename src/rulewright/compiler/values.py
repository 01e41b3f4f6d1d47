"""How compiled code holds values.

A value of a finite type is its position in the type, so even a record of finite fields is a number. A set is a bit
mask of positions, and a multiset a sorted tuple of them. The rest is as the interpreter has it.
"""

from collections.abc import Callable
from math import prod
from operator import call
from typing import TypeAlias

from rulewright.compiler.runtime import Lazy, mask_of, members
from rulewright.ir import types
from rulewright.ir.types import Type, is_finite
from rulewright.semantics.codec import Codec, Json
from rulewright.semantics.interpreter import Interpreter, Value

Converter: TypeAlias = Callable[[Value], Value]


class Packing:
    """Its tables give each type's conversions: from the interpreter's values, back to them, and to JSON."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self.pack: dict[Type, Converter] = Lazy(self._packer)
        self.unpack: dict[Type, Converter] = Lazy(self._unpacker)
        self.encode: dict[Type, Callable[[Value], Json]] = Lazy(self._encoder)

    def size(self, type: Type) -> int:
        if isinstance(type, types.RecordType):
            return prod(map(self.size, type.items))
        return len(self._interpreter.domain(type))

    def digits(self, record: types.RecordType) -> list[tuple[int, int]]:
        """For each field of a finite record: its place value in the record's position, and its number of values."""
        sizes = [self.size(item) for item in record.items]
        return [(prod(sizes[position + 1 :]), size) for position, size in enumerate(sizes)]

    def _packer(self, type: Type) -> Converter:
        match type:
            case types.SetType(item):
                positions = self._interpreter.domain(item)
                return lambda items: mask_of(map(positions.__getitem__, items))
            case types.RecordType(items=items) if is_finite(type):
                fields = [
                    (self.pack[item], place)
                    for item, (place, _) in zip(items, self.digits(type), strict=True)
                ]
                return lambda value: sum(
                    pack(each) * place for (pack, place), each in zip(fields, value, strict=True)
                )
        return _by_parts(type, self.pack) or int

    def _unpacker(self, type: Type) -> Converter:
        match type:
            case types.BoolType():
                return bool
            case types.SetType(item):
                unpack = self.unpack[item]
                return lambda mask: frozenset(map(unpack, members(mask)))
            case types.RecordType(items=items) if is_finite(type):
                fields, split = [self.unpack[item] for item in items], self._splitter(type)
                return lambda value: tuple(map(call, fields, split(value)))
        return _by_parts(type, self.unpack) or int

    def _splitter(self, record: types.RecordType) -> Converter:
        if not is_finite(record):
            return iter
        digits = self.digits(record)
        return lambda value: [value // place % size for place, size in digits]

    def _encoder(self, type: Type) -> Callable[[Value], Json]:
        """`Codec.encode` without its search for the type's case at every value."""
        match type:
            case types.BoolType() | types.IntType() | types.IndexType():
                return self.unpack[type]
            case types.EnumType(labels=labels):
                return labels.__getitem__
            case types.GridType():
                columns = self._interpreter.shape(type)[1]
                return lambda cell: [cell // columns, cell % columns]
            case types.OptionType(item):
                encode = self.encode[item]
                return lambda value: None if value is None else encode(value)
            case types.SetType(item):
                encode = self.encode[item]
                return lambda mask: list(map(encode, members(mask)))
            case types.MultisetType(item) | types.MapType(types.IndexType(), item):
                encode = self.encode[item]
                return lambda values: list(map(encode, values))
            case types.MapType(types.EnumType(labels=labels), item, partial):
                encode = self.encode[item]
                return lambda values: {
                    label: encode(value)
                    for label, value in zip(labels, values, strict=True)
                    if value is not None or not partial
                }
            case types.RecordType(names=names, items=items) if names:
                fields, split = [self.encode[item] for item in items], self._splitter(type)
                return lambda value: dict(zip(names, map(call, fields, split(value)), strict=True))
        codec, unpack = Codec(self._interpreter), self.unpack[type]
        return lambda value: codec.encode(type, unpack(value))


def _by_parts(type: Type, converters: dict[Type, Converter]) -> Converter | None:
    """The conversion of a value that has the same shape on both sides."""
    match type:
        case types.OptionType(item):
            convert = converters[item]
            return lambda value: None if value is None else convert(value)
        case types.MultisetType(item) | types.MapType(_, item):
            convert = converters[item]
            return lambda values: tuple(map(convert, values))
        case types.RecordType(items=items):
            fields = [converters[item] for item in items]
            return lambda values: tuple(map(call, fields, values))
    return None
