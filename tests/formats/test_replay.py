import re

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.records import Record
from rulewright.formats.replay import replay
from rulewright.semantics.codec import BadValue
from rulewright.semantics.setup import Setup


def reserve(by, row, column, **more):
    return {"by": by, "action": "reserve", "args": {"cell": [row, column]}, **more}


@pytest.fixture
def referee(fresh_fish):
    rules = rules_for(Setup(fresh_fish, {"players": 2}))
    return lambda *moves, **more: replay(rules, Record("fresh-fish", moves=list(moves), **more))


def test_an_illegal_move_is_explained_in_the_words_of_its_rule(referee, fresh_fish):
    game = referee(reserve(0, 2, 2), reserve(1, 2, 3), reserve(0, 4, 4))
    assert (game.objection.index, len(game.trace.moves)) == (2, 2)
    assert fresh_fish.rules[game.objection.rule].function == "turn.is_within_reach"
    assert "(seat 0: reserve cell=[4, 4]) is illegal" in game.objection.message
    assert "beside a road" in game.objection.message


def test_a_move_marked_illegal_must_be_refused_and_changes_nothing(referee):
    game = referee(reserve(1, 2, 2, illegal=True), reserve("chance", 2, 2, illegal=True))
    assert game.objection is None
    assert len(set(game.trace.states)) == 1
    assert "but the rules allow it" in referee(reserve(0, 2, 2, illegal=True)).objection.message


def test_a_wrong_expectation_is_shown_as_a_difference(referee):
    objection = referee(reserve(0, 2, 2, expect={"markers": [5, 5], "money": [15.0, 15]})).objection
    assert objection.message.splitlines()[1:] == ["markers[1]: the rules give 6, but the record expects 5"]
    assert referee(expect={"to_move": [1]}).objection.index is None


def test_the_order_of_a_set_means_nothing(referee):
    last = reserve(0, 2, 1, expect={"reserved": [[[2, 2], [2, 1]], [[2, 3]]]})
    assert referee(reserve(0, 2, 2), reserve(1, 2, 3), last).objection is None


@pytest.mark.parametrize("move", [reserve(0, 2, 2), reserve(1, 2, 2, illegal=True)])
def test_a_loop_must_be_played_and_lead_back(referee, move):
    assert "do not lead back" in referee(move, loop=0).objection.message


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (reserve(0, 2, 2, expect={"marker": [5, 6]}), "Did you mean 'markers'?"),
        (reserve(0, 2, 2, expect={"markers": [True, 6]}), "markers[0] must be a whole number, not true"),
        (reserve(0, 7, 2), "the row of cell must be a whole number from 0 to 6"),
        (reserve(2, 2, 2), '"by" must be a whole number from 0 to 1'),
        ({"by": 0, "action": "RESERVE"}, "Did you mean 'reserve'?"),
        ({"by": 0, "action": "reserve"}, 'lacks the key "cell"'),
        ({"by": 0, "action": "bid", "args": {"amount": 1e300}}, "must be a whole number"),
    ],
)
def test_nonsense_is_bad_input_and_names_the_move(referee, move, message):
    with pytest.raises(BadValue, match=f"move 0: .*{re.escape(message)}"):
        referee(move)
