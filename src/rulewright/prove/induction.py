"""Proving many theorems at once, each from those that survive.

Each step of a proof names the invariants that it has assumed. One that fails is dropped, and the steps that assumed it
are proved again without it, until none fails. So what is left is inductive, and a reading that breaks one theorem does
not take the others with it. A helper that a step has inferred joins in, and is proved or dropped like any other.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from random import Random
from typing import TypeVar

from rulewright.infer.evidence import Evidence
from rulewright.ir.spec import Spec, Theorem
from rulewright.prove.cases import Case, Plan
from rulewright.prove.claims import Claim
from rulewright.prove.discharge import Result, Task, discharge
from rulewright.prove.obligations import ANY_STATE, OPENING
from rulewright.prove.sampling import Witness, setups_to_sample, witnesses
from rulewright.prove.solvers import Solver
from rulewright.support.cache import Cache
from rulewright.workers.pool import Workers

_Item = TypeVar("_Item")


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


@dataclass(frozen=True)
class Proof:
    theorem: Theorem
    plan: Plan
    results: dict[tuple[Case, str], Result]
    by_type: bool
    #: The actions that play never reached, so that their hypotheses were not seen to be possible.
    unplayed: tuple[str, ...]


@dataclass(frozen=True)
class Failure:
    theorem: Theorem
    case: Case
    step: str
    result: Result
    #: The invariants that its proof had assumed before they failed.
    lost: tuple["Failure", ...] = field(default=(), repr=False)
    #: Whether it has used up its guesses.
    is_spent: bool = False

    @property
    def summary(self) -> str:
        place = {OPENING: "at the opening", ANY_STATE: "between moves"}.get(
            self.step, f"across `{self.step}`"
        )
        case = f" ({self.case.label})" if self.case.label else ""
        match self.result.kind:
            case "not inductive" if self.step == OPENING:
                return f"not shown to hold {place}{case}"
            case "not inductive" if self.step == ANY_STATE:
                what = "nobody can move" if self.theorem.kind == "no-dead-end" else "it fails"
                return f"the invariants allow a state in which {what}{case}"
            case "not inductive":
                return f"not inductive {place}{case}"
            case "vacuous":
                return (
                    f"a played position does not meet the hypotheses {place}{case}, so the proof may be empty"
                )
        return f"{self.result.details} {place}{case}"


def uses_of(spec: Spec, theorem: Theorem) -> list[str]:
    """The invariants that a theorem's proof may assume. The declared ranges are always among them."""
    return [
        each.id
        for each in spec.invariants
        if each.range_of or each.is_inferred or theorem.uses is None or each.id in (*theorem.uses, theorem.id)
    ]


def with_what_they_use(
    known: Mapping[str, _Item], ids: Iterable[str], uses: Callable[[_Item], Iterable[str]]
) -> set[str]:
    found, pending = set(), list(ids)
    while pending:
        if (id := pending.pop()) not in found:
            found.add(id)
            pending += uses(known[id])
    return found


class Induction:
    """It keeps what each step has shown, so that a later attempt with more patience repeats nothing."""

    def __init__(self, job: Job, plan: Plan, wider: "Induction | None" = None) -> None:
        """It shares the evidence of one that covers more parameters."""
        self.job, self.plan, self.spec, self._wider = job, plan, job.spec, wider
        self.steps = (OPENING, ANY_STATE, *self.spec.actions)
        self.results = defaultdict[str, dict[tuple[Case, str], Result]](dict)
        #: The invariants that are proved only if some step assumes them, such as the inferred helpers.
        self.spare: dict[str, Theorem] = {}
        self.proved: dict[str, Theorem] = {}
        self.failures: dict[str, Failure] = {}
        #: Whether a step has failed for want of a helper. Evidence is not gathered before.
        self.needs_evidence = False

    def take_up(self, spec: Spec, *changed: str, spare: Iterable[Theorem]) -> None:
        """Goes on with a spec that has the same rules, but other formulas for the changed theorems."""
        self.spec, self.job = spec, replace(self.job, spec=spec)
        self.spare = {it.id: it for it in (*spare, *(each for each in self.spare.values() if each.formula))}
        for id in changed:
            for kept in (self.results, self.proved, self.failures):
                kept.pop(id, None)

    @cached_property
    def witnesses(self) -> dict[Case, dict[str | None, Witness]]:
        job, cases = self.job, self.plan.cases.items()
        return {case: witnesses(job.spec, params, job.readings, Random(job.seed)) for case, params in cases}

    @cached_property
    def evidence(self) -> Evidence | None:
        if self._wider:
            return self._wider.evidence
        job = self.job
        job.progress(f"playing {self.spec.name} in search of helpers")
        setups = setups_to_sample(self.spec, [*self.plan.cases.values()], job.readings, Random(job.seed))
        self.needs_evidence = True
        return Evidence(setups, job.seed) if setups else None

    def excused(self, secret: Theorem, established: Collection[Theorem]) -> tuple[str, ...]:
        """The actions of which a secret's `until` may excuse some move."""
        allowed = uses_of(self.spec, secret)
        assumed = tuple(each for each in established if each.id in allowed or each.is_inferred)
        claims, clear = [Claim(secret, assumed)], list(self.spec.actions)
        for case in self.plan.cases:
            tasks = [replace(self.task(case, each, claims), witness=None, question="until") for each in clear]
            results = zip(clear, self.job.workers.map(discharge, tasks), strict=True)
            clear = [action for action, result in results if result[secret.id].kind == "proved"]
        return tuple(action for action in self.spec.actions if action not in clear)

    def task(self, case: Case, step: str, claims: list[Claim]) -> Task:
        job = self.job
        witness = self.witnesses[case].get(step if step in self.spec.actions else None)
        return Task(
            job.spec, job.readings, case, step, claims, witness, job.solver, job.cache, job.keeps_scripts
        )

    def proofs(self, theorems: Collection[Theorem]) -> Iterator[Proof]:
        """Of theorems whose steps have all been proved."""
        claims = [
            Claim(it, ()) for it in theorems if it.kind in ("invariant", "transition") and not it.is_helper
        ]
        for case in self.plan.cases:
            if claims:
                results = discharge(
                    replace(self.task(case, ANY_STATE, claims), witness=None, question="by type")
                )
                claims = [claim for claim in claims if results[claim.theorem.id].kind == "proved"]
        played = {action for found in self.witnesses.values() for action in found}
        for theorem in theorems:
            results = {
                (case, step): self.results[theorem.id][case, step]
                for case in self.plan.cases
                for step in self.steps
            }
            steps = {step for (_, step), result in results.items() if result.obligations}
            unplayed = tuple(action for action in self.spec.actions if action in steps - played)
            yield Proof(theorem, self.plan, results, Claim(theorem, ()) in claims, unplayed)


class Attempt:
    """One go at some theorems, in which each may bring in so many new helpers."""

    def __init__(
        self,
        induction: Induction,
        wanted: Iterable[Theorem],
        established: Iterable[Theorem],
        *,
        guesses: int,
        is_patient: bool,
        deadline: float = inf,
    ) -> None:
        self._induction, self._spec, self._job = induction, induction.spec, induction.job
        self._established = {each.id: each for each in established}
        self._wanted = {each.id: each for each in wanted if each.id not in self._established}
        self._guesses, self._is_patient = guesses, is_patient
        self._solver = replace(self._job.solver, deadline=min(deadline, self._job.solver.deadline))
        self._spent = Counter[str]()
        self._lost = defaultdict[str, dict[str, Failure]](dict)
        #: Those of the spec's own theorems.
        self.failures: dict[str, Failure] = {}
        for id, failure in list(induction.failures.items()):
            self._lost[id] = {each.theorem.id: each for each in failure.lost}
            if id in self._wanted or (is_patient and (failure.result.is_hasty or failure.is_spent)):
                del induction.failures[id]

    def __iter__(self) -> Iterator[Proof]:
        """Each proof as soon as it is complete, with all that it assumes."""
        induction = self._induction
        first, *others = induction.plan.cases
        while True:
            self._forget_what_is_lost()
            due = defaultdict[Case, dict[str, Theorem]](dict)
            #: For each theorem that is due, a wanted one that needs it and has guesses left.
            payers, complete = dict[str, str](), dict[str, Theorem]()
            for id, theorem in self._wanted.items():
                needed = self._needed_by(theorem)
                # The first case is the smallest, and whatever fails mostly fails there, where it costs least.
                lacking = self._lacking(needed, [first]) or self._lacking(needed, others)
                complete |= {} if lacking else needed
                for case, each in lacking:
                    due[case][each.id] = each
                    if self._spent[id] < self._guesses:
                        payers.setdefault(each.id, id)
            self._established |= complete
            induction.proved |= complete
            self._wanted = {id: each for id, each in self._wanted.items() if id not in complete}
            yield from induction.proofs(complete.values())
            if not due:
                return
            self._take_steps(due, payers)

    @property
    def _alive(self) -> dict[str, Theorem]:
        induction = self._induction
        spare = {id: each for id, each in induction.spare.items() if id not in induction.failures}
        return self._established | self._wanted | spare

    def _forget_what_is_lost(self) -> None:
        alive, fallen = self._alive, self._induction.failures
        for id in alive.keys() - self._established.keys():
            results = self._induction.results[id]
            for place, result in list(results.items()):
                if lost := [each.id for each in result.uses if each.id not in alive]:
                    self._lost[id] |= {each: fallen[each] for each in lost if each in fallen}
                    del results[place]

    def _needed_by(self, theorem: Theorem) -> dict[str, Theorem]:
        found, pending = dict[str, Theorem](), [theorem]
        while pending:
            if (each := pending.pop()).id not in found and each.id not in self._established:
                found[each.id] = each
                pending += (it for result in self._induction.results[each.id].values() for it in result.uses)
        return found

    def _lacking(self, theorems: Mapping[str, Theorem], cases: list[Case]) -> list[tuple[Case, Theorem]]:
        results, steps = self._induction.results, self._induction.steps
        pairs = ((case, each) for case in cases for each in theorems.values())
        return [(case, it) for case, it in pairs if any((case, step) not in results[it.id] for step in steps)]

    def _claim(self, theorem: Theorem, step: str, alive: Mapping[str, Theorem], *, infers: bool) -> Claim:
        """What it names is assumed from the start, and so is what the same step has needed in another case."""

        def named(theorem: Theorem) -> Iterable[str]:
            return theorem.uses or ()

        allowed = uses_of(self._spec, theorem)
        usable = [
            it for it in alive.values() if it.kind == "invariant" and (it.id in allowed or it.is_inferred)
        ]
        results = self._induction.results[theorem.id].items()
        hinted = {each.id for (_, its_step), result in results if its_step == step for each in result.uses}
        at_once = {theorem.id, *named(theorem), *hinted}
        usable.sort(key=lambda each: (each.is_inferred, each.id))
        assumed = [each for each in usable if each.range_of or each.id in at_once]
        earlier = [
            each
            for each in assumed
            if each.id in named(theorem)
            and theorem.id not in with_what_they_use(self._spec.theorems, [each.id], named)
        ]
        spare = tuple(each for each in usable if each not in assumed)
        return Claim(theorem, tuple(assumed), tuple(earlier), spare, infers)

    def _take_steps(self, due: Mapping[Case, Mapping[str, Theorem]], payers: Mapping[str, str]) -> None:
        induction, alive, tasks = self._induction, self._alive, []
        evidence = induction.evidence if induction.needs_evidence and payers else None
        # The largest go first, so that no core idles at the end.
        for case in reversed(induction.plan.cases):
            for step in induction.steps:
                left = [
                    it for id, it in due.get(case, {}).items() if (case, step) not in induction.results[id]
                ]
                if claims := [self._claim(each, step, alive, infers=each.id in payers) for each in left]:
                    task = induction.task(case, step, claims)
                    tasks.append(
                        replace(
                            task,
                            is_patient=self._is_patient,
                            evidence=evidence,
                            rejected={*induction.failures},
                            solver=self._solver,
                        )
                    )
        failures, vacuous = dict[str, Failure](), dict[str, Failure]()
        results, had_evidence = self._job.workers.map(discharge, tasks), induction.needs_evidence
        for task in tasks:
            where = ", ".join(filter(None, [task.step, task.case.label]))
            self._job.progress(f"proving {self._spec.name}: {where}")
            for claim, result in zip(task.claims, next(results).values(), strict=True):
                theorem = claim.theorem
                if result.kind == "proved":
                    induction.results[theorem.id][task.case, task.step] = result
                    for helper in (
                        it for it in result.uses if it.formula and it.id not in {*alive, *induction.spare}
                    ):
                        induction.spare[helper.id] = helper
                        self._spent[payers.get(theorem.id, "")] += 1
                elif (
                    result.kind == "not inductive"
                    and task.step != OPENING
                    and claim.infers
                    and not had_evidence
                ):
                    induction.needs_evidence = True  # The step is taken again, with it.
                else:
                    lost, is_spent = (
                        tuple(self._lost[theorem.id].values()),
                        self._guesses > 0 and not claim.infers,
                    )
                    failure = Failure(theorem, task.case, task.step, result, lost, is_spent)
                    (vacuous if result.kind == "vacuous" else failures).setdefault(theorem.id, failure)
        # One false invariant makes every proof that assumes it look empty. Those get another try without it.
        for id, failure in (failures or vacuous).items():
            self._wanted.pop(id, None)
            induction.failures[id] = failure
            self.failures |= {} if failure.theorem.is_inferred else {id: failure}
