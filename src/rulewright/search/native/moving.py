"""`Weighted` as native code, which makes the very same moves with the same `Luck`."""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import reduce
from math import ceil
from operator import add, and_, sub
from typing import Any, NamedTuple

from rulewright.compiler import layout, listing, memory
from rulewright.compiler.builds import Build
from rulewright.compiler.emit import Driver
from rulewright.compiler.layout import Overflow, words
from rulewright.compiler.listing import format_of
from rulewright.compiler.vectors import Stored, Vector, words_of
from rulewright.compiler.wasm import Code, Operand, Place, Word, at, select, word
from rulewright.ir.types import SetType
from rulewright.search.policies import MIXING, STRIDE, Luck, Weighted
from rulewright.semantics.families import DRAWS, MAX_MISSES
from rulewright.semantics.moves import OPEN_RANGE

#: The first words of the orders. A program keeps the first three up to date, so that an overflow loses nothing.
LUCK, DONE, STOPPED, QUOTA, _SPREAD, _STREAK, _END, _STYLES = (at(memory.ORDERS)[each] for each in range(8))
#: The words of each of the policy's two styles. After them comes the weight of each action.
_HABIT, _EDGES, _WEIGHTS = range(3)
REPORT = at(memory.REPORT)
#: Where the state to play from is kept. No rule of play reads this place.
_START = memory.AFTER
_LUCKY_DRAWS = 4


def mixed(code: Code, state: Word) -> Word:
    """As `Luck.draw`."""
    for shift, factor in MIXING:
        state = code.let(state)
        state = (state ^ state >> shift) * factor
    return code.let(state)


class _Open(NamedTuple):
    """An argument of a family: a number between the limits or, with a pool, a part of it that has so many items."""

    chosen: Vector
    low: Word
    high: Word
    pool: Stored | None = None
    is_set: bool = False


def _word_of(item: Word, is_set: bool) -> Word:
    return item >> (6 if is_set else 2)


def _one(item: Word, is_set: bool) -> Word:
    """One copy of it, in its word."""
    return word(1) << (item if is_set else item << 4)


class Mover(Driver):
    """Writes the parts of a program that plays: listing the moves, choosing one, and making it."""

    def __init__(self, build: Build, *, traces: bool) -> None:
        if not build.spec.actions:
            raise Overflow
        super().__init__()
        self.build, self._actions, self._row_size = build, build.listing.actions, 8 * build.listing.row_width
        self._steps = [
            build.traced_move(it.name) if traces else build.steps.of(it.effect) for it in self._actions
        ]
        self._formats = [format_of(each, spelt_out=each.is_chance) for each in self._actions]
        #: With the points, if it traces.
        self.state_width = (build.traced if traces else build.steps).lowering.state_width
        self._offsets = build.listing.offsets
        self.move_width = 1 + max(each[-1] for each in self._offsets)
        #: The number of its action, its actor and its arguments.
        self.move = [self.code.local() for _ in range(self.move_width)]
        self.winners = self.vectors.variable(build.outcome.width)
        self.luck, self._end_of_rows = self.code.local(), self.code.local()
        #: Where the orders go on after the policy.
        self.orders = _STYLES[2 * (_WEIGHTS + len(self._actions))]
        self.code.store(at(memory.WANTED), 1 << memory.SPELT_OUT | 1 << memory.IS_LEGAL)

    def begin(self, luck: Word) -> None:
        self.code.set(self.luck, luck)
        self.code.copy(at(memory.NOW), at(_START), self.build.lowering.state_width)

    def list_moves(self, otherwise: str) -> None:
        """Leaves by the label if there is none."""
        self.vectors.assign(self.winners, self.ask(self.build.outcome))
        self.code.leave(otherwise, self.is_over)
        (rows,) = words_of(self.ask(self.build.listing.count))
        self.code.set(self._end_of_rows, rows * self._row_size + memory.ROWS)
        if any(form.parts for form in self._formats):
            self._drop_empty_families()
        self.code.leave(otherwise, self._end_of_rows.equals(memory.ROWS))

    @property
    def is_over(self) -> Word:
        return words_of(self.winners)[0]

    @property
    def is_stuck(self) -> Word:
        return self.is_over.is_zero & self._end_of_rows.equals(memory.ROWS)

    def is_chance(self, action: Word) -> Word:
        return self.vectors.word_at([word(each.is_chance) for each in self._actions], action)

    def follow(self, hint: Place) -> Word:
        """Takes a move for the next, if it is legal."""
        code, is_legal = self.code, self.code.local(0)
        self.vectors.assign(self.move, Stored(code.pin(hint), self.move_width))
        action, *values = self.move
        for number in code.cases(action, len(self._actions)):
            form, count = self._formats[number], self._offsets[number][-1]
            if form.parts:
                code.set(is_legal, self._meets_guards(number))
                continue
            with code.counting(self._end_of_rows, memory.ROWS, self._row_size) as address:
                row, tests = Place(address), [Place(address)[listing.ACTION].load().equals(number)]
                for position, value in enumerate(values[:count]):
                    listed = row[listing.VALUES + position].load()
                    if position == form.masked:
                        offset = code.let(value - listed)
                        tests += (offset >> 6).is_zero, (row[listing.MASK].load() >> offset & 1).is_set
                    elif position in form.ranges:
                        high = row[listing.VALUES + count + form.ranges.index(position)].load()
                        tests += (
                            value.is_less(listed).is_zero,
                            high.equals(layout.NONE) | high.is_less(value).is_zero,
                        )
                    else:
                        tests.append(value.equals(listed))
                code.set(is_legal, is_legal | reduce(and_, tests))
        return is_legal

    def choose(self) -> None:
        code = self.code
        is_second = at(memory.ROWS)[listing.VALUES].load() & 1
        style = code.pin(_STYLES[is_second * (_WEIGHTS + len(self._actions))])
        address, odds = self._action(style)
        self.take(
            address, self._position(code.let(Place(address)[listing.ACTION].load()), odds, style), style
        )

    def take(self, address: Word, position: Word, style: Place = _STYLES) -> None:
        """The move at a position among those from the row at the address onwards. Both words are changed."""
        code, (action, *values), row = self.code, self.move, Place(address)
        code.set(action, row[listing.ACTION].load())
        with code.repeat() as end:
            code.leave(end, position.is_less(weight := code.let(row[listing.WEIGHT].load())))
            code.set(position, position - weight)
            code.set(address, address + self._row_size)
        for number in code.cases(action, len(self._actions)):
            form, count = self._formats[number], self._offsets[number][-1]
            for index, value in enumerate(values):
                code.set(value, row[listing.VALUES + index].load() if index < count else 0)
            if form.parts:
                self._draw_from_family(number, row[listing.VALUES])
                continue
            if form.masked is not None:
                offset = self._nth_bit(row[listing.MASK].load(), position)
                code.set(values[form.masked], values[form.masked] + offset)
            for index, each in enumerate(form.ranges):
                high = code.let(row[listing.VALUES + count + index].load())
                code.set(values[each], self._number(values[each], high, style))

    def make(self) -> None:
        action, *values = self.move
        self.vectors.assign(Stored(at(memory.ARGS), len(values)), values)
        for number in self.code.cases(action, len(self._actions)):
            self.run(self._steps[number])
        self.code.burn(100)

    def _meets_guards(self, number: int) -> Word:
        self.vectors.assign(Stored(at(memory.ARGS), self.move_width - 1), self.move[1:])
        return self.vectors.any_bit(self.ask(self.build.broken(self._actions[number].name))).is_zero

    def _drop_empty_families(self) -> None:
        """As `Rules.legal_moves`. It uses up no luck."""
        code, kept, luck = self.code, self.code.local(memory.ROWS), self.code.local(self.luck)
        with code.counting(self._end_of_rows, memory.ROWS, self._row_size) as address:
            row, has_move = Place(address), code.local(1)
            for number in code.cases(row[listing.ACTION].load(), len(self._actions)):
                if self._formats[number].parts:
                    values = row[listing.VALUES]
                    self.vectors.assign(self.move[1:], Stored(values, self._offsets[number][-1]))
                    with code.block() as found:
                        # In a vast family, the first legal move may come late in the order.
                        self._try_at_random(number, values, _LUCKY_DRAWS, found)
                        self._try_in_order(number, values, found)
                        code.set(has_move, 0)
            with code.when(has_move):
                with code.when(kept.is_less(address)):
                    code.copy(Place(kept), row, self.build.listing.row_width)
                code.set(kept, kept + self._row_size)
        self.vectors.assign([self._end_of_rows, self.luck], [kept, luck])

    def _draw_from_family(self, number: int, values: Place) -> None:
        """As `Family.drawn`, but for its last resort."""
        with self.code.block() as found:
            self._try_at_random(number, values, DRAWS, found)
            self.code.overflow_if(1)

    def _open_arguments(self, number: int, values: Place) -> Iterator[_Open]:
        form, offsets = self._formats[number], self._offsets[number]
        extras = values[offsets[-1]]
        for position in sorted(form.ranges + form.parts):
            start, end = offsets[position : position + 2]
            type, chosen = self._actions[number].locals[position].type, self.move[1 + start : 1 + end]
            if position in form.ranges:
                yield _Open(chosen, values[start].load(), extras[form.ranges.index(position)].load())
            else:
                sizes = extras[len(form.ranges) + 2 * form.parts.index(position)]
                pool = Stored(values[start], end - start)
                yield _Open(chosen, sizes.load(), sizes[1].load(), pool, isinstance(type, SetType))

    def _try_at_random(self, number: int, values: Place, draws: int, found: str) -> None:
        """Leaves by the label as soon as the move is legal."""
        with self.code.counting(draws) as attempt:
            for each in self._open_arguments(number, values):
                if each.pool is None:
                    self.vectors.assign(each.chosen, [each.low + self.below(each.high - each.low + 1)])
                else:
                    size = self._size(each.low, each.high, attempt & 1)
                    self.vectors.assign(each.chosen, self._part(each.pool, size, each.is_set))
            self.code.leave(found, self._meets_guards(number))

    def _try_in_order(self, number: int, values: Place, found: str) -> None:
        code, tries = self.code, self.code.local(0)
        with ExitStack() as loops:
            for each in self._open_arguments(number, values):
                self.vectors.assign(each.chosen, loops.enter_context(self._every(each, tries)))
            code.leave(found, self._meets_guards(number))

    @contextmanager
    def _every(self, argument: _Open, tries: Word) -> Iterator[Vector]:
        """What is written within runs for each candidate."""
        code, vectors, (_, low, high, pool, is_set) = self.code, self.vectors, argument

        def count_a_try() -> None:
            code.set(tries, tries + 1)
            code.overflow_if(word(MAX_MISSES).is_less(tries))
            code.burn(100)

        if pool is None:
            with code.counting(high + 1, low) as number:
                count_a_try()
                yield [number]
            return
        part, copies = vectors.copy([word(0)] * pool.width), vectors.has if is_set else vectors.count
        size = code.local(0)
        with code.repeat() as end:
            count_a_try()
            with code.when(size.is_less(low).is_zero):
                yield part
            # As an odometer, with a wheel for each item. One that would make the part too large turns over early.
            with code.block() as turned:
                with code.counting(pool.width * (64 if is_set else 4)) as item:
                    taken = code.let(copies(part, item))
                    has_room = code.let(taken.is_less(copies(pool, item)) & size.is_less(high))
                    change = code.let(select(has_room, 1, word(0) - taken))
                    vectors.update(part, _word_of(item, is_set), add, change * _one(item, is_set))
                    code.set(size, size + change)
                    code.burn(10)
                    code.leave(turned, has_room)
                code.leave(end)

    def _size(self, low: Word, high: Word, is_small: Word) -> Word:
        code, size = self.code, self.code.local(low)
        with code.when(is_small), code.repeat() as end:
            code.leave(end, size.equals(high))
            code.leave(end, self.below(2).is_zero)
            code.set(size, size + 1)
        with code.otherwise():
            code.set(size, size + self.below(high - size + 1))
        return size

    def _part(self, pool: Stored, size: Word, is_set: bool) -> Vector:
        """Takes one item after another out of the pool."""
        code, vectors = self.code, self.vectors
        rest, left = vectors.copy(pool), code.local(vectors.size(pool) if is_set else vectors.total(pool))
        with code.counting(size):
            rank, item = code.local(self.below(left)), code.local(0)
            with code.repeat() as end:
                copies = code.let(vectors.has(rest, item) if is_set else vectors.count(rest, item))
                code.leave(end, rank.is_less(copies))
                vectors.assign([rank, item], [rank - copies, item + 1])
            vectors.update(rest, _word_of(item, is_set), sub, _one(item, is_set))
            code.set(left, left - 1)
            code.burn(item * 10)
        return vectors.mapped(sub, pool, rest)

    def _action(self, style: Place) -> tuple[Word, Word]:
        """Draws one by its weight. Gives the address of its first row, and the odds of all its moves."""
        code = self.code
        # For each action that has a row: the weights up to and with its own, its first row, and the odds so far.
        groups = self.module.room(3 * len(self._actions) + 3)
        group, last, total, odds = code.local(groups.address), code.local(-1), code.local(0), code.local()
        with code.counting(self._end_of_rows, memory.ROWS, self._row_size) as address:
            action, weight = (
                code.let(Place(address)[each].load()) for each in (listing.ACTION, listing.WEIGHT)
            )
            with code.when(action.equals(last).is_zero):
                code.set(total, total + style[_WEIGHTS][action].load())
                self.vectors.assign([last, group, odds], [action, group + 24, word(0)])
                self.vectors.assign(Stored(Place(group), 2), [total, address])
            code.overflow_if(weight >> 32)
            code.set(odds, odds + weight)
            code.store(Place(group)[2], odds)
        position = self.below(total)
        code.set(group, groups[3].address)
        with code.repeat() as end:
            code.leave(end, position.is_less(Place(group).load()))
            code.set(group, group + 24)
        return code.local(Place(group)[1].load()), code.let(Place(group)[2].load())

    def _position(self, action: Word, odds: Word, style: Place) -> Word:
        """Where the move lies among those of its action, each of which takes as much room as its odds."""
        code, position = self.code, self.code.local(0)
        with code.when(self.is_chance(action)):
            code.overflow_if(odds.is_zero)
            with code.when(self._happens(_STREAK)):
                rank = self.below(odds.apply("div_u", 5) + 1)
                code.set(position, select(_END.load().equals(1), rank, odds - 1 - rank))
            with code.otherwise():
                code.set(position, self.below(odds))
        with code.otherwise(), code.when(self._happens(style[_HABIT]).is_zero):
            code.set(position, self.below(odds))
        return position

    def _nth_bit(self, mask: Word, rank: Word) -> Word:
        """By halving, which needs no branch."""
        code = self.code
        mask, rank, found = code.let(mask), code.local(rank), code.local(0)
        for half in (32, 16, 8, 4, 2, 1):
            lower = code.let((mask >> found & 2**half - 1).bit_count)
            is_lower = code.let(rank.is_less(lower))
            code.set(rank, rank - select(is_lower, 0, lower))
            code.set(found, found + select(is_lower, 0, half))
        return found

    def _number(self, least: Word, most: Word, style: Place) -> Word:
        code, spread = self.code, _SPREAD.load()
        has_no_low, has_no_high = least.equals(layout.NONE), most.equals(layout.NONE)
        low = code.let(select(has_no_low, select(has_no_high, 0, most) - OPEN_RANGE, least))
        high = code.local(select(has_no_high, low + OPEN_RANGE, most))
        with code.when(has_no_low.is_zero & spread.is_less(0).is_zero):
            code.set(high, select(has_no_high | (low + spread).is_less(most), low + spread, most))
        code.overflow_if(low.is_less(layout.LEAST) | word(layout.MOST).is_less(high))
        with code.when(self._happens(style[_EDGES])):
            step = code.let(low.is_less(high))
            edges = [low, low, low + step, high - step, high]
            number = code.local(self.vectors.word_at(edges, self.below(5)))
        with code.otherwise():
            code.set(number, low + self.below(high - low + 1))
        return number

    def _draw(self) -> Word:
        self.code.set(self.luck, self.luck + STRIDE)
        return mixed(self.code, self.luck)

    def below(self, limit: Operand) -> Word:
        """The upper word of the product of a draw and the limit, from the two halves of the draw."""
        limit, drawn = self.code.let(limit), self._draw()
        self.code.overflow_if(limit - 1 >> 32)
        return self.code.let((drawn >> 32) * limit + ((drawn & 2**32 - 1) * limit >> 32) >> 32)

    def _happens(self, threshold: Place) -> Word:
        happens = self.code.local(0)
        with self.code.when(threshold.load()):
            self.code.set(happens, (self._draw() >> 11).is_less(threshold.load()))
        return happens


class Progress(NamedTuple):
    done: int
    has_stopped: bool
    records: Iterator[tuple[Any, ...]]


class Play:
    """Runs a mover's program, which may report one record for each thing that it has done."""

    def __init__(self, mover: Mover, record: struct.Struct | None = None) -> None:
        self._build, self._record, self.program = mover.build, record, mover.build.machine.load(mover)
        self.most_records = memory.REPORT_SIZE // record.size if record else 0

    def __call__(
        self, settings: bytes, state: bytes, policy: Weighted, luck: Luck, quota: int, orders: bytes = b""
    ) -> Progress:
        machine, record = self._build.machine, self._record
        spread = -1 if policy.spread is None else policy.spread
        numbers = [0, 0, quota, spread, _threshold(policy.streak), policy.end]
        for style in (policy, policy.second or policy):
            numbers += _threshold(style.habit), _threshold(style.edges)
            numbers += map(style.weight, self._build.spec.actions)
        with machine.lock:
            machine.set_up(settings)
            machine.write(_START, state)
            machine.write(memory.ORDERS, luck.state.to_bytes(8, "little") + words(*numbers) + orders)
            with suppress(Overflow):
                self.program.run()
            luck.state, done, has_stopped = struct.unpack_from("<3Q", machine.memory, memory.ORDERS)
            report = machine.memory[memory.REPORT :][: done * record.size if record else 0].tobytes()
        return Progress(done, bool(has_stopped), record.iter_unpack(report) if record else iter(()))


def _threshold(chance: float) -> int:
    """For the 53 bits that `Luck.random` makes its fraction of."""
    return ceil(chance * 2**53)
