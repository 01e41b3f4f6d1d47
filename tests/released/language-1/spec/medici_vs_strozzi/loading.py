"""Loading and docking

A ship's first load ties it to one harbour for the round, so look at the goods that the harbours show before
you choose.
"""

from rulewright.spec import Multiset, action, require, rule, then

from .components import Harbour, Ship, Side
from .rulings import Discard, DiscardedTiles, EmptyBag
from .scoring import score_the_round
from .state import Phase, after, has_docked, has_room, now, room


@rule("All or nothing", cites=["M-buy-2", "M-buy-3"])
def holds_the_lot(side: Side) -> bool:
    """Having paid, the buyer either loads the whole lot or throws the whole lot away."""
    return now.phase == Phase.loading and side == now.active


@action("Loading", cites=["M-buy-2", "M-dock-1", "M-dock-2"])
def load(by: Side, ship: Ship) -> None:
    """The lot goes on one of your ships that has room for all of it, docked or not. A ship that is not yet
    in a harbour then docks.
    """
    require(holds_the_lot(by))
    require(len(now.lot) <= room(by, ship))
    after.cargo[by][ship] = now.cargo[by][ship] + now.lot
    after.lot = Multiset()
    if now.berth[by][ship] is None:
        after.phase = Phase.docking
    else:
        then(end_the_turn())


@action("Throwing a lot away", cites=["M-buy-3"])
def discard(by: Side) -> None:
    """Instead of loading the lot, throw it away. {Discard} {DiscardedTiles}"""
    require(holds_the_lot(by))
    require(Discard.free_choice or not has_room(by, len(now.lot)))
    after.lot = Multiset()
    if DiscardedTiles.out_for_the_round:
        after.discards = now.discards + now.lot
    else:
        after.bag = now.bag + now.lot
    then(end_the_turn())


def must_dock(side: Side, ship: Ship) -> bool:
    return now.berth[side][ship] is None and bool(now.cargo[side][ship])


@action("Docking", cites=["M-dock-1", "M-dock-2"])
def dock(by: Side, harbour: Harbour) -> None:
    """After its first load, a ship docks in a harbour where its owner has no ship yet. It stays there for
    the rest of the round.
    """
    require(now.phase == Phase.docking)
    require(by == now.active)
    require(not has_docked(by, harbour))
    after.berth[by] = {ship: harbour if must_dock(by, ship) else now.berth[by][ship] for ship in Ship}
    then(end_the_turn())


@rule("The next turn", cites=["M-turn-1", "M-end-1"])
def end_the_turn() -> None:
    """If the buyer's three ships are now full, the round ends. Otherwise the buyer is the next seller, so
    one player may have many turns in a row.
    """
    if not has_room(now.active, 1) or (EmptyBag.last_lot_is_sold and not now.bag):
        then(score_the_round())
    else:
        after.phase = Phase.drawing
