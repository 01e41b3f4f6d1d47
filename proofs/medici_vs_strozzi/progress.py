"""The game goes on, and comes to an end."""

from rulewright.spec import helper, ranking
from spec.medici_vs_strozzi.components import ROUNDS
from spec.medici_vs_strozzi.rulings import EmptyBag
from spec.medici_vs_strozzi.state import Phase, now

from .ships import the_lot_fits_the_phase


@helper(uses=[])
def a_draw_finds_a_tile() -> bool:
    """The bag has a tile whenever one is to be shown and, if an empty bag forbids drawing, whenever a turn
    begins.
    """
    must_draw = now.phase == Phase.drawing and not now.lot
    return bool(now.bag) or not (now.phase == Phase.revealing or (must_draw and EmptyBag.last_lot_is_sold))


def moves_until_the_next_tile() -> int:
    if now.phase == Phase.drawing:
        return 5 if now.lot else 1
    if now.phase == Phase.answering:
        return 4
    if now.phase == Phase.loading:
        return 3
    return 2 if now.phase == Phase.docking else 0


@ranking(uses=[the_lot_fits_the_phase])
def progress() -> tuple[int, int, int]:
    """A round ends, or a tile leaves the bag, or the turn comes nearer to its next draw."""
    rounds_left = 0 if now.phase == Phase.over else ROUNDS + 1 - now.round
    return rounds_left, len(now.bag), moves_until_the_next_tile()
