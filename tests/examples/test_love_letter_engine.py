from pathlib import Path

import pytest

from rulewright import IllegalMove
from rulewright.projects.lookup import import_from

Game = import_from(Path(__file__).parents[2] / "examples" / "model" / "love_letter").Game


def chance(game, action, *cards):
    for card in cards:
        game.apply({"by": "chance", "action": action, "args": {"card": card}})


def play(game, seat, card, **args):
    game.apply({"by": seat, "action": card, "args": args})


def dealt(first, second, drawn, readings=None, goal=1):
    """A game for two with a Baron set aside, in which seat 0 holds `first` and `drawn`."""
    game = Game({"players": 2, "goal": goal}, readings)
    chance(game, "set_aside", "baron")
    chance(game, "turn_up", "guard", "guard", "guard")
    chance(game, "draw", first, second, drawn)
    return game


def test_the_countess_bars_the_king():
    game = dealt("king", "guard", "countess")
    before = game.observe()
    with pytest.raises(IllegalMove):
        play(game, 0, "king", target=1)
    assert game.observe() == before
    assert [move["action"] for move in game.legal_moves()] == ["countess"]


def test_a_prince_on_the_princess_knocks_out_without_a_draw():
    game = dealt("prince", "princess", "guard")
    play(game, 0, "prince", target=1)
    seen = game.observe()
    assert (seen["winners"], seen["discards"], seen["deck_size"]) == ([0], [["prince"], ["princess"]], 9)


def test_a_prince_on_oneself_ends_the_turn_after_the_replacement():
    game = dealt("prince", "priest", "guard")
    play(game, 0, "prince", target=0)
    chance(game, "draw", "king", "baron")
    seen = game.observe()
    assert (seen["own_hand"], seen["to_move"]) == ([["king"], ["baron", "priest"]], [1])


@pytest.mark.parametrize(
    ("reading", "hand", "winner"), [("card-set-aside", ["baron"], 1), ("knocked-out", [], 0)]
)
def test_a_prince_with_an_empty_deck(reading, hand, winner):
    game = dealt("prince", "king", "guard", {"empty-deck": reading})
    game.round.deck.clear()
    play(game, 0, "prince", target=1)
    seen = game.observe()
    assert (seen["own_hand"][1], seen["winners"]) == (hand, [winner])


def facing_a_handmaid(reading):
    game = dealt("handmaid", "guard", "priest", {"no-target": reading})
    play(game, 0, "handmaid")
    chance(game, "draw", "king")
    return game


def test_a_card_without_a_target_does_nothing_and_protection_ends_before_the_draw():
    game = facing_a_handmaid("no-effect")
    with pytest.raises(IllegalMove):
        play(game, 1, "guard", guess="priest")
    play(game, 1, "guard")
    seen = game.observe()
    assert (seen["out"], seen["protected"], seen["to_move"]) == ([], [], ["chance"])


def test_a_guard_without_a_target_may_have_to_accuse_its_player():
    game = facing_a_handmaid("oneself")
    play(game, 1, "guard", target=1, guess="king")
    seen = game.observe()
    assert (seen["out"], seen["protected"], seen["discards"][1]) == ([1], [0], ["guard", "king"])


@pytest.mark.parametrize(("reading", "tokens", "starter"), [("all-tied", [1, 1], 0), ("nobody", [0, 0], 1)])
def test_a_round_tied_on_cards_and_discards(reading, tokens, starter):
    game = dealt("priest", "priest", "handmaid", {"round-tie": reading}, goal=2)
    play(game, 0, "handmaid")
    chance(game, "draw", "handmaid")
    game.round.deck.clear()
    play(game, 1, "handmaid")
    seen = game.observe()
    assert (seen["tokens"], seen["deck_size"], seen["protected"]) == (tokens, 16, [])
    assert game.round.active.seat == starter
