"""The two encodings of a board: as any finite graph, and cell by cell at a stated size."""

from collections.abc import Iterator

from rulewright.ir.nodes import Operator
from rulewright.ir.types import GridType
from rulewright.prove import graphs
from rulewright.prove.symbolic import OverCells, Symbolic, Universe, entrywise
from rulewright.prove.terms import (
    INT,
    Formula,
    Number,
    all_of,
    and_,
    any_of,
    divided,
    eq,
    implies,
    ite,
    member,
    not_,
    or_,
    term,
    times,
    total,
)

#: Paths are unrolled step by step, which outgrows any solver on boards larger than this.
MAX_UNROLLED_CELLS = 36


class TooLarge(Exception):
    """A query that is not worth building."""


def on_any_board(sort: str, operator: Operator, args: list[Symbolic]) -> Symbolic:
    match operator:
        case "cell":
            return term("cell", sort, *args)
        case "row" | "column":
            return term(operator, INT, *args)
        case "neighbours":
            return OverCells(sort, lambda other: graphs.beside(args[0], other))
        case "connected":
            return graphs.connected(args[0].as_set())
        case "reachable":
            reached = graphs.reachable(args[0].as_set(), args[1].as_set())
            return OverCells(sort, lambda cell: member(reached, cell), lambda: reached)
    ends = args[0], args[1], args[2].as_set()
    return graphs.has_route(*ends), graphs.route_length(*ends)


class GroundedBoard:
    def __init__(self, universe: Universe, grid: GridType) -> None:
        self.rows, self.columns = universe.interpreter.shape(grid)
        self.cells = range(self.rows * self.columns)
        self.beside = [sorted(universe.interpreter.neighbours(grid, [cell])) for cell in self.cells]

    def operate(self, operator: Operator, args: list[Symbolic]) -> Symbolic:
        match operator:
            case "cell":
                row, column = divided("mod", args[0], self.rows), divided("mod", args[1], self.columns)
                return total([times(self.columns, row), column])
            case "row" | "column":
                return divided("div" if operator == "row" else "mod", args[0], self.columns)
            case "neighbours":
                return self._around(args[0])
            case "reachable":
                return list(self._spread(*args))[-1]
            case "connected":
                cells = args[0]
                first = tuple(and_(cells[cell], not_(any_of(cells[:cell]))) for cell in self.cells)
                return all_of(map(implies, cells, list(self._spread(first, cells))[-1]))
        end = self._around(args[1])
        arrived = [
            any_of(map(and_, reached, end)) for reached in self._spread(self._around(args[0]), args[2])
        ]
        length: Number = total([1, *(ite(each, 0, 1) for each in arrived[:-1])])
        return arrived[-1], length

    def _around(self, cell: Number) -> tuple[Formula, ...]:
        return tuple(any_of(eq(cell, other) for other in others) for others in self.beside)

    def _spread(self, sources: Symbolic, through: Symbolic) -> Iterator[tuple[Formula, ...]]:
        """The cells reached with no step, with one at most, and so on up to the longest possible way."""
        reached = entrywise(and_, sources, through)
        yield reached
        for _ in range(sum(each is not False for each in through) - 1):
            further = tuple(
                or_(reached[cell], and_(through[cell], any_of(reached[other] for other in self.beside[cell])))
                for cell in self.cells
            )
            if further == reached:
                return
            if len(self.cells) > MAX_UNROLLED_CELLS and not all(isinstance(each, bool) for each in further):
                raise TooLarge(f"paths on a board of more than {MAX_UNROLLED_CELLS} cells cannot be unrolled")
            yield (reached := further)
