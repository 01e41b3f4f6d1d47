from rulewright.compiler import rules_for
from rulewright.ir.instrumenting import OBSERVABLES, guards_of, instrumented, points_of, recording
from rulewright.search.coverage import bits
from rulewright.semantics.interpreter import Interpreter
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup


def test_a_refused_move_passes_its_guards_alone(medici):
    rules = rules_for(Setup(medici))
    mask = rules.points(rules.opening(), Move(0, "name_price", (-1,)))
    points = {point for point, number in points_of(medici).items() if mask >> number & 1}
    outcomes = {(point.kind, point.span.text, point.outcome) for point in points}
    assert {("guard", "amount >= 0", "false"), ("boundary", "amount >= 0", "one below")} <= outcomes
    assert {point.span.source.path.name for point in points} == {"selling.py", "drawing.py"}


def test_the_interpreter_plays_an_instrumented_spec_to_the_same_points(medici):
    setup, move = Setup(medici), Move(0, "draw")
    rules, interpreter = (
        rules_for(setup),
        Interpreter(instrumented(medici), setup.interpreter.parameters, setup.readings),
    )
    now = (*rules.values(rules.opening()), frozenset())
    after = interpreter.step(recording(medici.actions["draw"].effect), move.values, now)
    points = (
        interpreter.call(guards_of("draw"), move.values, now)
        | after[-1]
        | interpreter.call(OBSERVABLES, (), after)
    )
    assert points == set(bits(rules.points(rules.opening(), move))) != set()
    assert after[:-1] == rules.values(rules.apply(rules.opening(), move))
