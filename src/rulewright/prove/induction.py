"""Proving many theorems at once, each from those that survive.

Each step of a proof names the invariants that it has assumed. One that fails is dropped, and the steps that assumed it
are proved again without it, until none fails. So what is left is inductive, and a reading that breaks one theorem does
not take the others with it. A helper that a step has inferred joins in, and is proved or dropped like any other.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from random import Random

from rulewright.frontend.formulas import Names
from rulewright.infer.evidence import Evidence
from rulewright.infer.helpers import with_ranking
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import Spec, Theorem
from rulewright.prove.cases import Case, Plan
from rulewright.prove.claims import Claim
from rulewright.prove.discharge import discharge
from rulewright.prove.goals import Failure, Goal, uses_of, with_what_they_use
from rulewright.prove.obligations import ANY_STATE, COROLLARY, OPENING
from rulewright.prove.sampling import Witness, setups_to_sample, witnesses
from rulewright.prove.tasks import MOST_PATIENCE, Job, Result, Task

#: No step is less urgent than this.
EVERY_STEP = 2 * MOST_PATIENCE
#: A step of more queries than this is hard in itself, and not for the search of its helpers.
_MANY = 10


@dataclass(frozen=True)
class Proof:
    theorem: Theorem
    plan: Plan
    results: dict[tuple[Case, str], Result]
    by_type: bool
    #: The actions that play never reached, so that their hypotheses were not seen to be possible.
    unplayed: tuple[str, ...]


class Induction:
    def __init__(self, job: Job, plan: Plan, guesses: int, wider: "Induction | None" = None) -> None:
        """Each theorem may bring in so many new helpers. What a `wider` one has proved holds here too."""
        self.job, self.plan, self.spec, self.guesses, self._wider = job, plan, job.spec, guesses, wider
        #: Each invariant among them is proved only if it is wanted, or if a step assumes it.
        self.goals: dict[str, Goal] = {}
        self.proved: dict[str, Theorem] = {}
        #: Evidence is not gathered until a step has failed for want of a helper.
        self._needs_evidence = self._seeks_a_ranking = False
        self._too_hard: dict[str, str] = {}

    def add(self, theorems: Iterable[Theorem]) -> None:
        steps = (OPENING, ANY_STATE, *self.spec.actions)
        for theorem in (each for each in theorems if each.id not in self.goals):
            wider = self._wider and self._wider.goals.get(theorem.id)
            self.goals[theorem.id] = Goal(theorem, steps, last=dict(wider.last) if wider else {})

    def drop(self, ids: Iterable[str]) -> None:
        """These have been refuted."""
        for goal in (self.goals[id] for id in ids if id in self.goals):
            refuted = Failure(goal.theorem, next(iter(self.plan.cases)), ANY_STATE, Result("not inductive"))
            goal.failure, goal.is_corollary = goal.failure or refuted, False

    def restate(self, spec: Spec, id: str) -> None:
        """Goes on with a spec that differs in this theorem alone. What has assumed the old one is proved again."""
        self.spec, self.job = spec, replace(self.job, spec=spec)
        for goal in self.goals.values():
            if any(each.id == id for result in goal.results.values() for each in result.uses):
                self.goals, self.proved = {}, {}
        self.goals.pop(id, None)
        self.proved.pop(id, None)
        self.add([spec.theorems[id]])

    def prove(
        self, wanted: Collection[str], urgency: float = EVERY_STEP, deadline: float = inf
    ) -> Iterator[Proof]:
        """Each proof as soon as it is complete, with all that it assumes. It goes on from where it last stopped.

        It leaves the steps whose `_urgency` is above the given one.
        """
        first, *others = self.plan.cases
        self.proved |= self._wider.proved if self._wider else {}
        while True:
            self._forget_what_is_lost()
            self._do_without_hard_ranges()
            #: For each step that is due, a wanted theorem that needs it and has guesses left, if any.
            due, complete = dict[tuple[str, Case, str], Goal | None](), dict[str, Goal]()
            for root in (self.goals[id] for id in wanted if self._is_open(id)):
                needed = self._needed_by(root)
                # The first case is the smallest, and whatever fails mostly fails there, where it costs least.
                lacking = [(it.theorem.id, *place) for it in needed for place in it.lacking([first])]
                lacking = lacking or [
                    (it.theorem.id, *place) for it in needed for place in it.lacking(others)
                ]
                complete |= {} if lacking else {each.theorem.id: each for each in needed}
                for step in lacking:
                    due[step] = due.get(step) or (root if root.guesses < self.guesses else None)
            self.proved |= {id: each.theorem for id, each in complete.items()}
            yield from self._proofs(complete.values())
            least = min(map(self._urgency, due), default=inf)
            if least > 0 and not self._seeks_a_ranking:
                # That takes evidence, for which the easy verdicts should not wait.
                self._seeks_a_ranking = True
                continue
            if least > urgency or time.time() >= deadline:
                return
            self._take_steps({it: due[it] for it in due if self._urgency(it) == least}, deadline)

    def obstacle(self, id: str) -> Failure | None:
        """Why a theorem is not proved: a step of its own, or else one that needs an invariant which is not."""
        if not (goal := self.goals.get(id)):
            return None
        waiting = {it.theorem.id: each for it in self._needed_by(goal)[1:] for each in it.deferred.values()}
        lost = tuple((goal.lost | waiting).values())
        if own := goal.failure or next(iter(goal.deferred.values()), None):
            return replace(own, lost=lost)
        for (case, step), result in goal.results.items():
            for used in (each for each in result.uses if each.id != id and each.id not in self.proved):
                if waiting.keys() & {each.theorem.id for each in self._needed_by(self.goals[used.id])}:
                    name = "an inferred helper" if used.is_inferred else used.id
                    stuck = Result(
                        "limit", f"{name}, which is not proved, is needed", uses=result.uses, is_hasty=True
                    )
                    return Failure(goal.theorem, case, ANY_STATE if step == COROLLARY else step, stuck, lost)
        return None

    def excused(self, secret: Theorem) -> tuple[str, ...]:
        """The actions of which a secret's `until` may excuse some move."""
        allowed = uses_of(self.spec, secret)
        assumed = tuple(it for it in self.proved.values() if it.is_inferred or it.id in allowed)
        claims, clear = [Claim(secret, assumed)], list(self.spec.actions)
        for case in self.plan.cases:
            tasks = [
                replace(self._task(case, each, claims), witness=None, question="until") for each in clear
            ]
            results = zip(clear, self.job.workers.map(discharge, tasks), strict=True)
            clear = [action for action, result in results if result[secret.id].kind == "proved"]
        return tuple(action for action in self.spec.actions if action not in clear)

    # What is known from play

    @cached_property
    def _witnesses(self) -> dict[Case, dict[str | None, Witness]]:
        job, cases = self.job, self.plan.cases.items()
        return {case: witnesses(job.spec, params, job.readings, Random(job.seed)) for case, params in cases}

    @cached_property
    def _evidence(self) -> Evidence | None:
        job, self._needs_evidence = self.job, True
        if self._wider:
            return self._wider._evidence
        job.progress(f"playing {self.spec.name} in search of helpers")
        setups = setups_to_sample(self.spec, [*self.plan.cases.values()], job.readings, Random(job.seed))
        return Evidence(setups, job.seed, job.solver.deadline) if setups else None

    @cached_property
    def _rankings(self) -> list[str]:
        """Those that have not been tried."""
        return list(self._evidence.rankings) if self._evidence else []

    # Which steps are due

    def _is_open(self, id: str) -> bool:
        if id in self.proved:
            return False
        if self._seeks_a_ranking and self.guesses and id not in self.spec.waived:
            self._infer_ranking(id)
        goal = self.goals[id]
        has_a_formula = goal.theorem.kind == "no-dead-end" or self.spec.formula_of(goal.theorem) is not None
        return has_a_formula and not goal.has_failed

    def _infer_ranking(self, id: str) -> None:
        """If the spec lacks one, and again if one has failed."""
        goal = self.goals[id]
        if goal.theorem.kind != "ranking" or goal.theorem.function:
            return
        while (self.goals[id].has_failed or not self.goals[id].theorem.formula) and self._rankings:
            with suppress(Diagnostic):
                ranked = with_ranking(goal.theorem, Names(self.spec), self._rankings.pop(0))
                self.goals[id] = Goal(ranked, goal.every_step, guesses=goal.guesses)

    def _urgency(self, due: tuple[str, Case, str]) -> float:
        """The patience that a step takes. A secret takes two copies of all the rules, and so comes later."""
        goal = self.goals[due[0]]
        return goal.patience.get(due[2], 0) + 1.5 * (goal.theorem.kind == "secret")

    def _needed_by(self, goal: Goal) -> list[Goal]:
        """Itself first, and none that is proved."""
        ids = with_what_they_use(
            self.goals, [goal.theorem.id], lambda it: [id for id in it.uses if id not in self.proved]
        )
        return [self.goals[id] for id in ids]

    def _forget_what_is_lost(self) -> None:
        """A corollary is given up as soon as it leans on something hard, and it may fail by that. So this repeats."""
        while True:
            fallen = {
                id: it.failure
                for id, it in self.goals.items()
                if it.failure and it.has_failed and id not in self.proved
            }
            goals = [each for id, each in self.goals.items() if id not in self.proved and id not in fallen]
            for goal in goals:
                for place, result in list(goal.results.items()):
                    if lost := {each.id: fallen[each.id] for each in result.uses if each.id in fallen}:
                        goal.lost |= lost
                        del goal.results[place]
            stuck = [
                it
                for it in goals
                if it.is_corollary
                and any(each.deferred and each.theorem.is_inferred for each in self._needed_by(it))
            ]
            if not stuck:
                return
            for goal in stuck:
                goal.leave_corollary(may_return=False)

    def _do_without_hard_ranges(self) -> None:
        """A step assumes the ranges unasked. So that it does not wait for one in vain, it is taken again without."""
        goals = [each for id, each in self.goals.items() if id not in self.proved and not each.has_failed]
        hard = {each.theorem.id for each in goals if each.theorem.range_of and self._is_hard(each)}
        for goal in goals:
            unasked = hard - goal.needs - {goal.theorem.id}
            goal.results = {
                place: result
                for place, result in goal.results.items()
                if unasked.isdisjoint(each.id for each in result.uses)
            }

    def _is_hard(self, goal: Goal) -> bool:
        """Whether its proof has been put off more than once."""
        return any(it.patience[step] > 1 for it in self._needed_by(goal) for _, step in it.deferred)

    def _claim(self, goal: Goal, step: str, *, infers: bool) -> Claim:
        """It assumes what it names, the ranges, and what the step has needed before. The rest is spare."""

        def named(theorem: Theorem) -> Iterable[str]:
            return theorem.uses or ()

        theorem, last = goal.theorem, goal.last.get(step, Result("proved"))
        standing = {id: it.theorem for id, it in self.goals.items() if not it.has_failed} | self.proved
        unproved = {id: each for id, each in self.goals.items() if id not in self.proved}
        allowed = uses_of(self.spec, theorem)
        usable = [
            it for it in standing.values() if it.kind == "invariant" and (it.is_inferred or it.id in allowed)
        ]
        if step == COROLLARY:
            # Neither of two invariants may be derived from the other.
            usable = [
                it for it in usable if it.id not in unproved or not (it.uses or unproved[it.id].is_corollary)
            ]
        ranges = {it.id: unproved.get(it.id) for it in usable if it.range_of}
        easy = [id for id, it in ranges.items() if not (it and (it.deferred or self._is_hard(it)))]
        at_once = {
            theorem.id,
            *named(theorem),
            *easy,
            *(each.id for each in last.uses if not each.range_of or each.id in goal.needs),
        }
        assumed = [each for each in usable if each.id in at_once]
        assumed += [
            each for each in last.uses if each.formula and each.id not in self.goals and each not in assumed
        ]
        earlier = [
            each
            for each in assumed
            if each.id in named(theorem)
            and theorem.id not in with_what_they_use(self.spec.theorems, [each.id], named)
        ]
        tried = tuple(
            pair
            for pair in last.tried
            if pair[0] in usable or (pair[0].formula and pair[0].id not in self.goals)
        )
        spare = tuple(each for each in usable if each not in assumed)
        return Claim(theorem, tuple(assumed), tuple(earlier), spare, infers, tried)

    # Taking them

    def _task(self, case: Case, step: str, claims: list[Claim]) -> Task:
        job = self.job
        witness = self._witnesses[case].get(step if step in self.spec.actions else None)
        return Task(
            job.spec, job.readings, case, step, claims, witness, job.solver, job.cache, job.keeps_scripts
        )

    def _take_steps(self, due: Mapping[tuple[str, Case, str], Goal | None], deadline: float) -> None:
        (patience,) = {self.goals[id].patience.get(step, 0) for id, _, step in due}
        groups, cases = defaultdict[tuple[Case, str, str], list[Claim]](list), list(self.plan.cases)
        # The largest go first, so that no core idles at the end. A hard claim gets a task of its own.
        for (id, case, step), payer in sorted(due.items(), key=lambda each: -cases.index(each[0][1])):
            groups[case, step, id if patience else ""].append(
                self._claim(self.goals[id], step, infers=payer is not None)
            )
        evidence = self._evidence if self._needs_evidence and any(due.values()) else None
        rejected = {id for id, each in self.goals.items() if each.has_failed}
        solver = replace(self.job.solver, deadline=min(deadline, self.job.solver.deadline))
        tasks = [
            replace(
                self._task(case, step, claims),
                patience=patience,
                evidence=evidence,
                rejected=rejected,
                too_hard=dict(self._too_hard),
                solver=solver,
            )
            for (case, step, _), claims in groups.items()
        ]
        failures, advanced, had_evidence = list[Failure](), list[Failure](), self._needs_evidence
        results = self.job.workers.map(discharge, tasks)
        for task in tasks:
            self.job.progress(
                f"proving {self.spec.name}: {', '.join(filter(None, [task.step, task.case.label]))}"
            )
            answers = next(results)
            for claim in task.claims:
                id = claim.theorem.id
                goal, payer, result = self.goals[id], due[id, task.case, task.step], answers[id]
                goal.needs |= {each.id for each in result.uses if each not in claim.assumed}
                goal.last[task.step] = result
                self._too_hard |= result.too_hard
                if result.kind == "proved":
                    self._keep(goal, task, result, payer)
                elif result.wants_helpers and not had_evidence and task.step != COROLLARY:
                    self._needs_evidence = True  # The step is taken again, with it.
                else:
                    failures.append(Failure(goal.theorem, task.case, task.step, result))
                    advanced += failures[-1:] if {*result.uses} - {*claim.assumed} else []
        # One false invariant makes every proof that assumes it look empty. Those get another try without it.
        for failure in [each for each in failures if each.result.kind != "vacuous"] or failures:
            self._set_back(
                self.goals[failure.theorem.id],
                failure,
                patience,
                is_late=time.time() >= solver.deadline,
                has_advanced=failure in advanced,
            )

    def _keep(self, goal: Goal, task: Task, result: Result, payer: Goal | None) -> None:
        goal.results[task.case, task.step] = result
        goal.deferred.pop((task.case, task.step), None)
        # Unless it took many queries, the work has gone into the search, which the other cases are spared.
        goal.patience[task.step] = task.patience if result.obligations > _MANY else min(task.patience, 1)
        new = [each for each in result.uses if each.id not in self.goals and each.id not in self.proved]
        self.add(new)
        if payer:
            payer.guesses += len(new)

    def _set_back(
        self, goal: Goal, failure: Failure, patience: int, *, is_late: bool, has_advanced: bool
    ) -> None:
        theorem, step, place = goal.theorem, failure.step, (failure.case, failure.step)
        if step == COROLLARY:
            goal.leave_corollary(may_return=failure.result.is_hasty and patience < MOST_PATIENCE - 1)
            goal.patience[step] = patience + 1
            return
        # There are other helpers to try, so one gets less patience than a theorem.
        if failure.result.is_hasty and (is_late or patience < MOST_PATIENCE - theorem.is_inferred):
            goal.deferred[place], goal.patience[step] = failure, patience + (not is_late and not has_advanced)
        else:
            goal.failure = goal.failure or failure
            goal.deferred.pop(place, None)
        is_worth_a_try = failure.result.kind == "limit" or not failure.result.is_hasty
        if (
            theorem.kind == "invariant"
            and is_worth_a_try
            and not (theorem.uses or theorem.is_inferred or goal.was_corollary)
        ):
            goal.is_corollary = goal.was_corollary = True

    def _proofs(self, goals: Collection[Goal]) -> Iterator[Proof]:
        theorems = [each.theorem for each in goals if not each.theorem.is_helper]
        claims = [Claim(each, ()) for each in theorems if each.kind in ("invariant", "transition")]
        for case in self.plan.cases:
            if claims:
                results = discharge(
                    replace(self._task(case, ANY_STATE, claims), witness=None, question="by type")
                )
                claims = [claim for claim in claims if results[claim.theorem.id].kind == "proved"]
        for goal in goals:
            played = {action for found in self._witnesses.values() for action in found}
            steps = {
                (case, step): goal.results[case, step] for case in self.plan.cases for step in goal.steps
            }
            shown = {step for (_, step), result in steps.items() if result.obligations}
            unplayed = tuple(action for action in self.spec.actions if action in shown - played)
            yield Proof(goal.theorem, self.plan, steps, Claim(goal.theorem, ()) in claims, unplayed)
