"""What comes in the box: tiles, ships, and the two houses that own them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

GOODS = ("cloth", "dye", "fur", "spice")
STARTING_MONEY = 300


class Tile(NamedTuple):
    good: str
    value: int


def full_bag() -> Counter[Tile]:
    bag = Counter(Tile(good, value) for good in GOODS for value in (0, 1, 2, 3, 4, 4))
    bag[Tile("gold", 5)] = 2
    return bag


@dataclass
class Ship:
    capacity: int
    harbour: int | None = None
    cargo: list[Tile] = field(default_factory=list)

    @property
    def room(self) -> int:
        return self.capacity - len(self.cargo)

    def to_json(self) -> dict[str, Any]:
        tiles = [tile._asdict() for tile in self.cargo]
        return {"capacity": self.capacity, "harbour": self.harbour, "tiles": tiles}


@dataclass
class House:
    """One of the two players. Credit is free and has no limit, so money may fall below zero."""

    name: str
    ships: list[Ship]
    money: int = STARTING_MONEY

    def ships_with_room(self, tiles: int) -> list[int]:
        """The numbers of the ships that could take so many tiles. A lot is never split."""
        return [number for number, ship in enumerate(self.ships) if ship.room >= tiles]

    def is_fully_laden(self) -> bool:
        return not self.ships_with_room(1)

    def cargo_in(self, harbour: int) -> list[Tile]:
        """Only a loaded ship docks, so an empty list means an empty berth."""
        return next((ship.cargo for ship in self.ships if ship.harbour == harbour), [])

    def recall_ships(self) -> None:
        self.ships = [Ship(ship.capacity) for ship in self.ships]
