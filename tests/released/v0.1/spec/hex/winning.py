"""Winning"""

from typing import Final

from rulewright.spec import outcome, reachable, rule

from .board import COLUMNS, ROWS, Cell, Colour, Player, colour_of, now

TOP: Final = {cell for cell in Cell if cell.row == 0}
BOTTOM: Final = {cell for cell in Cell if cell.row == ROWS - 1}
LEFT: Final = {cell for cell in Cell if cell.column == 0}
RIGHT: Final = {cell for cell in Cell if cell.column == COLUMNS - 1}


@rule("Chains")
def has_joined_its_edges(colour: Colour) -> bool:
    """Stones of one colour that share a side form a chain. Black needs a chain from the top row to the
    bottom row, and White one from the left column to the right column. A cell may lie on several edges.
    """
    if colour == Colour.black:
        return bool(reachable(TOP, through=now.stones[Colour.black]) & BOTTOM)
    return bool(reachable(LEFT, through=now.stones[Colour.white]) & RIGHT)


@outcome("The end")
def winners() -> set[Player] | None:
    """A player wins as soon as their colour has joined its two edges."""
    joined = {player for player in Player if has_joined_its_edges(colour_of(player))}
    return joined if joined else None
