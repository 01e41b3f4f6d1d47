"""The compiler must give just what the interpreter gives."""

import json
import typing
from itertools import product
from pathlib import Path
from random import Random

import pytest

from rulewright.lang import ir
from rulewright.lang.analysis import body_of
from rulewright.lang.load import load_spec
from rulewright.lang.types import INT
from rulewright.run.coverage import Tracer, tracer_for
from rulewright.run.moves import CHANCE, Move
from rulewright.run.parameters import random_setup
from rulewright.run.playing import play, random_style
from rulewright.run.project import games_in
from rulewright.run.rules import Rules, rules_for
from tests.generated import game_text, random_state

EXAMPLES = Path(__file__).parents[3] / "examples"


def any_setup(spec, random, params=None):
    readings = {id: random.choice(list(ruling.readings)) for id, ruling in spec.rulings.items()}
    return random_setup(spec, params or {}, readings, random)


def any_move(rules, random):
    action = random.choice(list(rules.spec.actions.values()))
    domain = rules.setup.interpreter.domain
    args = [
        random.choice(range(-1, 5) if each.type == INT else list(domain(each.type)))
        for each in action.arguments
    ]
    return Move(random.choice([*rules.actors(action) * 4, CHANCE, 0]), action.name, tuple(args))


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
    assert tracer_for(fast).move_points(state, move) == Tracer(slow).move_points(values, move)
    after = slow.apply(values, move)
    assert fast.apply(state, move) == fast.state_of(after)
    for theorem in slow.spec.theorems.values():
        if theorem.kind == "transition":
            assert fast.holds(theorem, state, fast.state_of(after)) == slow.holds(theorem, values, after)


def compare_openings(setup):
    slow, fast = Rules(setup), rules_for(setup)
    assert fast.values(fast.opening()) == slow.opening()
    assert tracer_for(fast).opening_points() == Tracer(slow).opening_points()
    return slow, fast


def seeds(quick, slow):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, slow))]


@pytest.mark.parametrize("seed", seeds(12, 300))
def test_generated_games(toy, seed):
    spec, random = toy(game_text(seed)), Random(seed)
    for _ in range(2):
        slow, fast = compare_openings(any_setup(spec, random))
        for _ in range(5):
            values = random_state(slow.setup, random)
            compare_states(slow, fast, values)
            for _ in range(2):
                compare_moves(slow, fast, values, any_move(slow, random))


def test_the_generator_uses_every_operator_and_fold(toy):
    specs = [toy(game_text(seed)) for seed in range(6)]
    bodies = [
        node for spec in specs for name in (*spec.definitions, *spec.effects) for node in body_of(spec, name)
    ]
    nodes = list(ir.walk(*bodies))
    assert {node.operator for node in nodes if isinstance(node, ir.Op)} == set(typing.get_args(ir.Operator))
    assert {node.kind for node in nodes if isinstance(node, ir.Fold)} == set(typing.get_args(ir.FoldKind))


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
    for move, state in play(fast, random_style(spec, random), random, cap=400):
        compare_moves(slow, fast, values, move)
        values = fast.values(state)
        if random.random() < 0.2 or fast.winners(state) is not None:
            compare_states(slow, fast, values)
            compare_moves(slow, fast, values, any_move(slow, random))
