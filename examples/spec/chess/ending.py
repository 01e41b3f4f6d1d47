"""The end of the game"""

from typing import Final

from rulewright.spec import outcome, rule

from .board import OPPONENT, Kind, Side, army, cells_of, now, occupied, position
from .moving import is_safe
from .pieces import destinations, is_in_check

QUIET_MOVES: Final = 75
"""The moves of each side, with no capture and no move of a pawn, that draw the game."""
REPETITIONS: Final = 5
"""How often a position must stand to draw the game."""


@rule("Too little to mate with")
def is_bare() -> bool:
    """The game is drawn if, besides the kings, there is just one knight, or there are only bishops on one colour."""
    rest = occupied() - cells_of(Kind.king)
    if rest <= cells_of(Kind.knight):
        return len(rest) <= 1
    return rest <= cells_of(Kind.bishop) and len({(cell.row + cell.column) % 2 == 0 for cell in rest}) == 1


@rule("No progress")
def is_idle() -> bool:
    """The game is drawn when each side has made {QUIET_MOVES} moves with no capture and no move of a pawn."""
    return now.quiet >= 2 * QUIET_MOVES


@rule("Repetition")
def is_repeated() -> bool:
    """The game is drawn when a position has stood {REPETITIONS} times, with the same player to move, the same rights
    to castle and the same captures en passant.
    """
    return now.positions.count(position()) + 1 >= REPETITIONS


@outcome("Checkmate and stalemate")
def winners() -> set[Side] | None:
    """If you have no legal move and are in check, you have lost. If you have none and are not, the game is drawn."""
    if not any(is_safe(start, end) for start in army(now.turn) for end in destinations(start)):
        return {OPPONENT[now.turn]} if is_in_check(now.turn) else set()
    return set() if is_bare() or is_idle() or is_repeated() else None
