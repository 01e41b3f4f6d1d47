from rulewright.run.coverage import Tracer, points_of, tracer_for
from rulewright.run.moves import Move
from rulewright.run.rules import Rules, rules_for
from rulewright.run.setup import Setup


def test_a_refused_move_passes_its_guards_alone(medici):
    rules = rules_for(Setup(medici))
    points = tracer_for(rules).move_points(rules.opening(), Move(0, "name_price", (-1,)))
    outcomes = {(point.kind, point.span.text, point.outcome) for point in points}
    assert {("guard", "amount >= 0", "false"), ("boundary", "amount >= 0", "one below")} <= outcomes
    assert {point.span.source.path.name for point in points} == {"selling.py", "drawing.py"}


def test_a_mask_numbers_the_points_as_the_spec_lists_them(medici):
    setup, move = Setup(medici), Move(0, "draw")
    for rules, tracer in (Rules(setup), Tracer), (rules_for(setup), tracer_for):
        mask = tracer(rules).move_mask(rules.opening(), move)
        listed = {point for place, point in enumerate(points_of(medici)) if mask >> place & 1}
        assert listed == tracer(rules).move_points(rules.opening(), move) != set()
