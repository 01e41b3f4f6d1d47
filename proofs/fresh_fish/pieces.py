"""No money, marker or tile appears or vanishes."""

from rulewright.spec import helper, invariant, transition
from spec.fresh_fish.auction import has_yet_to_bid, takes_part
from spec.fresh_fish.components import (
    PLAYERS,
    SPARE_MARKERS,
    STARTING_MARKERS,
    STARTING_MONEY,
    TILE_OF,
    TILES,
    Kind,
    Seat,
    Tile,
    kind_of,
)
from spec.fresh_fish.state import Phase, after, now, open_cells


@helper(uses=[])
def a_tile_is_on_offer_when_needed() -> bool:
    """A tile is on offer during an auction and while it waits to be built, and at no other time."""
    if now.phase == Phase.bidding:
        return kind_of(now.offer) is not None
    return (now.offer is not None) == (now.phase == Phase.building)


@helper(uses=[a_tile_is_on_offer_when_needed])
def bids_are_in_order() -> bool:
    """Bids exist only during an auction. They come from players who take part and can pay, and one such
    player has yet to bid.
    """
    if now.phase != Phase.bidding:
        return all(now.bids[seat] is None for seat in Seat)
    return any(has_yet_to_bid(seat) for seat in Seat) and all(
        takes_part(seat) and 0 <= amount <= now.money[seat]
        for seat in Seat
        if (amount := now.bids[seat]) is not None
    )


@invariant(title="No money is lost or made", uses=[bids_are_in_order])
def money_conserved() -> bool:
    """The players' money and the bank's balance add up to {STARTING_MONEY} a player, and no player's money
    is negative.
    """
    total = sum(now.money[seat] for seat in Seat) + now.bank
    return total == STARTING_MONEY * PLAYERS and all(now.money[seat] >= 0 for seat in Seat)


@helper(uses=[bids_are_in_order])
def money_is_only_spent() -> bool:
    """Nobody has more than at the start. This puts a floor under every score."""
    return all(now.money[seat] <= STARTING_MONEY for seat in Seat)


@transition(title="Nobody earns money", uses=[bids_are_in_order])
def nobody_earns_money() -> bool:
    """No move adds to a player's money."""
    return all(after.money[seat] <= now.money[seat] for seat in Seat)


@transition(title="One business of each kind", uses=[bids_are_in_order])
def one_business_per_kind() -> bool:
    """No move gives a player a kind that they already own."""
    return all(
        after.owned[seat].count(kind) == now.owned[seat].count(kind)
        or (kind not in now.owned[seat] and after.owned[seat].count(kind) == 1)
        for seat in Seat
        for kind in Kind
    )


@helper(uses=[bids_are_in_order])
def the_builder_can_build() -> bool:
    """Businesses are built only by their owners. Whoever must build has a plot, and has not built that
    kind before.
    """
    kind = kind_of(now.offer)
    is_new = kind is None or (kind in now.owned[now.builder] and now.sites[now.builder][kind] is None)
    return (
        all(each in now.owned[seat] for seat in Seat for each in Kind if now.sites[seat][each] is not None)
        and (now.phase != Phase.revealing or bool(now.plots[now.turn]))
        and (now.phase != Phase.building or (bool(now.plots[now.builder]) and is_new))
    )


@helper(uses=[the_builder_can_build])
def plots_are_open_land() -> bool:
    """A plot is open, is no road, and has one owner."""
    return all(now.plots[seat] <= open_cells() - now.roads for seat in Seat) and not any(
        now.plots[seat] & now.plots[other] for seat in Seat for other in Seat if seat < other
    )


def sites_taken(seat: Seat) -> int:
    # The rule that hands out markers has a count of its own, and a mistake in a shared one would cancel out.
    return sum(site is not None for site in now.sites[seat].values())


@invariant(title="No marker is lost", uses=[plots_are_open_land, the_builder_can_build])
def markers_conserved() -> bool:
    """A player's markers in hand, on plots and on businesses add up to {STARTING_MARKERS}, and one more for
    each of their first {SPARE_MARKERS} businesses.
    """
    return all(
        now.markers[seat] + len(now.plots[seat]) + sites_taken(seat)
        == STARTING_MARKERS + min(SPARE_MARKERS, sites_taken(seat))
        for seat in Seat
    )


def on_the_board(tile: Tile) -> int:
    if tile == Tile.neutral:
        return len(now.buildings)
    return sum(
        1 for seat in Seat for kind in Kind if TILE_OF[kind] == tile and now.sites[seat][kind] is not None
    )


@invariant(
    title="No tile is lost", uses=[a_tile_is_on_offer_when_needed, plots_are_open_land, the_builder_can_build]
)
def tiles_conserved() -> bool:
    """Each tile is in exactly one place: in the pile, on offer, on the board, or out of the game."""
    return all(
        now.pile[tile] + (1 if now.offer == tile else 0) + on_the_board(tile) + now.lost[tile] == TILES[tile]
        for tile in Tile
    )
