from rulewright.conform.chart import table_for
from rulewright.conform.reducing import walk
from rulewright.conform.scouting import Errand, scout
from rulewright.run.setup import Setup


def test_scouting_finds_a_tie_at_the_end_which_random_play_all_but_never_does(medici):
    setup = Setup(medici, {"ships": [1, 1, 1]})
    plans = scout(Errand(setup, {}, seed=0, effort=6000, wanted=600))
    assert any(("winners", 2) in plan.features for plan in plans)


def test_scouting_keeps_off_a_point_where_it_has_a_choice(nim):
    table = table_for(Setup(nim))
    points = table.chart.points
    (two,) = (
        1 << point
        for point in range(len(points))
        if (points[point].span.text, points[point].outcome) == ("count >= 1", "one above")
    )

    def share(avoid):
        plans = scout(Errand(table.setup, {}, seed=0, effort=2000, wanted=1000, avoid=avoid))
        steps = [step for plan in plans for step in walk(table.rules, plan.moves)]
        return sum(bool(table.points(state, move) & two) for state, move, _ in steps) / len(steps)

    assert share(two) < share(0) / 3
