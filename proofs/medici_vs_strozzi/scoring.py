"""What a scoring does to the markers, and what it pays.

A theorem sees only the states between moves, and the move that scores also clears the ships. So the theorems
about cargo speak of a round that a draw from the empty bag ends, where the cargo is known before the move.
"""

from rulewright.spec import invariant, transition
from spec.medici_vs_strozzi.components import (
    HARBOUR_PRIZE,
    HARBOURS,
    LARGE_BONUS,
    MONOPOLY_PRIZE,
    TRACK,
    Good,
    Harbour,
    Ship,
    Side,
    rival,
)
from spec.medici_vs_strozzi.drawing import draw
from spec.medici_vs_strozzi.rulings import EmptyBerth
from spec.medici_vs_strozzi.state import after, has_docked, now

from .rounds import the_round_ends


def towards(side: Side, spaces: int) -> int:
    return spaces if side == Side.medici else -spaces


@invariant(title="Markers stay on their tracks", uses=[])
def markers_on_track() -> bool:
    """No marker leaves its track."""
    return all(-TRACK <= now.markers[harbour][good] <= TRACK for harbour in Harbour for good in Good)


def tiles_of(good: Good, side: Side, harbour: Harbour) -> int:
    """How many tiles of a good a house has in a harbour."""
    ships = {ship for ship in Ship if now.berth[side][ship] == harbour}
    return sum(1 for ship in ships for tile in now.cargo[side][ship] if tile.good == good)


def follows_the_goods(side: Side, harbour: Harbour, good: Good) -> bool:
    position = towards(side, after.markers[harbour][good])
    gain = position - towards(side, now.markers[harbour][good])
    ours, theirs = tiles_of(good, side, harbour), tiles_of(good, rival(side), harbour)
    if good not in HARBOURS[harbour]:
        return gain == 0
    return gain >= ours - 2 * theirs or position == TRACK


@transition(title="Markers follow the goods", on=[draw], uses=[markers_on_track])
def markers_follow_the_goods() -> bool:
    """When a draw ends a round, a tile in a harbour that shows its good is worth one or two spaces of that
    marker to its house, as far as the track goes. Other tiles move nothing.
    """
    return not the_round_ends() or all(
        follows_the_goods(side, harbour, good) for side in Side for harbour in Harbour for good in Good
    )


def worth(side: Side, harbour: Harbour) -> int:
    return sum(
        tile.value for ship in Ship if now.berth[side][ship] == harbour for tile in now.cargo[side][ship]
    )


def harbours_led(side: Side) -> int:
    return sum(1 for harbour in Harbour if worth(side, harbour) > worth(rival(side), harbour))


def markers_held(side: Side) -> int:
    """How many markers a scoring leaves on a house's side."""
    return sum(
        1
        for harbour in Harbour
        for good in HARBOURS[harbour]
        if towards(side, after.markers[harbour][good]) > 0
    )


def income(side: Side) -> int:
    return after.money[side] - now.money[side]


@transition(title="A lead is paid", on=[draw], uses=[])
def leads_are_paid() -> bool:
    """When a draw ends a round, a house gets at least {HARBOUR_PRIZE} for each harbour where its cargo is
    the richer, and {MONOPOLY_PRIZE} for each marker on its side.
    """
    return not the_round_ends() or all(
        income(side) >= HARBOUR_PRIZE * harbours_led(side) + MONOPOLY_PRIZE * markers_held(side)
        for side in Side
    )


def may_win(side: Side, harbour: Harbour) -> bool:
    is_alone = has_docked(side, harbour) and not has_docked(rival(side), harbour)
    return worth(side, harbour) > worth(rival(side), harbour) or (EmptyBerth.loses_to_any_ship and is_alone)


@transition(title="No prize without a lead", on=[draw], uses=[])
def income_is_earned() -> bool:
    """When a draw ends a round, a house with no marker on its side gets at most {HARBOUR_PRIZE} for each
    harbour where it neither ties nor trails.
    """
    return all(
        income(side) <= sum(HARBOUR_PRIZE for harbour in Harbour if may_win(side, harbour))
        for side in Side
        if markers_held(side) == 0
    )


@transition(title="A scoring's pay has a limit", uses=[])
def income_is_limited() -> bool:
    """One scoring pays a house at most {HARBOUR_PRIZE} for each harbour, and {MONOPOLY_PRIZE} and the bonus
    of {LARGE_BONUS} for each marker.
    """
    most = sum(HARBOUR_PRIZE + (MONOPOLY_PRIZE + LARGE_BONUS) * len(HARBOURS[harbour]) for harbour in Harbour)
    return all(income(side) <= most for side in Side)
