"""Random setups, styles of play, and shrinking what they find."""

from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.search.parameters import random_setup
from rulewright.search.policies import UNIFORM, Weighted
from rulewright.search.reducer import shrink
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import Move, decode_move, encode_move
from rulewright.semantics.setup import Disallowed, Setup
from rulewright.semantics.traces import Trace
from tests.generated import game_text, random_state


def test_random_setups_vary_but_keep_what_is_given(fresh_fish):
    random = Random(0)
    setups = [random_setup(fresh_fish, {"size": 6}, {"final-tie": "most-money"}, random) for _ in range(30)]
    assert {setup.params["players"] for setup in setups} == {2, 3, 4, 5}
    assert {(setup.params["size"], setup.readings["final-tie"]) for setup in setups} == {(6, "most-money")}


def test_parameters_that_break_an_assumption_are_refused_in_its_words(fresh_fish):
    centres = dict.fromkeys(["fish", "fuel", "games", "waste"], (0, 0))
    with pytest.raises(Disallowed, match="four different cells"):
        random_setup(fresh_fish, {"centres": centres, "size": 5}, {}, Random(0))


def test_a_game_repeats_with_its_seed_and_stops_at_the_cap(medici):
    rules = rules_for(Setup(medici))
    game = rollout(Trace(rules), UNIFORM, Random(3))
    assert game.winners is not None
    assert rollout(Trace(rules), UNIFORM, Random(3), cap=10).states == game.states[:11]


def test_a_style_steers_actions_and_numbers(medici):
    moves = rollout(Trace(rules_for(Setup(medici))), Weighted({"accept": 0}, edges=1), Random(0)).moves
    assert "accept" not in {move.action for move in moves}
    assert {move.args[0] for move in moves if move.action == "name_price"} == {0, 1, 39, 40}


def test_legal_moves_survive_json_with_their_ranges(medici):
    setup = Setup(medici)
    rules = rules_for(setup)
    for state in rollout(Trace(rules), UNIFORM, Random(0), cap=40).states[1:]:
        for move in rules.legal_moves(state):
            assert decode_move(setup, encode_move(setup, move), ranges=True) == move


def test_a_value_of_any_type_survives_json(toy):
    setup, random = Setup(toy(game_text(0, formulas=0))), Random(0)
    for _ in range(20):
        for variable, value in zip(setup.spec.variables.values(), random_state(setup, random), strict=True):
            assert setup.codec.decode(variable.type, setup.codec.encode(variable.type, value), "it") == value


def test_shrinking_finds_the_shortest_way_to_a_dock(medici):
    rules = rules_for(Setup(medici))

    def up_to_a_dock(trace):
        docks = (at for at, turn in enumerate(trace.turns()) if turn.is_legal and turn.move.action == "dock")
        return next((trace.prefix(at + 1) for at in docks), None)

    long = up_to_a_dock(rollout(Trace(rules), Weighted({"discard": 8}), Random(2)))
    short = shrink(long, up_to_a_dock).moves
    assert len(long.moves) > 20
    assert len(short) == 6
    assert short[2] == Move(0, "name_price", (0,))
