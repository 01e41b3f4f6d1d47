"""The auction

A drawn business does not simply go to the drawer. Everybody who still needs that kind may compete for it,
with money that would otherwise count in their favour at the end.
"""

from rulewright.spec import Multiset, action, require, rule, then

from .components import PLAYERS, Seat, Tile, kind_of
from .ending import check_for_the_end
from .rulings import BidderWithoutPlot, BidTie
from .state import Phase, after, now


@rule("Who takes part", cites=["F-build-5", "F-build-6"])
def takes_part(seat: Seat) -> bool:
    """Nobody may own two businesses of one kind, so an auction is among the players who lack the kind.
    {BidderWithoutPlot}
    """
    kind = kind_of(now.offer)
    lacks_it = kind is not None and kind not in now.owned[seat]
    return lacks_it and (BidderWithoutPlot.forfeits or bool(now.plots[seat]))


@rule("No rivals, no auction", cites=["F-build-7"])
def offer_the_business() -> None:
    """If only one player takes part, as with the last business of a kind, that player gets it for free."""
    bidders = {seat for seat in Seat if takes_part(seat)}
    if len(bidders) > 1:
        after.phase = Phase.bidding
    elif (only := next((seat for seat in bidders), None)) is not None:
        hand_over(only)
    else:
        lose_the_tile()


def has_yet_to_bid(seat: Seat) -> bool:
    return takes_part(seat) and now.bids[seat] is None


@action("Sealed bids", cites=["F-auction-1", "F-auction-2"])
def bid(by: Seat, amount: int) -> None:
    """Each player who takes part bids once, in secret: anything from nothing to all their money. When all
    have bid, the bids are shown together.
    """
    require(now.phase == Phase.bidding)
    require(takes_part(by))
    require(now.bids[by] is None)
    require(amount >= 0)
    require(amount <= now.money[by])
    after.bids[by] = amount
    if not any(has_yet_to_bid(seat) for seat in Seat if seat != by):
        then(settle_the_auction())


@rule("Equal bids", cites=["F-auction-4"])
def place_in_a_tie(seat: Seat) -> int:
    """{BidTie}"""
    onward = Seat(seat - now.turn)
    if BidTie.drawer_first:
        return onward
    if BidTie.drawer_last:
        return Seat(onward - 1)
    return min(onward, PLAYERS - onward) * PLAYERS + onward


def outbids(seat: Seat, rival: Seat) -> bool:
    mine = now.bids[seat]
    theirs = now.bids[rival]
    if mine is None or theirs is None:
        return mine is not None
    return mine > theirs or (mine == theirs and place_in_a_tie(seat) < place_in_a_tie(rival))


@rule("The highest bid wins", cites=["F-auction-3"])
def settle_the_auction() -> None:
    """The highest bidder pays their bid to the bank and receives the business. The others pay nothing."""
    winner = next((seat for seat in Seat if not any(outbids(rival, seat) for rival in Seat)), now.turn)
    price = amount if (amount := now.bids[winner]) is not None else 0
    after.money[winner] = now.money[winner] - price
    after.bank = now.bank + price
    after.bids = {seat: None for seat in Seat}
    hand_over(winner)


@rule("Receiving a business", cites=["F-auction-5"])
def hand_over(receiver: Seat) -> None:
    """Whoever receives the business owns that kind from now on and, if they have a plot, builds it at once."""
    if (kind := kind_of(now.offer)) is not None:
        after.owned[receiver] = now.owned[receiver] + Multiset([kind])
    if now.plots[receiver]:
        after.phase = Phase.building
        after.builder = receiver
    else:
        lose_the_tile()


@rule("A business that cannot be built", cites=["F-auction-8"])
def lose_the_tile() -> None:
    """A business that finds no plot is never built. The drawer's turn goes on."""
    after.lost = {tile: now.lost[tile] + (1 if tile == now.offer else 0) for tile in Tile}
    after.offer = None
    after.phase = Phase.choosing
    then(check_for_the_end())
