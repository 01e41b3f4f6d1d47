"""Boards won, the winner and the end."""

from rulewright.spec import invariant, ranking, transition
from spec.ultimate_tic_tac_toe.boards import Place, Player, after, empty_cells, holds_a_line, now
from spec.ultimate_tic_tac_toe.winning import has_a_line_of_boards


@invariant(title="A line wins a board", uses=[])
def owners_have_a_line() -> bool:
    """Whoever owns a board has a line in it, and a board with a line has an owner."""
    return all(
        holds_a_line(now.marks[board][owner])
        if (owner := now.owner[board]) is not None
        else not any(holds_a_line(now.marks[board][player]) for player in Player)
        for board in Place
    )


@transition(title="A won board stays won", uses=[])
def boards_stay_won() -> bool:
    """A board that has been won never changes hands."""
    return all(now.owner[board] is None or after.owner[board] == now.owner[board] for board in Place)


@invariant(title="There are never two winners", uses=[])
def one_winner() -> bool:
    """The two players never both have a line of boards."""
    return not all(has_a_line_of_boards(player) for player in Player)


@ranking(uses=[])
def progress() -> int:
    """Each move fills a cell."""
    return sum(len(empty_cells(board)) for board in Place)
