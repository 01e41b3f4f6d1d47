"""The marks, the winner and the end."""

from rulewright.spec import invariant, ranking
from spec.tic_tac_toe.rules import Player, empty_cells, has_a_line, now


@invariant(title="One mark to a cell")
def one_mark_per_cell() -> bool:
    """No cell holds both marks."""
    return not now.marks[Player.x] & now.marks[Player.o]


@invariant(title="The marks alternate")
def marks_alternate() -> bool:
    """X has as many marks as O when it is X's turn, and one more when it is O's."""
    return len(now.marks[Player.x]) == len(now.marks[Player.o]) + int(now.turn == Player.o)


@invariant(title="Only the mover wins")
def only_the_mover_wins() -> bool:
    """Only the player who has just moved can have a line, so there are never two winners."""
    return not has_a_line(now.turn)


@ranking()
def progress() -> int:
    """Each move fills a cell."""
    return len(empty_cells())
