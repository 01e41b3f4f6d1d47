"""The SMT encoding against the interpreter, which defines the language."""

from random import Random

import pytest

from rulewright.lang.types import INT
from rulewright.prove import smtlib, solvers, terms
from rulewright.prove.boards import TooLarge
from rulewright.prove.cases import Case, boards_of_any_size, plan
from rulewright.prove.evaluation import Model
from rulewright.prove.instances import Breadth, Query
from rulewright.prove.symbolic import NeedsGrounding, equal
from rulewright.prove.system import System
from rulewright.run.moves import Move
from rulewright.run.parameters import random_setup
from rulewright.run.playing import play, random_style
from rulewright.run.rules import Rules, rules_for
from rulewright.run.setup import Setup
from tests.generated import formula_names, game_text, random_state


def system_for(setup, *, grounded):
    (case,) = plan(setup, setup.params, grounded=grounded).cases
    return System(setup.spec, setup.readings, case)


def model_for(system, setup, state, action=None, move=None):
    model = Model(system.universe, setup.interpreter)
    for name, parameter in setup.spec.parameters.items():
        model.assign(parameter.type, system.parameters[name], setup.interpreter.parameters[name])
    for variable, unknown, value in zip(setup.spec.variables.values(), system.now, state, strict=True):
        model.assign(variable.type, unknown, value)
    if action:
        parts = action.locals
        for part, unknown, value in zip(parts, system.unknown_move(action), move.values, strict=True):
            model.assign(part.type, unknown, value)
    return model


def assert_same_step(system, rules, state, move):
    spec, action = rules.spec, rules.spec.actions[move.action]
    step = system.transition(action, system.now, system.unknown_move(action))
    model = model_for(system, rules.setup, rules.values(state), action, move)
    is_legal = rules.refusal(state, move) is None
    assert model.value(step.is_legal) == is_legal, move
    if is_legal:
        after = tuple(
            model.concrete(each.type, value)
            for each, value in zip(spec.variables.values(), step.after, strict=True)
        )
        assert after == rules.values(rules.apply(state, move)), move


def random_move(setup, action, random):
    by = -1 if action.is_chance else random.choice(list(setup.interpreter.domain(setup.spec.players)))
    domain = setup.interpreter.domain
    args = (
        random.choice(range(-1, 5) if each.type == INT else list(domain(each.type)))
        for each in action.arguments
    )
    return Move(by, action.name, tuple(args))


@pytest.mark.parametrize("grounded", [False, True])
@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 40))]
)
def test_generated_formulas_and_effects(toy, seed, grounded):
    spec, random = toy(game_text(seed, formulas=25, depth=3)), Random(seed)
    setup = Setup(spec, {"seats": 2, "rows": 2, "columns": 3})
    system, compared = system_for(setup, grounded=grounded), 0
    states = [random_state(setup, random) for _ in range(4)]
    models = [model_for(system, setup, state) for state in states]
    for name in formula_names(spec):
        definition = spec.definitions[name]
        try:
            encoded = system.encoder.call(name, (), system.now)
            got = [model.concrete(definition.body.type, encoded) for model in models]
        except NeedsGrounding:
            assert not grounded, "whatever type-checks goes to the solver at a stated size"
            continue
        assert got == [setup.interpreter.call(name, (), state) for state in states], definition.span.text
        compared += 1
    assert compared >= 10
    for action in spec.actions.values() if grounded else ():
        for state in states:
            assert_same_step(system, Rules(setup), state, random_move(setup, action, random))


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 15))])
def test_the_solver_reads_the_printed_terms_as_they_are_meant(toy, seed):
    spec, random = toy(game_text(seed, formulas=20, depth=3)), Random(seed)
    setup = Setup(spec, {"seats": 2, "rows": 2, "columns": 2})
    system, state = system_for(setup, grounded=True), random_state(setup, random)
    known = system.universe.known
    given = [
        equal(each.type, unknown, known(each.type, value))
        for each, unknown, value in zip(spec.variables.values(), system.now, state, strict=True)
    ]
    agrees = terms.all_of(
        equal(
            type := spec.definitions[name].body.type,
            system.encoder.call(name, (), system.now),
            known(type, setup.interpreter.call(name, (), state)),
        )
        for name in formula_names(spec)
    )
    assert solvers.z3().ask(smtlib.script([*given, agrees])).answer == "sat"
    assert solvers.z3().ask(smtlib.script([*given, terms.not_(agrees)])).answer == "unsat"


@pytest.mark.parametrize(
    "seed", [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 25))]
)
def test_every_fact_given_to_the_solver_is_true_of_a_real_board(toy, seed):
    spec, random = toy(game_text(seed, formulas=80, depth=3)), Random(seed)
    setup = Setup(spec, {"seats": 2, "rows": 2, "columns": 3})
    system, facts = system_for(setup, grounded=False), 0
    for name in formula_names(spec):
        type = spec.definitions[name].body.type
        try:
            goal = equal(
                type, system.encoder.call(name, (), system.now), system.universe.unknown(type, "result")
            )
        except NeedsGrounding:
            continue
        query = Query(list(system.coordinates([goal])), goal, [], Breadth.FOCUSED)
        model = model_for(system, setup, random_state(setup, random))
        assert all(map(model.value, query.premises)), spec.definitions[name].span.text
        facts += len(query.premises)
    assert facts > 100


@pytest.mark.parametrize("game", ["fresh_fish", "medici"])
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_played_transitions(request, game, seed):
    spec, random = request.getfixturevalue(game), Random(seed)
    readings = {id: random.choice(list(each.readings)) for id, each in spec.rulings.items()} if seed else {}
    setup = random_setup(
        spec, {"size": 5, "players": 2 + seed % 2} if boards_of_any_size(spec) else {}, readings, random
    )
    # The parameters stay unknown, as they do in a proof.
    case = Case(
        tuple((name, value) for name, value in setup.interpreter.parameters.items() if name == "players"),
        boards_of_any_size(spec),
    )
    system, rules = System(spec, setup.readings, case), rules_for(setup)
    model = model_for(system, setup, rules.values(state := rules.opening()))
    opening = zip(spec.variables.values(), system.opening(), strict=True)
    assert tuple(model.concrete(each.type, value) for each, value in opening) == rules.values(state)
    game = list(play(rules, random_style(spec, random), random, 400))
    for index, (move, after) in enumerate(game):
        if index % max(len(game) // 20, 1) == 0 or index == len(game) - 1:
            assert_same_step(system, rules, state, move)
            assert_same_step(system, rules, state, random_move(setup, spec.actions[move.action], random))
        state = after


def test_paths_on_a_large_grounded_board_are_refused(fresh_fish):
    system = system_for(Setup(fresh_fish), grounded=True)
    with pytest.raises(TooLarge):
        system.claim(fresh_fish.theorems["roads-connected"], system.now)
