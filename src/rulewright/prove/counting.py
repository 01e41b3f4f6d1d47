"""Relating the sizes of sets. A solver left to add up members one by one is lost beyond some 16 of them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice, product

from rulewright.prove.graphs import Predicate
from rulewright.prove.terms import (
    Formula,
    Number,
    Symbol,
    Term,
    added_up,
    all_of,
    and_,
    bind,
    body_at,
    eq,
    le,
    not_,
    or_,
    subterms,
    total,
    visible,
)

#: A Venn diagram of this many sets has 127 regions. Beyond that it costs more than it proves.
MAX_SETS = 7
_PAIRS = 6


def sizes_in(*formulas: Number) -> list[Term]:
    return [each for each in visible(formulas) if each.op == "size"]


def counted_together(sizes: Sequence[Term], cells: Sequence[Term]) -> Iterator[Formula]:
    """Relates the sizes of sets: each is the sum of its regions in their Venn diagram.

    Each of the cells joins in as a set of one, so that adding or removing it changes a size by exactly 1.
    """
    for sort in dict.fromkeys(size.args[0].sort for size in sizes):
        sets: dict[Predicate, Number] = {
            partial(body_at, size): size for size in sizes if size.args[0].sort == sort
        }
        sets |= {partial(eq, cell): 1 for cell in cells if cell.sort == sort}
        if 2 <= len(sets) <= MAX_SETS:
            patterns = [signs for signs in product((False, True), repeat=len(sets)) if any(signs)]
            regions = {signs: _region(sort, list(sets), signs) for signs in patterns}
            for position, size in enumerate(sets.values()):
                yield eq(size, total(region for signs, region in regions.items() if signs[position]))


def counts_in(*formulas: Number) -> list[Term]:
    return [each for each in visible(formulas) if each.op == "count"]


def counts_changed(before: Sequence[Number], after: Sequence[Number]) -> Iterator[Formula]:
    """How each count of listed members differs after a move from the same count before it.

    A move changes few members, so these sums are short work. The same formula has its counts in the same order
    in both states; and were they paired wrongly, the facts would be useless but still true.
    """
    old, new = counts_in(*before), counts_in(*after)
    old, new = [each for each in old if each not in new], [each for each in new if each not in old]
    for one, other in (
        zip(old, new, strict=True) if len(old) == len(new) else islice(product(old, new), _PAIRS)
    ):
        yield from _difference(one, other)
        yield from (fact for shift in _shifts(one, other) for fact in _difference(one, other, shift))


def _shifts(old: Term, new: Term) -> Iterator[int]:
    """The distances by which the items may have moved, as those of a list do when its first is taken."""
    if len(old.args) != len(new.args) or not isinstance(middle := new.args[len(new.args) // 2], Term):
        return
    read, at = set(_symbols(middle)), len(new.args) // 2
    here = set(_symbols(old.args[at]))
    for shift in (-1, 1):
        # The next but one tells that from an entry that is chosen by a number, and so may be any.
        near, far = (
            set(_symbols(old.args[(at + each) % len(old.args)])) - here for each in (shift, 3 * shift)
        )
        if near & read and not far & read:
            yield shift


def _symbols(formula: Formula) -> Iterator[Term]:
    return (each for each in subterms([formula]) if isinstance(each.op, Symbol))


def counts_compared(formulas: Sequence[Formula]) -> Iterator[Formula]:
    """For counts that are not one before and after: their differences, and that two cover no more than their sum."""
    for one, other in islice(combinations(counts_in(*formulas), 2), _PAIRS):
        yield from _difference(one, other)
        if len(one.args) == len(other.args):
            yield le(added_up(map(or_, one.args, other.args)), total([one, other]))


def _difference(old: Term, new: Term, shift: int = 0) -> Iterator[Formula]:
    if len(old.args) == len(new.args):
        before, after = old.args[shift:] + old.args[:shift], new.args
        gained, lost = (added_up(map(and_, a, map(not_, b))) for a, b in ((after, before), (before, after)))
        yield eq(total([new, lost]), total([old, gained]))


def _region(sort: str, sets: list[Predicate], signs: tuple[bool, ...]) -> Term:
    def holds(cell: Term) -> Formula:
        return all_of(
            each(cell) if sign else not_(each(cell)) for each, sign in zip(sets, signs, strict=True)
        )

    return bind("region", sort, holds)
