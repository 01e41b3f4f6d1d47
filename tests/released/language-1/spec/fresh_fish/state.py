"""What changes during a game, and the words that the rules use for it."""

from typing import Annotated

from rulewright.spec import Between, Enum, Multiset, State, auto

from .components import CENTRES, LAND, Cell, Kind, Seat, Tile


class Phase(Enum):
    """What the table is waiting for."""

    choosing = auto()
    revealing = auto()
    bidding = auto()
    building = auto()
    over = auto()


class Town(State):
    phase: Phase
    turn: Seat
    """The player in turn, who is also called the drawer once they have drawn a tile."""
    started: set[Seat]
    """The players who have had their first turn."""
    money: dict[Seat, int]
    bank: int
    """What the bank has taken in."""
    markers: dict[Seat, Annotated[int, Between(0, None)]]
    """The pieces with which a player reserves cells. Only those in hand can be placed."""
    plots: dict[Seat, set[Cell]]
    """The cells that a player has reserved and not yet built on."""
    owned: dict[Seat, Multiset[Kind]]
    """The businesses that a player has received, built or not."""
    sites: dict[Seat, dict[Kind, Cell | None]]
    """Where a player's businesses stand."""
    roads: set[Cell]
    """The cells that can never be built on. They belong to nobody, and routes run along them."""
    buildings: set[Cell]
    """The cells with a neutral building."""
    pile: dict[Tile, Annotated[int, Between(0, None)]]
    """The face-down tiles."""
    offer: Tile | None
    """The tile that has been drawn and not yet dealt with."""
    bids: dict[Seat, int | None]
    """The sealed bids of the present auction."""
    builder: Seat
    """The player who must build the tile on offer."""
    lost: dict[Tile, Annotated[int, Between(0, None)]]
    """The tiles that will never be built."""


now = Town.now()
after = Town.after()


def businesses(seat: Seat) -> set[Cell]:
    return {site for kind in Kind if (site := now.sites[seat][kind]) is not None}


def businesses_built(seat: Seat) -> int:
    return sum(1 for kind in Kind if now.sites[seat][kind] is not None)


def all_businesses() -> set[Cell]:
    return {site for seat in Seat for site in businesses(seat)}


def all_plots() -> set[Cell]:
    return {plot for seat in Seat for plot in now.plots[seat]}


def served_cells() -> set[Cell]:
    """The centres and the built businesses: all that needs access."""
    return {CENTRES[kind] for kind in Kind} | all_businesses()


def open_cells() -> set[Cell]:
    """The cells with no centre, business or neutral building on them. Roads and plots are open."""
    return LAND - all_businesses() - now.buildings


def free_cells() -> set[Cell]:
    """The open cells that are neither a road nor a plot."""
    return open_cells() - now.roads - all_plots()


def tiles_left() -> int:
    return sum(now.pile[tile] for tile in Tile)
