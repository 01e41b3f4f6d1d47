"""What a picture is made of. Shapes say what lies where, and leave sizes to whoever draws them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from statistics import fmean
from typing import Literal, TypeAlias, get_args

from rulewright.pictures.colours import COLOURS, is_colour
from rulewright.support.errors import unknown

Cell: TypeAlias = tuple[int, int]
#: A player, as in records: a number or a name.
Player: TypeAlias = int | str
Form: TypeAlias = Literal["disc", "tile", "house", "star", "card", "figure"]
Ground: TypeAlias = Literal["plain", "tinted", "dark", "point"]
#: A name such as "red", or "#rrggbb".
Colour: TypeAlias = str


def _check_colour(colour: Colour | None) -> None:
    if colour is not None and not is_colour(colour):
        raise unknown("colour", str(colour), COLOURS)


@dataclass(frozen=True)
class Piece:
    """A marker, tile or card. One with an owner has that player's colour and, if it has no label, mark."""

    label: str | int = ""
    _: KW_ONLY
    form: Form = "disc"
    owner: Player | None = None
    #: A word in small print.
    caption: str | int = ""
    #: Pieces without an owner that share a number here share a colour.
    tone: int | None = None
    #: In place of its owner's, or its tone.
    colour: Colour | None = None

    def __post_init__(self) -> None:
        _check_colour(self.colour)
        if self.form not in get_args(Form):
            raise unknown("form", self.form, get_args(Form))


@dataclass(frozen=True)
class Space:
    """A place on a board, with a piece on it or a word printed on it. A `point` is a dot, and no square."""

    content: Piece | str | int = ""
    _: KW_ONLY
    ground: Ground = "plain"
    #: A word in small print, which shows beside a piece too.
    caption: str | int = ""
    #: Fills the whole space.
    colour: Colour | None = None
    #: What moves call it, in small print at the top.
    name: str = ""

    def __post_init__(self) -> None:
        _check_colour(self.colour)
        if self.ground not in get_args(Ground):
            raise unknown("ground", self.ground, get_args(Ground))


@dataclass(frozen=True)
class Line:
    """A line through the middles of cells. With an owner it is that player's route, and else part of the board."""

    cells: Sequence[Cell]
    _: KW_ONLY
    owner: Player | None = None
    colour: Colour | None = None

    def __post_init__(self) -> None:
        _check_colour(self.colour)


@dataclass(frozen=True)
class Board:
    """Spaces by row and column, from 0. A track, or a ship's hold, is a board of one row."""

    spaces: Mapping[Cell, Space]
    _: KW_ONLY
    lines: Sequence[Line] = ()
    #: By the two cells that an edge parts: a piece that lies along it, or the colour that it is painted in.
    edges: Mapping[tuple[Cell, Cell], Piece | Colour] = field(default_factory=dict)
    #: By the cells that meet in a corner: three hexagons, or four squares.
    corners: Mapping[tuple[Cell, ...], Piece] = field(default_factory=dict)
    coordinates: bool = False
    #: 1 or -1 makes hexagons: each row then lies half a space to the right, or left, of the one above.
    slant: int = 0
    small: bool = False

    def __post_init__(self) -> None:
        for each in self.edges.values():
            _check_colour(each if isinstance(each, str) else None)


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


def middle_of(cells: Sequence[Cell], slant: int) -> tuple[float, float]:
    """Where a cell lies, or the edge or corner between several: in spaces to the right, and in rows down."""
    return fmean(column + slant * row / 2 for row, column in cells), fmean(row for row, _ in cells)


def pieces_between(board: Board) -> dict[tuple[Cell, ...], Piece]:
    """The pieces on edges and corners."""
    edges = ((cells, each) for cells, each in board.edges.items() if isinstance(each, Piece))
    return {tuple(sorted(cells)): piece for cells, piece in (*edges, *board.corners.items())}
