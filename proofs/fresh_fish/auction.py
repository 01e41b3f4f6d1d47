"""Who gets a business, and at what price.

The move that settles an auction also clears the bids, so no theorem can see the last one.
"""

from rulewright.spec import transition
from spec.fresh_fish.auction import bid
from spec.fresh_fish.components import TILE_OF, Kind, Seat
from spec.fresh_fish.rulings import BidderWithoutPlot, BidTie
from spec.fresh_fish.state import Phase, after, now
from spec.fresh_fish.turn import reveal

from .pieces import bids_are_in_order


def receives(seat: Seat) -> bool:
    return after.owned[seat] != now.owned[seat]


def pays(seat: Seat) -> int:
    return now.money[seat] - after.money[seat]


@transition(title="Only the winner pays", on=[bid], uses=[bids_are_in_order])
def only_the_winner_pays() -> bool:
    """An auction has one winner, who pays the bank, and nobody else pays. No bid before the last is above
    the price, and a winner who made one of those pays just that.
    """
    if after.phase == Phase.bidding:
        return not any(receives(seat) or pays(seat) != 0 for seat in Seat)
    price = after.bank - now.bank
    return (
        sum(1 for seat in Seat if receives(seat)) == 1
        and all(pays(seat) == (price if receives(seat) else 0) for seat in Seat)
        and all(
            amount == price if receives(seat) else amount <= price
            for seat in Seat
            if (amount := now.bids[seat]) is not None
        )
    )


def candidates() -> set[Seat]:
    """The players who may have the tile that is being turned up."""
    return {
        seat
        for seat in Seat
        for kind in Kind
        if after.pile[TILE_OF[kind]] < now.pile[TILE_OF[kind]]
        and kind not in now.owned[seat]
        and (BidderWithoutPlot.forfeits or now.plots[seat])
    }


@transition(title="An auction needs rivals", on=[reveal], uses=[])
def only_rivals_bid() -> bool:
    """A business that is turned up goes to auction exactly if several players may have it. If only one
    may, that player receives it and pays nothing.
    """
    if len(candidates()) > 1:
        return after.phase == Phase.bidding
    return after.phase != Phase.bidding and all(
        receives(seat) == (seat in candidates()) and pays(seat) == 0 for seat in Seat
    )


@transition(title="Ties count from the drawer", on=[bid], uses=[bids_are_in_order])
def ties_count_from_the_drawer() -> bool:
    """A drawer whose bid, made before the last, equals the price wins the auction. If the drawer ranks last
    in a tie, they never win against such a bid by another player.
    """
    if after.phase == Phase.bidding:
        return True
    price = after.bank - now.bank
    if BidTie.drawer_last:
        return not (receives(now.turn) and any(now.bids[seat] == price for seat in Seat if seat != now.turn))
    return receives(now.turn) or now.bids[now.turn] != price


@transition(title="The receiver builds", on=[reveal, bid], uses=[bids_are_in_order])
def receivers_build() -> bool:
    """Whoever receives a business and has a plot is the next to build."""
    return all(
        after.phase == Phase.building and after.builder == seat
        for seat in Seat
        if receives(seat) and now.plots[seat]
    )
