"""The trusted definitions and the lemmas about boards."""

from itertools import combinations
from random import Random

import pytest

from rulewright.ir import types
from rulewright.prove import graphs, solvers, terms
from rulewright.prove.evaluation import Model
from rulewright.prove.instances import Breadth, Query
from rulewright.prove.symbolic import Universe
from rulewright.semantics.setup import Setup
from tests.generated import game_text

LEMMAS = list(graphs.lemmas())


def answer(hypotheses, goal):
    return solvers.z3().ask(Query(hypotheses, goal, [], Breadth.FULL, is_lemma=True).script).answer


@pytest.mark.parametrize(("name", "definitions", "lemma"), LEMMAS, ids=[each[0] for each in LEMMAS])
def test_a_lemma_follows_from_the_definitions_and_not_from_nothing(name, definitions, lemma):
    assert answer(definitions, lemma) == "unsat"
    assert answer([], lemma) == "sat"
    assert answer(definitions, False) == "sat"


@pytest.mark.parametrize("seed", range(3))
def test_the_definitions_say_what_the_interpreter_does(toy, seed):
    setup, random = Setup(toy(game_text(seed, formulas=0)), {"rows": 2, "columns": 3}), Random(seed)
    grid = setup.spec.types["Cell"]
    universe, cells = Universe(setup.interpreter, [grid]), types.SetType(grid)
    subsets = [frozenset(each) for size in range(7) for each in combinations(range(6), size)]
    s, t, side = (universe.unknown(cells, name) for name in ("s", "t", "side"))
    a, b = (universe.unknown(grid, name) for name in "ab")

    def holds(formula, **values):
        model = Model(universe, setup.interpreter)
        for name, value in values.items():
            type = cells if isinstance(value, frozenset) else grid
            model.assign(type, {"s": s, "t": t, "side": side, "a": a, "b": b}[name], value)
        return model.value(formula)

    is_split, is_connected = graphs.splits(s.as_set(), side.at), graphs.connected(s.as_set())
    always = terms.and_(
        graphs.reachable_covers(s.as_set(), t.as_set()),
        graphs.reachable_is_least(s.as_set(), t.as_set(), side.at),
        graphs.route_is_defined(a, b, t.as_set()),
    )
    for subset in random.sample(subsets, 16):
        assert holds(is_connected, s=subset) != any(holds(is_split, s=subset, side=each) for each in subsets)
        for other, part in zip(random.sample(subsets, 8), random.sample(subsets, 8), strict=True):
            assert holds(always, s=subset, t=other, side=part, a=random.randrange(6), b=random.randrange(6))
