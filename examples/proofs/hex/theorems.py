"""The stones, the winner and the end.

In Hex, `no-dead-end` says that a full board has a winner. That is the Hex theorem, which rests on the shape of
the board, and so does not follow from what is true of all graphs.
"""

from rulewright.spec import helper, invariant, ranking, transition
from spec.hex.board import Colour, after, empty_cells, now
from spec.hex.playing import place
from spec.hex.winning import has_joined_its_edges


@helper(uses=[])
def the_opening_is_the_first_move() -> bool:
    """There is an opening stone only once the game has begun."""
    return now.begun or now.opening_stone is None


@invariant(title="One stone to a cell", uses=[])
def one_stone_per_cell() -> bool:
    """No cell holds stones of both colours."""
    return not now.stones[Colour.black] & now.stones[Colour.white]


@invariant(title="Only the mover wins", uses=[])
def only_the_mover_wins() -> bool:
    """The colour that is to move has not joined its edges, so there are never two winners."""
    return not has_joined_its_edges(now.turn)


@transition(title="Stones stay where they are", on=[place], uses=[])
def stones_stay() -> bool:
    """Placing a stone never moves or removes another."""
    return all(now.stones[colour] <= after.stones[colour] for colour in Colour)


@ranking(uses=[the_opening_is_the_first_move])
def progress() -> tuple[int, int]:
    """The first two moves use up the chance to swap, and each later one fills a cell."""
    return int(not now.begun) + int(not now.begun or now.opening_stone is not None), len(empty_cells())
