"""The legal moves as a table in memory. One row stands for up to 64 moves, which differ in one argument."""

import struct
from collections.abc import Sequence
from functools import cached_property, lru_cache, reduce
from operator import call
from typing import NamedTuple

from rulewright.compiler import algebra as a
from rulewright.compiler import layout
from rulewright.compiler.layout import Shape, mask_width, members
from rulewright.compiler.loops import every, gather, substitute
from rulewright.compiler.lowering import Lowering, Scope, item_for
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
from rulewright.ir.analysis import bounds, mentions
from rulewright.ir.nodes import Expr, Local
from rulewright.ir.spec import Action
from rulewright.ir.types import INT
from rulewright.semantics.interpreter import MAX_DOMAIN
from rulewright.semantics.moves import CHANCE, OPEN_RANGE, Move, Range
from rulewright.support.lazy import Lazy

#: The words of a row: the number of the action, the odds of all its moves together, and a mask with a bit for each.
#: Then come the actor and the arguments, and last the upper limit of each range.
ACTION, WEIGHT, MASK, VALUES = range(4)
#: The bit of `WANTED` that has the ranges of chance spelt out, as they must be if one of its moves is to be drawn.
SPELT_OUT = 0


_members = lru_cache(4096)(lambda mask: tuple(members(mask)))


class Format(NamedTuple):
    """What the values in the rows of an action mean, by their positions. The actor is at 0."""

    #: The unknowns in the order in which `Rules.legal_moves` varies them, the last most quickly.
    varied: list[int]
    #: The integers for which every number between two limits will do. An open end is `NONE`.
    ranges: list[int]
    #: The one to which the position of a bit in the mask is added.
    masked: int | None


def format_of(action: Action, *, spelt_out: bool = False) -> Format:
    locals = action.locals
    integers = [at for at, each in enumerate(locals) if each.type == INT]
    ranges = [at for at in integers if not bounds(action, locals[at]).others]
    varied = sorted(range(len(locals)), key=lambda at: (at in ranges, at in integers))
    if spelt_out:
        ranges = []
    varied = [at for at in varied if at not in ranges]
    # The moves of a row have the same odds, and the same limits on their ranges.
    shared = [limit for at in ranges for side in _limits(action, locals[at]) for limit in side]
    is_masked = (
        varied[-1] and not action.odds and not any(mentions(each, locals[varied[-1]]) for each in shared)
    )
    return Format(varied, ranges, varied[-1] if is_masked else None)


def _limits(action: Action, argument: Local) -> tuple[Sequence[Expr], Sequence[Expr]]:
    limits = bounds(action, argument)
    return limits.lows, limits.highs


class Listing:
    def __init__(self, lowering: Lowering, actions: Sequence[Action], *, spelt_out: bool = False) -> None:
        self._lowering, self.actions = lowering, actions
        self.formats = [format_of(each, spelt_out=spelt_out) for each in actions]
        sizes = (len(each.locals) + len(its.ranges) for each, its in zip(actions, self.formats, strict=True))
        #: In words.
        self.row_width = VALUES + max(sizes, default=1)
        self._row = struct.Struct(f"<q8xQ{8 * (self.row_width - VALUES)}s")
        self._families = Lazy(self._family, limit=20_000)
        self._unpackers = [[lowering.layout.unpacker(it.type) for it in each.locals] for each in actions]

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

    def moves(self, table: memoryview) -> list[Move]:
        found = list[Move]()
        for action, mask, values in self._row.iter_unpack(table):
            found += map(self._families[action, values].__getitem__, _members(mask))
        return found

    def _family(self, row: tuple[int, bytes]) -> dict[int, Move]:
        """The moves of the rows with this action and these values, by their bits in the mask."""
        number, values = row[0], memoryview(row[1]).cast("q").tolist()
        form, highs = self.formats[number], values[len(self.actions[number].locals) :]

        def move_at(bit: int) -> Move:
            move = self.move(
                number, [each + bit if at == form.masked else each for at, each in enumerate(values)]
            )
            for at, high in zip(form.ranges, highs, strict=False):
                move = move.with_arg(
                    at - 1, Range(*(None if it == layout.NONE else it for it in (values[at], high)))
                )
            return move

        return Lazy(move_at)

    def move(self, number: int, values: Sequence[int]) -> Move:
        action = self.actions[number]
        by, *args = map(call, self._unpackers[number], map(layout.words, values))
        return Move(CHANCE if action.is_chance else by, action.name, tuple(args))

    def _rows(self, position: int, action: Action, form: Format) -> Term:
        lowering, locals = self._lowering, action.locals
        # Each loop is a variable and its set. An integer takes two: one over blocks of 64, and one within a block.
        loops: list[tuple[Term, Term]] = []
        values = [
            ZERO if each.type == INT else item_for(each, lowering.layout.size(each.type)) for each in locals
        ]
        finite, highs = lowering.scope(action.effect, values), []
        for at in form.ranges:
            values[at], high = self._extremes(action, locals[at], finite)
            highs.append(high)
        for at in form.varied:
            if locals[at].type != INT:
                loops.append((values[at], every(values[at])))
                continue
            low, high = _closed(*self._extremes(action, locals[at], finite))
            count = a.add(a.subtract(high, low), ONE)
            blocks = a.divide(a.add(count, number(63)), number(64))
            most = int(max(1, min(count.high, MAX_DOMAIN)))
            block, within = (
                item_for(locals[at], mask_width(most), "block"),
                item_for(locals[at], min(most, 64)),
            )
            # The interpreter explains that there are too many.
            blocks = a.choice(a.less(number(MAX_DOMAIN), count), overflow(), blocks)
            start = a.multiply(block, number(64)) if most > 64 else ZERO
            loops += [
                (block, a.below(blocks, every(block).width)),
                (within, a.below(a.subtract(count, start), 1)),
            ]
            values[at] = a.add(a.add(low, start), within)
        examples = list(values)
        for at, high in zip(form.ranges, highs, strict=True):
            examples[at] = next((limit for limit in (values[at], high) if limit is not NONE), ZERO)
        scope = lowering.scope(action.effect, examples)
        conditions = parts(
            "and", a.all_of(*(lowering.value(each.condition, scope) for each in action.guards))
        )

        def row(mask: Term, values: list[Term]) -> Term:
            weight = a.maximum(lowering.value(action.odds, scope), ZERO) if action.odds else a.size(mask)
            words = [number(position), weight, mask, *values, *highs]
            whole = a.join(*words, constant(0, self.row_width - len(words)))
            return a.choice(a.nonempty(mask), node("row", (whole,), Shape(0)), NO_ROWS)

        if form.masked is None:
            found = row(ONE, values)
        else:
            item, source = loops.pop()
            own = a.all_of(*(each for each in conditions if each.depends_on(item)))
            conditions = tuple(each for each in conditions if not each.depends_on(item))
            mask = gather("union", item, source, own, a.bit(item, source.width))
            part = item_for(locals[form.masked], mask.width, "word")
            values[form.masked] = substitute(values[form.masked], item, {item: a.multiply(part, number(64))})
            found = gather("rows", part, every(part), TRUE, row(a.get(mask, part, Shape()), values))
        found = a.choice(a.all_of(*conditions), found, NO_ROWS)
        for item, source in reversed(loops):
            found = gather("rows", item, source, TRUE, found)
        return found

    def _extremes(self, action: Action, argument: Local, scope: Scope) -> tuple[Term, Term]:
        lows, highs = (
            [self._lowering.value(each, scope) for each in side] for side in _limits(action, argument)
        )
        return a.maximum(*lows) if lows else NONE, reduce(a.minimum, highs) if highs else NONE


def _closed(low: Term, high: Term) -> tuple[Term, Term]:
    """With an open end cut off, as `Range.limits` has it."""
    if low is NONE:
        low = a.subtract(ZERO if high is NONE else high, number(OPEN_RANGE))
    return low, a.add(low, number(OPEN_RANGE)) if high is NONE else high
