"""The interpreter, the compiled code and the SMT encoding must agree on whatever type-checks."""

import gc
import json
import typing
from contextlib import suppress
from itertools import product
from random import Random

import pytest

from rulewright import compiler
from rulewright.compiler import control, operations, rules_for, tuned_rules, vectors
from rulewright.compiler.layout import LEAST, MOST, Overflow
from rulewright.compiler.settings import settings_of
from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import body_of
from rulewright.ir.source import SpecError
from rulewright.prove.symbolic import NeedsGrounding
from rulewright.prove.terms import forget_terms
from rulewright.semantics.families import Family
from rulewright.semantics.moves import CHANCE
from rulewright.semantics.rules import Rules
from tests.generated import any_move, any_setup, formula_names, game_text, random_state, seeds
from tests.generated.agreement import (
    compare_encoded_move,
    compare_moves,
    compare_openings,
    compare_states,
    model_for,
    state_in,
    system_for,
)
from tests.generated.values import LARGE

#: The slow tier has a million formulas.
FORMULAS_A_GAME, GAMES = 250, 4_000


def small_setup(spec, random):
    sides = {"rows": random.randint(1, 2), "columns": random.randint(1, 3)}
    return any_setup(spec, random, {"seats": random.randint(1, 3), **sides})


@pytest.fixture
def no_collector():
    """It would go through the trees of a large spec again and again, which takes a third of the time."""
    gc.disable()
    yield
    for cache in (rules_for, tuned_rules, compiler.rules._builds, settings_of):
        cache.cache_clear()
    gc.enable()


@pytest.fixture
def nearly_all_native(monkeypatch):
    """Of hundreds of answers, a few rightly overflow, for the generator has some large constants and wide histories."""
    overflows = []
    monkeypatch.setattr(Overflow, "__init__", lambda self: overflows.append(self))
    yield
    assert len(overflows) <= 20


@pytest.mark.usefixtures("no_collector", "nearly_all_native")
@pytest.mark.parametrize("seed", seeds(6, GAMES))
def test_formulas(toy, seed):
    spec, random = (
        toy(game_text(seed, formulas=FORMULAS_A_GAME, actions=0, depth=3 if seed % 6 == 5 else 2)),
        Random(seed),
    )
    setup = small_setup(spec, random)
    slow, fast, system = (
        Rules(setup),
        (rules_for, tuned_rules)[seed % 2](setup),
        system_for(setup, grounded=True),
    )
    for values in (random_state(setup, random) for _ in range(2)):
        state, model = fast.state_of(values), model_for(system, setup, values)
        for name in formula_names(spec):
            definition = spec.definitions[name]
            encoded = model.concrete(definition.body.type, system.encoder.call(name, (), system.now))
            answers = {
                "interpreter": slow.evaluate(name, values),
                "compiler": fast.evaluate(name, state),
                "encoding": setup.codec.encode(definition.body.type, encoded),
            }
            assert len(set(map(json.dumps, answers.values()))) == 1, (answers, definition.span.text)
    forget_terms()


def compare_formulas(setup, states):
    slow, fast = Rules(setup), rules_for(setup)
    for values, name in product(states, formula_names(setup.spec)):
        expected = json.dumps(slow.evaluate(name, values))
        assert json.dumps(fast.evaluate(name, fast.state_of(values))) == expected, setup.spec.definitions[
            name
        ].span.text


@pytest.mark.parametrize("seed", seeds(3, 300))
def test_formulas_near_overflow(toy, seed):
    spec, random = toy(game_text(seed, formulas=100, actions=0, depth=3)), Random(seed)
    setup, fitting = small_setup(spec, random), [each for each in LARGE if LEAST <= each <= MOST]
    compare_formulas(setup, [random_state(setup, random, large) for large in (*[fitting] * 5, LARGE)])


@pytest.mark.parametrize("seed", seeds(4, 300))
def test_formulas_on_sets_of_many_words(toy, monkeypatch, seed):
    # Every second time, even a value of two words goes the way of a wide one.
    for module in (control, operations, vectors) if seed % 2 else ():
        monkeypatch.setattr(module, "NARROW", 1)
    spec, random = toy(game_text(2 * seed, formulas=60, actions=0, most=13)), Random(seed)
    sizes = {"seats": 2, "rows": random.randint(6, 10), "columns": random.randint(11, 14)}
    try:
        setup = any_setup(spec, random, sizes)
    except SpecError as error:
        pytest.skip(str(error))  # Loops over so many cells can nest beyond the language's limit.
    compare_formulas(setup, [random_state(setup, random) for _ in range(2)])


@pytest.mark.parametrize("seed", seeds(3, 200))
def test_moves_near_overflow(toy, seed):
    spec, random = toy(game_text(seed, formulas=0, actions=4)), Random(seed)
    slow, fast = compare_openings(any_setup(spec, random))
    for values in (
        random_state(slow.setup, random, [it for it in LARGE if LEAST <= it <= MOST]) for _ in range(4)
    ):
        compare_states(slow, fast, values)
        for action in spec.actions.values():
            compare_moves(slow, fast, values, any_move(slow.setup, action, random))


@pytest.mark.usefixtures("nearly_all_native")
@pytest.mark.parametrize("seed", seeds(10, 300))
def test_whole_games_compiled(toy, seed):
    spec, random = toy(game_text(seed)), Random(seed)
    first = any_setup(spec, random)
    # The second has other settings, and shares its code with the first.
    alike = any_setup(spec, random, {name: first.params[name] for name in ("seats", "rows", "columns")})
    assert rules_for(first).build is rules_for(alike).build
    for setup, engine in ((alike, rules_for), (any_setup(spec, random), tuned_rules)):
        slow, fast = compare_openings(setup, engine)
        for _ in range(4):
            values = random_state(slow.setup, random)
            compare_states(slow, fast, values)
            for action in spec.actions.values():
                move = any_move(slow.setup, action, random)
                compare_moves(slow, fast, values, move)
                assert (
                    fast.refusal(fast.state_of(values), move._replace(by=0 if action.is_chance else CHANCE))
                    is not None
                )


@pytest.mark.parametrize("seed", seeds(6, 200))
def test_whole_games_encoded(toy, seed):
    spec, random = toy(game_text(seed, formulas=0, actions=3)), Random(seed)
    setup = small_setup(spec, random)
    rules, system = Rules(setup), system_for(setup, grounded=True)
    assert (
        state_in(model_for(system, setup, rules.opening()), spec, system.opening(spec.variables))
        == rules.opening()
    )
    for values in (random_state(setup, random) for _ in range(3)):
        playable = {move.action for move in rules.legal_moves(values)}
        for action in spec.actions.values():
            compare_encoded_move(system, rules, values, any_move(setup, action, random))
            can_play = system.can_play(action, system.now)
            # A model goes through 500 numbers for each quantifier, which is too slow if three nest.
            if rules.winners(values) is None and getattr(can_play, "height", 0) < 3:
                assert model_for(system, setup, values).value(can_play) == (action.name in playable)


@pytest.mark.parametrize("seed", seeds(8, 200))
def test_a_family_has_just_the_moves_that_meet_the_guards(toy, seed):
    spec, random = toy(game_text(seed, formulas=0, actions=6, depth=2)), Random(seed)
    rules = rules_for(small_setup(spec, random))
    for state in (rules.state_of(random_state(rules.setup, random)) for _ in range(4)):
        families = [move for move in rules.legal_moves(state) if isinstance(move, Family)]
        singles = {single for move in families for single in move.spelt_out()}
        assert {move.drawn(random) for move in families} <= singles
        wide = [action for action in spec.actions.values() if action.is_wide]
        for move in {*singles, *(any_move(rules.setup, action, random) for action in wide * 50)}:
            assert (move in singles) == (rules.refusal(state, move) is None)


@pytest.mark.parametrize("seed", seeds(3, 100))
def test_formulas_on_a_board_of_any_size(toy, seed):
    # Games of even seeds hide no cell within a key.
    spec, random = toy(game_text(2 * seed, formulas=100, actions=0, depth=3)), Random(seed)
    setup = small_setup(spec, random)
    system, compared = system_for(setup, grounded=False), 0
    states = [random_state(setup, random) for _ in range(3)]
    models = [model_for(system, setup, state) for state in states]
    for name in formula_names(spec):
        definition = spec.definitions[name]
        with suppress(NeedsGrounding):
            encoded = system.encoder.call(name, (), system.now)
            got = [model.concrete(definition.body.type, encoded) for model in models]
            assert got == [setup.interpreter.call(name, (), state) for state in states], definition.span.text
            compared += 1
    assert compared >= 20


def test_the_generator_uses_every_construct_and_nests_every_type(toy):
    specs = [toy(game_text(seed, formulas=40)) for seed in range(8)]
    nodes = [
        node for spec in specs for node in ir.walk(*body_of(spec, *spec.definitions, *spec.effects))
    ]  # fmt: skip
    assert {node.operator for node in nodes if isinstance(node, ir.Op)} == set(typing.get_args(ir.Operator))
    assert {node.kind for node in nodes if isinstance(node, ir.Fold)} == set(typing.get_args(ir.FoldKind)) - {
        "until"
    }
    # Only a claim reads the state after a move.
    assert set(map(type, nodes)) == {*ir.Expr.__subclasses__(), *typing.get_args(ir.Statement)} - {ir.After}

    wholes = {node.type for node in nodes if isinstance(node, ir.Expr)}
    nested = {(type(whole), type(part)) for whole in wholes for part in types.parts_of(whole)[-1:]}
    every = set(typing.get_args(types.Type)) - {types.HistoryType}
    finite = {types.BoolType, types.EnumType, types.IndexType, types.GridType, types.RecordType}
    allowed = {
        types.RecordType: every,
        types.MapType: every,
        types.OptionType: every - {types.OptionType},
        types.SetType: finite,
        types.MultisetType: finite,
    }
    assert nested >= {(whole, part) for whole, parts in allowed.items() for part in parts}
    assert {types.ListType, types.HistoryType, types.PlaceType} <= {part for _, part in nested}
