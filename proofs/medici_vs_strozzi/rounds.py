"""When a round ends, and when the game does."""

from rulewright.spec import invariant, transition
from spec.medici_vs_strozzi.components import ROUNDS, SHIPS, TILES, Ship, Side
from spec.medici_vs_strozzi.ending import winners
from spec.medici_vs_strozzi.state import Phase, after, now


def the_round_ends() -> bool:
    return after.round != now.round or after.phase == Phase.over


@transition(title="No round ends early", uses=[])
def no_round_ends_early() -> bool:
    """A round ends only if the bag is empty, or the last lot is enough to fill its buyer's ships."""
    space = sum(SHIPS[ship] - len(now.cargo[now.active][ship]) for ship in Ship)
    return not the_round_ends() or not now.bag or space <= len(now.lot)


@transition(title="Each round begins afresh", uses=[])
def rounds_begin_afresh() -> bool:
    """The rounds follow one by one, and each later one begins with a full bag, no ship in a harbour, and
    Strozzi as the seller.
    """
    return after.round == now.round or (
        after.round == now.round + 1
        and after.bag == TILES
        and all(after.berth[side][ship] is None for side in Side for ship in Ship)
        and after.active == Side.strozzi
    )


@invariant(title="The richer house wins", uses=[])
def the_richer_house_wins() -> bool:
    """The game is decided only when round {ROUNDS} is over, and then a house loses exactly if it is the
    poorer.
    """
    if (found := winners()) is None:
        return now.phase != Phase.over
    most = max(now.money.values())
    losers = {side for side in Side if now.money[side] < most}
    return now.phase == Phase.over and now.round == ROUNDS and found == set(Side) - losers
