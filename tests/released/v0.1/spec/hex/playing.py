"""Playing"""

from rulewright.spec import action, opening, require, rule

from .board import SWAP, Cell, Colour, Player, after, colour_of, empty_cells, now
from .rulings import SwapMethod


@opening("The start")
def set_up() -> None:
    """The board is empty. It has {ROWS} rows of {COLUMNS} hexagons. The first player takes Black, and
    Black begins.
    """
    after.black = Player.first
    after.turn = Colour.black


@rule("Taking turns")
def is_in_turn(player: Player) -> bool:
    """Black and White move in turn. Nobody may pass."""
    return colour_of(player) == now.turn


@action("Placing a stone")
def place(by: Player, cell: Cell) -> None:
    """Put a stone of your colour on any empty cell."""
    require(is_in_turn(by))
    require(cell in empty_cells())
    after.stones[now.turn] = now.stones[now.turn] | {cell}
    after.turn = Colour.white if now.turn == Colour.black else Colour.black
    after.opening_stone = None if now.begun else cell
    after.begun = True


def mirrored_opening() -> set[Cell]:
    """The mirror image of the first stone: one cell, or none."""
    if (stone := now.opening_stone) is None:
        return set()
    return {cell for cell in Cell if cell.row == stone.column and cell.column == stone.row}


@action("The swap rule")
def swap(by: Player) -> None:
    """If the swap rule is used, the second player may take over the first move instead of answering it.
    {SwapMethod}
    """
    require(SWAP)
    require(is_in_turn(by))
    require(now.opening_stone is not None)
    require(SwapMethod.change_colours or mirrored_opening())
    after.opening_stone = None
    if SwapMethod.mirror:
        after.stones = {Colour.black: set(), Colour.white: mirrored_opening()}
        after.turn = Colour.black
    else:
        after.black = Player.second
