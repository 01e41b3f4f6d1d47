"""The payments at the end of a round."""

from dataclasses import dataclass

from .options import Readings
from .pieces import House, Tile

HARBOUR_PRIZE = 20
MONOPOLY_PRIZE = 10
BONUS_BY_SPACES_LEFT = {0: 20, 1: 10}


@dataclass
class Harbour:
    number: int
    track: int
    markers: dict[str, int]
    """Where each good's marker stands: above zero on Medici's half, below zero on Strozzi's."""

    def score(self, medici: House, strozzi: House, readings: Readings) -> None:
        """Move the markers, and pay for the better cargo and for each monopoly."""

        def pay(lead: int, amount: int) -> None:
            if lead > 0:
                medici.money += amount
            elif lead < 0:
                strozzi.money += amount

        blue, red = medici.cargo_in(self.number), strozzi.cargo_in(self.number)
        pay(worth(blue, readings) - worth(red, readings), HARBOUR_PRIZE)

        for good in self.markers:
            # Net the pulls first: at a track's end, two separate moves would give another result.
            target = self.markers[good] + pull(blue, good) - pull(red, good)
            position = max(-self.track, min(target, self.track))
            self.markers[good] = position
            pay(position, monopoly_income(self.track - abs(position), readings))


def worth(cargo: list[Tile], readings: Readings) -> int:
    """What a berth counts for in the contest for its harbour."""
    if not cargo and readings.empty_berth == "loses-to-any-ship":
        return -1  # Below even a cargo of zeros, and level with another empty berth.
    return sum(tile.value for tile in cargo)


def pull(cargo: list[Tile], good: str) -> int:
    """How many spaces a cargo draws a good's marker towards its owner."""
    return sum(2 if tile.value == 0 else 1 for tile in cargo if tile.good == good)


def monopoly_income(spaces_left: int, readings: Readings) -> int:
    """What a marker earns when it stands so many spaces short of the track's end."""
    bonus = BONUS_BY_SPACES_LEFT.get(spaces_left, 0)
    if bonus and readings.bonus == "instead":
        return bonus
    return MONOPOLY_PRIZE + bonus
