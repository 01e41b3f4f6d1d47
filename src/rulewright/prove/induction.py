"""Proving many theorems at once, each from those that survive.

An invariant that fails is dropped, and whatever assumed it is proved again without it, until none fails. So what
is left is inductive, and a reading that breaks one theorem does not take the others with it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from random import Random

from rulewright.ir.spec import Spec, Theorem
from rulewright.prove.cases import Case, Plan
from rulewright.prove.claims import Claim
from rulewright.prove.discharge import Result, Task, discharge
from rulewright.prove.obligations import ANY_STATE, OPENING
from rulewright.prove.sampling import witnesses
from rulewright.prove.solvers import Solver
from rulewright.support.cache import Cache
from rulewright.workers.pool import Workers


@dataclass(frozen=True)
class Job:
    """What all parts of one run of the prover share."""

    spec: Spec
    readings: dict[str, str]
    seed: int
    solver: Solver
    cache: Cache
    workers: Workers
    progress: Callable[[str], None]
    keeps_scripts: bool = False
    #: Whether a step that is not inductive is shown, which can take longer than to find it.
    explains: bool = True


@dataclass
class Proof:
    claim: Claim
    plan: Plan
    results: dict[tuple[Case, str], Result] = field(default_factory=dict)
    by_type: bool = False
    #: The actions that play never reached, so that their hypotheses were not seen to be possible.
    unplayed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    claim: Claim
    case: Case
    step: str
    result: Result


def uses_of(spec: Spec, theorem: Theorem) -> list[str]:
    """The invariants that a theorem's proof may assume. The declared ranges are always among them."""
    return [
        each.id
        for each in spec.invariants
        if each.range_of or theorem.uses is None or each.id in (*theorem.uses, theorem.id)
    ]


def with_what_they_use(spec: Spec, ids: Iterable[str], uses: Callable[[Theorem], Iterable[str]]) -> set[str]:
    found, pending = set(), list(ids)
    while pending:
        if (id := pending.pop()) not in found:
            found.add(id)
            pending += uses(spec.theorems[id])
    return found


class Induction:
    def __init__(self, job: Job, plan: Plan) -> None:
        self.job, self.plan, self.spec = job, plan, job.spec
        self.witnesses = {
            case: witnesses(job.spec, params, job.readings, Random(job.seed))
            for case, params in plan.cases.items()
        }

    def prove(
        self, wanted: list[Theorem], established: Iterable[str]
    ) -> tuple[dict[str, Proof], dict[str, Failure]]:
        alive = {*established, *(theorem.id for theorem in wanted)}
        proofs: dict[str, Proof] = {}
        failures: dict[str, Failure] = {}
        first, *others = self.plan.cases
        while True:
            for theorem in (each for each in wanted if each.id in alive):
                claim = self._claim(theorem, alive)
                if theorem.id not in proofs or proofs[theorem.id].claim != claim:
                    proofs[theorem.id] = Proof(claim, self.plan)
            # The first case is the smallest, and whatever fails mostly fails there, where it costs least.
            failed = self._attempt(proofs, [first]) or self._attempt(proofs, others)
            if not failed:
                break
            failures |= failed
            alive -= failed.keys()
            proofs = {id: proof for id, proof in proofs.items() if id in alive}
        self._mark_those_true_by_type(proofs)
        played = {action for found in self.witnesses.values() for action in found}
        for proof in proofs.values():
            steps = {step for (_, step), result in proof.results.items() if result.obligations}
            proof.unplayed = tuple(action for action in self.spec.actions if action in steps - played)
        return proofs, failures

    def excused(self, secret: Theorem, established: set[str]) -> tuple[str, ...]:
        """The actions of which a secret's `until` may excuse some move."""
        claims, clear = [self._claim(secret, established)], list(self.spec.actions)
        for case in self.plan.cases:
            tasks = [
                replace(self._task(case, each, claims), witness=None, question="until") for each in clear
            ]
            results = zip(clear, self.job.workers.map(discharge, tasks), strict=True)
            clear = [action for action, result in results if result[secret.id].kind == "proved"]
        return tuple(action for action in self.spec.actions if action not in clear)

    def _claim(self, theorem: Theorem, alive: set[str]) -> Claim:
        def named(theorem: Theorem) -> Iterable[str]:
            return theorem.uses or ()

        theorems = self.spec.theorems
        assumed = [id for id in uses_of(self.spec, theorem) if id in alive]
        earlier = [
            id
            for id in assumed
            if id in named(theorem) and theorem.id not in with_what_they_use(self.spec, [id], named)
        ]
        return Claim(theorem, tuple(theorems[id] for id in assumed), tuple(theorems[id] for id in earlier))

    def _task(self, case: Case, step: str, claims: list[Claim]) -> Task:
        job = self.job
        witness = self.witnesses[case].get(step if step in self.spec.actions else None)
        return Task(
            job.spec,
            job.readings,
            case,
            step,
            claims,
            witness,
            job.solver,
            job.cache,
            job.keeps_scripts,
            job.explains,
        )

    def _attempt(self, proofs: Mapping[str, Proof], cases: list[Case]) -> dict[str, Failure]:
        tasks = [
            self._task(case, step, claims)
            # The largest go first, so that no core idles at the end.
            for case in reversed(cases)
            for step in (OPENING, ANY_STATE, *self.spec.actions)
            if (claims := [proof.claim for proof in proofs.values() if (case, step) not in proof.results])
        ]
        failures: dict[str, Failure] = {}
        vacuous: dict[str, Failure] = {}
        results = self.job.workers.map(discharge, tasks)
        for task in tasks:
            where = ", ".join(filter(None, [task.step, task.case.label]))
            self.job.progress(f"proving {self.spec.name}: {where}")
            for id, result in next(results).items():
                if result.kind == "proved":
                    proofs[id].results[task.case, task.step] = result
                else:
                    kept = vacuous if result.kind == "vacuous" else failures
                    kept.setdefault(id, Failure(proofs[id].claim, task.case, task.step, result))
        # One false invariant makes every proof that assumes it look empty. Those get another try without it.
        return failures or vacuous

    def _mark_those_true_by_type(self, proofs: Mapping[str, Proof]) -> None:
        claims = [
            each.claim for each in proofs.values() if each.claim.theorem.kind in ("invariant", "transition")
        ]
        claims = [claim for claim in claims if not claim.theorem.is_helper]
        for case in self.plan.cases:
            results = discharge(
                replace(self._task(case, ANY_STATE, claims), witness=None, question="by type")
            )
            claims = [claim for claim in claims if results[claim.theorem.id].kind == "proved"]
        for claim in claims:
            proofs[claim.theorem.id].by_type = True
