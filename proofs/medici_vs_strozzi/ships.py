"""Where the tiles and the ships are."""

from rulewright.spec import Multiset, helper, invariant, transition
from spec.medici_vs_strozzi.components import LARGEST_LOT, SHIPS, TILES, Ship, Side
from spec.medici_vs_strozzi.loading import must_dock
from spec.medici_vs_strozzi.rulings import DrawLimit
from spec.medici_vs_strozzi.state import Phase, after, now

from .rounds import the_round_ends


@invariant(title="No tile is lost", uses=[])
def tiles_conserved() -> bool:
    """Each tile is in exactly one place: the bag, the lot, a ship, or the discards."""
    aboard = Multiset(tile for side in Side for ship in Ship for tile in now.cargo[side][ship])
    return now.bag + now.lot + aboard + now.discards == TILES


@invariant(title="No ship is overloaded", uses=[])
def ships_within_capacity() -> bool:
    """No ship holds more than its capacity."""
    return all(len(now.cargo[side][ship]) <= SHIPS[ship] for side in Side for ship in Ship)


@helper(uses=[])
def the_lot_fits_the_phase() -> bool:
    """A lot that is being sold has a tile, none is left over at docking, and a draw leaves room for its
    tile.
    """
    if now.phase == Phase.answering or now.phase == Phase.loading:
        return bool(now.lot)
    if now.phase == Phase.revealing:
        return len(now.lot) < LARGEST_LOT
    return now.phase != Phase.docking or not now.lot


@invariant(title="Lots stay small", uses=[the_lot_fits_the_phase])
def lots_stay_small() -> bool:
    """A lot never has more than {LARGEST_LOT} tiles."""
    return len(now.lot) <= LARGEST_LOT


@invariant(title="The seller has room", uses=[the_lot_fits_the_phase])
def the_seller_has_room() -> bool:
    """A seller's ships are never all full. One of them can take the whole lot or, if a draw may overshoot,
    all but one tile of it.
    """
    is_sold = now.phase == Phase.loading or now.phase == Phase.docking
    drawn = len(now.lot) + int(now.phase == Phase.revealing)
    needed = max(1, drawn - int(DrawLimit.may_overshoot))
    return is_sold or any(len(now.cargo[now.active][ship]) + needed <= SHIPS[ship] for ship in Ship)


@helper(uses=[the_lot_fits_the_phase])
def one_ship_docks_at_a_time() -> bool:
    """Exactly one ship waits for a harbour while its owner docks, and none at any other time."""
    return all(
        sum(1 for ship in Ship if must_dock(side, ship))
        == (1 if now.phase == Phase.docking and side == now.active else 0)
        for side in Side
    )


@invariant(title="One ship to a berth", uses=[one_ship_docks_at_a_time])
def one_ship_per_berth() -> bool:
    """A house never has two ships in one harbour."""
    return all(
        now.berth[side][ship] is None or now.berth[side][ship] != now.berth[side][other]
        for side in Side
        for ship in Ship
        for other in Ship
        if ship < other
    )


@transition(title="Ships and cargo stay put", uses=[])
def ships_stay_put() -> bool:
    """Until the round ends, no ship leaves its harbour and no tile leaves its ship. Only the buyer's ships
    take on tiles.
    """
    buyer = now.active if now.phase == Phase.loading else None
    return the_round_ends() or all(
        (now.berth[side][ship] is None or after.berth[side][ship] == now.berth[side][ship])
        and now.cargo[side][ship] <= after.cargo[side][ship]
        and (side == buyer or after.cargo[side][ship] == now.cargo[side][ship])
        for side in Side
        for ship in Ship
    )
