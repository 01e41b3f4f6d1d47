"""How the pieces move"""

from typing import Final

from rulewright.spec import DIAGONAL, ORTHOGONAL, Direction, between, ray, rule, step

from .board import FORWARD, HOME_ROW, OPPONENT, Cell, Kind, Piece, Side, army, cells_of, now, occupied

LEAPS: Final = [(a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2]


def one_step(cell: Cell, direction: Direction) -> set[Cell]:
    return set() if (there := step(cell, direction)) is None else {there}


@rule("What a piece attacks")
def attacks(piece: Piece, cell: Cell) -> set[Cell]:
    """A rook attacks along its row and column, a bishop along its diagonals, and a queen along all of these, as far
    as the first piece in the way. A king attacks the squares around it. A knight leaps two squares one way and one
    square across. A pawn attacks the two squares diagonally ahead of it.
    """
    match piece.kind:
        case Kind.rook:
            return {each for way in ORTHOGONAL for each in ray(cell, way, until=occupied())}
        case Kind.bishop:
            return {each for way in DIAGONAL for each in ray(cell, way, until=occupied())}
        case Kind.queen:
            return {each for way in ORTHOGONAL + DIAGONAL for each in ray(cell, way, until=occupied())}
        case Kind.king:
            return {each for way in ORTHOGONAL + DIAGONAL for each in one_step(cell, way)}
        case Kind.knight:
            return {each for way in LEAPS for each in one_step(cell, way)}
        case Kind.pawn:
            return {each for across in (-1, 1) for each in one_step(cell, (FORWARD[piece.side], across))}


def is_attacked(cell: Cell, side: Side) -> bool:
    # A piece attacks a square just if its opposite number there would attack it.
    enemies = army(OPPONENT[side])
    return any(attacks(Piece(side, kind), cell) & enemies & cells_of(kind) for kind in Kind)


@rule("Check")
def is_in_check(side: Side) -> bool:
    """You are in check if an opposing piece attacks your king."""
    return any(is_attacked(king, side) for king in army(side) & cells_of(Kind.king))


@rule("Pawns")
def pawn_moves(side: Side, cell: Cell) -> set[Cell]:
    """A pawn steps straight ahead onto an empty square, or two such squares from its first row. It moves to a square
    that it attacks only to capture.
    """
    most = 2 if cell.row == HOME_ROW[side] + FORWARD[side] else 1
    ahead = {
        each for each in ray(cell, (FORWARD[side], 0), until=occupied()) if abs(each.row - cell.row) <= most
    }
    prey = {
        each for each in attacks(Piece(side, Kind.pawn), cell) if each in occupied() or each == now.en_passant
    }
    return (ahead - occupied()) | prey


def beside(king: Cell, towards: Cell, squares: int) -> Cell:
    return Cell(king.row, king.column + (squares if towards.column > king.column else -squares))


@rule("Castling")
def castling_moves(side: Side, king: Cell) -> set[Cell]:
    """Your king may go two squares towards one of your rooks, which then jumps to the square that the king has
    passed. Neither may have moved before, and nothing may stand between them. You may not castle out of check, or
    across an attacked square.
    """
    return {
        beside(king, rook, 2)
        for rook in now.castling & army(side)
        if not between(king, rook) & occupied()
        and not any(is_attacked(cell, side) for cell in {king, beside(king, rook, 1)})
    }


@rule("Where a piece can go")
def destinations(cell: Cell) -> set[Cell]:
    """Any piece but a pawn moves to a square that it attacks. No piece moves onto one of its own side."""
    match now.board[cell]:
        case None:
            return set()
        case Piece(side, Kind.pawn):
            return pawn_moves(side, cell) - army(side)
        case Piece(side, kind):
            castling = castling_moves(side, cell) if kind == Kind.king else set()
            return (attacks(Piece(side, kind), cell) | castling) - army(side)
