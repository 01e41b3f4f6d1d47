"""Holding the compiled code and the SMT encoding against the interpreter, which defines the language."""

import json
from itertools import product

from rulewright.compiler import rules_for
from rulewright.prove.cases import plan
from rulewright.prove.evaluation import Model
from rulewright.prove.system import System
from rulewright.semantics.rules import Rules
from tests.generated.watching import Watcher


def compare_openings(setup, engine=rules_for):
    """The interpreted and the compiled rules, which must start alike."""
    slow, fast = Rules(setup), engine(setup)
    assert fast.values(fast.opening()) == slow.opening()
    assert fast.opening_points() == Watcher(slow).opening_points()
    return slow, fast


def compare_states(slow, fast, values):
    state = fast.state_of(values)
    # Written out, so that True is told from 1.
    assert json.dumps(fast.values(state), default=sorted) == json.dumps(values, default=sorted)
    seen = fast.observe(state)
    for name, expected in slow.observe(values).items():
        assert json.dumps(seen[name]) == json.dumps(expected), name
    assert repr(fast.legal_moves(state)) == repr(slow.legal_moves(values))
    assert fast.winners(state) == slow.winners(values)
    for function, player in product(slow.spec.views.values(), slow.players):
        assert fast.evaluate(function, state, player) == slow.evaluate(function, values, player)
    for theorem in slow.spec.invariants:
        assert fast.holds(theorem, state) == slow.holds(theorem, values), theorem.id


def compare_moves(slow, fast, values, move):
    state = fast.state_of(values)
    assert fast.refusal(state, move) == slow.refusal(values, move)
    assert fast.broken_guards(state, move) == slow.broken_guards(values, move)
    assert fast.odds(state, move) == slow.odds(values, move)
    assert fast.points(state, move) == Watcher(slow).move_points(values, move)
    after = slow.apply(values, move)
    assert fast.apply(state, move) == fast.state_of(after)
    assert fast.values(fast.apply(state, move)) == after
    for theorem in slow.spec.theorems.values():
        if theorem.kind == "transition":
            assert fast.holds(theorem, state, fast.state_of(after)) == slow.holds(theorem, values, after)


def system_for(setup, *, grounded):
    (case,) = plan(setup, setup.params, grounded=grounded).cases
    return System(setup.spec, setup.readings, case)


def model_for(system, setup, state, action=None, move=None):
    """Gives the system's unknowns the values of this setup, state and move."""
    model = Model(system.universe, setup.interpreter)
    for name, parameter in setup.spec.parameters.items():
        model.assign(parameter.type, system.parameters[name], setup.interpreter.parameters[name])
    for variable, unknown, value in zip(setup.spec.variables.values(), system.now, state, strict=True):
        model.assign(variable.type, unknown, value)
    if action:
        for part, unknown, value in zip(action.locals, system.unknown_move(action), move.values, strict=True):
            model.assign(part.type, unknown, value)
    return model


def state_in(model, spec, encoded):
    return tuple(
        model.concrete(each.type, value) for each, value in zip(spec.variables.values(), encoded, strict=True)
    )


def compare_encoded_move(system, rules, state, move):
    action = rules.spec.actions[move.action]
    step = system.transition(action, system.now, system.unknown_move(action), system.spec.variables)
    model = model_for(system, rules.setup, rules.values(state), action, move)
    assert model.value(step.is_legal) == (rules.refusal(state, move) is None), move
    assert state_in(model, rules.spec, step.after) == rules.values(rules.apply(state, move)), move
