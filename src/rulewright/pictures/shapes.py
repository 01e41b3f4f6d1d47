"""What a picture is made of. Shapes say what lies where, and leave sizes and colours to whoever draws them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias, get_args

from rulewright.errors import unknown

Cell: TypeAlias = tuple[int, int]
#: A player, as in records: a number or a name.
Player: TypeAlias = int | str
Form: TypeAlias = Literal["disc", "tile", "house", "star"]
Ground: TypeAlias = Literal["plain", "tinted", "dark", "point"]


@dataclass(frozen=True)
class Piece:
    """A marker, tile or building. One with an owner has that player's colour and, if it has no label, mark."""

    label: str | int = ""
    _: KW_ONLY
    form: Form = "disc"
    owner: Player | None = None
    #: A word in small print.
    caption: str | int = ""
    #: Pieces without an owner that share a number here share a colour.
    tone: int | None = None

    def __post_init__(self) -> None:
        if self.form not in get_args(Form):
            raise unknown("form", self.form, get_args(Form))


@dataclass(frozen=True)
class Space:
    """A place on a board, with a piece on it or a word printed on it. A `point` is a dot, and no square."""

    content: Piece | str | int = ""
    _: KW_ONLY
    ground: Ground = "plain"

    def __post_init__(self) -> None:
        if self.ground not in get_args(Ground):
            raise unknown("ground", self.ground, get_args(Ground))


@dataclass(frozen=True)
class Line:
    """A line through the middles of cells. With an owner it is that player's route, and else part of the board."""

    cells: Sequence[Cell]
    _: KW_ONLY
    owner: Player | None = None


@dataclass(frozen=True)
class Board:
    """Spaces by row and column, from 0. A track, or a ship's hold, is a board of one row."""

    spaces: Mapping[Cell, Space]
    _: KW_ONLY
    lines: Sequence[Line] = ()
    coordinates: bool = False
    #: 1 or -1 makes hexagons: each row then lies half a space to the right, or left, of the one above.
    slant: int = 0
    small: bool = False


@dataclass(frozen=True)
class Table:
    """Shapes in rows and columns. One row puts them side by side, and one column above each other."""

    rows: Sequence[Sequence[Shape]]
    _: KW_ONLY
    #: A table with a title has a frame and, if it has one column, is centred in it.
    title: str = ""


Shape: TypeAlias = str | int | Piece | Board | Table


def extent(board: Board) -> Cell:
    """The numbers of rows and columns."""
    cells = [*board.spaces, *(cell for line in board.lines for cell in line.cells)]
    return max((row + 1 for row, _ in cells), default=0), max((column + 1 for _, column in cells), default=0)
