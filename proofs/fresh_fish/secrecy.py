"""A sealed bid is sealed."""

from rulewright.spec import secret
from spec.fresh_fish.auction import bid, has_yet_to_bid
from spec.fresh_fish.components import Seat
from spec.fresh_fish.state import Phase, now

from .pieces import bids_are_in_order


def one_bid_is_missing() -> bool:
    """Only one bid of an auction is still missing."""
    return now.phase == Phase.bidding and sum(1 for seat in Seat if has_yet_to_bid(seat)) == 1


@secret(
    title="Bids stay secret",
    kept_in=[now.bids],
    made_by=[bid],
    until=one_bid_is_missing,
    uses=[bids_are_in_order],
)
def bids_stay_secret(player: Seat) -> tuple[int | None, set[Seat]]:
    """Before the last bid, nothing that a player may see or do depends on the amounts that others bid."""
    return now.bids[player], {seat for seat in Seat if now.bids[seat] is not None}
