from rulewright.spec import invariant, transition
from spec.chess.board import Board, Kind, Piece, Side, after, now


def size_of(board: Board, side: Side) -> int:
    return sum(piece is not None and piece.side == side for piece in board.values())


@transition(title="The players take turns", uses=[])
def turns_alternate() -> bool:
    """Nobody moves twice in a row."""
    return after.turn != now.turn


@transition(title="A right to castle never comes back", uses=[])
def castling_only_shrinks() -> bool:
    """No move gives anyone a right to castle."""
    return after.castling <= now.castling


@transition(title="No side gains a piece")
def armies_never_grow() -> bool:
    """No move leaves a player with more pieces than they had."""
    return all(size_of(after.board, side) <= size_of(now.board, side) for side in Side)


@invariant(title="No king is taken")
def kings_remain() -> bool:
    """Each player always has a king."""
    return all(any(piece == Piece(side, Kind.king) for piece in now.board.values()) for side in Side)
