"""Where the rules of Hex differ from one table to the next."""

from rulewright.spec import Ruling, reading


class SwapMethod(Ruling):
    """How does the second player take over the first move?"""

    mirror = reading(
        "The black stone is taken off, and a white one is put on its mirror image, the cell with row and column"
        " exchanged. On a board that is not square there may be no such cell, and then there is no swap.",
        default=True,
        because="Each player keeps one colour, which suits programs and records. On a square board both"
        " readings make the same game.",
    )
    change_colours = reading(
        "The stone stays, and the players exchange colours: the first player goes on with White."
    )
