"""The order in which a run tries its methods: the cheap before the dear, and all parameters before some."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from rulewright.frontend.formulas import Names
from rulewright.infer.helpers import with_ranking
from rulewright.ir.analysis import body_of, showing_actions
from rulewright.ir.nodes import Op, walk
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import GAME_ENDS, Theorem
from rulewright.prove.cases import Plan, boards_of_any_size, ordinary_plan, parameters_sizing, plan
from rulewright.prove.exhausting import Visit, every_setup, visit
from rulewright.prove.induction import Attempt, Failure, Induction, Job, uses_of, with_what_they_use
from rulewright.prove.lemmas import unproved_lemma
from rulewright.prove.reasons import Tried, undecided
from rulewright.prove.refuting import SEARCH_MOVES, refute
from rulewright.prove.solvers import OutOfTime, check_time
from rulewright.prove.verdicts import Verdict, explored, proved, refuted
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup, broken_by
from rulewright.support.errors import RulewrightError

#: At the usual effort: the moves played, and the states visited, before the solver starts, and once it has failed.
_MOVES, _STATES = (40_000, SEARCH_MOVES), (200_000, 4_000_000)
_BRIEF_PLAY = 2_000
#: The new helpers that one theorem may bring in, in an attempt.
_GUESSES = 40
#: A failure of these kinds may be due to the number of parameters.
_TOO_MUCH = ("limit", "out of time")


class Run:
    def __init__(
        self,
        job: Job,
        setup: Setup,
        given: dict[str, Json],
        only: Collection[str] | None,
        effort: float,
        tell: Callable[[Verdict], None],
    ) -> None:
        """With no effort, it seeks neither helpers nor rare games."""
        self.job, self.setup, self.given, self.effort, self._tell = job, setup, given, effort, tell
        self.spec = spec = job.spec
        named = only or [id for id, each in spec.theorems.items() if not each.is_inferred]
        self.wanted = {id: each for id, each in spec.theorems.items() if id in named}
        usable = with_what_they_use(spec.theorems, named, lambda each: uses_of(spec, each))
        #: They are proved only if a wanted one needs them.
        self.spare = {id: each for id, each in spec.theorems.items() if id in usable and id not in named}
        self.settled: dict[str, Verdict] = {}
        #: Proofs for fewer parameters, which stand unless one for all is found.
        self.narrowed: dict[str, Verdict] = {}
        self.failures: dict[str, Failure] = {}
        self.tried = Tried()
        #: False once the solver has failed or given up, which it may not do another time.
        self.would_repeat = True
        self._inductions: list[Induction] = []

    def verdicts(self) -> list[Verdict]:
        """Those that are settled so far: in the order of the text, and then the inferred helpers that they use."""
        found = self.narrowed | self.settled
        asked = [id for id, each in found.items() if id in self.wanted or self._is_worth_telling(each)]
        shown = with_what_they_use(found, asked, lambda each: each.uses)
        declared, waived = broken_by(self.spec, self.job.readings), self.spec.waived
        return [
            replace(found[id], expected=id in declared, waived=id in waived)
            for id in dict.fromkeys([*self.spec.theorems, *found])
            if id in shown
        ]

    def _is_worth_telling(self, verdict: Verdict) -> bool:
        """Of one that was not asked for: that it fails, though a wanted theorem was written to use it."""
        theorem, spec = verdict.theorem, self.spec
        named = with_what_they_use(
            spec.theorems, self.wanted, lambda it: () if it.range_of else uses_of(spec, it)
        )
        return verdict.outcome != "proved" and theorem.id in named and not theorem.is_inferred

    def settle(self, *, prefers_induction: bool) -> None:
        general, whole = self._induction(plan(self.setup, self.given, grounded=False)), Visit()
        with suppress(OutOfTime):
            self._play(
                [*self.wanted.values(), *self.spare.values()], int(_MOVES[0] * self.effort) or _BRIEF_PLAY
            )
            self._play(
                [it for it in self._open() if it.id in broken_by(self.spec, self.job.readings)], SEARCH_MOVES
            )
            whole = self._explore(self._every_setup, _STATES[0])
            self._induce(general, 2 / 3, infers=prefers_induction or not whole.is_complete)
            if not whole.is_complete:
                self._play_on()
                whole = self._explore(self._every_setup, _STATES[1])
            if whole.is_complete:
                self._settle(
                    explored(self.setup, it, self.given, {}, whole.states) for it in self._explorable()
                )
            narrower = [self._induction(each) for each in self._narrower_plans(general.plan)]
            for induction in narrower:
                self._induce(induction, 1 / 2)
            self._explore_the_ordinary()
            for induction in (general, *narrower):
                self._induce(induction, 1, is_patient=True)
        self.tried.is_out_of_time = time.time() >= self.job.solver.deadline
        self.would_repeat &= not self.tried.is_out_of_time
        for id in dict.fromkeys([*self.wanted, *self.failures]):
            if id not in self.settled and id not in self.narrowed:
                theorem, failure = self.wanted.get(id) or self.spare[id], self.failures.get(id)
                self.settled[id] = undecided(self.setup, self.given, theorem, failure, self.tried)
        self._name_excused_moves(general)

    def _open(self) -> list[Theorem]:
        return [each for id, each in self.wanted.items() if id not in self.settled]

    def _settle(self, verdicts: Iterator[Verdict]) -> None:
        for verdict in list(verdicts):
            self.settled[verdict.theorem.id] = verdict
            if verdict.theorem.id in self.wanted:
                self._tell(verdict)

    # Play

    def _play(self, theorems: list[Theorem], moves: int, params: Mapping[str, Json] | None = None) -> None:
        job = self.job
        if theorems:
            job.progress(f"playing {job.spec.name} in search of counterexamples")
            seed, deadline = job.seed + self.tried.moves, job.solver.deadline
            found = refute(
                job.spec,
                params or self.given,
                job.readings,
                theorems,
                seed=seed,
                moves=moves,
                deadline=deadline,
            )
            self._settle(refuted(self.setup, self.spec.theorems[id], it) for id, it in found.items())
            check_time(deadline)
            self.tried.moves += moves * (params is None and len(theorems) >= len(self._open()))

    def _play_on(self) -> None:
        """With the parameters for which a step has failed, and then at length."""
        for id, failure in self.failures.items():
            if id in self.wanted and id not in self.settled and self.effort and failure.result.params:
                with suppress(RulewrightError):  # They may be too large to play.
                    self._play([self.wanted[id]], _MOVES[0] // 10, failure.result.params | self.given)
        # Helpers are looked into at length only where a theorem might need them.
        share = 1 if any(not each.is_helper for each in self._open()) else 0.1
        self._play(self._open() if self.effort else [], int(_MOVES[1] * self.effort * share))

    # Exploration

    @cached_property
    def _every_setup(self) -> list[Setup]:
        return every_setup(self.spec, self.given, self.job.readings) if self.effort else []

    def _explorable(self) -> list[Theorem]:
        return [each for each in self._open() if each.kind != "secret"]

    def _explore(self, setups: Sequence[Setup], states: int) -> Visit:
        def tick(count: int) -> None:
            check_time(self.job.solver.deadline)
            self.job.progress(f"visiting the states of {self.spec.name}: {count:,}")

        theorems = self._explorable()
        found = visit(setups if theorems else [], theorems, int(states * self.effort), tick)
        self._settle(
            refuted(self.setup, self.spec.theorems[id], it) for id, it in found.counterexamples.items()
        )
        self.tried.states = max(self.tried.states, found.states)
        return found

    def _explore_the_ordinary(self) -> None:
        """It makes a proof only of what was too much. A step that fails may show other parameters to break it."""
        if not self.effort or all(each.id in self.narrowed for each in self._explorable()):
            return
        ordinary = ordinary_plan(self.setup, self.given, grounded=True)
        setups = [Setup(self.spec, params, self.job.readings) for params in ordinary.cases.values()]
        if set(setups) != set(self._every_setup) and (found := self._explore(setups, _STATES[1])).is_complete:
            self.tried.holds_for = ordinary
            for each in self._explorable():
                if self._is_too_much(each):
                    verdict = explored(self.setup, each, ordinary.fixed, ordinary.tied, found.states)
                    self.narrowed.setdefault(each.id, self._with_its_limit(verdict))

    # Induction

    def _induction(self, plan: Plan) -> Induction:
        self._inductions.append(induction := Induction(self.job, plan, *self._inductions[:1]))
        return induction

    def _is_too_much(self, theorem: Theorem) -> bool:
        failure = self.failures.get(theorem.id)
        return failure is not None and any(each.result.kind in _TOO_MUCH for each in (failure, *failure.lost))

    def _narrower_plans(self, general: Plan) -> Iterator[Plan]:
        """The board cell by cell, the usual game for each number of players, and the usual game alone."""
        spec, plans = self.spec, [general]
        boards = boards_of_any_size(spec)
        kinds = {self.failures[each.id].result.kind for each in self._open() if each.id in self.failures}
        nodes = walk(*body_of(spec, *spec.definitions, *spec.effects))
        if (
            boards
            and kinds
            and (
                "needs grounding" in kinds
                or any(parameters_sizing(spec, board) <= self.given.keys() for board in boards)
                or any(isinstance(node, Op) and node.operator in ("row", "column") for node in nodes)
            )
        ):
            plans.append(plan(self.setup, self.given, grounded=True))
        if self.effort and any(map(self._is_too_much, self._open())):
            for given in (self.given, {*self.given, *parameters_sizing(spec, spec.players)}):
                plans.append(replace(ordinary_plan(self.setup, given, grounded=False), is_a_last_resort=True))
        for at, each in enumerate(plans[1:], start=1):
            if all(each.cases.keys() != other.cases.keys() for other in plans[:at]):
                yield each

    def _induce(
        self, induction: Induction, share: float, *, infers: bool = True, is_patient: bool = False
    ) -> None:
        """It may take this share of the time that is left."""
        job, is_general = self.job, induction is self._inductions[0]
        check_time(job.solver.deadline)
        wanted = [each for each in self._open() if is_general or each.id not in self.narrowed]
        wanted = [each for each in wanted if self._is_too_much(each) or not induction.plan.is_a_last_resort]
        if is_patient and not any(self._may_yield_to_patience(induction, each) for each in wanted):
            return
        if wanted and next(iter(induction.plan.cases)).abstract and self._unproved_lemma:
            self.would_repeat, self.tried.problem = False, self._unproved_lemma
            return
        deadline = time.time() + share * (job.solver.deadline - time.time())
        guesses = int(_GUESSES * self.effort) * infers
        spare = [each for id, each in self.spare.items() if id not in self.settled]
        for rankings in self._rankings(induction, wanted, infers=guesses > 0):
            induction.take_up(self.spec, *(each.id for each in rankings if each.formula), spare=spare)
            theorems = [each for each in wanted if each.kind != "ranking"] + rankings
            established = [each.theorem for each in self.settled.values() if each.outcome == "proved"]
            attempt = Attempt(
                induction,
                theorems,
                [*established, *induction.proved.values()],
                guesses=guesses,
                is_patient=is_patient,
                deadline=deadline,
            )
            for proof in attempt:
                verdict = proved(self.setup, proof)
                if is_general:
                    self._settle(iter([verdict]))
                else:
                    self.narrowed[proof.theorem.id] = self._with_its_limit(verdict)
            self._note(attempt.failures, is_general=is_general)
            if (
                GAME_ENDS not in attempt.failures
                or attempt.failures[GAME_ENDS].result.kind != "not inductive"
            ):
                break
            wanted = []

    @cached_property
    def _unproved_lemma(self) -> str | None:
        return unproved_lemma(self.job.solver)

    def _may_yield_to_patience(self, induction: Induction, theorem: Theorem) -> bool:
        failure = induction.failures.get(theorem.id)
        return failure is not None and any(
            it.is_spent or it.result.is_hasty for it in (failure, *failure.lost)
        )

    def _rankings(
        self, induction: Induction, wanted: Sequence[Theorem], *, infers: bool
    ) -> Iterator[list[Theorem]]:
        """`game-ends` with each ranking that is worth a try, if it is wanted."""
        ends, found = self.spec.theorems[GAME_ENDS], list[Theorem]()
        if ends in wanted and ends.function:
            found = [ends]
        elif ends in wanted and infers and GAME_ENDS not in self.spec.waived and induction.evidence:
            for text in induction.evidence.rankings:
                with suppress(Diagnostic):
                    found.append(with_ranking(ends, Names(self.spec), text))
        yield from [[each] for each in found] or [[]]

    def _note(self, failures: Mapping[str, Failure], *, is_general: bool) -> None:
        for id, failure in failures.items():
            self.would_repeat &= failure.result.kind not in ("fault", *_TOO_MUCH)
            # A step that fails says more than the news that a later attempt was too large.
            before = self.failures.get(id)
            has_a_step = before and before.result.kind == "not inductive"
            if (
                not before
                or failure.result.kind == "not inductive"
                or (is_general and not has_a_step)
                or before.result.kind == "needs grounding"
            ):
                self.failures[id] = failure

    def _with_its_limit(self, verdict: Verdict) -> Verdict:
        failure = self.failures.get(verdict.theorem.id)
        return replace(
            verdict, reason=failure.summary if failure and self._is_too_much(verdict.theorem) else ""
        )

    def _name_excused_moves(self, general: Induction) -> None:
        """What a secret claims depends on them, so they go with any verdict on it."""
        spec, actions = self.spec, self.spec.actions.items()
        telling = [
            name
            for name, it in actions
            if name in showing_actions(spec) or any(each.is_open for each in it.guards)
        ]
        for secret in (each for each in self.wanted.values() if each.kind == "secret"):
            kept = self.settled if secret.id in self.settled else self.narrowed
            induction = next((each for each in self._inductions if secret.id in each.proved), general)
            established = [*general.proved.values(), *induction.proved.values()]
            released_by = tuple(telling) if secret.is_exact else induction.excused(secret, established)
            kept[secret.id] = replace(kept[secret.id], released_by=released_by)
