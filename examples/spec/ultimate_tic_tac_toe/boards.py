"""The boards, and what is on them."""

from typing import Final

from rulewright.spec import Enum, Grid, State, auto, observable


class Player(Enum):
    """A player is named after their mark."""

    x = auto()
    o = auto()


class Place(Grid):
    """A place in a square of three by three: of a cell in its board, or of a board among the nine."""

    rows = 3
    columns = 3


LINES: Final = (
    {Place(0, 0), Place(0, 1), Place(0, 2)},
    {Place(1, 0), Place(1, 1), Place(1, 2)},
    {Place(2, 0), Place(2, 1), Place(2, 2)},
    {Place(0, 0), Place(1, 0), Place(2, 0)},
    {Place(0, 1), Place(1, 1), Place(2, 1)},
    {Place(0, 2), Place(1, 2), Place(2, 2)},
    {Place(0, 0), Place(1, 1), Place(2, 2)},
    {Place(0, 2), Place(1, 1), Place(2, 0)},
)


class Boards(State):
    turn: Player
    """The player in turn."""
    marks: dict[Place, dict[Player, set[Place]]]
    """The cells of a board that a player has marked."""
    owner: dict[Place, Player | None]
    """The player who has won a board."""
    sent_to: Place | None
    """The board that the last move points to."""


now = Boards.now()
after = Boards.after()


def holds_a_line(places: set[Place]) -> bool:
    return any(line <= places for line in LINES)


def empty_cells(board: Place) -> set[Place]:
    return set(Place) - now.marks[board][Player.x] - now.marks[board][Player.o]


def mark_in(board: Place, cell: Place) -> Player | None:
    return next((player for player in Player if cell in now.marks[board][player]), None)


@observable
def boards() -> dict[Place, dict[Place, Player | None]]:
    """The mark in each cell of each board."""
    return {board: {cell: mark_in(board, cell) for cell in Place} for board in Place}


@observable
def owners() -> dict[Place, Player | None]:
    """The player who has won each board."""
    return now.owner
