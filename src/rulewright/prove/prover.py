"""A whole run: search, induction, and a verdict for each theorem."""

import pickle
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache

from rulewright.ir.analysis import body_of, showing_actions
from rulewright.ir.nodes import Op, walk
from rulewright.ir.spec import Spec, Theorem
from rulewright.prove import graphs, solvers
from rulewright.prove.cases import boards_of_any_size, parameters_sizing, plan
from rulewright.prove.induction import Failure, Induction, Job, uses_of, with_what_they_use
from rulewright.prove.instances import Breadth, Query
from rulewright.prove.refuting import SEARCH_MOVES, refute
from rulewright.prove.solvers import Solver
from rulewright.prove.verdicts import Verdict, proved, reason_for, refuted, scope_of
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup, broken_by
from rulewright.support.cache import Cache, digest, toolkit_digest
from rulewright.support.errors import unknown
from rulewright.workers.pool import Workers

#: A few games before any proof, which spare the solver the theorems that are plainly false.
_FIRST_LOOK = 2_000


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
    workers: Workers | None = None,
    progress: Callable[[str], None] | None = None,
    solver: Solver | None = None,
    keep_scripts: bool = False,
) -> list[Verdict]:
    """A verdict for each theorem and helper, or for `only` these and what they use.

    The parameters that are not given range over all their allowed values. Without `search`, little effort goes
    into refuting what could not be proved.
    """
    setup = Setup(spec, params, readings)
    given = {name: setup.params[name] for name in params or {}}
    for id in only or ():
        if id not in spec.theorems:
            raise unknown("theorem", id, spec.theorems)
    solver, kept = solver or solvers.z3(), Cache("proofs")
    workers, progress = workers or Workers(1), progress or (lambda _: None)
    job = Job(spec, setup.readings, seed, solver, kept, workers, progress, keep_scripts)

    def verdicts_on(ids: set[str]) -> list[Verdict]:
        asked = given, setup.readings, sorted(ids), search, seed
        key = digest(
            toolkit_digest(), pickle.dumps(spec), repr((asked, solver.name, solver.version, solver.effort))
        )
        if not keep_scripts and (cached := kept.get(key)):
            return [Verdict.from_json(spec, each) for each in cached]
        run = _Run(job, setup, given, [theorem for id, theorem in spec.theorems.items() if id in ids])
        try:
            run.settle(search=search)
        except KeyboardInterrupt:
            raise Interrupted(run.verdicts()) from None
        verdicts = run.verdicts()
        if run.would_repeat:
            kept.put(key, [each.to_json() for each in verdicts])
        return verdicts

    # A declared range may use any invariant, and so would bring them all in. Most ranges need none.
    named = only or spec.theorems
    few = with_what_they_use(spec, named, lambda each: () if each.range_of else uses_of(spec, each))
    many = with_what_they_use(spec, named, lambda each: uses_of(spec, each))
    verdicts = verdicts_on(few)
    if few != many and any(each.theorem.range_of and each.outcome == "undecided" for each in verdicts):
        verdicts = verdicts_on(many)
    return [replace(each, is_asked_for=each.theorem.id in (only or ())) for each in verdicts]


class Corollaries:
    """Further claims about one setup, each proved by induction from those of the spec's invariants that are."""

    def __init__(
        self, setup: Setup, solver: Solver, workers: Workers, progress: Callable[[str], None]
    ) -> None:
        self._setup = setup
        self._job = Job(
            setup.spec, setup.readings, 0, solver, Cache("proofs"), workers, progress, explains=False
        )
        self._invariants = self._settled(setup.spec, setup.spec.invariants, {})

    def follows(self, spec: Spec, id: str) -> bool:
        """Whether a theorem that has been added to the spec is proved."""
        return id in self._settled(spec, [spec.theorems[id]], self._invariants)

    def _settled(self, spec: Spec, theorems: list[Theorem], known: dict[str, Verdict]) -> dict[str, Verdict]:
        setup = Setup(spec, self._setup.params, self._setup.readings)
        run = _Run(replace(self._job, spec=spec), setup, setup.params, theorems)
        run.settled |= known
        run.settle(search=False)
        return {id: verdict for id, verdict in run.settled.items() if verdict.outcome == "proved"}


def scripts_of(spec: Spec, verdicts: list[Verdict]) -> dict[str, str]:
    """The queries that were kept with the verdicts, and those of the lemmas that they rest on."""
    scripts = {name: script for each in verdicts for name, script in each.scripts.items()}
    if scripts and boards_of_any_size(spec):
        scripts |= {f"lemma.{name}": script for name, script in lemma_scripts().items()}
    return scripts


def lemma_scripts() -> dict[str, str]:
    return {
        name: Query(hypotheses, goal, [], Breadth.FULL, is_lemma=True).script
        for name, hypotheses, goal in graphs.lemmas()
    }


class _Run:
    def __init__(self, job: Job, setup: Setup, given: dict[str, Json], theorems: list[Theorem]) -> None:
        self.job, self.setup, self.given, self.theorems = job, setup, given, theorems
        self.settled: dict[str, Verdict] = {}
        self.reasons: dict[str, str] = {}
        #: The theorems whose reason shows a state.
        self.modelled: set[str] = set()
        #: Those that are proved only on boards of stated sizes.
        self.grounded: set[str] = set()
        #: False once the solver has failed or given up, which it may not do another time.
        self.would_repeat = True
        self._induction = cache(lambda grounded: Induction(job, plan(setup, given, grounded=grounded)))

    def verdicts(self) -> list[Verdict]:
        """Those that are settled so far."""
        declared, waived = broken_by(self.job.spec, self.job.readings), self.job.spec.waived
        return [
            replace(self.settled[each.id], expected=each.id in declared, waived=each.id in waived)
            for each in self.theorems
            if each.id in self.settled
        ]

    def settle(self, *, search: bool) -> None:
        declared = broken_by(self.job.spec, self.job.readings)
        self._search([each for each in self.theorems if each.id not in declared], _FIRST_LOOK)
        self._search([each for each in self.theorems if each.id in declared], SEARCH_MOVES)
        failures = self._prove(grounded=False)
        if search:
            unproved = [each for each in self._open() if each.id not in declared]
            # Helpers are looked into at length only where a theorem might need them.
            is_needed = any(not each.is_helper for each in unproved)
            self._search(unproved, SEARCH_MOVES if is_needed else SEARCH_MOVES // 10)
        if self._open() and self._may_need_coordinates(failures):
            self._prove(grounded=True)
        for theorem in self._open():
            scope = scope_of(self.setup, self.given, {})
            self.settled[theorem.id] = Verdict(
                theorem, "undecided", scope, self.given, reason=self.reasons[theorem.id]
            )
        self._name_excused_moves()

    def _established(self) -> set[str]:
        return {id for id, verdict in self.settled.items() if verdict.outcome == "proved"}

    def _name_excused_moves(self) -> None:
        """What a secret claims depends on them, so they go with any verdict on it."""
        spec = self.job.spec
        for secret in (each for each in self.theorems if each.is_exact):
            telling = (
                name
                for name, it in spec.actions.items()
                if name in showing_actions(spec) or any(each.is_open for each in it.guards)
            )
            self.settled[secret.id] = replace(self.settled[secret.id], released_by=tuple(telling))
        for secret in (each for each in self.theorems if each.until):
            induction = self._induction(secret.id in self.grounded)
            established = self._established() - (set() if secret.id in self.grounded else self.grounded)
            released_by = induction.excused(secret, established)
            self.settled[secret.id] = replace(self.settled[secret.id], released_by=released_by)

    def _open(self) -> list[Theorem]:
        return [each for each in self.theorems if each.id not in self.settled]

    def _search(self, theorems: list[Theorem], moves: int) -> None:
        job = self.job
        job.progress(f"playing {job.spec.name} in search of counterexamples")
        found = refute(job.spec, self.given, job.readings, theorems, seed=job.seed, moves=moves)
        for id, records in found.items():
            self.settled[id] = refuted(self.setup, job.spec.theorems[id], records)

    def _prove(self, *, grounded: bool) -> dict[str, Failure]:
        job = self.job
        wanted = []
        for theorem in self._open():
            if theorem.kind == "ranking" and theorem.function is None:
                self.reasons[theorem.id] = (
                    "there is no ranking\nAdd a `@ranking` to the proofs: numbers that every move lowers."
                )
            else:
                wanted.append(theorem)
        if boards_of_any_size(job.spec) and not grounded and (problem := next(self._unproved_lemmas(), None)):
            self.reasons |= dict.fromkeys((each.id for each in wanted), problem)
            return {}
        proofs, failures = self._induction(grounded).prove(wanted, self._established())
        if grounded:
            self.grounded = set(proofs)
        self.settled |= {id: proved(self.setup, proof) for id, proof in proofs.items()}
        for id, failure in failures.items():
            self.would_repeat &= failure.result.kind not in ("fault", "limit")
            # A step on some board says more than the news that a board of one size is too large.
            if not (grounded and failure.result.kind == "limit" and id in self.modelled):
                self.reasons[id] = reason_for(job.spec, failure)
            if failure.result.kind == "not inductive":
                self.modelled.add(id)
        return failures

    def _unproved_lemmas(self) -> Iterator[str]:
        solver = self.job.solver
        for name, script in lemma_scripts().items():
            if (answer := solver.ask(script)).answer != "unsat":
                self.would_repeat = False
                yield f"the graph lemma {name} is not proved: {solver.name} {answer.why or 'says ' + answer.answer}"

    def _may_need_coordinates(self, failures: Mapping[str, Failure]) -> bool:
        """Whether what fails on an arbitrary graph may yet hold on the board of the stated size."""
        spec = self.job.spec
        boards = boards_of_any_size(spec)
        nodes = walk(*body_of(spec, *spec.definitions, *spec.effects))
        return bool(boards and failures) and (
            any(each.result.kind == "needs grounding" for each in failures.values())
            or any(parameters_sizing(spec, board) <= self.given.keys() for board in boards)
            or any(isinstance(node, Op) and node.operator in ("row", "column") for node in nodes)
        )
