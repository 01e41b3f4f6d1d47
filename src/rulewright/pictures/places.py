"""Where the places of a board of any shape lie on a `Board`."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product

from rulewright.ir.geometry import Geometry, Place
from rulewright.ir.types import PlaceType
from rulewright.pictures.shapes import Cell

#: What `Board` takes as a key: the cell of a space, or the cells round an edge or a corner.
Site = Cell | tuple[Cell, ...]


def slant_of(board: Geometry) -> int:
    return int(board.tiling == "hexagons")


def sites(type: PlaceType, margin: int = 0) -> dict[str, Site]:
    """Each place by its name in records. `margin` rows and columns are left free before the spaces."""
    found = _surroundings(type.board, margin)
    around = dict(zip(type.labels, map(found, type.board.places[type.layer]), strict=True))
    return {name: cells[0] if type.layer == "spaces" else cells for name, cells in around.items()}


@lru_cache(maxsize=16)
def _surroundings(board: Geometry, margin: int) -> Callable[[Place], tuple[Cell, ...]]:
    """What gives the cells, on the board or off it, whose outlines hold all of a place's."""
    slant = slant_of(board)
    height, reach = (3, 2) if slant else (2, 1)

    def around(point: tuple[int, int] | str) -> set[Cell]:
        assert not isinstance(point, str), "a network has no layout"
        x, y = point
        # Of the points this near to a corner, only the centres of its own cells are centres at all.
        near = product(range(x - 1, x + 2), range(y - reach, y + reach + 1))
        rows = ((across, down // height) for across, down in near if down % height == 0)
        return {(row, (across - slant * row) // 2) for across, row in rows if (across - slant * row) % 2 == 0}

    def cells(place: Place) -> set[Cell]:
        return set.intersection(*map(around, place.outline))

    spaces = [cell for place in board.places["spaces"] for cell in cells(place)]
    top, left = (min(each) - margin for each in zip(*spaces, strict=True))
    return lambda place: tuple(sorted((row - top, column - left) for row, column in cells(place)))
