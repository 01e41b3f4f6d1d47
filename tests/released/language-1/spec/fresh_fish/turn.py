"""A turn

Reserving gives you land to build on, and drawing brings a tile to put there. You do not know which tile
will come, so it pays to hold several plots: a good one for a business, and a poor one for a neutral
building.
"""

from rulewright.spec import Chance, action, neighbours, odds, require, rule, then

from .auction import offer_the_business
from .building import end_the_turn
from .components import Cell, Seat, Tile, kind_of
from .rulings import CannotAct, NowhereToReserve
from .state import Phase, after, all_plots, free_cells, now, tiles_left


@rule("Your choice", cites=["F-turn-1"])
def is_in_turn(seat: Seat) -> bool:
    """The player in turn does one of two things: reserve a cell, or draw a tile. A drawn tile is dealt with
    before anything else.
    """
    return now.phase == Phase.choosing and seat == now.turn


@action("Reserving a cell", cites=["F-reserve-1", "F-turn-2"])
def reserve(by: Seat, cell: Cell) -> None:
    """Put a marker from your hand on a free cell, which becomes your plot. This ends your turn."""
    require(is_in_turn(by))
    require(now.markers[by] > 0)
    require(cell in free_cells())
    require(is_within_reach(by, cell))
    after.markers[by] = now.markers[by] - 1
    after.plots[by] = now.plots[by] | {cell}
    end_the_turn()


def is_beside_road_or_plot(cell: Cell) -> bool:
    return bool(neighbours(cell) & (now.roads | all_plots()))


@rule("Where you may reserve", cites=["F-reserve-1", "F-reserve-2", "F-reserve-3"])
def is_within_reach(seat: Seat, cell: Cell) -> bool:
    """On your first turn you may reserve anywhere. After that, the cell must lie beside a road or beside
    anyone's plot; a corner does not count. {NowhereToReserve}
    """
    if seat not in now.started or is_beside_road_or_plot(cell):
        return True
    return NowhereToReserve.anywhere and not any(is_beside_road_or_plot(free) for free in free_cells())


@action("Drawing a tile", cites=["F-build-1"])
def draw(by: Seat) -> None:
    """You may draw only if you have a plot, and the pile has a tile."""
    require(is_in_turn(by))
    require(now.plots[by])
    require(tiles_left() > 0)
    after.phase = Phase.revealing


@action("The tile is turned up", cites=["F-build-2", "F-build-3", "F-build-6"])
def reveal(by: Chance, tile: Tile) -> None:
    """After a draw, the top tile of the pile is turned up. The drawer must build a neutral building at
    once. A business goes to auction.
    """
    require(now.phase == Phase.revealing)
    require(now.pile[tile] > 0)
    odds(now.pile[tile])
    after.pile[tile] = now.pile[tile] - 1
    after.offer = tile
    if kind_of(tile) is None:
        after.phase = Phase.building
        after.builder = now.turn
    else:
        then(offer_the_business())


def can_reserve(seat: Seat) -> bool:
    return now.markers[seat] > 0 and any(is_within_reach(seat, cell) for cell in free_cells())


def can_draw(seat: Seat) -> bool:
    return bool(now.plots[seat]) and tiles_left() > 0


@action("Skipping a turn")
def skip(by: Seat) -> None:
    """You must act if you can. {CannotAct}"""
    require(CannotAct.skips)
    require(is_in_turn(by))
    require(not can_draw(by))
    require(not can_reserve(by))
    end_the_turn()
