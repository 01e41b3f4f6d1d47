"""The hexes, numbers and harbours as chance lays them out, and what they are worth to a player."""

from collections import Counter

from .geometry import CORNERS_OF, ENDS_OF, HARBOUR_PATHS, HEXES, HEXES_AT
from .pieces import RESOURCES, Cards, Player


class Island:
    """None stands for the desert among the hexes, and for a 3:1 harbour among the harbours."""

    def __init__(self) -> None:
        self.terrain: dict[str, str | None] = {}
        self.numbers: dict[str, int] = {}
        self.harbours: dict[str, str | None] = {}
        self.robber: str | None = None
        self.spare_hexes: list[str | None] = [*RESOURCES * 3, "lumber", "wool", "grain", None]
        self.spare_numbers = [2, *(3, 4, 5, 6, 8, 9, 10, 11) * 2, 12]
        self.spare_harbours: list[str | None] = [*RESOURCES, None, None, None, None]

    def lay_hex(self, resource: str | None) -> None:
        self.spare_hexes.remove(resource)
        hex = HEXES[len(self.terrain)]
        self.terrain[hex] = resource
        if resource is None:
            self.robber = hex

    def lay_number(self, number: int) -> None:
        self.spare_numbers.remove(number)
        fertile = [hex for hex, resource in self.terrain.items() if resource]
        self.numbers[fertile[len(self.numbers)]] = number

    def lay_harbour(self, resource: str | None) -> None:
        self.spare_harbours.remove(resource)
        self.harbours[HARBOUR_PATHS[len(self.harbours)]] = resource

    def resources_at(self, corner: str) -> Cards:
        return Counter(resource for hex in HEXES_AT[corner] if (resource := self.terrain[hex]))

    def harvest(self, player: Player, total: int) -> Cards:
        """What a roll entitles the player to, whether or not the bank can pay."""
        claim: Cards = Counter()
        for hex, resource in self.terrain.items():
            if resource and self.numbers[hex] == total and hex != self.robber:
                claim[resource] += len(player.settlements.intersection(CORNERS_OF[hex]))
                claim[resource] += 2 * len(player.cities.intersection(CORNERS_OF[hex]))
        return claim

    def rate(self, player: Player, resource: str) -> int:
        """How many cards of the resource the bank asks of the player for one of its own."""
        kinds = {kind for path, kind in self.harbours.items() if any(map(player.has_building, ENDS_OF[path]))}
        if resource in kinds:
            return 2
        return 3 if None in kinds else 4
