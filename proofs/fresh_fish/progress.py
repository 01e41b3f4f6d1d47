"""The game goes on, and comes to an end."""

from rulewright.spec import helper, ranking
from spec.fresh_fish.auction import has_yet_to_bid
from spec.fresh_fish.components import PLAYERS, Seat
from spec.fresh_fish.rulings import PileEmpty
from spec.fresh_fish.state import Phase, now, open_cells, tiles_left

from .pieces import bids_are_in_order, markers_conserved, plots_are_open_land, the_builder_can_build


@helper(uses=[plots_are_open_land, the_builder_can_build])
def land_is_left() -> bool:
    """Until the end, some open cell is not a road."""
    return now.phase == Phase.over or not open_cells() <= now.roads


@helper(uses=[])
def tiles_are_left() -> bool:
    """The pile has a tile whenever one is to be turned up and, if an empty pile ends the game, whenever a
    player is to choose.
    """
    needed = now.phase == Phase.revealing or (now.phase == Phase.choosing and not PileEmpty.play_on)
    return not needed or tiles_left() > 0


def moves_until_the_next_tile() -> int:
    if now.phase == Phase.bidding:
        return 3 + sum(1 for seat in Seat if has_yet_to_bid(seat))
    if now.phase == Phase.building:
        return 2
    return 1 if now.phase == Phase.choosing else 0


@ranking(uses=[land_is_left, tiles_are_left, markers_conserved, bids_are_in_order])
def progress() -> tuple[int, int, int, int]:
    """A tile leaves the pile, or comes nearer to being built, or a marker leaves a hand, or a skipped turn
    brings play nearer to a player who can draw.
    """
    seats_to_a_plot = min((int(Seat(seat - now.turn)) for seat in Seat if now.plots[seat]), default=PLAYERS)
    return tiles_left(), moves_until_the_next_tile(), sum(now.markers[seat] for seat in Seat), seats_to_a_plot
