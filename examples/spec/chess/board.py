"""The board and the armies"""

from typing import Final, TypeAlias

from rulewright.spec import Enum, Grid, History, Record, State, auto, observable, opening


class Side(Enum):
    """One of the two players."""

    white = auto()
    black = auto()


class Cell(Grid):
    """A square. White sits at the bottom."""

    rows = 8
    columns = 8


class Kind(Enum):
    """What a piece is."""

    pawn = auto()
    knight = auto()
    bishop = auto()
    rook = auto()
    queen = auto()
    king = auto()


class Piece(Record):
    """A piece or a pawn."""

    side: Side
    kind: Kind


Board: TypeAlias = dict[Cell, Piece | None]

OPPONENT: Final = {Side.white: Side.black, Side.black: Side.white}
FORWARD: Final = {Side.white: -1, Side.black: 1}
HOME_ROW: Final = {Side.white: Cell.rows - 1, Side.black: 0}
OFFICERS: Final = (
    Kind.rook,
    Kind.knight,
    Kind.bishop,
    Kind.queen,
    Kind.king,
    Kind.bishop,
    Kind.knight,
    Kind.rook,
)


class Table(State):
    board: Board
    turn: Side
    """The player to move."""
    castling: set[Cell]
    """The rooks that have not moved, and whose king has not."""
    en_passant: Cell | None
    """The square that a pawn has just passed, if it can be captured there."""
    quiet: int
    """The moves since the last capture or move of a pawn."""
    positions: History[tuple[Board, Side, set[Cell], Cell | None]]
    """The earlier positions since then."""


now = Table.now()
after = Table.after()


def first_piece(cell: Cell) -> Piece | None:
    side = Side.white if cell.row >= Cell.rows // 2 else Side.black
    if cell.row == HOME_ROW[side]:
        return Piece(side, OFFICERS[cell.column])
    return Piece(side, Kind.pawn) if cell.row == HOME_ROW[side] + FORWARD[side] else None


@opening("The start")
def set_up() -> None:
    """The board has {Cell.rows} rows of {Cell.columns} squares. Each player fills their nearest row with a rook,
    knight, bishop, queen, king, bishop, knight and rook, from White's left. Their pawns fill the next row.
    White begins.
    """
    after.board = {cell: first_piece(cell) for cell in Cell}
    after.castling = {
        cell for cell in Cell if (piece := first_piece(cell)) is not None and piece.kind == Kind.rook
    }


def occupied() -> set[Cell]:
    return {cell for cell in Cell if now.board[cell] is not None}


def army(side: Side) -> set[Cell]:
    return {cell for cell, piece in now.board.items() if piece is not None and piece.side == side}


def cells_of(kind: Kind) -> set[Cell]:
    return {cell for cell, piece in now.board.items() if piece is not None and piece.kind == kind}


def position() -> tuple[Board, Side, set[Cell], Cell | None]:
    return now.board, now.turn, now.castling, now.en_passant


@observable
def board() -> Board:
    """The piece on each square."""
    return now.board
