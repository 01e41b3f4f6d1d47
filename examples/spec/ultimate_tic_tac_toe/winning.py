"""Winning"""

from rulewright.spec import outcome, rule

from .boards import Place, Player, empty_cells, holds_a_line, now
from .playing import is_open
from .rulings import DrawnBoard, NoLine


def boards_won(player: Player) -> set[Place]:
    return {board for board in Place if now.owner[board] == player}


@rule("Three boards in a line")
def has_a_line_of_boards(player: Player) -> bool:
    """A line is a row, a column or a diagonal of boards that all count for one player. A board counts for
    the player who has won it. {DrawnBoard}
    """
    if DrawnBoard.nobody:
        return holds_a_line(boards_won(player))
    drawn = {board for board in Place if now.owner[board] is None and not empty_cells(board)}
    return holds_a_line(boards_won(player) | drawn)


@outcome("The end")
def winners() -> set[Player] | None:
    """A player wins as soon as they have a line of boards. {NoLine}"""
    if with_a_line := {player for player in Player if has_a_line_of_boards(player)}:
        return with_a_line
    if any(is_open(board) for board in Place):
        return None
    lead = len(boards_won(Player.x)) - len(boards_won(Player.o))
    if NoLine.draw or lead == 0:
        return set()
    return {Player.x if lead > 0 else Player.o}
