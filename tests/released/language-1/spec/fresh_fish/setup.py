"""Setting up"""

from rulewright.spec import opening, then

from .components import STARTING_MARKERS, STARTING_MONEY, TILES, Seat
from .ending import check_for_the_end
from .expropriation import expropriate
from .rulings import SetupCheck
from .state import Phase, after


@opening(
    "The start",
    cites=["F-setup-1", "F-setup-2"],
    source="the number of markers: reviews at gamecabinet.com and sunsite.informatik.rwth-aachen.de/keirat",
)
def set_up() -> None:
    """Put the four centres on a board of {SIZE} by {SIZE} cells ({CENTRES}). Each player takes
    {STARTING_MONEY} money and {STARTING_MARKERS} markers, and sets {SPARE_MARKERS} more markers aside.
    Shuffle one business of each kind per player and {NEUTRALS} neutral buildings into a face-down pile.
    Roads never run out, and the bank gives change. {SetupCheck} The player in the first seat begins.
    """
    after.phase = Phase.choosing
    after.turn = Seat(0)
    after.money = {seat: STARTING_MONEY for seat in Seat}
    after.markers = {seat: STARTING_MARKERS for seat in Seat}
    after.pile = TILES
    if SetupCheck.done:
        then(expropriate())
        then(check_for_the_end())
