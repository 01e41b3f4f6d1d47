from collections import Counter

from rulewright.conform.planning.campaigns import Campaign
from rulewright.conform.planning.generating import generate
from rulewright.conform.planning.oracle import oracle_for
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace


def test_generating_finds_a_tie_at_the_end_which_random_play_all_but_never_does(medici):
    seen = Counter()
    # A default test runs about three times as many campaigns.
    for seed in range(8):
        for plan in generate(Campaign(Setup(medici), seen, seed, effort=2800, wanted=700)):
            seen.update(plan.features)
    assert seen["winners", 2]


def test_generating_keeps_off_a_point_where_it_has_a_choice(nim):
    oracle = oracle_for(Setup(nim))
    points = oracle.coverage.points
    (two,) = (
        1 << point
        for point in range(len(points))
        if (points[point].span.text, points[point].outcome) == ("count >= 1", "one above")
    )

    def share(avoid):
        plans = generate(Campaign(oracle.setup, {}, seed=0, effort=2000, wanted=1000, avoid=avoid))
        steps = [step for plan in plans for step in Trace(oracle.rules, plan.moves).turns()]
        return sum(bool(oracle.rules.points(state, move) & two) for state, move, _, _ in steps) / len(steps)

    assert share(two) < share(0) / 3
