from typing import Annotated

from rulewright.spec import AtMost, Enum, Multiset, Partial, State, auto

from .parts import QUAYS, Card, Corner, Hex, Path, Resource, Seat


class Phase(Enum):
    island = auto()
    first_settlement = auto()
    first_road = auto()
    turn = auto()
    dice = auto()
    robber = auto()
    theft = auto()
    drawing = auto()
    free_roads = auto()
    offer = auto()


class Table(State):
    phase: Phase
    turn: Seat
    terrain: Annotated[list[Resource | None], AtMost(len(Hex))]
    numbers: Partial[Hex, int]
    harbours: Annotated[list[Resource | None], AtMost(len(QUAYS))]
    robber: Hex | None
    settlements: dict[Seat, set[Corner]]
    cities: dict[Seat, set[Corner]]
    roads: dict[Seat, set[Path]]
    bank: Multiset[Resource]
    hands: dict[Seat, Multiset[Resource]]
    deck: Multiset[Card]
    cards: dict[Seat, Multiset[Card]]
    new_cards: Multiset[Card]
    knights: dict[Seat, int]
    has_rolled: bool
    has_played: bool
    to_discard: set[Seat]
    free_roads: int
    other: Seat
    """The player who is being robbed, or made an offer."""
    terms: tuple[Multiset[Resource], Multiset[Resource]]
    longest_road: Seat | None
    largest_army: Seat | None


now = Table.now()
after = Table.after()


def buildings(seat: Seat) -> set[Corner]:
    return now.settlements[seat] | now.cities[seat]


def of_others(seat: Seat) -> set[Corner]:
    return {corner for other in Seat if other != seat for corner in buildings(other)}


def yield_of(hex: Hex) -> Resource | None:
    return now.terrain[list(Hex).index(hex)]


def pay(seat: Seat, cost: Multiset[Resource], gain: Multiset[Resource]) -> None:
    after.hands[seat] = now.hands[seat] - cost + gain
    after.bank = now.bank + cost - gain
