"""Expropriation

This is how all roads come about. After each building, go through the cells that are neither built on nor
roads, and ask two questions of each. Would a building here cut the town in two? Would it wall in a centre
or a business? If either answer is yes, the cell becomes a road, even if it is somebody's plot.
"""

from rulewright.spec import connected, neighbours, rule

from .components import Cell, Seat
from .state import after, now, open_cells, served_cells


@rule("Forced roads", cites=["F-exprop-1", "F-exprop-6"])
def expropriate() -> None:
    """After each building, every cell that may no longer be built on becomes a road. Judge all cells at
    once, each as if it alone were built on.
    """
    pave({cell for cell in open_cells() - now.roads if must_be_road(cell)})


def must_be_road(cell: Cell) -> bool:
    return would_split_the_town(cell) or is_a_last_access(cell)


@rule("The town holds together", cites=["F-exprop-2", "F-exprop-5"])
def would_split_the_town(cell: Cell) -> bool:
    """Roads and unbuilt cells must form one connected network. A cell may not be built on if that would
    split them.
    """
    return not connected(open_cells() - {cell})


@rule("Access", cites=["F-exprop-3", "F-exprop-4"])
def is_a_last_access(cell: Cell) -> bool:
    """Each centre and each business must have a road or an unbuilt cell beside it. The last such cell may
    not be built on. Neutral buildings need no access.
    """
    rest = open_cells() - {cell}
    return any(not neighbours(site) & rest for site in served_cells())


@rule("Markers come back", cites=["F-exprop-6", "F-exprop-7"])
def pave(cells: set[Cell]) -> None:
    """When a plot becomes a road, its marker returns to its owner's hand."""
    after.roads = now.roads | cells
    after.plots = {seat: now.plots[seat] - cells for seat in Seat}
    after.markers = {seat: now.markers[seat] + len(now.plots[seat] & cells) for seat in Seat}
