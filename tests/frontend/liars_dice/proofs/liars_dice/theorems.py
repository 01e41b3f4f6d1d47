from rulewright.spec import Multiset, helper, invariant, ranking, secret
from spec.liars_dice.rules import DICE, PIPS, PLAYERS, Face, Seat, after, now, roll


@helper()
def the_bidders_have_dice() -> bool:
    bid = now.bid
    return now.dice[now.turn] > 0 and (bid is None or (now.dice[bid.by] > 0 and bid.by != now.turn))


@invariant()
def cups_hold_the_dice() -> bool:
    """No cup holds more dice than its player has."""
    return all(len(now.cups[seat]) <= now.dice[seat] for seat in Seat)


@ranking()
def progress() -> tuple[int, int, int, int, int]:
    to_roll = sum(now.dice[seat] - len(now.cups[seat]) for seat in Seat)
    if now.bid is None:
        return sum(now.dice.values()), to_roll, 1, 0, 0
    return (
        sum(now.dice.values()),
        to_roll,
        0,
        max(0, PLAYERS * DICE - now.bid.quantity),
        3 - PIPS[now.bid.face],
    )


def the_cups_are_lifted() -> bool:
    return now.bid is not None and after.bid is None


@secret(kept_in=[now.cups], made_by=[roll], until=the_cups_are_lifted)
def dice_stay_hidden(player: Seat) -> tuple[Multiset[Face], dict[Seat, int]]:
    """A player knows their own dice, and of the others only how many have been rolled."""
    return now.cups[player], {seat: len(now.cups[seat]) for seat in Seat}
