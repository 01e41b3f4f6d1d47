"""The questions that the short rules leave open."""

from rulewright.spec import Ruling, reading


class SetupCheck(Ruling):
    """Can the centres alone force a road, before anything is built?"""

    done = reading(
        "Look for forced roads once before the first turn, too.",
        default=True,
        because="The town must hold together at all times. Without this check, the first building can"
        " split it or wall in a centre.",
    )
    skipped = reading(
        "No road is laid before the first building.",
        breaks=["roads-connected", "sites-have-access", "routes-exist"],
    )


class NowhereToReserve(Ruling):
    """What if free cells remain, but none lies beside a road or a plot?"""

    anywhere = reading(
        "If no free cell lies beside a road or a plot, any free cell will do.",
        default=True,
        because="Once every plot is built on and no road has appeared, nobody could ever reserve again.",
    )
    no_fallback = reading(
        "If no free cell lies beside a road or a plot, no cell can be reserved.", breaks=["game-ends"]
    )


class CannotAct(Ruling):
    """What does a player do who can neither reserve nor draw?"""

    skips = reading(
        "A player who can neither reserve nor draw skips the turn.",
        default=True,
        because="The last cells may all be other players' plots, and the game has to reach those players.",
    )
    no_rule = reading("A turn can never be skipped.", breaks=["no-dead-end"])


class BidderWithoutPlot(Ruling):
    """May a player who has no plot take part in an auction?"""

    forfeits = reading(
        "A player needs no plot to take part, but one who receives the business without a plot still pays,"
        " owns that kind, and never builds it.",
        default=True,
        because="The short rules admit everyone who lacks the kind, and a review at ejf.cside.ne.jp has"
        " such a winner keep the tile unbuilt.",
    )
    may_not_bid = reading(
        "Only players with a plot take part, and if that leaves nobody, the tile leaves the game."
    )


class BidTie(Ruling):
    """Which of several highest bidders counts as sitting nearest to the drawer?"""

    drawer_first = reading(
        "Of equal bids the drawer's comes first, and then the others in playing order.",
        default=True,
        because="Nobody is nearer to the drawer than the drawer, and playing order never leaves a second tie.",
    )
    drawer_last = reading(
        "Equal bids rank in playing order from the player after the drawer, so the drawer's comes last."
    )
    nearest_seat = reading(
        "Equal bids rank by the number of seats from the drawer, either way round, and then in playing order."
    )


class PileEmpty(Ruling):
    """What happens when the tiles run out before the board is full?"""

    pave_the_rest = reading(
        "Once the last tile has been dealt with, every open cell becomes a road.",
        default=True,
        because="It fills the board, which is the printed end, and leaves every business a route. The"
        " implementation justinkwaugh/tabletop does the same.",
    )
    end_as_is = reading(
        "Once the last tile has been dealt with, the game ends with the roads as they are.",
        breaks=["routes-exist"],
    )
    play_on = reading("An empty pile does not end the game.", breaks=["game-ends"])


class UnbuiltBusiness(Ruling):
    """What does a business score that its player never built?"""

    scores_cap = reading(
        "Each kind that a player has not built counts {ROUTE_CAP}.",
        default=True,
        because="Low scores win, so a business that counted nothing would reward not building. The"
        " implementation justinkwaugh/tabletop scores the cap too.",
    )
    scores_nothing = reading("A kind that a player has not built counts nothing.")


class FinalTie(Ruling):
    """Who wins when several players have the lowest score?"""

    shared = reading(
        "Players who tie for the lowest score share the win.",
        default=True,
        because="The short rules name no tie-break. Only a review, at ludorium.at, lets the money decide.",
    )
    most_money = reading("Of the players who tie for the lowest score, those with the most money win.")
