"""What the books of the larger example games say of their moves."""

from functools import cache
from pathlib import Path

import pytest

from rulewright.book.edition import Edition
from rulewright.book.narration import Narrator
from rulewright.book.sample import sample_game
from rulewright.frontend.load import load_spec

EXAMPLES = Path(__file__).parents[2] / "examples"


@cache
def edition(game):
    return Edition(load_spec(EXAMPLES, game), {}, {}, "en", is_draft=True)


def caption(game, move):
    trace = sample_game(edition(game)).trace
    heading, own, more = Narrator(edition(game)).move(
        trace.states[move], trace.moves[move], trace.states[move + 1]
    )
    return [" ".join(each.astext().split()) for each in (heading, *own, *more)]


@pytest.mark.parametrize("game", ["chess", "catan", "azul", "love-letter"])
def test_the_worked_examples_and_the_whole_game_hold(game):
    assert len(edition(game).examples) >= 2
    assert sample_game(edition(game)).origin == "author"


def test_a_move_of_chess_is_told_by_its_squares_and_without_bookkeeping():
    assert caption("chess", 0) == [
        "White – A turn: from E2, to E4 (3.4)",
        "3.1 Moving and capturing: E2, E4",
        "Board – E4: White pawn; E2: White pawn removed",
    ]


def test_many_cases_that_fail_alike_are_counted():
    assert any("Keeping the king safe: no, in all" in each for each in caption("chess", 32))


def test_an_index_that_is_only_a_key_names_its_places():
    assert caption("azul", 20)[0] == "Player 1 – Taking tiles: Factory 2, red, Row 4 (1.5)"


def test_a_missing_argument_is_named():
    assert caption("catan", 8)[:2] == ["The island: no resource (1.2)", "Terrain: blank added"]


def test_an_exception_that_did_not_apply_goes_unsaid():
    told = " ".join(caption("catan", 63))
    assert "Production" in told
    assert "short bank" not in told
