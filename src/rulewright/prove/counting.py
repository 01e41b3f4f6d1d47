"""The sizes of sets of cells on a board of any size."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from rulewright.prove.graphs import Predicate
from rulewright.prove.terms import Formula, Number, Term, all_of, bind, body_at, eq, not_, total, visible

#: A Venn diagram of this many sets has 127 regions. Beyond that it costs more than it proves.
MAX_SETS = 7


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


def _region(sort: str, sets: list[Predicate], signs: tuple[bool, ...]) -> Term:
    def holds(cell: Term) -> Formula:
        return all_of(
            each(cell) if sign else not_(each(cell)) for each, sign in zip(sets, signs, strict=True)
        )

    return bind("region", sort, holds)
