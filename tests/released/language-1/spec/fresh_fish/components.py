"""The board, the tiles and the numbers of the game."""

from typing import Annotated, Final

from rulewright.spec import Between, Enum, Grid, Index, assumption, auto, connected, neighbours, parameter

PLAYERS: Annotated[int, Between(2, 5)] = parameter(4)
"""The number of players."""

SIZE: Annotated[int, Between(5, 20)] = parameter(
    PLAYERS + 5, standing="secondary", source="the implementation naotake51-age-of-steam/fresh-fish-core"
)
"""The number of cells along each side of the board."""

NEUTRALS: Annotated[int, Between(0, 400)] = parameter(
    4 * PLAYERS, standing="secondary", source="the implementation naotake51-age-of-steam/fresh-fish-core"
)
"""The number of neutral buildings in the pile."""

STARTING_MONEY: Final = 15
"""Each player's money at the start."""
STARTING_MARKERS: Final = 6
"""Each player's markers at the start."""
SPARE_MARKERS: Final = 2
"""The further markers that a player can earn by building businesses."""
ROUTE_CAP: Final = 4 + 2 * PLAYERS
"""The most that one business can count in the score."""


class Seat(Index):
    """A player's place at the table."""

    count = PLAYERS


class Cell(Grid):
    """A square of the board. Cells that meet only at a corner are not beside each other."""

    rows = SIZE
    columns = SIZE


class Kind(Enum):
    """A kind of business. Each kind has one centre on the board."""

    fish = auto()
    fuel = auto()
    games = auto()
    waste = auto()


class Tile(Enum):
    """A business, or a neutral building: a park, a tower or housing."""

    fish = auto()
    fuel = auto()
    games = auto()
    waste = auto()
    neutral = auto()


TILE_OF: Final[dict[Kind, Tile]] = {
    Kind.fish: Tile.fish,
    Kind.fuel: Tile.fuel,
    Kind.games: Tile.games,
    Kind.waste: Tile.waste,
}

TILES: Final[dict[Tile, int]] = {tile: NEUTRALS if tile == Tile.neutral else PLAYERS for tile in Tile}
"""The tiles in the pile."""

CENTRES: dict[Kind, Cell] = parameter(
    {
        Kind.fish: Cell(0, 0),
        Kind.fuel: Cell(1, SIZE - 2),
        Kind.games: Cell(SIZE - 2, 1),
        Kind.waste: Cell(SIZE - 2, SIZE - 2),
    },
    standing="assumed",
    source="reviews disagree: free placement, one in each quadrant, or the corners",
)
"""Where the centre of each kind stands."""

LAND: Final[set[Cell]] = set(Cell) - {CENTRES[kind] for kind in Kind}


@assumption
def centres_stand_apart() -> bool:
    """The centres stand on four different cells."""
    return all(CENTRES[one] != CENTRES[other] for one in Kind for other in Kind if one != other)


@assumption
def centres_leave_the_town_whole() -> bool:
    """The centres leave the other cells connected, and each centre has one of them beside it."""
    return connected(LAND) and all(neighbours(CENTRES[kind]) & LAND for kind in Kind)


def kind_of(tile: Tile | None) -> Kind | None:
    return next((kind for kind in Kind if TILE_OF[kind] == tile), None)
