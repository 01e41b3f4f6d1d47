from collections import Counter
from pathlib import Path

import pytest

from rulewright import IllegalMove
from rulewright.projects.lookup import import_from

ENGINE = Path(__file__).parents[2] / "examples" / "model" / "catan"
Game = import_from(ENGINE).Game
geometry = import_from(ENGINE, "geometry")
building = import_from(ENGINE, "building")

RING_OF_A = {"a_ne", "a_e", "a_se", "a_sw", "a_w", "a_nw"}


def play(game, by, action, **args):
    game.apply({"by": by, "action": action, "args": args})


def bare_island(goal=10, readings=None):
    """Seat 0 is about to roll and nobody owns anything. Hex a yields brick on a 2, and s is the desert."""
    game = Game({"players": 3, "goal": goal}, readings)
    while (move := game.legal_moves()[0])["action"] != "roll":
        game.apply(move)
    for player in game.players:
        game.bank.update(player.hand)
        for owned in (player.hand, player.settlements, player.roads):
            owned.clear()
    return game


def roll(game, total, by=0):
    play(game, by, "roll")
    play(game, "chance", "dice", total=total)


def test_corners_and_paths_are_named_after_their_first_hex():
    assert (len(geometry.CORNERS), len(geometry.PATHS)) == (54, 72)
    assert geometry.CORNERS_OF["e"] == ["a_se", "b_s", "e_se", "e_s", "d_se", "a_s"]
    assert geometry.ENDS_OF["b_nw"] == {"a_ne", "b_n"}
    for path in geometry.HARBOUR_PATHS:
        assert sum(geometry.ENDS_OF[path] <= set(ring) for ring in geometry.CORNERS_OF.values()) == 1


@pytest.mark.parametrize(
    ("reading", "rival", "hands"),
    [
        ("sole-claimant", set(), [1, 0, 0]),
        ("sole-claimant", {"a_s"}, [0, 0, 0]),
        ("nobody", set(), [0, 0, 0]),
    ],
)
def test_a_short_bank_pays_at_most_a_sole_claimant(reading, rival, hands):
    game = bare_island(readings={"short-bank": reading})
    game.players[0].cities.add("a_n")
    game.players[1].settlements = rival
    game.bank["brick"] = 1
    roll(game, 2)
    assert game.observe()["hand_sizes"] == hands


def test_each_large_hand_is_halved_once_in_any_order():
    game = bare_island()
    for player, size in zip(game.players, (8, 7, 17), strict=True):
        player.hand["ore"] = size
    roll(game, 7)
    assert game.observe()["to_move"] == [0, 2]
    play(game, 2, "discard", cards=["ore"] * 8)
    assert game.legal_moves() == [{"by": 0, "action": "discard", "args": {"cards": ["ore"] * 4}}]


def test_a_trail_may_end_at_a_rival_building_but_not_pass_it():
    players = bare_island().players
    players[0].roads = RING_OF_A | {"b_nw"}
    assert building.road_length(players[0], players) == 7
    players[1].settlements.add("a_ne")
    assert building.road_length(players[0], players) == 6


def test_a_tie_keeps_the_longest_road_only_with_its_holder():
    players = bare_island().players
    players[0].roads = set(RING_OF_A)
    players[1].roads = {"c_ne", "c_e", "c_se", "c_sw", "b_e", "c_nw"}
    assert building.longest_road_holder(players, 1) == 1
    assert building.longest_road_holder(players, 2) is None


def test_a_fresh_card_waits_but_an_older_one_of_its_kind_does_not():
    game = bare_island()
    game.players[0].hand = Counter(wool=2, grain=2, ore=2)
    game.players[0].cards["knight"] = 1
    roll(game, 12)
    for card in ("knight", "monopoly"):
        play(game, 0, "buy_card")
        play(game, "chance", "draw_card", card=card)
    with pytest.raises(IllegalMove):
        play(game, 0, "play_monopoly", resource="ore")
    play(game, 0, "play_knight")
    play(game, 0, "move_robber", hex="a")
    assert [move["action"] for move in game.legal_moves()] == ["end_turn"]


def test_the_largest_army_wins_before_the_robber_moves():
    game = bare_island(goal=3)
    game.players[0].settlements.add("a_n")
    game.players[0].knights = 2
    game.players[0].cards["knight"] = 1
    play(game, 0, "play_knight")
    assert (game.observe()["winners"], game.legal_moves()) == ([0], [])


def test_a_player_at_the_goal_wins_only_when_their_turn_comes():
    game = bare_island(goal=3)
    game.players[1].cards["victory_point"] = 3
    roll(game, 12)
    assert game.observe()["winners"] is None
    play(game, 0, "end_turn")
    assert game.observe()["winners"] == [1]
