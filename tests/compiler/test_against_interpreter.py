"""On played games too, the compiler must give just what the interpreter gives."""

from pathlib import Path
from random import Random

import pytest

from rulewright.frontend.load import load_spec
from rulewright.projects.lookup import games_in
from rulewright.search.policies import random_policy
from rulewright.search.rollouts import rollout
from rulewright.semantics.traces import Trace
from tests.generated import any_move, any_setup, seeds
from tests.generated.agreement import compare_moves, compare_openings, compare_states

pytestmark = pytest.mark.usefixtures("all_native")

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("seed", seeds(1, 12))
@pytest.mark.parametrize(("game", "params"), [("medici", {}), ("fresh_fish", {"size": 5})])
def test_played_games(request, game, params, seed):
    compare_a_game(request.getfixturevalue(game), params, Random(seed))


@pytest.mark.slow
@pytest.mark.parametrize("game", games_in(EXAMPLES))
def test_played_examples(game):
    compare_a_game(load_spec(EXAMPLES, game), {}, Random(0))


def compare_a_game(spec, params, random):
    slow, fast = compare_openings(any_setup(spec, random, params))
    values = slow.opening()
    for _, move, state, _ in rollout(Trace(fast), random_policy(spec, random), random, cap=400).turns():
        compare_moves(slow, fast, values, move)
        values = fast.values(state)
        if random.random() < 0.2 or fast.winners(state) is not None:
            compare_states(slow, fast, values)
            action = random.choice(list(spec.actions.values()))
            compare_moves(slow, fast, values, any_move(slow.setup, action, random))
