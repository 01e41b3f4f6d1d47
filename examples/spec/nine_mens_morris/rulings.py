"""Where the rules differ from one table to the next."""

from rulewright.spec import Ruling, reading


class Flying(Ruling):
    """May a player who is down to {FEWEST_MEN} men move them to any point?"""

    allowed = reading(
        "A player with only {FEWEST_MEN} men left may fly: move a man to any empty point.",
        default=True,
        because="It gives the weaker side a chance to hold out.",
    )
    never = reading("Men move along the lines however few are left.")


class DoubleMill(Ruling):
    """How many men does a move take that closes two mills at once?"""

    one_man = reading(
        "Two mills closed at once take only one man.",
        default=True,
        because="The reward is for the move, and two men at once would all but decide the game.",
    )
    two_men = reading("Two mills closed at once take two men.")


class AllInMills(Ruling):
    """What does a mill take if all the other player's men stand in mills?"""

    any_man = reading(
        "If all of them stand in mills, any may be taken.",
        default=True,
        because="Otherwise a mill could go unrewarded.",
    )
    no_man = reading("If all of them stand in mills, none is taken.")


class EndlessPlay(Ruling):
    """What ends a game in which neither player makes headway?"""

    turn_limit = reading(
        "If nobody has lost after {TURN_LIMIT} turns, the game is drawn.",
        default=True,
        because="Men can move to and fro for ever, and a program cannot agree to a draw.",
    )
    no_limit = reading("There is no limit to the number of turns.", breaks=["game-ends"])
