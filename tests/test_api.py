import copy
import pickle
import re
from fractions import Fraction
from pathlib import Path

import pytest

import rulewright
from tests.conform import dice


@pytest.mark.parametrize("engine", ["spec", "model"])
def test_a_game_is_played_through_the_library(engine):
    game = rulewright.start("fresh-fish", params={"players": 2}, engine=engine)
    move = {"by": 0, "action": "reserve", "args": {"cell": [2, 3]}}
    assert move in game.legal_moves()
    game.apply(move)
    with pytest.raises(rulewright.IllegalMove):
        game.apply(move)
    assert game.observe()["markers"] == [5, 6]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"engine": "modle"}, "Did you mean 'model'"), ({"params": {"players": 9}}, "from 2 to 5")],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(rulewright.RulewrightError, match=message):
        rulewright.start("fresh-fish", **options)


@pytest.mark.parametrize("engine", ["spec", "model"])
def test_a_copy_goes_its_own_way(engine):
    game = rulewright.start("fresh-fish", engine=engine)
    game.apply(game.legal_moves()[0])
    before, other = game.observe(), game.copy()
    assert other.observe() == before
    other.apply(move := other.legal_moves()[0])
    assert game.observe() == before != other.observe()
    game.apply(move)
    assert game.observe() == other.observe()


@pytest.mark.parametrize(
    ("engine", "copied"),
    [("spec", copy.copy), ("model", copy.deepcopy), ("model", lambda game: pickle.loads(pickle.dumps(game)))],
)
def test_python_can_copy_a_game_too(engine, copied):
    game = rulewright.start("fresh-fish", engine=engine)
    before, other = game.observe(), copied(game)
    other.apply(other.legal_moves()[0])
    assert game.observe() == before != other.observe()


def probabilities(game):
    return [(*move["args"].values(), probability) for move, probability in game.odds()]


def test_the_odds_are_exact_and_follow_the_state(toy):
    game = rulewright.start("toy", readings={"rerolls": "sixes"}, project=toy(dice.SPEC).root)
    assert probabilities(game) == [
        ("low", Fraction(4, 7)),
        ("middle", Fraction(2, 7)),
        ("high", Fraction(1, 7)),
    ]
    for card in ("high", "low", "low"):
        game.apply(dice.move("chance", "deal", card=card))
    assert probabilities(game) == [("low", Fraction(1, 2)), ("middle", Fraction(1, 2))]
    game.apply(game.odds()[0][0])
    assert game.odds() == []
    game.apply(dice.move(0, "roll"))
    assert probabilities(game) == [(face, Fraction(3 if face == 6 else 1, 8)) for face in range(1, 7)]


def test_two_actions_of_chance_are_equally_likely(toy):
    game = rulewright.start("toy", project=toy(dice.SPEC.replace("    require(now.rolling)\n", "")).root)
    assert probabilities(game)[2:4] == [("high", Fraction(1, 14)), (1, Fraction(1, 12))]


def test_odds_that_cannot_be_given_are_refused(toy):
    root = toy(dice.SPEC.replace("odds(now.deck[card])", "odds(now.pot)")).root
    with pytest.raises(rulewright.RulewrightError, match="cannot draw `deal`"):
        rulewright.start("toy", project=root).odds()
    with pytest.raises(rulewright.RulewrightError, match="engine knows no odds"):
        rulewright.start("fresh-fish", engine="model").odds()


def test_a_player_sees_their_own_bid_and_no_other():
    game = rulewright.start("fresh-fish", params={"players": 2})
    while (move := game.legal_moves()[-1])["action"] != "bid":
        game.apply(game.legal_moves()[0] if move["by"] == "chance" else move)
    game.apply({"by": 1, "action": "bid", "args": dict.fromkeys(move["args"], 3)})
    assert [game.view(seat) for seat in (0, 1)] == [game.observe() | {"own_bid": bid} for bid in (None, 3)]
    with pytest.raises(rulewright.RulewrightError, match="the player"):
        game.view(2)


def test_an_engine_gives_its_own_views_and_keeps_its_own_members(edited):
    root = edited()
    (root / "model/fresh_fish/__init__.py").write_text(
        "class Game:\n"
        "    def __init__(self, params, readings): self.seats = params['players']\n"
        "    def observe(self): return {'winners': None, 'own_bid': [4, 5]}\n"
    )
    game = rulewright.start("fresh-fish", params={"players": 2}, engine="model", project=root)
    assert (game.view(1), game.seats) == ({"winners": None, "own_bid": 5}, 2)


def test_three_methods_make_a_game():
    assert {name for name in vars(rulewright.Game) if name[0] != "_"} == {"legal_moves", "apply", "observe"}


def test_the_examples_in_the_manual(capsys):
    page, names = (Path(__file__).parents[1] / "docs" / "api.md").read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python(.*?)```", page, re.S):
        exec(example, names)
    assert "The player in turn" in capsys.readouterr().out
    names["test_the_engine_plays_every_game_to_its_end"]()
    names["test_chance_always_has_something_to_draw"]()
