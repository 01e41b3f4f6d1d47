"""The benchmarks are not timed here. They must only keep working, and play the game that they claim to."""

import json

import pytest

from benchmarks import medici_by_hand, players
from benchmarks.__main__ import endless_record


def test_the_loop_tuned_by_hand_plays_games_as_long_as_those_of_the_spec(rulewright):
    result = rulewright(
        "simulate", "medici-vs-strozzi", "--games", 300, "--jobs", 1, "--no-invariants", "--json"
    )
    assert medici_by_hand.play(300, 1, check=True) == pytest.approx(
        json.loads(result.stdout)["moves"], rel=0.02
    )


def test_the_reference_engine_is_driven_with_legal_moves():
    assert players.fresh_fish_engine(1) > 0


def test_the_long_record_is_a_legal_game(rulewright, tmp_path):
    assert "ok, 15 moves" in rulewright("replay", endless_record(tmp_path / "game.json", 3)).stdout
