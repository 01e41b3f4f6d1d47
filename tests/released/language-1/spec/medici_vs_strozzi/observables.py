"""What the players can see."""

from rulewright.spec import Multiset, Partial, Record, observable

from .components import HARBOURS, SHIPS, Good, Harbour, Ship, Side, Tile
from .state import now


class Vessel(Record):
    capacity: int
    harbour: Harbour | None
    tiles: Multiset[Tile]


@observable
def round() -> int:
    """The number of the round. It stays at the last one when the game has ended."""
    return now.round


@observable
def money() -> dict[Side, int]:
    """Each house's money. Debt is a negative amount."""
    return now.money


@observable
def lot() -> Multiset[Tile]:
    """The tiles drawn and not yet loaded or thrown away."""
    return now.lot


@observable
def ships() -> dict[Side, dict[Ship, Vessel]]:
    """Each ship's capacity, harbour and cargo."""
    return {
        side: {ship: Vessel(SHIPS[ship], now.berth[side][ship], now.cargo[side][ship]) for ship in Ship}
        for side in Side
    }


@observable
def markers() -> dict[Harbour, Partial[Good, int]]:
    """Each marker's distance from the middle of its track, positive towards Medici."""
    return {harbour: {good: now.markers[harbour][good] for good in HARBOURS[harbour]} for harbour in Harbour}
