"""The ships, the harbours, the tiles and the numbers of the game."""

from typing import Annotated, Final

from rulewright.spec import Between, Enum, Index, Multiset, Record, assumption, auto, parameter

STARTING_MONEY: Final = 300
"""Each house's money at the start."""
ROUNDS: Final = 3
"""The number of rounds."""
LARGEST_LOT: Final = 3
"""The most tiles in one lot."""
HARBOUR_PRIZE: Final = 20
"""What a harbour pays for the richer cargo."""
MONOPOLY_PRIZE: Final = 10
"""What a monopoly marker pays."""
SMALL_BONUS: Final = 10
"""The bonus on a track's last space but one."""
LARGE_BONUS: Final = 20
"""The bonus on a track's last space."""


class Side(Enum):
    """One of the two houses. Medici's ships are blue, and Strozzi's red."""

    medici = auto()
    strozzi = auto()


class Good(Enum):
    """What a tile shows: one of four wares, or gold."""

    cloth = auto()
    dye = auto()
    fur = auto()
    spice = auto()
    gold = auto()


class Value(Index):
    """The number on a tile."""

    count = 6


class Tile(Record):
    """A good with a value."""

    good: Good
    value: Value


class Ship(Index):
    """One of a house's three ships."""

    count = 3


class Harbour(Index):
    """One of the three harbours. Each has a berth for each house."""

    count = 3


TILES: Final[Multiset[Tile]] = Multiset(
    Tile(good, Value(value)) for good in Good if good != Good.gold for value in (0, 1, 2, 3, 4, 4)
) + Multiset({Tile(Good.gold, Value(5)): 2})
"""The tiles in the bag."""

SHIPS: dict[Ship, Annotated[int, Between(1, 9)]] = parameter(
    {Ship(0): 3, Ship(1): 4, Ship(2): 5}, standing="secondary", source="a review at gamersalliance.com"
)
"""How many tiles each ship holds."""

HARBOURS: dict[Harbour, set[Good]] = parameter(
    {
        Harbour(0): {Good.cloth, Good.dye, Good.spice},
        Harbour(1): {Good.cloth, Good.fur},
        Harbour(2): {Good.dye, Good.fur, Good.spice},
    },
    standing="assumed",
    source="a review at gamersalliance.com gives 3, 2 and 3 tracks, but not their goods",
)
"""The goods that each harbour shows, each with a track and a marker."""

TRACK: Annotated[int, Between(2, 9)] = parameter(4, standing="assumed")
"""The number of spaces on each side of a track's middle. The outer two are bonus spaces."""


@assumption
def gold_has_no_track() -> bool:
    """No harbour shows gold."""
    return all(Good.gold not in HARBOURS[harbour] for harbour in Harbour)


def rival(side: Side) -> Side:
    return Side.strozzi if side == Side.medici else Side.medici
