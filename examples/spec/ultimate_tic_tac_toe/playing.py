"""Playing"""

from rulewright.spec import action, opening, require, rule

from .boards import Place, Player, after, empty_cells, holds_a_line, now
from .rulings import WonBoard


@opening("The start")
def set_up() -> None:
    """Nine empty boards of three by three cells lie in a square. X begins, in any of them."""
    after.turn = Player.x


@action("Marking a cell")
def mark(by: Player, board: Place, cell: Place) -> None:
    """The player in turn puts their own mark in an empty cell of an open board. Then it is the other
    player's turn.
    """
    require(by == now.turn)
    require(is_open(board))
    require(may_play_in(board))
    require(cell in empty_cells(board))
    marked = now.marks[board][by] | {cell}
    after.marks[board][by] = marked
    after.sent_to = cell
    after.turn = Player.o if by == Player.x else Player.x
    if wins_the_board(board, marked):
        after.owner[board] = by


@rule("Being sent to a board")
def may_play_in(board: Place) -> bool:
    """The place of the last mark within its board names the board for the next: a mark in a top left cell
    sends the other player to the top left board. If that board is closed, any open board will do.
    """
    return now.sent_to is None or now.sent_to == board or not is_open(now.sent_to)


@rule("Winning a board")
def wins_the_board(board: Place, marked: set[Place]) -> bool:
    """The first player with three marks in a row, a column or a diagonal of a board wins that board."""
    return now.owner[board] is None and holds_a_line(marked)


@rule("Closed boards")
def is_open(board: Place) -> bool:
    """Nobody plays in a closed board. {WonBoard}"""
    return bool(empty_cells(board)) and (WonBoard.open_until_full or now.owner[board] is None)
