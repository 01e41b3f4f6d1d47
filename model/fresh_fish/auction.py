"""The sealed-bid auction of a business."""

from dataclasses import dataclass, field

from .options import Readings


@dataclass
class Auction:
    bidders: list[int]
    """The seats that take part. Of equal bids, that of the earlier seat in this list wins."""
    bids: dict[int, int] = field(default_factory=dict)

    def yet_to_bid(self) -> list[int]:
        return sorted(seat for seat in self.bidders if seat not in self.bids)

    def result(self) -> tuple[int, int]:
        """The winning seat and its price, once every bid is in."""
        winner = max(self.bidders, key=lambda seat: self.bids[seat])  # max keeps the first of equals.
        return winner, self.bids[winner]


def precedence(drawer: int, players: int, readings: Readings) -> list[int]:
    """All seats, beginning with the one that a tie favours most."""
    steps = list(range(players))  # How far up the table from the drawer.
    if readings.bid_tie == "drawer-last":
        steps = [*steps[1:], 0]
    elif readings.bid_tie == "nearest-seat":
        steps.sort(key=lambda up: (min(up, players - up), up))
    return [(drawer + up) % players for up in steps]
