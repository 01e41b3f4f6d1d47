"""What the players can see."""

from rulewright.spec import observable

from .components import Cell, Kind, Seat
from .ending import score
from .state import Phase, now


@observable
def money() -> dict[Seat, int]:
    """Each player's money."""
    return now.money


@observable
def markers() -> dict[Seat, int]:
    """The markers in each player's hand."""
    return now.markers


@observable
def reserved() -> dict[Seat, set[Cell]]:
    """Each player's plots."""
    return now.plots


@observable
def owned() -> dict[Seat, set[Kind]]:
    """The kinds that each player has received, built or not."""
    return {seat: set(now.owned[seat]) for seat in Seat}


@observable
def sites() -> dict[Seat, dict[Kind, Cell | None]]:
    """Where each player's businesses stand."""
    return now.sites


@observable
def roads() -> set[Cell]:
    """The cells that are roads."""
    return now.roads


@observable
def buildings() -> set[Cell]:
    """The cells with a neutral building."""
    return now.buildings


@observable
def scores() -> dict[Seat, int] | None:
    """Each player's score, once the game has ended."""
    return {seat: score(seat) for seat in Seat} if now.phase == Phase.over else None


@observable
def own_bid(player: Seat) -> int | None:
    """A player knows their own sealed bid."""
    return now.bids[player]
