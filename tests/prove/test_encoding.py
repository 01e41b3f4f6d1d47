"""The SMT encoding against the interpreter, which defines the language."""

from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.ir.analysis import reach
from rulewright.ir.nodes import Expr
from rulewright.ir.types import HistoryType, types_in
from rulewright.prove import smtlib, solvers, terms
from rulewright.prove.boards import TooLarge
from rulewright.prove.cases import Case, boards_of_any_size
from rulewright.prove.instances import Breadth, Query
from rulewright.prove.symbolic import NeedsGrounding, equal
from rulewright.prove.system import System
from rulewright.search.parameters import random_setup
from rulewright.search.policies import random_policy
from rulewright.search.rollouts import rollout
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from tests.generated import any_move, formula_names, game_text, random_state, seeds
from tests.generated.agreement import compare_encoded_move, model_for, state_in, system_for


def has_a_history(type):
    return any(isinstance(each, HistoryType) for each in types_in(type))


def is_opaque(node):
    """The solver is not told what these mean. `test_back_ends` holds their terms against the interpreter."""
    return isinstance(node, Expr) and (has_a_history(node.type) or getattr(node, "operator", "") == "trail")


@pytest.mark.parametrize("seed", seeds(2, 60))
def test_the_solver_reads_the_printed_terms_as_they_are_meant(toy, seed):
    spec, random = toy(game_text(seed, formulas=20, depth=3)), Random(seed)
    setup = Setup(spec, {"seats": 2, "rows": 2, "columns": 2})
    system, state = system_for(setup, grounded=True), random_state(setup, random)
    known = system.universe.known
    given = [
        equal(each.type, unknown, known(each.type, value))
        for each, unknown, value in zip(spec.variables.values(), system.now, state, strict=True)
        if not has_a_history(each.type)
    ]
    agrees = terms.all_of(
        equal(
            type := spec.definitions[name].body.type,
            system.encoder.call(name, (), system.now),
            known(type, setup.interpreter.call(name, (), state)),
        )
        for name in formula_names(spec)
        if not any(map(is_opaque, reach(spec, spec.definitions[name].body)))
    )
    assert solvers.z3().ask(smtlib.script([*given, agrees])).answer == "sat"
    assert solvers.z3().ask(smtlib.script([*given, terms.not_(agrees)])).answer == "unsat"


@pytest.mark.parametrize("seed", seeds(2, 25))
def test_every_fact_given_to_the_solver_is_true_of_a_real_board(toy, seed):
    spec, random = toy(game_text(2 * seed, formulas=150, depth=3)), Random(seed)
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
@pytest.mark.parametrize("seed", seeds(1, 12))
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
    assert state_in(model, spec, system.opening(spec.variables)) == rules.values(state)
    game = list(rollout(Trace(rules), random_policy(spec, random), random, 400).turns())
    for index, (_, move, after, _) in enumerate(game):
        if index % max(len(game) // 20, 1) == 0 or index == len(game) - 1:
            compare_encoded_move(system, rules, state, move)
            compare_encoded_move(system, rules, state, any_move(setup, spec.actions[move.action], random))
        state = after


def test_paths_on_a_large_grounded_board_are_refused(fresh_fish):
    system = system_for(Setup(fresh_fish), grounded=True)
    with pytest.raises(TooLarge):
        system.claim(fresh_fish.theorems["roads-connected"], system.now)
