"""Hand-worked cases for the Medici vs. Strozzi reference engine."""

import random
from copy import deepcopy

import pytest

from model.medici_vs_strozzi import Game
from rulewright import IllegalMove

TILES = [(good, value) for good in ("cloth", "dye", "fur", "spice") for value in (0, 1, 2, 3, 4, 4)]
TILES += [("gold", 5)] * 2
DINGHIES = {"ships": [1, 1, 1]}


def play(game, action, **args):
    [actor] = game.observe()["to_move"]
    game.apply({"by": actor, "action": action, "args": args})


def actions(game):
    return {move["action"] for move in game.legal_moves()}


def draw(game, *tiles):
    for good, value in tiles:
        play(game, "draw")
        play(game, "reveal", tile={"good": good, "value": value})


def buy(game, buyer, *tiles, price=0):
    draw(game, *tiles)
    play(game, "name_price", amount=price)
    play(game, "accept" if game.observe()["to_move"] == [buyer] else "decline")


def ship(game, buyer, number, *tiles):
    """Buy a lot for nothing, and send it to the harbour that has the ship's number."""
    buy(game, buyer, *tiles)
    play(game, "load", ship=number)
    play(game, "dock", harbour=number)


def throw_away(game, tiles):
    for tile in tiles:
        buy(game, "medici", tile)
        play(game, "discard")


def run_out_the_bag(game):
    while True:
        play(game, "draw")
        if actions(game) != {"reveal"}:
            return
        game.apply(game.legal_moves()[0])
        play(game, "name_price", amount=0)
        play(game, "decline")
        play(game, "discard")


def test_medici_must_open_with_a_draw():
    assert Game().legal_moves() == [{"by": "medici", "action": "draw", "args": {}}]


def test_chance_offers_each_distinct_tile_left_in_the_bag_once():
    game = Game()
    draw(game, ("dye", 0), ("dye", 4))
    game.apply({"by": "medici", "action": "draw"})
    offered = [(move["args"]["tile"]["good"], move["args"]["tile"]["value"]) for move in game.legal_moves()]
    assert sorted(offered) == sorted(set(TILES) - {("dye", 0)})


def test_a_lot_of_three_can_only_be_priced():
    game = Game()
    draw(game, *TILES[:3])
    assert game.legal_moves() == [
        {"by": "medici", "action": "name_price", "args": {"amount": {"min": 0, "max": None}}}
    ]


@pytest.mark.parametrize(("buyer", "other"), [("medici", "strozzi"), ("strozzi", "medici")])
def test_the_buyer_pays_the_bank_on_credit_and_sells_next(buyer, other):
    game = Game()
    buy(game, buyer, ("fur", 2), price=350)
    assert game.observe()["money"] == {buyer: -50, other: 300}
    assert game.observe()["lot"] == [{"good": "fur", "value": 2}]
    play(game, "discard")
    assert game.observe()["lot"] == []
    assert game.observe()["to_move"] == [buyer]


def test_a_ship_docks_once_and_at_a_berth_of_its_own():
    game = Game()
    ship(game, "strozzi", 0, ("fur", 0))
    ship(game, "medici", 1, ("fur", 1))
    buy(game, "medici", ("fur", 2))
    play(game, "load", ship=1)
    buy(game, "medici", ("fur", 3))
    play(game, "load", ship=2)
    assert [move["args"] for move in game.legal_moves()] == [{"harbour": 0}, {"harbour": 2}]


def test_three_full_ships_end_the_round():
    game = Game(DINGHIES)
    ship(game, "strozzi", 0, ("dye", 0))
    ship(game, "strozzi", 1, ("gold", 5))
    ship(game, "medici", 0, ("dye", 3))
    ship(game, "medici", 1, ("gold", 5))
    ship(game, "medici", 2, ("cloth", 1))
    seen = game.observe()
    # Medici wins harbours 0 and 2, and harbour 1 is tied. Strozzi's zero outpulls the three.
    assert seen["money"] == {"medici": 340, "strozzi": 310}
    assert seen["markers"] == [
        {"cloth": 0, "dye": -1, "spice": 0},
        {"cloth": 0, "fur": 0},
        {"dye": 0, "fur": 0, "spice": 0},
    ]
    assert (seen["round"], seen["to_move"]) == (2, ["strozzi"])
    assert seen["ships"]["medici"] == [{"capacity": 1, "harbour": None, "tiles": []}] * 3


def test_a_marker_moves_by_the_net_pull_and_stops_at_the_end():
    game = Game({"track": 2})
    ship(game, "medici", 0, ("dye", 0), ("dye", 1), ("dye", 2))
    ship(game, "strozzi", 0, ("dye", 3))
    run_out_the_bag(game)
    assert game.observe()["markers"][0]["dye"] == 2


def test_a_marker_pays_every_round_and_the_richer_house_wins():
    game = Game()
    ship(game, "strozzi", 1, ("fur", 1))
    for _ in range(3):
        run_out_the_bag(game)
    seen = game.observe()
    assert seen["money"] == {"medici": 300, "strozzi": 350}
    assert (seen["round"], seen["winners"], seen["to_move"]) == (3, ["strozzi"], [])
    assert game.legal_moves() == []
    with pytest.raises(IllegalMove, match="over"):
        game.apply({"by": "strozzi", "action": "draw"})


def test_equal_money_is_a_shared_win():
    game = Game()
    for _ in range(3):
        run_out_the_bag(game)
    assert game.observe()["winners"] == ["medici", "strozzi"]


@pytest.mark.parametrize(("reading", "largest"), [("must-fit", 1), ("may-overshoot", 2)])
def test_draw_limit(reading, largest):
    game = Game(DINGHIES, {"draw-limit": reading})
    draw(game, *TILES[:largest])
    assert actions(game) == {"name_price"}


@pytest.mark.parametrize(
    ("reading", "answers"), [("may-buy", {"accept", "decline"}), ("must-decline", {"decline"})]
)
def test_buyer_without_room(reading, answers):
    game = Game({"ships": [2, 1, 1]}, {"buyer-without-room": reading})
    ship(game, "strozzi", 0, ("fur", 1))
    throw_away(game, [("fur", 2)])
    draw(game, ("dye", 1), ("dye", 2))
    play(game, "name_price", amount=0)
    assert actions(game) == answers


@pytest.mark.parametrize(
    ("reading", "tiles", "choices"),
    [
        ("free-choice", 1, {"load", "discard"}),
        ("only-if-no-room", 1, {"load"}),
        ("only-if-no-room", 2, {"discard"}),
    ],
)
def test_discard(reading, tiles, choices):
    game = Game(DINGHIES, {"discard": reading, "draw-limit": "may-overshoot"})
    buy(game, "medici", *TILES[:tiles])
    assert actions(game) == choices


@pytest.mark.parametrize(("reading", "returns"), [("out-for-the-round", False), ("back-in-the-bag", True)])
def test_discarded_tiles(reading, returns):
    game = Game(readings={"discarded-tiles": reading})
    throw_away(game, [("fur", 1)])
    play(game, "draw")
    assert ({"tile": {"good": "fur", "value": 1}} in [move["args"] for move in game.legal_moves()]) is returns


def test_drawing_from_the_empty_bag_leaves_the_lot_unsold():
    game = Game()
    throw_away(game, TILES[:-1])
    draw(game, TILES[-1])
    play(game, "draw")
    seen = game.observe()
    assert (seen["round"], seen["lot"], seen["money"]) == (2, [], {"medici": 300, "strozzi": 300})


def test_the_last_lot_may_have_to_be_sold_and_docked():
    game = Game(readings={"empty-bag": "last-lot-is-sold"})
    throw_away(game, TILES[:-1])
    draw(game, TILES[-1])
    assert actions(game) == {"name_price"}
    ship(game, "medici", 0)
    assert (game.observe()["round"], game.observe()["money"]["medici"]) == (2, 320)


@pytest.mark.parametrize(("reading", "money"), [("counts-zero", 300), ("loses-to-any-ship", 320)])
def test_empty_berth(reading, money):
    game = Game(readings={"empty-berth": reading})
    ship(game, "medici", 0, ("fur", 0))
    run_out_the_bag(game)
    assert game.observe()["money"] == {"medici": money, "strozzi": 300}


@pytest.mark.parametrize(
    ("reading", "track", "income"),
    [
        ("added", 4, 10),
        ("added", 3, 20),
        ("added", 2, 30),
        ("instead", 4, 10),
        ("instead", 3, 10),
        ("instead", 2, 20),
    ],
)
def test_bonus(reading, track, income):
    game = Game({"track": track}, {"bonus": reading})
    ship(game, "strozzi", 0, ("dye", 0))
    run_out_the_bag(game)
    assert game.observe()["money"] == {"medici": 300, "strozzi": 300 + income}


@pytest.mark.parametrize(
    ("params", "readings", "complaint"),
    [
        ({"boats": 3}, {}, "unknown parameter"),
        ({"ships": [3, 4]}, {}, "three"),
        ({"ships": [3, 4, 10]}, {}, "1 to 9"),
        ({"harbours": [["gold"], [], []]}, {}, "goods"),
        ({"track": 1}, {}, "2 to 9"),
        ({}, {"draw_limit": "must-fit"}, "unknown ruling"),
        ({}, {"bonus": "doubled"}, "unknown reading"),
    ],
)
def test_bad_options_are_refused(params, readings, complaint):
    with pytest.raises(ValueError, match=complaint):
        Game(params, readings)


@pytest.mark.parametrize(
    "readings", [{}, {"buyer-without-room": "must-decline", "discard": "only-if-no-room"}]
)
def test_exactly_the_listed_moves_are_accepted(readings):
    deeds = [(action, {}) for action in ("draw", "accept", "decline", "discard")]
    deeds += [("reveal", {"tile": {"good": good, "value": value}}) for good, value in sorted(set(TILES))]
    deeds += [("name_price", {"amount": amount}) for amount in (-1, 0, 1000)]
    deeds += [
        (action, {name: n}) for action, name in [("load", "ship"), ("dock", "harbour")] for n in range(3)
    ]
    moves = [
        {"by": by, "action": a, "args": args} for by in ("medici", "strozzi", "chance") for a, args in deeds
    ]

    def is_listed(move, legal):
        if move["action"] == "name_price" and move["args"]["amount"] >= 0:
            return {**move, "args": {"amount": {"min": 0, "max": None}}} in legal
        return move in legal

    rng = random.Random(0)
    game = Game({"ships": [1, 2, 3]}, readings)
    while legal := game.legal_moves():
        before = deepcopy(vars(game))
        for move in moves:
            if not is_listed(move, legal):
                with pytest.raises(IllegalMove):
                    game.apply(move)
        assert vars(game) == before
        game.apply(rng.choice([move for move in moves if is_listed(move, legal)]))
    assert game.observe()["winners"]
