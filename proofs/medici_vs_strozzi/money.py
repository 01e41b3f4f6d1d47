"""Where the money goes."""

from rulewright.spec import invariant, transition
from spec.medici_vs_strozzi.components import (
    HARBOUR_PRIZE,
    HARBOURS,
    LARGE_BONUS,
    MONOPOLY_PRIZE,
    STARTING_MONEY,
    TRACK,
    Good,
    Harbour,
    Side,
)
from spec.medici_vs_strozzi.selling import accept, decline, name_price
from spec.medici_vs_strozzi.state import after, now


@invariant(title="No money is lost or made", uses=[])
def money_conserved() -> bool:
    """Both houses' money and the bank's balance always add up to twice {STARTING_MONEY}."""
    return sum(now.money[side] for side in Side) + now.bank == 2 * STARTING_MONEY


@transition(title="Prices go to the bank", on=[name_price, accept, decline], uses=[])
def prices_go_to_the_bank() -> bool:
    """No price ever reaches the other player: a sale leaves neither house richer."""
    return all(after.money[side] <= now.money[side] for side in Side)


@invariant(title="Markers stay on their tracks", uses=[])
def markers_on_track() -> bool:
    """No marker leaves its track."""
    return all(-TRACK <= now.markers[harbour][good] <= TRACK for harbour in Harbour for good in Good)


@transition(title="A scoring's pay has a limit", uses=[])
def income_is_limited() -> bool:
    """One scoring pays a house at most {HARBOUR_PRIZE} for each harbour, and {MONOPOLY_PRIZE} and the bonus
    of {LARGE_BONUS} for each marker.
    """
    most = sum(HARBOUR_PRIZE + (MONOPOLY_PRIZE + LARGE_BONUS) * len(HARBOURS[harbour]) for harbour in Harbour)
    return all(after.money[side] - now.money[side] <= most for side in Side)
