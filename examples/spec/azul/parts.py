from typing import Annotated, Final

from rulewright.spec import Between, Enum, Grid, Index, Multiset, State, auto, observable, parameter

PLAYERS: Annotated[int, Between(2, 4)] = parameter(2)
"""The number of players."""


class Seat(Index):
    """A player's place at the table."""

    count = PLAYERS


class Factory(Index):
    """A disc that offers tiles."""

    count = 2 * PLAYERS + 1


class Colour(Enum):
    """A kind of tile, in the order of the wall's top row."""

    blue = auto()
    yellow = auto()
    red = auto()
    black = auto()
    white = auto()


class Row(Index):
    """A pattern line, and the row of the wall beside it."""

    count = 5


class Space(Grid):
    """A space of a wall."""

    rows = 5
    columns = 5


TILES: Final = Multiset(Colour) * 20
"""The tiles of the game."""

FACTORY_SIZE: Final = 4
"""The tiles on a full factory."""

PENALTIES: Final = [1, 1, 2, 2, 2, 3, 3]
"""What each space of a floor costs."""


class Phase(Enum):
    """What the table waits for."""

    filling = auto()
    drafting = auto()
    over = auto()


class Table(State):
    phase: Phase
    starter: Seat
    """The player who began the round."""
    turn: Seat
    """The player in turn."""
    bag: Multiset[Colour]
    lid: Multiset[Colour]
    factories: dict[Factory, Multiset[Colour]]
    centre: Multiset[Colour]
    marker: Seat | None
    """Who has taken the marker in this round."""
    lines: dict[Seat, dict[Row, Multiset[Colour]]]
    floors: dict[Seat, Multiset[Colour]]
    walls: dict[Seat, set[Space]]
    scores: dict[Seat, int]


now = Table.now()
after = Table.after()


@observable
def scores() -> dict[Seat, int]:
    """Each player's score."""
    return now.scores


@observable
def walls() -> dict[Seat, set[Space]]:
    """The tiled spaces of each wall."""
    return now.walls


@observable
def lines() -> dict[Seat, dict[Row, Multiset[Colour]]]:
    """The tiles in each pattern line."""
    return now.lines


@observable
def floors() -> dict[Seat, Multiset[Colour]]:
    """The tiles on each floor."""
    return now.floors


@observable
def marker() -> Seat | None:
    """Who has the marker."""
    return now.marker


@observable
def factories() -> dict[Factory, Multiset[Colour]]:
    """The tiles on each factory."""
    return now.factories


@observable
def centre() -> Multiset[Colour]:
    """The tiles in the centre."""
    return now.centre


@observable
def lid() -> Multiset[Colour]:
    """The tiles in the lid."""
    return now.lid


@observable
def bag_size() -> int:
    """The number of tiles in the bag."""
    return len(now.bag)
