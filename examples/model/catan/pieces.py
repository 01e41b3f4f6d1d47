"""The cards, what they buy, and what each player owns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

Cards = Counter[str]

RESOURCES = ("brick", "lumber", "wool", "grain", "ore")
CARDS_PER_RESOURCE = 19

ROAD_COST = Counter(brick=1, lumber=1)
SETTLEMENT_COST = Counter(brick=1, lumber=1, wool=1, grain=1)
CITY_COST = Counter(grain=2, ore=3)
CARD_COST = Counter(wool=1, grain=1, ore=1)

MOST_ROADS = 15
MOST_SETTLEMENTS = 5
MOST_CITIES = 4


def full_bank() -> Cards:
    return Counter(dict.fromkeys(RESOURCES, CARDS_PER_RESOURCE))


def full_deck() -> Cards:
    return Counter(knight=14, road_building=2, year_of_plenty=2, monopoly=2, victory_point=5)


def transfer(cards: Cards, source: Cards, target: Cards) -> None:
    source.subtract(cards)
    target.update(cards)


def selections(cards: Cards, size: int, kinds: tuple[str, ...] = RESOURCES) -> Iterator[list[str]]:
    """Each different way of picking so many of the resource cards."""
    if size == 0:
        yield []
    elif kinds:
        for count in range(min(size, cards[kinds[0]]) + 1):
            for rest in selections(cards, size - count, kinds[1:]):
                yield [kinds[0]] * count + rest


@dataclass(eq=False)
class Player:
    seat: int
    hand: Cards = field(default_factory=Counter)
    cards: Cards = field(default_factory=Counter)
    knights: int = 0
    roads: set[str] = field(default_factory=set)
    settlements: set[str] = field(default_factory=set)
    cities: set[str] = field(default_factory=set)

    def has_building(self, corner: str) -> bool:
        return corner in self.settlements or corner in self.cities
