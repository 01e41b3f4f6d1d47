"""Setting up"""

from rulewright.spec import opening, rule

from .components import STARTING_MONEY, TILES, Good, Harbour, Side
from .state import Phase, after


@opening(
    "The start",
    cites=["M-setup-1", "M-setup-2", "M-setup-3", "M-setup-4", "M-setup-5", "M-setup-6"],
    source="the names of the wares: a review at skunk-o-rama.blogspot.com",
)
def set_up() -> None:
    """Each house takes {STARTING_MONEY} money and its three ships, which hold {SHIPS} tiles. Lay the three
    harbours between the players. Each has a track for every good that it shows ({HARBOURS}), with a
    monopoly marker on its middle and {TRACK} spaces on either side. All tiles go into the bag: cloth, dye,
    fur and spice, each with the values 0, 1, 2, 3, 4 and 4, and two gold tiles worth 5.
    """
    after.money = {side: STARTING_MONEY for side in Side}
    after.markers = {harbour: {good: 0 for good in Good} for harbour in Harbour}
    after.bag = TILES
    open_the_round(1)


@rule("Who begins", cites=["M-round-1"])
def open_the_round(number: int) -> None:
    """Medici is the first seller in the first round, and Strozzi in each later one."""
    after.round = number
    after.active = Side.medici if number == 1 else Side.strozzi
    after.phase = Phase.drawing
