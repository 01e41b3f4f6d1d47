"""The next round, and the end of the game"""

from rulewright.spec import Multiset, outcome, rule

from .components import ROUNDS, TILES, Ship, Side, rival
from .setup import open_the_round
from .state import Phase, after, now


@rule("Clearing the table", cites=["M-reset-1", "M-reset-2", "M-reset-3", "M-setup-7"])
def clear_the_table() -> None:
    """After scoring, all tiles go back into the bag, and the ships come home empty. The markers stay where
    they are. The game ends after round {ROUNDS}.
    """
    after.bag = TILES
    after.lot = Multiset()
    after.discards = Multiset()
    after.cargo = {side: {ship: Multiset() for ship in Ship} for side in Side}
    after.berth = {side: {ship: None for ship in Ship} for side in Side}
    if now.round < ROUNDS:
        open_the_round(now.round + 1)
    else:
        after.phase = Phase.over


@outcome("Winning", cites=["M-win-1", "M-win-2"])
def winners() -> set[Side] | None:
    """When the game has ended, the house with more money wins. With equal money, both do."""
    if now.phase != Phase.over:
        return None
    return {side for side in Side if now.money[side] >= now.money[rival(side)]}
