"""The prover against exploration: what is proved holds in every state, and what is refuted replays."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.replay import replay
from rulewright.prove import prove, solvers
from rulewright.prove.exhausting import Visit
from rulewright.prove.refuting import refute
from rulewright.search.exploring import Exploration
from rulewright.search.monitor import counterexample
from rulewright.search.parameters import random_setup
from rulewright.semantics.interpreter import Frame
from rulewright.semantics.rules import Rules
from rulewright.semantics.traces import Trace
from tests.generated import game_with_claims, seeds

MOST_STATES = 400
#: Seeds whose games are quickly judged, and have true and false claims of every kind.
SAMPLE = 0, 2, 8, 9, 10, 11


def proofs_of(spec, readings, *, infers):
    """Play is switched off, for it would find most false claims before the solver could get them wrong."""
    effort = 0.1 if infers else 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rulewright.prove.run.refute", lambda *args, **options: {})
        patch.setattr("rulewright.prove.run.visit", lambda *args: Visit())
        solver = replace(solvers.z3(), effort=int(300_000 / effort))
        verdicts = prove(spec, readings=readings, solver=solver, search=infers, effort=effort)
    return [each for each in verdicts if each.outcome == "proved"]


def covers(verdict, params):
    choices = [verdict.fixed], *verdict.tied.values()
    return all(any(row.items() <= params.items() for row in rows) for rows in choices)


def judge(toy, seed, *, infers=False):
    """How many claims of each kind were proved, and how many refuted."""
    spec, random, readings = (
        toy(*game_with_claims(seed)),
        Random(seed),
        {"house": "on" if seed % 3 else "off"},
    )
    proofs, tally = proofs_of(spec, readings, infers=infers), Counter()
    for setup in {random_setup(spec, {}, readings, random) for _ in range(6)}:
        exploration = Exploration(rules_for(setup), MOST_STATES)
        list(exploration.search())
        states = [
            exploration.rules.values(each)
            for each in map(exploration.states.__getitem__, range(len(exploration.states)))
        ]
        for helper in (
            it for it in proofs if it.inferred and it.theorem.is_helper and covers(it, setup.params)
        ):
            assert all(setup.interpreter.value(helper.theorem.formula, Frame({}, each)) for each in states)
            tally["inferred"] += 1
        broken = exploration.survey().counterexamples
        assert not [
            each.theorem.id for each in proofs if each.theorem.id in broken and covers(each, setup.params)
        ]
    found = refute(spec, {}, readings, list(spec.theorems.values()), seed=seed, moves=400)
    for id, (record, *twins) in found.items():
        theorem, referee = spec.theorems[id], Rules(record.setup(spec))
        assert not any(each.theorem.id == id and covers(each, record.params) for each in proofs)
        assert all(replay(referee, each).objection is None for each in (record, *twins))
        moves = record.decoded(referee.setup)
        assert counterexample(theorem, Trace(referee, moves))
        tally["refuted", theorem.kind] += 1
    return tally + Counter(("proved", each.theorem.kind) for each in proofs)


@pytest.mark.parametrize("seed", seeds(0, 200))
def test_no_proof_is_contradicted(toy, seed):
    judge(toy, seed)


@pytest.mark.parametrize("seed", seeds(2, 100))
def test_nor_is_one_with_inferred_helpers(toy, seed):
    judge(toy, seed, infers=True)


@pytest.mark.usefixtures("no_whole_moves")
@pytest.mark.parametrize("seed", seeds(1, 60))
def test_nor_is_one_that_leaves_formulas_out_or_goes_step_by_step(toy, monkeypatch, seed):
    monkeypatch.setattr("rulewright.prove.abridging._MOST_WORK", 30)
    judge(toy, seed)


def test_claims_of_every_kind_are_both_proved_and_refuted(toy):
    tally = sum((judge(toy, seed) for seed in SAMPLE), Counter())
    kinds = {"invariant", "transition", "no-dead-end", "ranking", "secret"}
    assert set(tally) == {(outcome, kind) for outcome in ("proved", "refuted") for kind in kinds}
