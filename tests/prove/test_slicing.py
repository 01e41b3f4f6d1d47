"""A sliced effect gives the wanted variables the values that the whole does."""

from dataclasses import replace
from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.ir.analysis import body_of, variables_set
from rulewright.ir.slicing import sliced
from rulewright.search.parameters import random_setup
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.interpreter import Interpreter
from rulewright.semantics.traces import Trace
from tests.generated import game_with_claims, seeds


def compare(spec, seed):
    setup = random_setup(spec, {}, {}, random := Random(seed))
    rules = rules_for(setup)
    for before, move, after, _ in rollout(Trace(rules), UNIFORM, random, 60).turns():
        effect = spec.actions[move.action].effect
        for slot, name in enumerate(spec.variables):
            part = replace(spec, effects=spec.effects | sliced(spec, effect, [name]))
            step = Interpreter(part, setup.interpreter.parameters, setup.readings).step
            assert step(effect, move.values, rules.values(before))[slot] == rules.values(after)[slot]


@pytest.mark.parametrize("seed", seeds(4, 200))
def test_in_generated_games(toy, seed):
    compare(toy(*game_with_claims(seed)), seed)


def test_in_a_game_with_long_moves(medici):
    compare(medici, 0)


def test_what_a_variable_does_not_depend_on_is_left_out(medici):
    effect = medici.actions["draw"].effect
    part = replace(medici, effects=sliced(medici, effect, ["round"]))
    assert variables_set(part, *part.effects[effect].body) == {"round"}
    assert {"money", "markers"} < variables_set(medici, *body_of(medici, effect))
