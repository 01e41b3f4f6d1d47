from rulewright.spec import Multiset, Partial, observable

from .parts import Card, Corner, Hex, Path, Resource, Seat
from .scoring import open_points
from .state import now


@observable
def terrain() -> list[Resource | None]:
    return now.terrain


@observable
def numbers() -> Partial[Hex, int]:
    return now.numbers


@observable
def harbours() -> list[Resource | None]:
    return now.harbours


@observable
def robber() -> Hex | None:
    return now.robber


@observable
def settlements() -> dict[Seat, set[Corner]]:
    return now.settlements


@observable
def cities() -> dict[Seat, set[Corner]]:
    return now.cities


@observable
def roads() -> dict[Seat, set[Path]]:
    return now.roads


@observable
def bank() -> Multiset[Resource]:
    return now.bank


@observable
def knights() -> dict[Seat, int]:
    return now.knights


@observable
def longest_road() -> Seat | None:
    return now.longest_road


@observable
def largest_army() -> Seat | None:
    return now.largest_army


@observable
def hand_sizes() -> dict[Seat, int]:
    return {seat: len(now.hands[seat]) for seat in Seat}


@observable
def card_counts() -> dict[Seat, int]:
    return {seat: len(now.cards[seat]) for seat in Seat}


@observable
def points() -> dict[Seat, int]:
    return {seat: open_points(seat) for seat in Seat}


@observable
def own_hand(player: Seat) -> Multiset[Resource]:
    return now.hands[player]


@observable
def own_cards(player: Seat) -> Multiset[Card]:
    return now.cards[player]
