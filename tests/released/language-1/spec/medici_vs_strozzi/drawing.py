"""Drawing a lot

Each turn has the same steps: the seller draws a lot and names its price, one of the two players buys it,
and the buyer loads it.
"""

from typing import Annotated

from rulewright.spec import Chance, Multiset, OneOf, action, odds, require, rule, then

from .components import LARGEST_LOT, TILES, Side, Tile
from .rulings import DrawLimit, EmptyBag
from .scoring import score_the_round
from .state import Phase, after, has_room, now


@rule("The seller", cites=["M-draw-1", "M-price-1"])
def is_selling(side: Side) -> bool:
    """The player in turn is the seller, who first draws a lot and then names its price."""
    return now.phase == Phase.drawing and side == now.active


@action("Drawing", cites=["M-draw-1", "M-draw-2", "M-end-2"])
def draw(by: Side) -> None:
    """The seller must draw one tile, and may go on, a tile at a time, up to a lot of {LARGEST_LOT}.
    {EmptyBag}
    """
    require(is_selling(by))
    require(len(now.lot) < LARGEST_LOT)
    require(has_room_to_draw(by))
    require(EmptyBag.lot_unsold or now.bag)
    if now.bag:
        after.phase = Phase.revealing
    else:
        then(score_the_round())


@rule("The draw limit", cites=["M-draw-3"])
def has_room_to_draw(seller: Side) -> bool:
    """{DrawLimit}"""
    tiles = len(now.lot) + 1 if DrawLimit.must_fit else len(now.lot)
    return not now.lot or has_room(seller, tiles)


@action("The tile is shown", cites=["M-draw-1", "M-setup-5"])
def reveal(by: Chance, tile: Annotated[Tile, OneOf(TILES)]) -> None:
    """Each draw takes a tile from the bag at random. It joins the lot, face up."""
    require(now.phase == Phase.revealing)
    require(tile in now.bag)
    odds(now.bag.count(tile))
    after.bag = now.bag - Multiset([tile])
    after.lot = now.lot + Multiset([tile])
    after.phase = Phase.drawing
