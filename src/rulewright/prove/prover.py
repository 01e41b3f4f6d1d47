"""A verdict for each theorem, from the cache or from a run."""

import pickle
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from rulewright.ir.spec import Spec
from rulewright.prove import solvers
from rulewright.prove.cases import boards_of_any_size, plan
from rulewright.prove.induction import Induction
from rulewright.prove.lemmas import lemma_scripts, unproved_lemma
from rulewright.prove.run import Run
from rulewright.prove.solvers import Solver
from rulewright.prove.tasks import Job
from rulewright.prove.verdicts import Verdict
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup
from rulewright.support.cache import Cache, digest, toolkit_digest
from rulewright.support.errors import unknown
from rulewright.workers.pool import Workers

#: In seconds, for a run of the usual effort.
TIME_LIMIT = 290


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the theorems that had been proved or refuted by then."""

    def __init__(self, verdicts: list[Verdict]) -> None:
        self.verdicts = verdicts


def prove(
    spec: Spec,
    params: Mapping[str, Json] | None = None,
    readings: Mapping[str, str] | None = None,
    *,
    only: Collection[str] | None = None,
    search: bool = True,
    seed: int = 0,
    effort: float = 1,
    seconds: float | None = None,
    workers: Workers | None = None,
    progress: Callable[[str], None] | None = None,
    settled: Callable[[Verdict], None] | None = None,
    solver: Solver | None = None,
    keep_scripts: bool = False,
    prefers_induction: bool = False,
) -> list[Verdict]:
    """A verdict for each theorem and helper, or for `only` these and what they use. `settled` gets each at once.

    The parameters that are not given range over all their allowed values. Without `search`, play is brief, and no
    helper is sought. If it `prefers_induction`, helpers are sought even for a game that is small enough to explore.
    """
    setup = Setup(spec, params, readings)
    given = {name: setup.params[name] for name in params or {}}
    for id in only or ():
        if id not in spec.theorems:
            raise unknown("theorem", id, spec.theorems)
    deadline = time.time() + (TIME_LIMIT * max(effort, 1) if seconds is None else seconds)
    solver, kept = replace((solver or solvers.z3()).scaled(effort), deadline=deadline), Cache("proofs")
    job = Job(
        spec,
        setup.readings,
        seed,
        solver,
        kept,
        workers or Workers(1),
        progress or (lambda _: None),
        keep_scripts,
    )
    asked = given, setup.readings, sorted(only or ()), search, seed, float(effort), prefers_induction
    key = digest(
        toolkit_digest(), pickle.dumps(spec), repr((asked, solver.name, solver.version, solver.effort))
    )
    if not keep_scripts and (cached := kept.get(key)):
        verdicts = [Verdict.from_json(spec, each) for each in cached]
    else:
        run = Run(job, setup, given, only, effort if search else 0, settled or (lambda _: None))
        try:
            run.settle(prefers_induction=prefers_induction or keep_scripts)
        except KeyboardInterrupt:
            raise Interrupted(run.verdicts()) from None
        verdicts = run.verdicts()
        if run.would_repeat and not keep_scripts:
            kept.put(key, [each.to_json() for each in verdicts])
    return [replace(each, is_asked_for=each.theorem.id in (only or ())) for each in verdicts]


class Corollaries:
    """Further claims about one setup, each proved by induction from those of the spec's invariants that are."""

    def __init__(
        self, setup: Setup, solver: Solver, workers: Workers, progress: Callable[[str], None]
    ) -> None:
        job = Job(setup.spec, setup.readings, 0, solver, Cache("proofs"), workers, progress)
        is_abstract = bool(boards_of_any_size(setup.spec))
        groundings = [False] * (not is_abstract or not unproved_lemma(solver)) + [True] * is_abstract
        self._inductions = [
            Induction(job, plan(setup, setup.params, grounded=each), 0) for each in groundings
        ]

    def follows(self, spec: Spec, id: str) -> bool:
        """Whether a theorem that has been added to the spec is proved."""
        for induction in self._inductions:
            induction.restate(spec, id)
            induction.add(spec.invariants)
            if any(each.theorem.id == id for each in list(induction.prove([id]))):
                return True
        return False


def scripts_of(spec: Spec, verdicts: list[Verdict]) -> dict[str, str]:
    """The queries that were kept with the proofs, and those of the lemmas that they rest on."""
    scripts = {name: it for each in verdicts if each.outcome == "proved" for name, it in each.scripts.items()}
    if scripts and boards_of_any_size(spec):
        scripts |= {f"lemma.{name}": script for name, script in lemma_scripts().items()}
    return scripts
