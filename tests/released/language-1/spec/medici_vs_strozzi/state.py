"""What changes during a game, and the words that the rules use for it."""

from typing import Annotated

from rulewright.spec import Between, Enum, Multiset, State, auto

from .components import ROUNDS, SHIPS, Good, Harbour, Ship, Side, Tile


class Phase(Enum):
    """What the table is waiting for."""

    drawing = auto()
    revealing = auto()
    answering = auto()
    loading = auto()
    docking = auto()
    over = auto()


class Table(State):
    round: Annotated[int, Between(1, ROUNDS)]
    phase: Phase
    active: Side
    """The seller until a lot is paid for, and then its buyer."""
    money: dict[Side, int]
    bank: int
    """What the bank has taken in, less what it has paid out."""
    bag: Multiset[Tile]
    """The tiles that have not been drawn in this round."""
    lot: Multiset[Tile]
    """The tiles that are for sale together."""
    price: Annotated[int, Between(0, None)]
    """What the seller asks for the lot."""
    discards: Multiset[Tile]
    """The tiles thrown away in this round."""
    cargo: dict[Side, dict[Ship, Multiset[Tile]]]
    """The tiles on a ship."""
    berth: dict[Side, dict[Ship, Harbour | None]]
    """The harbour where a ship lies."""
    markers: dict[Harbour, dict[Good, int]]
    """How far each monopoly marker stands from the middle of its track, counted towards Medici."""


now = Table.now()
after = Table.after()


def room(side: Side, ship: Ship) -> int:
    """The number of tiles that a ship can still take."""
    return SHIPS[ship] - len(now.cargo[side][ship])


def has_room(side: Side, tiles: int) -> bool:
    return any(room(side, ship) >= tiles for ship in Ship)


def has_docked(side: Side, harbour: Harbour) -> bool:
    return any(now.berth[side][ship] == harbour for ship in Ship)
