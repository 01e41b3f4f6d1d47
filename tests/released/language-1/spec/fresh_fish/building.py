"""Building

A tile that has been drawn or won goes on the board at once, and never moves again.
"""

from rulewright.spec import action, require, rule, then

from .components import SPARE_MARKERS, Cell, Kind, Seat, kind_of
from .ending import check_for_the_end
from .expropriation import expropriate
from .state import Phase, after, businesses_built, now


@action("Building on a plot", cites=["F-build-3", "F-auction-5", "F-auction-7", "F-auction-8", "F-exprop-1"])
def build(by: Seat, cell: Cell) -> None:
    """The drawer of a neutral building, or the receiver of a business, puts it on one of their own plots.
    Expropriation follows at once. If the builder is the player in turn, the turn ends; otherwise the player
    in turn chooses again.
    """
    require(now.phase == Phase.building)
    require(by == now.builder)
    require(cell in now.plots[by])
    after.plots[by] = now.plots[by] - {cell}
    after.offer = None
    after.phase = Phase.choosing
    if (kind := kind_of(now.offer)) is None:
        put_up_a_neutral_building(by, cell)
    else:
        put_up_a_business(by, kind, cell)
    if by == now.turn:
        end_the_turn()
    then(expropriate())
    then(check_for_the_end())


@rule("A neutral building", cites=["F-build-4"])
def put_up_a_neutral_building(seat: Seat, cell: Cell) -> None:
    """A neutral building belongs to nobody. The builder takes the marker back."""
    after.buildings = now.buildings | {cell}
    after.markers[seat] = now.markers[seat] + 1


@rule("A business", cites=["F-auction-5", "F-auction-6"])
def put_up_a_business(seat: Seat, kind: Kind, cell: Cell) -> None:
    """The marker stays on a business, to show whose it is. Each of the first {SPARE_MARKERS} businesses
    that a player builds brings them one new marker.
    """
    after.sites[seat][kind] = cell
    if businesses_built(seat) < SPARE_MARKERS:
        after.markers[seat] = now.markers[seat] + 1


@rule("The end of a turn", cites=["F-turn-2"])
def end_the_turn() -> None:
    """A turn lasts until its player has reserved a cell or built. Then the player in the next seat is in
    turn.
    """
    after.started = now.started | {now.turn}
    after.turn = Seat(now.turn + 1)
