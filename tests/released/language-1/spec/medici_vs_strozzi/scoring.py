"""Scoring a round

A cargo counts twice. The numbers on its tiles decide who wins the harbour, and their goods move the
monopoly markers.
"""

from rulewright.spec import rule, then

from .components import (
    HARBOUR_PRIZE,
    HARBOURS,
    LARGE_BONUS,
    MONOPOLY_PRIZE,
    SMALL_BONUS,
    TRACK,
    Good,
    Harbour,
    Ship,
    Side,
    Tile,
    rival,
)
from .ending import clear_the_table
from .rulings import Bonus, EmptyBerth
from .state import after, has_docked, now


@rule("The order of scoring", cites=["M-end-1", "M-end-2"])
def score_the_round() -> None:
    """When a round ends, the bank pays for the harbours. Then the markers move, and it pays for the
    monopolies.
    """
    then(pay_for_the_harbours())
    then(move_the_markers())
    then(pay_for_the_monopolies())
    then(clear_the_table())


def pay_out(income: dict[Side, int]) -> None:
    after.money = {side: now.money[side] + income[side] for side in Side}
    after.bank = now.bank - sum(income[side] for side in Side)


def ships_in(side: Side, harbour: Harbour) -> set[Ship]:
    return {ship for ship in Ship if now.berth[side][ship] == harbour}


def cargo_value(side: Side, harbour: Harbour) -> int:
    """The sum of the values of the tiles on a house's ship in a harbour."""
    return sum(tile.value for ship in ships_in(side, harbour) for tile in now.cargo[side][ship])


@rule("The richer cargo", cites=["M-harbour-1", "M-harbour-2"])
def wins_the_harbour(side: Side, harbour: Harbour) -> bool:
    """In each harbour, add up the values on each ship. The higher sum wins the harbour; with equal sums
    nobody does. {EmptyBerth}
    """
    if EmptyBerth.loses_to_any_ship and not has_docked(rival(side), harbour):
        return has_docked(side, harbour)
    return cargo_value(side, harbour) > cargo_value(rival(side), harbour)


@rule("Harbour prizes", cites=["M-harbour-1"])
def pay_for_the_harbours() -> None:
    """Each harbour pays its winner {HARBOUR_PRIZE}."""
    pay_out(
        {side: sum(HARBOUR_PRIZE for harbour in Harbour if wins_the_harbour(side, harbour)) for side in Side}
    )


def strength(tile: Tile) -> int:
    return 2 if tile.value == 0 else 1


@rule("Pulling a marker", cites=["M-mono-1", "M-mono-2", "M-mono-3"])
def pull(side: Side, harbour: Harbour, good: Good) -> int:
    """Each tile on a ship pulls its good's marker in that harbour one space towards the ship's owner, and
    a tile of value 0 pulls two. Gold, and any good that the harbour does not show, pulls nothing.
    """
    if good not in HARBOURS[harbour]:
        return 0
    return sum(
        strength(tile)
        for ship in ships_in(side, harbour)
        for tile in now.cargo[side][ship]
        if tile.good == good
    )


def pulled_to(harbour: Harbour, good: Good) -> int:
    net = pull(Side.medici, harbour, good) - pull(Side.strozzi, harbour, good)
    return max(-TRACK, min(TRACK, now.markers[harbour][good] + net))


@rule("Moving the markers", cites=["M-mono-4"])
def move_the_markers() -> None:
    """Each marker moves once, by the difference between the two pulls. It stops at the end of its track,
    {TRACK} spaces from the middle.
    """
    after.markers = {harbour: {good: pulled_to(harbour, good) for good in Good} for harbour in Harbour}


@rule("What a marker pays", cites=["M-mono-5", "M-mono-6"])
def marker_income(side: Side, harbour: Harbour, good: Good) -> int:
    """A marker on your side of the middle pays you {MONOPOLY_PRIZE}. The last space but one has a bonus of
    {SMALL_BONUS}, and the last space one of {LARGE_BONUS}. {Bonus}
    """
    lead = now.markers[harbour][good] if side == Side.medici else -now.markers[harbour][good]
    if lead <= 0:
        return 0
    if lead < TRACK - 1:
        return MONOPOLY_PRIZE
    bonus = LARGE_BONUS if lead == TRACK else SMALL_BONUS
    return MONOPOLY_PRIZE + bonus if Bonus.added else bonus


def monopoly_income(side: Side) -> int:
    return sum(marker_income(side, harbour, good) for harbour in Harbour for good in HARBOURS[harbour])


@rule("Monopoly income", cites=["M-mono-5"])
def pay_for_the_monopolies() -> None:
    """Every marker pays in every round, whether it has moved or not."""
    pay_out({side: monopoly_income(side) for side in Side})
