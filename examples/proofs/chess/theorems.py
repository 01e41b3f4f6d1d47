from rulewright.spec import transition
from spec.chess.board import after, now


@transition(title="The players take turns", uses=[])
def turns_alternate() -> bool:
    """Nobody moves twice in a row."""
    return after.turn != now.turn


@transition(title="A right to castle never comes back", uses=[])
def castling_only_shrinks() -> bool:
    """No move gives anyone a right to castle."""
    return after.castling <= now.castling
