from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.conform.mutation.scoring import mutant_results
from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import spec_engine
from rulewright.conform.tester import Tester
from rulewright.ir.mutants import mutants_of
from rulewright.ir.specialising import specialised
from rulewright.search.policies import random_policy
from rulewright.search.rollouts import rollout
from rulewright.semantics.setup import Setup, complete_readings
from rulewright.semantics.traces import Trace
from rulewright.workers.pool import Workers


@pytest.mark.parametrize("game", ["medici", "fresh_fish"])
def test_a_specialised_spec_plays_as_the_spec_does(request, game):
    spec, random = request.getfixturevalue(game), Random(0)
    for _ in range(3):
        readings = {id: random.choice(list(ruling.readings)) for id, ruling in spec.rulings.items()}
        # With the defaults in force, only the specialising can make it follow these readings.
        whole, special = rules_for(Setup(spec, {}, readings)), rules_for(Setup(specialised(spec, readings)))
        state = special.opening()
        for _, move, expected, _ in rollout(Trace(whole), random_policy(spec, random), random, 300).turns():
            state = special.apply(state, move)
            assert (state, special.legal_moves(state)) == (expected, whole.legal_moves(expected))
            assert special.observe(state) == whole.observe(expected)


def test_every_operator_applies_and_only_to_the_readings_in_force(medici):
    _, mutants = mutants_of(medici, complete_readings(medici, {}))
    assert len({each.operator for each in mutants}) == 7
    assert not any("now.bag + now.lot" in each.span.text for each in mutants if each.operator == "arithmetic")


def test_the_count_for_the_live_test_is_what_testing_each_mutant_gives(nim):
    """Scoring notes the moves once, and skips what a mutant cannot change. This takes no such short cut."""
    base, mutants = mutants_of(nim, complete_readings(nim, {}))
    tried = list(mutant_results(nim, {"heap": 6}, complete_readings(nim, {}), games=6))
    assert len(tried) == len(mutants) > 20
    for mutant, fate in zip(mutants, tried, strict=True):
        engine = spec_engine(mutant.planted(base), {}, lists_moves=False)
        verdict = Tester(nim, engine, Options({"heap": 6}, games=6)).run().verdict
        assert (verdict != "conforms") == ("test" in fate.noticed_by), mutant


@pytest.mark.slow
@pytest.mark.parametrize("game", ["medici", "fresh_fish"])
def test_at_least_95_percent_of_the_mutants_of_a_real_game_die(request, game):
    tried = list(mutant_results(request.getfixturevalue(game), {}, {}))
    assert sum(bool(each.noticed_by) for each in tried) >= 0.95 * len(tried)


@pytest.mark.slow
def test_the_floor_that_ci_holds(medici):
    """The live test has a floor of its own, for the other checks could hide its decline."""
    with Workers() as workers:
        tried = list(mutant_results(medici, {}, {}, games=12, workers=workers))
    assert sum(bool(each.noticed_by) for each in tried) >= 0.95 * len(tried)
    assert sum("test" in each.noticed_by for each in tried) >= 0.85 * len(tried)
