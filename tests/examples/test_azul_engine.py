from collections import Counter
from pathlib import Path

import pytest

from rulewright import IllegalMove
from rulewright.projects.lookup import import_from

Game = import_from(Path(__file__).parents[2] / "examples" / "model" / "azul").Game


def fill(game, *colours):
    for colour in colours:
        game.apply({"by": "chance", "action": "fill", "args": {"colour": colour}})


def take(game, seat, colour, **args):
    game.apply({"by": seat, "action": "take", "args": {"colour": colour, **args}})


def drafting(*tiles, readings=None):
    """A game whose bag held only these tiles, which are now on the factories."""
    game = Game({}, readings)
    game.bag = Counter(tiles)
    fill(game, *tiles)
    return game


def test_lines_are_tiled_from_the_top_and_score_along_both_axes():
    game = drafting("blue")
    board = game.boards[0]
    board.wall.cells = {(1, 1), (1, 2)}
    board.lines[1] = ["white", "white"]
    board.floor = ["red"]
    take(game, 0, "blue", factory=0, row=0)
    assert game.observe()["scores"] == [1 + (3 + 2) - 1, 0]


@pytest.mark.parametrize(("before", "kept"), [(5, 6), (6, 6), (7, 7)])
def test_the_marker_reaches_the_floor_before_the_tiles_and_is_free_on_a_full_one(before, kept):
    game = drafting("blue", "red", "red", "white")
    game.boards[1].floor = ["black"] * before
    game.boards[1].score = 20
    take(game, 0, "blue", factory=0, row=0)
    take(game, 1, "red")
    seen = game.observe()
    assert (seen["marker"], len(seen["floors"][1]), len(seen["lid"])) == (1, kept, before + 2 - kept)
    take(game, 0, "white")
    assert game.observe()["scores"] == [0, 6]


@pytest.mark.parametrize(("in_bag", "bag_size", "lid"), [(19, 1, []), (20, 0, ["red"])])
def test_the_lid_is_poured_only_when_a_tile_is_still_needed(in_bag, bag_size, lid):
    game = Game()
    game.bag, game.lid = Counter(blue=in_bag), ["red"]
    fill(game, *["blue"] * in_bag)
    seen = game.observe()
    assert (seen["bag_size"], seen["lid"]) == (bag_size, lid)


@pytest.mark.parametrize(("reading", "starter"), [("same-player", 0), ("next-player", 1)])
def test_who_starts_when_nobody_took_the_marker(reading, starter):
    game = drafting("blue", readings={"marker-untaken": reading})
    take(game, 0, "blue", factory=0)
    fill(game, "blue")
    assert game.observe()["to_move"] == [starter]


@pytest.mark.parametrize(("reading", "winners"), [("game-ends", [0, 1]), ("no-rule", None)])
def test_a_round_cannot_begin_without_tiles(reading, winners):
    game = drafting("blue", readings={"no-tiles": reading})
    take(game, 0, "blue", factory=0, row=4)
    seen = game.observe()
    assert (seen["to_move"], seen["winners"], game.legal_moves()) == ([], winners, [])


def test_the_floor_as_a_last_resort():
    game = drafting("blue", readings={"floor-by-choice": "last-resort"})
    before = game.observe()
    with pytest.raises(IllegalMove):
        take(game, 0, "blue", factory=0)
    assert game.observe() == before
    game.boards[0].wall.cells = {(row, row) for row in range(5)}
    assert [move["args"]["row"] for move in game.legal_moves()] == [None]


def test_bonuses_are_added_and_complete_rows_break_a_tie():
    game = drafting("blue")
    game.boards[0].wall.cells = {cell for n in range(1, 5) for cell in [(0, n), (n, 0), (n, n)]}
    game.boards[1].score = 29
    take(game, 0, "blue", factory=0, row=0)
    seen = game.observe()
    assert (seen["scores"], seen["winners"]) == ([5 + 5 + 2 + 7 + 10, 29], [0])
