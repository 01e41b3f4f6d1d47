"""The Fresh Fish engine against games that another program played."""

import json
from pathlib import Path

import pytest

from model.fresh_fish import Game

RECORDS = Path(__file__).parents[1] / "records"


def in_order(name, value):
    if name in ("reserved", "owned"):
        return [sorted(of_one_seat) for of_one_seat in value]
    if name in ("roads", "buildings", "to_move"):
        return sorted(value)
    return value


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_engine_agrees_with_the_record(players):
    record = json.loads((RECORDS / f"fresh-fish-{players}-players.json").read_text())
    game = Game(record["params"], record["readings"])
    for index, move in enumerate(record["moves"]):
        game.apply(move)
        seen = game.observe()
        for name, expected in move.get("expect", {}).items():
            assert in_order(name, seen[name]) == in_order(name, expected), f"{name} after move {index}"
    assert game.observe()["winners"]
