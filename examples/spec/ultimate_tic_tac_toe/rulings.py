"""Where the rules differ from one table to the next."""

from rulewright.spec import Ruling, reading


class WonBoard(Ruling):
    """Does play go on in a board that has been won?"""

    closed = reading(
        "A board is closed once it is won or full.",
        default=True,
        because="Otherwise a player can be sent again and again to a board where no mark counts.",
    )
    open_until_full = reading("A board is closed only once it is full, even if it has been won.")


class DrawnBoard(Ruling):
    """For whom does a board count that is full, and that nobody has won?"""

    nobody = reading(
        "A drawn board counts for nobody.",
        default=True,
        because="A drawn game of tic-tac-toe has no winner.",
    )
    both = reading("A drawn board counts for both players.", breaks=["one-winner"])


class NoLine(Ruling):
    """Who wins if all boards are closed, and nobody has three in a line?"""

    draw = reading(
        "If all boards are closed and there is no such line, nobody wins.",
        default=True,
        because="The large board is a game of tic-tac-toe, where only a line wins.",
    )
    most_boards = reading(
        "If all boards are closed and there is no such line, a player who has won more boards than the other wins."
    )
