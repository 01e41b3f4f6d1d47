"""The legal moves as a table in memory. One row stands for up to 64 moves, which differ in one argument."""

import struct
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rulewright.compiler import algebra as a
from rulewright.compiler import layout
from rulewright.compiler.layout import Shape, mask_width, members
from rulewright.compiler.loops import Loop, every, exists, gather, substitute
from rulewright.compiler.lowering import Lowering, item_for
from rulewright.compiler.memory import SPELT_OUT
from rulewright.compiler.terms import (
    NO_ROWS,
    NONE,
    ONE,
    TRUE,
    ZERO,
    Term,
    constant,
    node,
    number,
    overflow,
    parts,
)
from rulewright.compiler.units import wanted
from rulewright.ir.analysis import bounds, mentions, open_arguments
from rulewright.ir.nodes import Expr, Local
from rulewright.ir.selections import closed_conditions, selection
from rulewright.ir.spec import Action
from rulewright.ir.types import INT, OptionType, is_collection, required
from rulewright.semantics.families import Part
from rulewright.semantics.interpreter import MAX_DOMAIN
from rulewright.semantics.moves import CHANCE, OPEN_RANGE, Move, Range
from rulewright.support.lazy import Lazy

#: The words of a row: the number of the action, the odds of all its moves together, and a mask with a bit for each.
#: Then come the actor and the arguments, with its pool for a set or a multiset. Last come the upper limit of each
#: range, and both limits on the size of each set or multiset.
ACTION, WEIGHT, MASK, VALUES = range(4)
_WORD = number(64)

_members = lru_cache(4096)(lambda mask: tuple(members(mask)))


class Format(NamedTuple):
    """What the values in the rows of an action mean, by their positions. The actor is at 0."""

    #: The unknowns in the order in which `Rules.legal_moves` varies them, the last most quickly.
    varied: list[int]
    #: The integers for which every number between two limits will do. An open end is `NONE`.
    ranges: list[int]
    #: The one to which the position of a bit in the mask is added.
    masked: int | None
    #: The sets and multisets. With any, a row is a `Family`: they and the ranges only give its candidates.
    parts: list[int]

    @property
    def extras(self) -> int:
        return len(self.ranges) + 2 * len(self.parts)


def format_of(action: Action, *, spelt_out: bool = False) -> Format:
    locals = action.locals
    integers = [at for at, each in enumerate(locals) if each.type == INT]
    if collections := [at for at, each in enumerate(locals) if is_collection(each.type)]:
        return Format(
            [at for at in range(len(locals)) if at not in integers + collections], integers, None, collections
        )
    ranges = [at for at in integers if not bounds(action, locals[at]).others]
    varied = sorted(range(len(locals)), key=lambda at: (at in ranges, at in integers))
    if spelt_out:
        ranges = []
    varied = [at for at in varied if at not in ranges]
    # The moves of a row have the same odds, and the same limits on their ranges.
    shared = [limit for at in ranges for side in _limits(action, locals[at]) for limit in side]
    last = locals[varied[-1]]
    is_masked = varied[-1] and not action.odds and not any(mentions(each, last) for each in shared)
    return Format(
        varied, ranges, varied[-1] if is_masked and not isinstance(last.type, OptionType) else None, []
    )


def _limits(action: Action, argument: Local) -> tuple[Sequence[Expr], Sequence[Expr]]:
    limits = selection(action, argument).sizes if is_collection(argument.type) else bounds(action, argument)
    return limits.lows, limits.highs


class Listing:
    def __init__(self, lowering: Lowering, actions: Sequence[Action], *, spelt_out: bool = False) -> None:
        self._lowering, self.actions = lowering, actions
        self.formats = [format_of(each, spelt_out=spelt_out) for each in actions]
        #: For each action, the word at which the actor and each argument start, and the one where the last ends.
        self.offsets = [lowering.layout.offsets(it.type for it in each.locals) for each in actions]
        sizes = (each[-1] + its.extras for each, its in zip(self.offsets, self.formats, strict=True))
        #: In words.
        self.row_width = VALUES + max(sizes, default=1)
        self._row = struct.Struct(f"<q8xQ{8 * (self.row_width - VALUES)}s")
        self._families = Lazy(self._family, limit=20_000)
        self._unpackers = [lowering.layout.row_unpacker([it.type for it in each.locals]) for each in actions]

    @cached_property
    def count(self) -> Term:
        """The number of rows, which are written as it is worked out."""
        lists = []
        for position, (action, form) in enumerate(zip(self.actions, self.formats, strict=True)):
            found = self._rows(position, action, form)
            if action.is_chance and form.ranges:
                found = a.choice(
                    wanted(SPELT_OUT), self._rows(position, action, format_of(action, spelt_out=True)), found
                )
            lists.append(found)
        return node("listed", (a.rows(*lists),), Shape(low=0), self.row_width)

    @cached_property
    def has_a_row(self) -> Term:
        """It stops at the first."""

        def any_in(rows: Term) -> Term:
            if rows.op == "loop":
                loop = Loop.of(rows)
                return exists(loop.item, loop.source, a.all_of(loop.where, any_in(loop.body)))
            if rows.op == "if":
                return a.choice(rows.args[0], *map(any_in, rows.args[1:]))
            return TRUE if rows.op == "row" else a.either(*map(any_in, rows.args))

        return any_in(self.count.args[0])

    def moves(self, table: memoryview) -> list[Move]:
        found = list[Move]()
        for action, mask, values in self._row.iter_unpack(table):
            found += map(self._families[action, values].__getitem__, _members(mask))
        return found

    def by_action(self, table: memoryview) -> Iterator[tuple[Action, Iterator[Move]]]:
        """The same moves, lazily."""
        for action, rows in groupby(self._row.iter_unpack(table), itemgetter(0)):
            moves = (
                self._families[number, values][bit] for number, mask, values in rows for bit in _members(mask)
            )
            yield self.actions[action], moves

    def _family(self, row: tuple[int, bytes]) -> dict[int, Move]:
        """The moves of the rows with this action and these values, by their bits in the mask."""
        number, values = row[0], memoryview(row[1]).cast("q").tolist()
        form, offsets = self.formats[number], self.offsets[number]

        def move_at(bit: int) -> Move:
            move = self.move(
                number, [each + bit if at == form.masked else each for at, each in enumerate(values)]
            )
            extras = iter(values[offsets[-1] :])
            for at in form.ranges:
                limits = values[offsets[at]], next(extras)
                move = move.with_arg(at - 1, Range(*(None if it == layout.NONE else it for it in limits)))
            for at in form.parts:
                move = move.with_arg(at - 1, Part(move.args[at - 1], next(extras), next(extras)))
            return move

        return Lazy(move_at)

    def move(self, number: int, values: Sequence[int]) -> Move:
        action = self.actions[number]
        by, *args = self._unpackers[number](layout.words(*values))
        return Move(CHANCE if action.is_chance else by, action.name, tuple(args))

    def _rows(self, number: int, action: Action, form: Format) -> Term:
        lowering, unknowns = self._lowering, _Unknowns(self._lowering, action, form)
        scope = lowering.scope(action.effect, unknowns.example)
        guards = closed_conditions(action) if form.parts else [each.condition for each in action.guards]
        conditions = parts(
            "and", a.all_of(*(lowering.value(each, scope) for each in guards), *unknowns.have_room)
        )
        odds = a.maximum(lowering.value(action.odds, scope), ZERO) if action.odds else None

        def row(mask: Term, values: list[Term]) -> Term:
            words = [constant(number, 1), odds or a.size(mask), mask, *values, *unknowns.extras]
            whole = a.join(*words, constant(0, self.row_width - sum(each.width for each in words)))
            return a.choice(a.nonempty(mask), node("row", (whole,), Shape(0)), NO_ROWS)

        if form.masked is None:
            loops, found = unknowns.loops, row(ONE, unknowns.values)
        else:
            # The innermost loop gathers a set, and each word of that makes a row.
            *loops, (item, source) = unknowns.loops
            own = a.all_of(*(each for each in conditions if each.depends_on(item)))
            conditions = tuple(each for each in conditions if not each.depends_on(item))
            mask = gather("union", item, source, own, a.bit(item, source.width))
            part = item_for(action.locals[form.masked], mask.width, "word")
            first = {item: a.multiply(part, _WORD)}
            values = [substitute(each, item, first) for each in unknowns.values]
            found = gather("rows", part, every(part), TRUE, row(a.get(mask, part, Shape()), values))
        found = a.choice(a.all_of(*conditions), found, NO_ROWS)
        for item, source in reversed(loops):
            found = gather("rows", item, source, TRUE, found)
        return found


class _Unknowns:
    """The actor and the arguments of an action, in terms of the loops that run through them."""

    def __init__(self, lowering: Lowering, action: Action, form: Format) -> None:
        self._lowering, self._action, locals = lowering, action, action.locals
        items = {
            at: item_for(it, lowering.layout.size(required(it.type)) + isinstance(it.type, OptionType))
            for at, it in enumerate(locals)
            if it not in open_arguments(action)
        }
        #: For a range, its lower limit.
        self.values = [
            _optional(items[at]) if isinstance(it.type, OptionType) else items.get(at, ZERO)
            for at, it in enumerate(locals)
        ]
        # The limits of an open argument never depend on another.
        self._scope = lowering.scope(action.effect, self.values)
        #: Each a variable and its set, the outermost first.
        self.loops: list[tuple[Term, Term]] = []
        for at in form.varied:
            if at in items:
                self.loops.append((items[at], every(items[at])))
            else:
                self.values[at] = self._tried(locals[at])
        #: The last words of a row, and one move that the guards allow if they allow any.
        self.extras, self.example = list[Term](), list(self.values)
        #: For a family, that each pair of limits has a number between them.
        self.have_room = list[Term]()
        for at in (*form.ranges, *form.parts):
            low, high = self._extremes(locals[at])
            if at in form.parts:
                self.values[at] = lowering.value(selection(action, locals[at]).pool, self._scope)
                self.extras.append(low)
            else:
                self.values[at], self.example[at] = (
                    low,
                    next((it for it in (low, high) if it is not NONE), ZERO),
                )
            self.extras.append(high)
            if form.parts and NONE not in (low, high):
                self.have_room.append(a.negated(a.less(high, low)))

    def _tried(self, argument: Local) -> Term:
        """An integer takes two loops: one over blocks of 64 numbers, and one within a block."""
        low, high = _closed(*self._extremes(argument))
        count = a.add(a.subtract(high, low), ONE)
        most = int(max(1, min(count.high, MAX_DOMAIN)))
        block, within = item_for(argument, mask_width(most), "block"), item_for(argument, min(most, 64))
        # If there are too many, the interpreter says so.
        blocks = a.choice(
            a.less(number(MAX_DOMAIN), count), overflow(), a.divide(a.add(count, number(63)), _WORD)
        )
        start = a.multiply(block, _WORD) if most > 64 else ZERO
        self.loops += (
            (block, a.below(blocks, every(block).width)),
            (within, a.below(a.subtract(count, start), 1)),
        )
        return a.add(a.add(low, start), within)

    def _extremes(self, argument: Local) -> tuple[Term, Term]:
        sides = _limits(self._action, argument)
        lows, highs = ([self._lowering.value(each, self._scope) for each in side] for side in sides)
        return a.maximum(*lows) if lows else NONE, reduce(a.minimum, highs) if highs else NONE


def _optional(item: Term) -> Term:
    """None comes first."""
    return a.choice(a.equal(item, ZERO), NONE, a.subtract(a.maximum(item, ONE), ONE))


def _closed(low: Term, high: Term) -> tuple[Term, Term]:
    """With an open end cut off, as `Range.limits` has it."""
    if low is NONE:
        low = a.subtract(ZERO if high is NONE else high, number(OPEN_RANGE))
    return low, a.add(low, number(OPEN_RANGE)) if high is NONE else high
