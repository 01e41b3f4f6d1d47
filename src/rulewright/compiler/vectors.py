"""Values of several words: in registers while they are narrow, and else in memory, where loops go through them."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import NamedTuple, TypeAlias

from rulewright.compiler.layout import MOST_COPIES, words
from rulewright.compiler.wasm import Code, Operand, Place, Word, select, word
from rulewright.semantics.limits import MAX_ITEMS

NARROW = 8

#: The lowest bit of each of the four counts in a word of a multiset.
_LANES = 0x0001_0001_0001_0001
_TOO_MANY = ~(MOST_COPIES * _LANES)


class Stored(NamedTuple):
    place: Place
    width: int


Vector: TypeAlias = list[Word] | Stored


def width_of(vector: Vector) -> int:
    return vector.width if isinstance(vector, Stored) else len(vector)


def words_of(vector: Vector) -> list[Word]:
    return (
        [vector.place[index].load() for index in range(vector.width)]
        if isinstance(vector, Stored)
        else vector
    )


def part(vector: Vector, offset: int, width: int) -> Vector:
    return (
        Stored(vector.place[offset], width) if isinstance(vector, Stored) else vector[offset : offset + width]
    )


class Vectors:
    def __init__(self, code: Code) -> None:
        self.code = code

    def variable(self, width: int) -> Vector:
        """One that `assign` and `update` can change."""
        if width > NARROW:
            return Stored(self.code.module.room(width), width)
        return [self.code.local() for _ in range(width)]

    def kept(self, vector: Vector) -> Vector:
        """The same words, worked out now. Those in memory stay there."""
        if isinstance(vector, Stored) and vector.width > 2:
            return Stored(self.code.pin(vector.place), vector.width)
        return list(map(self.code.let, words_of(vector)))

    def copy(self, vector: Vector) -> Vector:
        self.assign(copy := self.variable(width_of(vector)), vector)
        return copy

    def stored(self, vector: Vector) -> Stored:
        if isinstance(vector, Stored):
            return Stored(self.code.pin(vector.place), vector.width)
        if len(known := [each.known for each in vector if each.known is not None]) == len(vector):
            return Stored(self.code.module.table(words(*known)), len(vector))
        self.assign(copy := Stored(self.code.module.room(len(vector)), len(vector)), vector)
        return copy

    def assign(self, target: Vector, source: Vector) -> None:
        if isinstance(target, Stored) and isinstance(source, Stored):
            self.code.copy(target.place, source.place, target.width)
        else:
            for index, each in enumerate(words_of(source)):
                self._set(target, index, each)

    def _set(self, target: Vector, index: int, value: Word) -> None:
        if isinstance(target, Stored):
            self.code.store(target.place[index], value)
        else:
            self.code.set(target[index], value)

    def entry(self, vector: Vector, index: Word, width: int = 1) -> Vector:
        """The entry at an index, if each has this width."""
        if index.known is not None or width == width_of(vector):
            return part(vector, (index.known or 0) * width, width)
        if isinstance(vector, Stored) or len(vector) > max(3, 2 * width) or width > NARROW:
            return Stored(self.stored(vector).place[index * width], width)
        index, found = self.code.let(index), vector[:width]
        for key in range(1, len(vector) // width):
            found = [
                select(index.equals(key), *pair) for pair in zip(vector[key * width :], found, strict=False)
            ]
        return found

    def word_at(self, vector: Vector, index: Word) -> Word:
        return words_of(self.entry(vector, index))[0]

    def update(self, target: Vector, index: Word, change: Callable[[Word, Word], Word], by: Word) -> None:
        """Changes one word of a variable. A change by 0 must be none."""
        if isinstance(target, Stored):
            place = self.code.pin(target.place[index])
            self.code.store(place, change(place.load(), by))
        elif index.known is not None or len(target) == 1:
            self.code.set(target[index.known or 0], change(target[index.known or 0], by))
        else:
            index, by = self.code.let(index), self.code.let(by)
            for position, each in enumerate(target):
                self.code.set(each, change(each, select(index.equals(position), by, 0)))

    def in_step(self, *vectors: Vector) -> Iterator[tuple[Word, ...]]:
        """Yields an index and the word of each vector there: once for each index or, inside a loop, once for all."""
        if (width := width_of(vectors[0])) <= NARROW:
            yield from zip(map(word, range(width)), *map(words_of, vectors), strict=True)
        else:
            places = [self.stored(each).place for each in vectors]
            with self.code.metered(width), self.code.counting(width) as index:
                yield index, *(place[index].load() for place in places)

    def indexed(self, function: Callable[..., Word], *vectors: Vector) -> Vector:
        """Word by word. The function takes the index first."""
        if (width := width_of(vectors[0])) <= NARROW:
            return [function(*each) for each in self.in_step(*vectors)]
        result = Stored(self.code.module.room(width), width)
        for each in self.in_step(*vectors):
            self.code.store(result.place[each[0]], function(*each))
        return result

    def mapped(self, function: Callable[..., Word], *vectors: Vector) -> Vector:
        return self.indexed(lambda _, *each: function(*each), *vectors)

    def reduced(
        self, gather: Callable[[Word, Word], Word], function: Callable[..., Word], *vectors: Vector
    ) -> Word:
        if width_of(vectors[0]) <= NARROW:
            return reduce(gather, words_of(self.mapped(function, *vectors)), word(0))
        result = self.code.local(0)
        for _, *each in self.in_step(*vectors):
            self.code.set(result, gather(result, function(*each)))
        return result

    def any_bit(self, vector: Vector) -> Word:
        return self.reduced(operator.or_, lambda each: each, vector)

    def gather(self, target: Vector, change: Callable[[Word, Word], Word], source: Vector) -> None:
        """Changes each word of a variable by that of the source."""
        each_word = (
            self.in_step(source)
            if isinstance(source, Stored)
            else zip(map(word, range(len(source))), source, strict=True)
        )
        for index, by in each_word:
            if by.known != 0:
                self.update(target, index, change, by)

    # Sets

    def has(self, items: Vector, item: Word) -> Word:
        item = self.code.let(item)
        return (self.word_at(items, item >> 6) >> item & 1).is_set

    def size(self, items: Vector) -> Word:
        return self.reduced(operator.add, lambda each: each.bit_count, items)

    def insert(self, items: Vector, item: Word, condition: Operand = 1) -> None:
        item = self.code.let(item)
        self.update(items, item >> 6, operator.or_, word(condition) << item)

    def below(self, limit: Word, width: int) -> Vector:
        limit = self.code.let(limit)

        def bits(index: Word, _: Word) -> Word:
            rest = self.code.let(limit - (index << 6))
            return select(rest.is_less(64), select(rest.is_less(0), 0, (word(1) << rest) - 1), -1)

        return self.indexed(bits, [word(0)] * width)

    @contextmanager
    def members(self, items: Vector) -> Iterator[Word]:
        """A loop over the members of a set, in ascending order."""
        code = self.code

        @contextmanager
        def bits_of(bits: Word, first: Operand) -> Iterator[Word]:
            rest = code.local(bits)
            with code.when(rest), code.block("loop") as again:
                member = code.local(rest.lowest_bit + first)
                code.set(rest, rest & rest - 1)
                yield member
                code.leave(again, rest)

        if width_of(items) == 1:
            with bits_of(words_of(items)[0], 0) as member:
                yield member
        else:
            items = self.stored(items) if width_of(items) > 3 else self.kept(items)
            with (
                code.counting(width_of(items)) as index,
                bits_of(self.word_at(items, index), index << 6) as member,
            ):
                yield member

    # Multisets. No count exceeds `MOST_COPIES`, so the top bits of each are free for carries and borrows.

    def check(self, items: Vector) -> None:
        self.code.overflow_if(self.any_bit(items) & _TOO_MANY)
        if 4 * width_of(items) * MOST_COPIES > MAX_ITEMS:
            self.code.overflow_if(word(MAX_ITEMS).is_less(self.total(items)))

    def add_copies(self, items: Vector, item: Word, count: Word) -> None:
        item = self.code.let(item)
        self.update(items, item >> 2, operator.add, count << (item << 4))

    def remove(self, items: Vector, removed: Vector) -> Vector:
        def at_least_zero(some: Word, fewer: Word) -> Word:
            rest = self.code.let((some | _LANES << 15) - fewer)
            is_enough = self.code.let(rest & _LANES << 15)
            return rest & is_enough - (is_enough >> 15)

        return self.mapped(at_least_zero, items, removed)

    def scale(self, items: Vector, times: Word) -> Vector:
        times, halves = self.code.let(times), 0x0000_FFFF_0000_FFFF
        self.code.overflow_if(word(MOST_COPIES).is_less(times))

        def scaled(counts: Word) -> Word:
            counts = self.code.let(counts)
            products = (counts & halves) * times | (counts >> 16 & halves) * times
            self.code.overflow_if(products & (_TOO_MANY | ~halves))
            return counts * times

        self.check(result := self.kept(self.mapped(scaled, items)))
        return result

    def count(self, items: Vector, item: Word) -> Word:
        item = self.code.let(item)
        return self.word_at(items, item >> 2) >> (item << 4) & 0xFFFF

    def total(self, items: Vector) -> Word:
        return self.reduced(operator.add, lambda counts: counts * _LANES >> 48, items)

    def support(self, items: Vector, width: int) -> Vector:
        found = self.copy([word(0)] * width)
        for index, counts in self.in_step(items):
            # The product brings the four bits, one from each count, together at the top.
            four = (counts + 0x7FFF * _LANES >> 15 & _LANES) * (2**48 + 2**33 + 2**18 + 2**3) >> 48
            self.update(found, index >> 4, operator.or_, four << (index << 2))
        return found
