"""A move"""

from typing import Annotated, Final

from rulewright.spec import History, OneOf, action, between, require, rule, supposing, then

from .board import HOME_ROW, OPPONENT, Cell, Kind, Piece, Side, after, army, cells_of, now, position
from .pieces import attacks, beside, destinations, is_in_check

PROMOTIONS: Final = {Kind.knight, Kind.bishop, Kind.rook, Kind.queen}


@rule("Moving and capturing")
def shift(start: Cell, end: Cell) -> None:
    """A piece captures the one on whose square it lands. A pawn that has just advanced two squares can also be
    captured en passant: by a pawn, on the square that it passed, in the very next move.
    """
    is_en_passant = start in cells_of(Kind.pawn) and end == now.en_passant
    after.board[Cell(start.row, end.column) if is_en_passant else end] = None
    after.board[start] = None
    after.board[end] = now.board[start]


@rule("Keeping the king safe")
def is_safe(start: Cell, end: Cell) -> bool:
    """No move may leave your own king in check."""
    return not supposing(shift(start, end), is_in_check(now.turn))


@rule("Promotion")
def fits(start: Cell, end: Cell, promotion: Kind | None) -> bool:
    """A pawn that reaches the far row becomes a queen, rook, bishop or knight, as you choose."""
    if start in cells_of(Kind.pawn) and end.row == HOME_ROW[OPPONENT[now.turn]]:
        return promotion in PROMOTIONS
    return promotion is None


@action("A turn")
def move(by: Side, from_: Cell, to: Cell, promotion: Annotated[Kind | None, OneOf(PROMOTIONS)]) -> None:
    """The players take turns to move one of their pieces."""
    require(by == now.turn)
    require(from_ in army(by))
    require(to in destinations(from_))
    require(is_safe(from_, to))
    require(fits(from_, to, promotion))
    is_pawn, is_king = from_ in cells_of(Kind.pawn), from_ in cells_of(Kind.king)
    is_quiet = not is_pawn and now.board[to] is None
    shift(from_, to)
    after.turn = OPPONENT[by]
    after.castling = now.castling - {to} - (army(by) if is_king else {from_})
    after.en_passant = next((cell for cell in between(from_, to) if is_pawn), None)
    after.quiet = now.quiet + 1 if is_quiet else 0
    after.positions = now.positions.plus(position()) if is_quiet else History()
    if is_king and abs(to.column - from_.column) == 2:
        then(shift(Cell(to.row, 0 if to.column < from_.column else Cell.columns - 1), beside(from_, to, 1)))
    if promotion is not None:
        then(promote(to, Piece(by, promotion)))
    then(drop_idle_en_passant())


def promote(cell: Cell, piece: Piece) -> None:
    after.board[cell] = piece


def drop_idle_en_passant() -> None:
    # Positions count as different only if the capture is legal in one of them.
    if (passed := now.en_passant) is not None:
        pawns = attacks(Piece(OPPONENT[now.turn], Kind.pawn), passed) & army(now.turn) & cells_of(Kind.pawn)
        if not any(is_safe(pawn, passed) for pawn in pawns):
            after.en_passant = None
