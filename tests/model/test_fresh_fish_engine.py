"""Hand-worked cases for the Fresh Fish reference engine."""

import random
from itertools import product

import pytest

from model.fresh_fish import Game
from rulewright import IllegalMove

KINDS = ("fish", "fuel", "games", "waste")
CORNERS = {"fish": [0, 0], "fuel": [0, 6], "games": [6, 0], "waste": [6, 6]}
# The fish centre's only entrance is [1, 0].
NOOK = {**CORNERS, "fuel": [0, 1]}


def new_game(players=2, readings=None, **params):
    return Game({"players": players, "size": 7, "centres": CORNERS, **params}, readings)


def play(game, action, **args):
    [actor] = game.observe()["to_move"]
    game.apply({"by": actor, "action": action, "args": args})


def reserve(game, *cells):
    for cell in cells:
        play(game, "reserve", cell=cell)


def draw(game, tile):
    play(game, "draw")
    play(game, "reveal", tile=tile)


def bid(game, amounts):
    for seat, amount in amounts.items():
        game.apply({"by": seat, "action": "bid", "args": {"amount": amount}})


def build_neutral(game, cell):
    draw(game, "neutral")
    play(game, "build", cell=cell)


def reservable(game):
    return [move["args"]["cell"] for move in game.legal_moves() if move["action"] == "reserve"]


def seat_0_without_a_plot(readings=None):
    """Seat 1 is to move, and holds [5, 3]."""
    game = new_game(readings=readings)
    reserve(game, [3, 3], [5, 3])
    build_neutral(game, [3, 3])
    return game


def last_tile_to_draw(readings=None):
    """Seat 1 is to move and holds [3, 3]. One waste tile is left, which only seat 0 lacks."""
    game = new_game(readings=readings, neutrals=0)
    reserve(game, [3, 4], [3, 3])
    # Playing out the other seven tiles would bury each case in detail.
    game.pile.clear()
    game.pile["waste"] = 1
    game.players[1].owned.add("waste")
    reserve(game, [3, 5])
    return game


def finish(game):
    draw(game, "waste")
    play(game, "build", cell=[3, 5])
    return game.observe()


def test_the_defaults_follow_the_number_of_players():
    game = Game({"players": 3})
    centres = {(0, 0), (1, 6), (6, 1), (6, 6)}
    assert {tuple(cell) for cell in reservable(game)} == set(product(range(8), repeat=2)) - centres
    assert game.pile == {**dict.fromkeys(KINDS, 3), "neutral": 12}
    assert Game().observe()["money"] == [15] * 4


def test_later_plots_adjoin_a_road_or_any_plot():
    game = new_game(centres=NOOK)
    reserve(game, [6, 3], [3, 6])
    assert reservable(game) == [[1, 1], [2, 0], [2, 6], [3, 5], [4, 6], [5, 3], [6, 2], [6, 4]]


def test_building_expropriates_a_plot_and_returns_both_markers():
    game = new_game()
    reserve(game, [0, 1], [1, 0])
    build_neutral(game, [0, 1])
    seen = game.observe()
    assert (seen["roads"], seen["buildings"]) == ([[1, 0]], [[0, 1]])
    assert (seen["reserved"], seen["markers"], seen["to_move"]) == ([[], []], [6, 6], [1])


def test_bids_show_only_once_all_are_in_and_the_winner_alone_pays():
    game = new_game(3)
    reserve(game, [3, 1], [3, 3], [3, 5])
    draw(game, "fish")
    before = game.observe()
    bid(game, {2: 7, 0: 4})
    assert game.observe() == {**before, "to_move": [1]}
    assert game.legal_moves() == [{"by": 1, "action": "bid", "args": {"amount": {"min": 0, "max": 15}}}]
    bid(game, {1: 6})
    assert game.observe()["money"] == [15, 15, 8]
    play(game, "build", cell=[3, 5])
    assert game.observe()["sites"][2] == {"fish": [3, 5], "fuel": None, "games": None, "waste": None}
    assert game.observe()["to_move"] == [0]


def test_the_last_business_of_a_kind_is_free():
    game = new_game()
    reserve(game, [3, 1], [3, 3])
    draw(game, "fish")
    bid(game, {0: 2, 1: 1})
    play(game, "build", cell=[3, 1])
    draw(game, "fish")
    assert game.legal_moves() == [{"by": 1, "action": "build", "args": {"cell": [3, 3]}}]
    assert game.observe()["money"] == [13, 15]


def test_only_two_businesses_bring_a_new_marker():
    game = new_game()
    reserve(game, [2, 2], [4, 2], [2, 3], [4, 3], [2, 4])
    in_hand = []
    for kind, cell in [("fish", [2, 2]), ("fuel", [2, 3]), ("games", [2, 4])]:
        draw(game, kind)
        bid(game, {0: 1, 1: 0})
        play(game, "build", cell=cell)
        in_hand.append(game.observe()["markers"][0])
    assert in_hand == [4, 5, 5]


@pytest.mark.parametrize(("reading", "roads"), [("done", [[1, 0]]), ("skipped", [])])
def test_setup_check(reading, roads):
    assert new_game(readings={"setup-check": reading}, centres=NOOK).observe()["roads"] == roads


def test_walling_in_a_centre_paves_the_town_and_ends_the_game():
    game = new_game(readings={"setup-check": "skipped"}, centres=NOOK)
    reserve(game, [1, 0], [3, 3])
    build_neutral(game, [1, 0])
    seen = game.observe()
    assert (len(seen["roads"]), seen["scores"], seen["to_move"]) == (44, [17, 17], [])


@pytest.mark.parametrize(("reading", "choices"), [("anywhere", 43), ("no-fallback", 0)])
def test_nowhere_to_reserve(reading, choices):
    game = seat_0_without_a_plot({"nowhere-to-reserve": reading})
    build_neutral(game, [5, 3])
    assert len(reservable(game)) == choices


@pytest.mark.parametrize(("reading", "actions", "to_move"), [("skips", ["skip"], [0]), ("no-rule", [], [])])
def test_cannot_act(reading, actions, to_move):
    game = seat_0_without_a_plot({"nowhere-to-reserve": "no-fallback", "cannot-act": reading})
    build_neutral(game, [5, 3])
    assert [move["action"] for move in game.legal_moves()] == actions
    assert (game.observe()["to_move"], game.observe()["winners"]) == (to_move, None)


def test_a_winner_without_a_plot_pays_for_nothing():
    game = seat_0_without_a_plot()
    draw(game, "fish")
    bid(game, {0: 3, 1: 0})
    seen = game.observe()
    assert (seen["money"], seen["owned"], seen["to_move"]) == ([12, 15], [["fish"], []], [1])
    assert seen["sites"][0]["fish"] is None


def test_a_tile_that_nobody_may_bid_for_leaves_the_game():
    game = new_game(readings={"bidder-without-plot": "may-not-bid"})
    reserve(game, [3, 3], [5, 3])
    draw(game, "fish")
    bid(game, {0: 0, 1: 0})
    play(game, "build", cell=[3, 3])
    draw(game, "fuel")
    play(game, "build", cell=[5, 3])  # Free, since seat 0 has no plot.
    reserve(game, [2, 2], [2, 1])
    build_neutral(game, [2, 2])
    draw(game, "fuel")
    seen = game.observe()
    assert (seen["money"], seen["owned"], seen["to_move"]) == ([15, 15], [["fish"], ["fuel"]], [1])
    assert game.pile["fuel"] == 0


@pytest.mark.parametrize(
    ("reading", "order"),
    [("drawer-first", [1, 2, 3, 0]), ("drawer-last", [2, 3, 0, 1]), ("nearest-seat", [1, 2, 0, 3])],
)
def test_bid_tie(reading, order):
    for rank, favourite in enumerate(order):
        game = new_game(4, {"bid-tie": reading})
        reserve(game, [3, 1], [3, 2], [3, 3], [3, 4], [3, 5])
        draw(game, "fish")
        bid(game, {seat: int(seat in order[rank:]) for seat in range(4)})
        assert game.observe()["to_move"] == [favourite]


@pytest.mark.parametrize(
    ("reading", "roads", "markers", "scores"),
    [
        # From [3, 5] to the corner at [6, 6] takes three roads. Any other route costs the cap of 8.
        ("pave-the-rest", 44, [6, 6], [12, 17]),
        ("end-as-is", 0, [5, 5], [17, 17]),
        ("play-on", 0, [5, 5], None),
    ],
)
def test_pile_empty(reading, roads, markers, scores):
    seen = finish(last_tile_to_draw({"pile-empty": reading}))
    assert (len(seen["roads"]), seen["markers"], seen["scores"]) == (roads, markers, scores)


@pytest.mark.parametrize(
    ("reading", "scores", "winners"), [("scores-cap", [12, 17], [0]), ("scores-nothing", [-12, -15], [1])]
)
def test_unbuilt_business(reading, scores, winners):
    seen = finish(last_tile_to_draw({"unbuilt-business": reading}))
    assert (seen["scores"], seen["winners"]) == (scores, winners)


def test_a_long_route_is_capped():
    game = last_tile_to_draw({"unbuilt-business": "scores-nothing"})
    game.players[0].plots.add((0, 2))  # Nine roads from the waste centre.
    draw(game, "waste")
    play(game, "build", cell=[0, 2])
    assert game.observe()["scores"][0] == 8 - 15


@pytest.mark.parametrize(("reading", "winners"), [("shared", [0, 1]), ("most-money", [1])])
def test_final_tie(reading, winners):
    game = last_tile_to_draw({"final-tie": reading})
    game.players[0].money = 10
    seen = finish(game)
    assert (seen["scores"], seen["winners"]) == ([17, 17], winners)


@pytest.mark.parametrize(
    ("params", "readings", "complaint"),
    [
        ({"seats": 3}, {}, "unknown parameter"),
        ({"players": 6}, {}, "2 to 5"),
        ({"neutrals": True}, {}, "whole number"),
        ({"centres": {"fish": [0, 0]}}, {}, "each of"),
        ({"centres": {**CORNERS, "fuel": [0, 9]}}, {}, "0 to 8"),
        ({"centres": {**CORNERS, "fuel": [0, 0]}}, {}, "share"),
        ({"centres": {**NOOK, "games": [1, 0]}}, {}, "wall"),
        ({"centres": {**NOOK, "fish": [1, 0]}}, {}, "split"),
        ({}, {"tie": "shared"}, "unknown ruling"),
        ({}, {"final-tie": "dice"}, "unknown reading"),
    ],
)
def test_bad_options_are_refused(params, readings, complaint):
    with pytest.raises(ValueError, match=complaint):
        Game(params, readings)


@pytest.mark.parametrize(
    "readings", [{}, {"bidder-without-plot": "may-not-bid", "pile-empty": "play-on", "cannot-act": "no-rule"}]
)
def test_exactly_the_listed_moves_are_accepted(readings):
    deeds = [("draw", {}), ("skip", {})]
    deeds += [("reveal", {"tile": tile}) for tile in (*KINDS, "neutral")]
    deeds += [("bid", {"amount": amount}) for amount in (-1, 0, 5, 15, 16)]
    deeds += [(a, {"cell": [r, c]}) for a in ("reserve", "build") for r, c in product(range(5), repeat=2)]
    moves = [{"by": by, "action": a, "args": args} for by in (0, 1, 2, "chance") for a, args in deeds]

    def is_listed(move, legal):
        if move["action"] != "bid":
            return move in legal
        ranges = [m["args"]["amount"] for m in legal if (m["by"], m["action"]) == (move["by"], "bid")]
        return any(allowed["min"] <= move["args"]["amount"] <= allowed["max"] for allowed in ranges)

    rng = random.Random(0)
    game = Game({"players": 3, "size": 5}, readings)
    while legal := game.legal_moves():
        before = game.observe()
        assert set(before["to_move"]) == {move["by"] for move in legal}
        for move in moves:
            if not is_listed(move, legal):
                with pytest.raises(IllegalMove):
                    game.apply(move)
        assert (game.observe(), game.legal_moves()) == (before, legal)
        game.apply(rng.choice([move for move in moves if is_listed(move, legal)]))
    assert game.observe()["to_move"] == []
