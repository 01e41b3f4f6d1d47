"""The board, and what is on it."""

from typing import Annotated

from rulewright.spec import Between, Enum, Grid, State, auto, observable, parameter

ROWS: Annotated[int, Between(1, 19)] = parameter(11)
"""The number of rows."""

COLUMNS: Annotated[int, Between(1, 19)] = parameter(ROWS)
"""The number of cells in a row."""

SWAP: bool = parameter(True)
"""Whether the swap rule is used."""


class Player(Enum):
    """The players are named by who begins, for a swap may change their colours."""

    first = auto()
    second = auto()


class Colour(Enum):
    """The colour of a stone."""

    black = auto()
    white = auto()


class Cell(Grid):
    """A hexagon. Each row is set half a cell to the right of the row above it."""

    rows = ROWS
    columns = COLUMNS
    steps = ((0, 1), (1, 0), (1, -1))


class Board(State):
    stones: dict[Colour, set[Cell]]
    """The cells with a stone of a colour."""
    turn: Colour
    """The colour that is to move."""
    black: Player
    """The player who has the black stones."""
    begun: bool
    """Whether the first stone has been placed."""
    opening_stone: Cell | None
    """The first stone, until it has been answered."""


now = Board.now()
after = Board.after()


def empty_cells() -> set[Cell]:
    return set(Cell) - now.stones[Colour.black] - now.stones[Colour.white]


def colour_of(player: Player) -> Colour:
    return Colour.black if player == now.black else Colour.white


@observable
def board() -> dict[Cell, Colour | None]:
    """The stone on each cell."""
    return {cell: next((colour for colour in Colour if cell in now.stones[colour]), None) for cell in Cell}
