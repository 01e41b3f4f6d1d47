"""The questions that the short rules leave open."""

from rulewright.spec import Ruling, reading


class DrawLimit(Ruling):
    """May the seller draw a tile that makes the lot too large for their own ships?"""

    must_fit = reading(
        "You may draw a further tile only if the lot would then still fit on one of your ships.",
        default=True,
        because="The short rules want all drawn tiles to fit, and the seller may have to buy them.",
    )
    may_overshoot = reading(
        "You may draw a further tile as long as the lot, without it, fits on one of your ships."
    )


class BuyerWithoutRoom(Ruling):
    """May the other player buy a lot that none of their ships can take?"""

    may_buy = reading(
        "You may buy a lot even if none of your ships has room for it.",
        default=True,
        because="The short rules let a buyer throw a lot away, and only this buyer could ever be forced to.",
    )
    must_decline = reading("You may buy a lot only if one of your ships has room for it.")


class Discard(Ruling):
    """May a buyer throw away a lot that would fit?"""

    free_choice = reading(
        "You may do so even if the lot would fit.",
        default=True,
        because="The short rules give loading and discarding as alternatives, and a review at"
        " reich-der-spiele.de describes discarding by choice.",
    )
    only_if_no_room = reading("You may do so only if none of your ships has room for the lot.")


class DiscardedTiles(Ruling):
    """Where do discarded tiles go?"""

    out_for_the_round = reading(
        "The tiles stay out until the round ends.",
        default=True,
        because="If they went back at once, the same tile could be drawn and thrown away for ever.",
    )
    back_in_the_bag = reading("The tiles go back into the bag at once.", breaks=["game-ends"])


class EmptyBag(Ruling):
    """What becomes of an open lot when the bag runs out?"""

    lot_unsold = reading(
        "Drawing from the empty bag ends the round, and an open lot goes to nobody.",
        default=True,
        because="The short rules end the round at once when a player wants a tile and there is none.",
    )
    last_lot_is_sold = reading(
        "Nobody may draw from the empty bag. The last lot is sold, and the round ends once it has been"
        " loaded or thrown away."
    )


class EmptyBerth(Ruling):
    """Does a cargo worth 0 beat an empty berth?"""

    counts_zero = reading(
        "An empty berth counts as a cargo worth 0.",
        default=True,
        because="The short rules compare sums, and the sum of no tiles is 0.",
    )
    loses_to_any_ship = reading("An empty berth loses to any ship, even one whose cargo is worth 0.")


class Bonus(Ruling):
    """Is a bonus paid on top of the marker's ordinary income?"""

    added = reading(
        "The bonus comes on top of the marker's {MONOPOLY_PRIZE}.",
        default=True,
        because="Otherwise the first bonus space would be worth no more than a plain one. A review at"
        " jamtan.net adds them too.",
    )
    instead = reading("The bonus replaces the marker's {MONOPOLY_PRIZE}.")
