"""Pictures of a position, for a terminal and as SVG. A game's `view.py` lays one out in the shapes below."""

from rulewright.pictures.general import general_view
from rulewright.pictures.position import Position, lay_out, rows_count_up
from rulewright.pictures.shapes import Board, Line, Piece, Shape, Space, Table
from rulewright.pictures.svg import draw
from rulewright.pictures.text import write
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.words import Words

__all__ = ["Board", "Line", "Piece", "Position", "Shape", "Space", "Table", "as_svg", "as_text"]


def as_text(rules: Rules, state: State, player: int | None = None) -> str:
    """The position for a terminal. Players and cells are numbered as in moves and records.

    For one player it is drawn from the observables and their own views, since a game's own picture may show anything.
    """
    words = Words(rules.setup, as_in_records=True)
    return write(
        lay_out(rules, state, words) if player is None else general_view(rules, state, words, player), words
    )


def as_svg(rules: Rules, state: State) -> str:
    """The position as a picture. Players count from 1, and cells have names such as C4."""
    words = Words(rules.setup, rows_count_up=rows_count_up(rules.spec))
    return draw(lay_out(rules, state, words), words, title=rules.spec.title)
