"""How native code holds a value: as a fixed number of 64-bit words, which are equal just if the values are.

A number is one word, and so is a value of a finite type, as its position in the type. A set has a bit for each
item that it could hold, and a multiset has 16 bits. The words of a record or a map are those of its parts. An option of
one word is `NONE` if it is absent, and any other has a word in front that tells. A history is its length, and then its
values, with the words that take few values packed together.
"""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate, chain, pairwise, repeat
from math import inf, prod
from operator import call
from typing import NamedTuple, TypeAlias, assert_never

from rulewright.ir import types
from rulewright.ir.types import Type, is_finite
from rulewright.semantics.interpreter import MAX_DOMAIN, Interpreter, Value, Values

#: The sum of any two numbers between these still fits a word, so one test afterwards finds an overflow.
LEAST, MOST = -(2**62), 2**62 - 1
NONE = -(2**63)
#: Four counts of this size add up within their 16 bits.
MOST_COPIES = 2**14 - 1
#: The most words in a state, or in any other value.
MOST_WORDS = 2**15
#: A history has room for this many words, or for this many values, or for two values a word of one unpacked.
#: That last is because a game on a larger board lasts longer.
_HISTORY_WORDS, _HISTORY_VALUES = 1024, 160

Packer: TypeAlias = Callable[[Value], bytes]
Unpacker: TypeAlias = Callable[[bytes], Value]


class Overflow(Exception):
    """Native code has no room for a value, or for the work that it takes. The interpreter has."""


class Shape(NamedTuple):
    """A number of words and, for a single one, limits that its true value keeps, be that too large for a word."""

    width: int = 1
    low: float = -inf
    high: float = inf


class Digit(NamedTuple):
    """A word of a value, as a part of a packed word."""

    offset: int
    weight: int
    #: The number of its values, or 0 if it may be anything, and so is the whole packed word.
    size: int
    #: Then None counts as 0, and each other value as one more.
    may_be_none: bool


class Archive(NamedTuple):
    """How a history holds its values."""

    words: list[list[Digit]]
    #: For how many. A longer history is left to the interpreter.
    room: int

    def pack(self, data: bytes) -> bytes:
        plain = memoryview(data).cast("q")

        def worth(digit: Digit) -> int:
            number = plain[digit.offset]
            return digit.weight * (max(number + 1, 0) if digit.may_be_none else number)

        return words(*(sum(map(worth, digits)) for digits in self.words))

    def unpack(self, data: bytes) -> bytes:
        plain = {}
        for packed, digits in zip(memoryview(data).cast("q"), self.words, strict=True):
            for offset, weight, size, may_be_none in digits:
                number = packed // weight % size if size else packed
                plain[offset] = (number - 1 if number else NONE) if may_be_none else number
        return words(*(plain[offset] for offset in sorted(plain)))


def words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}q", *numbers)


def members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mask_of(items: Iterable[int]) -> int:
    return sum(1 << item for item in items)


def mask_width(items: int) -> int:
    return -(-items // 64)


class Layout:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self.shape: Callable[[Type], Shape] = cache(self._shape)
        self.history: Callable[[types.HistoryType], Archive] = cache(self._history)
        self.packer: Callable[[Type], Packer] = cache(self._packer)
        self.unpacker: Callable[[Type], Unpacker] = cache(self._unpacker)

    def size(self, type: Type) -> int:
        """Of a finite type."""
        if isinstance(type, types.RecordType):
            return prod(map(self.size, type.items))
        return len(self._interpreter.domain(type))

    def is_scalar(self, type: Type) -> bool:
        return type == types.INT or (is_finite(type) and self.size(type) <= MAX_DOMAIN)

    def digits(self, record: types.RecordType) -> list[tuple[int, int]]:
        """For each field of a scalar record: its place value in the record's position, and its number of values."""
        sizes = [self.size(item) for item in record.items]
        return [(prod(sizes[position + 1 :]), size) for position, size in enumerate(sizes)]

    def offsets(self, parts: Iterable[Type]) -> list[int]:
        """Where each of these values starts if they stand in a row, and where the last ends."""
        return [0, *accumulate(self.shape(each).width for each in parts)]

    def _shape(self, type: Type) -> Shape:
        match type:
            case types.IntType():
                return Shape()
            case types.RecordType(items=items) if not self.is_scalar(type):
                width = self.offsets(items)[-1]
            case (
                types.BoolType()
                | types.EnumType()
                | types.IndexType()
                | types.GridType()
                | types.RecordType()
            ):
                return Shape(1, 0, self.size(type) - 1)
            case types.OptionType(item):
                if self.is_scalar(item):
                    return Shape(high=self.shape(item).high)
                width = 1 + self.shape(item).width
            case types.SetType(item):
                width = mask_width(len(self._interpreter.domain(item)))
            case types.MultisetType(item):
                width = mask_width(16 * len(self._interpreter.domain(item)))
            case types.MapType(key, item):
                width = self.size(key) * self.shape(item).width
            case types.HistoryType():
                width = 1 + self.history(type).room * len(self.history(type).words)
            case _:
                assert_never(type)
        if width > MOST_WORDS:
            raise Overflow
        return Shape(width)

    def _history(self, type: types.HistoryType) -> Archive:
        whole, shared, weight = list[list[Digit]](), list[list[Digit]](), MOST
        for offset, (size, may_be_none) in enumerate(self._ranges(type.item)):
            if not size:
                whole.append([Digit(offset, 1, 0, False)])
                continue
            if weight * size >= MOST:
                shared, weight = [*shared, []], 1
            shared[-1].append(Digit(offset, weight, size, may_be_none))
            weight *= size
        width = len(whole) + len(shared)
        wanted = max(_HISTORY_WORDS // width, _HISTORY_VALUES, 2 * self.shape(type.item).width)
        return Archive([*whole, *shared], max(min(wanted, MOST_WORDS // 2 // width), 1))

    def _ranges(self, type: Type) -> Iterator[tuple[int, bool]]:
        """For each word of a value, what its `Digit` says of it."""
        item = types.required(type)
        if item != types.INT and self.is_scalar(item):
            yield self.size(item) + (item != type), item != type
        elif isinstance(type, types.RecordType):
            yield from chain(*map(self._ranges, type.items))
        elif isinstance(type, types.MapType):
            yield from list(self._ranges(type.item)) * self.size(type.key)
        else:
            yield from repeat((0, False), self.shape(type).width)

    def row_packer(self, parts: Sequence[Type]) -> Packer:
        packers = list(map(self.packer, parts))
        return lambda values: b"".join(map(call, packers, values))

    def row_unpacker(self, parts: Sequence[Type]) -> Callable[[bytes], Values]:
        places = [slice(8 * start, 8 * end) for start, end in pairwise(self.offsets(parts))]
        unpackers = list(map(self.unpacker, parts))
        return lambda data: tuple(map(call, unpackers, map(data.__getitem__, places)))

    def _packer(self, type: Type) -> Packer:
        size, domain = 8 * self.shape(type).width, self._interpreter.domain
        match type:
            case types.IntType():
                return _pack_number
            case types.RecordType(items=items) if not self.is_scalar(type):
                return self.row_packer(items)
            case (
                types.BoolType()
                | types.EnumType()
                | types.IndexType()
                | types.GridType()
                | types.RecordType()
            ):
                positions = domain(type)
                return lambda value: positions[value].to_bytes(8, "little")
            case types.OptionType(item):
                pack = self.packer(item)
                none, some = (words(NONE), b"") if self.is_scalar(item) else (bytes(size), words(1))
                return lambda value: none if value is None else some + pack(value)
            case types.SetType(item):
                position = domain(item).__getitem__
                return lambda items: mask_of(map(position, items)).to_bytes(size, "little")
            case types.MultisetType(item):
                position = domain(item).__getitem__
                return lambda items: _pack_counts(map(position, items), size // 2)
            case types.MapType(_, item):
                pack = self.packer(item)
                return lambda values: b"".join(map(pack, values))
            case types.HistoryType(item):
                return partial(_pack_history, self.history(type), self.packer(item))
        assert_never(type)

    def _unpacker(self, type: Type) -> Unpacker:
        domain = self._interpreter.domain
        match type:
            case types.IntType():
                return _number
            case types.RecordType(items=items) if not self.is_scalar(type):
                return self.row_unpacker(items)
            case (
                types.BoolType()
                | types.EnumType()
                | types.IndexType()
                | types.GridType()
                | types.RecordType()
            ):
                return {words(position): value for value, position in domain(type).items()}.__getitem__
            case types.OptionType(item):
                unpack, none = self.unpacker(item), self.packer(type)(None)
                start = 0 if self.is_scalar(item) else 8
                return lambda data: None if data == none else unpack(data[start:])
            case types.SetType(item):
                values = list(domain(item))
                return lambda data: frozenset(
                    map(values.__getitem__, members(int.from_bytes(data, "little")))
                )
            case types.MultisetType(item):
                values = list(domain(item))
                return lambda data: tuple(chain(*map(repeat, values, memoryview(data).cast("H"))))
            case types.MapType(key, item):
                unpack, split = self.unpacker(item), splitter(8 * self.shape(item).width, self.size(key))
                return lambda data: tuple(map(unpack, split(data)))
            case types.HistoryType(item):
                archive, unpack = self.history(type), self.unpacker(item)
                split, entry = (
                    splitter(8 * len(archive.words), archive.room),
                    lru_cache(1024)(lambda it: unpack(archive.unpack(it))),
                )
                return lambda data: tuple(map(entry, split(data[8:])[: _number(data[:8])]))
        assert_never(type)


def splitter(size: int, count: int) -> Callable[[bytes], tuple[bytes, ...]]:
    return struct.Struct(f"{size}s" * count).unpack


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little", signed=True)


def _pack_number(number: int) -> bytes:
    if not LEAST <= number <= MOST:
        raise Overflow
    return number.to_bytes(8, "little", signed=True)


def _pack_history(archive: Archive, pack: Packer, values: Values) -> bytes:
    if len(values) > archive.room:
        raise Overflow
    entries = b"".join(archive.pack(pack(each)) for each in values)
    return words(len(values)) + entries.ljust(8 * archive.room * len(archive.words), b"\0")


def _pack_counts(positions: Iterable[int], length: int) -> bytes:
    counts = [0] * length
    for position in positions:
        counts[position] += 1
    if max(counts) > MOST_COPIES:
        raise Overflow
    return struct.pack(f"<{length}H", *counts)
