"""The compiled step of random play must make legal moves only, with the odds that `simulate` states."""

from collections import Counter
from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.compiler.drawing import invariants_kept, random_move
from rulewright.search.parameters import random_setup
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import CHANCE
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from tests.generated import game_text, random_state, seeds

DRAWS = 2000


def exact_odds(rules, state):
    """None stands for an action whose odds are all 0."""
    legal = rules.legal_moves(state)
    actions = {move.action for move in legal}
    odds = Counter()
    for action in actions:
        moves = [move for move in legal if move.action == action]
        if moves[0].by == CHANCE:
            weights = {each: max(rules.odds(state, each), 0) for move in moves for each in move.spelt_out()}
            weights = weights if any(weights.values()) else {None: 1}
        else:
            groups = [list(move.spelt_out()) for move in moves]
            weights = {each: 1 / len(group) for group in groups for each in group}
        total = sum(weights.values())
        odds.update({move: weight / total / len(actions) for move, weight in weights.items() if weight})
    return odds


def compare(rules, advance, state, random):
    slow, values = Rules(rules.setup), rules.values(state)
    expected = exact_odds(slow, values)
    results = Counter(advance(state, random.random(), random.random(), random.random()) for _ in range(DRAWS))
    if not expected:
        assert set(results) == {None}
        return
    drawn = Counter({result and rules.unpack_move(result[1:]): count for result, count in results.items()})
    assert set(drawn) <= set(expected)
    for move, odds in expected.items():
        assert abs(drawn[move] - odds * DRAWS) <= 5 * (odds * DRAWS) ** 0.5 + 2, move
    for result in list(filter(None, results))[:5]:
        assert rules.values(result[0]) == slow.apply(values, rules.unpack_move(result[1:]))


@pytest.mark.parametrize("seed", seeds(10, 200))
def test_generated_games(toy, seed):
    random = Random(seed)
    rules = rules_for(random_setup(toy(game_text(seed, formulas=0, actions=4)), {}, {}, random))
    advance = random_move(rules.lowering)
    for _ in range(4):
        compare(rules, advance, rules.state_of(random_state(rules.setup, random)), random)


@pytest.mark.parametrize(("game", "params"), [("medici", {}), ("fresh_fish", {"players": 3, "size": 5})])
def test_played_games(request, game, params):
    rules, random = rules_for(Setup(request.getfixturevalue(game), params)), Random(0)
    advance, states = random_move(rules.lowering), rollout(Trace(rules), UNIFORM, random).states[1:]
    for state in (*states[:30], states[-1]):
        compare(rules, advance, state, random)


def test_an_invariant_is_checked_again_when_any_of_its_variables_changes(medici):
    rules = rules_for(Setup(medici))
    are_kept = invariants_kept(rules.lowering, [medici.theorems["money-conserved"]])
    opening = rules.opening()
    for name, value, holds in [("bank", 1, False), ("money", (0, 0), False), ("money", (0, 600), True)]:
        slot = list(medici.variables).index(name)
        assert are_kept(opening, (*opening[:slot], value, *opening[slot + 1 :])) == holds
