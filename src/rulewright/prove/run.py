"""The order in which a run tries its methods: the cheap before the dear, and all parameters before some."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from rulewright.ir.analysis import body_of, showing_actions
from rulewright.ir.nodes import Op, walk
from rulewright.ir.spec import Theorem
from rulewright.prove.cases import Plan, boards_of_any_size, ordinary_plan, parameters_sizing, plan
from rulewright.prove.exhausting import Visit, every_setup, visit
from rulewright.prove.goals import Failure, uses_of, with_what_they_use
from rulewright.prove.induction import EVERY_STEP, Induction
from rulewright.prove.lemmas import unproved_lemma
from rulewright.prove.reasons import Tried, undecided
from rulewright.prove.refuting import SEARCH_MOVES, refute
from rulewright.prove.solvers import OutOfTime, check_time
from rulewright.prove.tasks import Job
from rulewright.prove.verdicts import Verdict, explored, proved, refuted
from rulewright.search.parameters import cost_of_a_move
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup, broken_by
from rulewright.support.errors import RulewrightError

#: At the usual effort: the moves played, and the states visited, before the solver starts, and once it has failed.
_MOVES, _STATES = (40_000, SEARCH_MOVES), (200_000, 4_000_000)
_BRIEF_PLAY = 2_000
#: The new helpers that one theorem may bring in.
_GUESSES = 50
#: The share of the time that is left which a proof for all parameters may take, before others get a turn.
_SHARE = 0.75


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
        self.tried, self._looked_into = Tried(), set[str]()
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
        theorem = verdict.theorem
        return verdict.outcome != "proved" and theorem.id in self._written_for and not theorem.is_inferred

    @cached_property
    def _written_for(self) -> list[str]:
        spec = self.spec
        return with_what_they_use(
            spec.theorems, self.wanted, lambda it: () if it.range_of else uses_of(spec, it)
        )

    def settle(self, *, prefers_induction: bool) -> None:
        general, deadline = (
            Induction(self.job, plan(self.setup, self.given, grounded=False), 0),
            self.job.solver.deadline,
        )
        self._inductions.append(general)
        with suppress(OutOfTime):
            self._try_everything(general, prefers_induction=prefers_induction)
        self.would_repeat &= time.time() < deadline
        for id, theorem in (self.wanted | self.spare).items():
            failure = self._failure(id)
            if id not in self.settled and (failure or id in self.wanted) and not theorem.is_inferred:
                kinds = {each.result.kind for each in (failure, *failure.lost)} if failure else set()
                self.would_repeat &= not kinds & {"fault", "limit"}
                if id not in self.narrowed:
                    self.settled[id] = undecided(self.setup, self.given, theorem, failure, self.tried)
        self._name_excused_moves()

    def _try_everything(self, general: Induction, *, prefers_induction: bool) -> None:
        declared = broken_by(self.spec, self.job.readings)
        self._play(
            [*self.wanted.values(), *self.spare.values()],
            int(_MOVES[0] * self.effort / cost_of_a_move(self.setup)) or _BRIEF_PLAY,
        )
        self._play([each for each in self._open() if each.id in declared], SEARCH_MOVES)
        whole = self._explore(self._every_setup, _STATES[0])
        if prefers_induction or not whole.is_complete:
            general.guesses = int(_GUESSES * self.effort)
        if whole.is_complete:
            self._induce(general, int(prefers_induction), _SHARE)
        for urgency in (1, 2):
            if not whole.is_complete:
                self._induce(general, urgency, _SHARE)
                whole = self._look_further()
        if whole.is_complete:
            self._settle(explored(self.setup, it, self.given, {}, whole.states) for it in self._explorable())
            general.guesses = int(_GUESSES * self.effort)
        self._induce(general, share=_SHARE)
        self._inductions += [
            Induction(self.job, it, general.guesses, general) for it in self._narrower_plans(general.plan)
        ]
        self._explore_the_ordinary()
        for urgency in (2, EVERY_STEP):
            for induction in self._inductions[1:]:
                self._induce(induction, urgency, _SHARE)
        for induction in self._inductions:
            self._induce(induction)

    def _open(self) -> list[Theorem]:
        return [each for id, each in self.wanted.items() if id not in self.settled]

    def _settle(self, verdicts: Iterable[Verdict]) -> None:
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
            self.tried.moves = max(self.tried.moves, moves * (params is None))

    def _look_further(self) -> Visit:
        """If a proof is stuck: plays with the parameters for which it is, plays at length, and visits more states."""
        theorems = [each for each in self._open() if each.id not in self._looked_into]
        if not self.effort or not any(
            self._failure(it.id) or not self.spec.formula_of(it) for it in theorems
        ):
            return Visit()
        self._looked_into |= {each.id for each in theorems}
        for theorem in theorems:
            if (failure := self._failure(theorem.id)) and failure.result.params:
                with suppress(RulewrightError):  # They may be too large to play.
                    self._play([theorem], _MOVES[0] // 10, failure.result.params | self.given)
        # Helpers are looked into at length only where a theorem might need them.
        share = 1 if any(not each.is_helper for each in theorems) else 0.1
        self._play([it for it in theorems if it.id not in self.settled], int(_MOVES[1] * self.effort * share))
        return self._explore(self._every_setup, _STATES[1])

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
        try:
            setups = [Setup(self.spec, params, self.job.readings) for params in ordinary.cases.values()]
        except RulewrightError:  # The defaults may not be allowed for some number of players.
            return
        if set(setups) != set(self._every_setup) and (found := self._explore(setups, _STATES[1])).is_complete:
            self.tried.holds_for = ordinary
            for each in self._explorable():
                if self._is_too_much(each):
                    verdict = explored(self.setup, each, ordinary.fixed, ordinary.tied, found.states)
                    self.narrowed.setdefault(each.id, self._with_its_limit(verdict))

    # Induction

    def _failure(self, id: str) -> Failure | None:
        """A step that fails says more than the news that a board of one size is too large."""
        found = [each for induction in self._inductions if (each := induction.obstacle(id))]
        order = {"not inductive": 0, "needs grounding": 2}
        return min(found, key=lambda each: order.get(each.result.kind, 1), default=None)

    def _is_too_much(self, theorem: Theorem) -> bool:
        """Whether the proof for all parameters has stopped at a limit, and not at a state."""
        failure = self._inductions[0].obstacle(theorem.id)
        return failure is not None and failure.result.kind == "limit"

    def _narrower_plans(self, general: Plan) -> Iterator[Plan]:
        """The board cell by cell, the usual game for each number of players, and the usual game alone."""
        spec, plans = self.spec, [general]
        boards = boards_of_any_size(spec)
        kinds = {failure.result.kind for each in self._open() if (failure := self._failure(each.id))}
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

    def _induce(self, induction: Induction, urgency: float = EVERY_STEP, share: float = 1) -> None:
        """It may take this share of the time that is left."""
        job, is_general = self.job, induction is self._inductions[0]
        check_time(job.solver.deadline)
        wanted = [each for each in self._open() if is_general or each.id not in self.narrowed]
        wanted = [each for each in wanted if self._is_too_much(each) or not induction.plan.is_a_last_resort]
        if wanted and next(iter(induction.plan.cases)).abstract and self._unproved_lemma:
            self.would_repeat, self.tried.problem = False, self._unproved_lemma
            return
        induction.add(each for id, each in (self.wanted | self.spare).items() if id not in self.settled)
        induction.proved |= {
            id: each.theorem for id, each in self.settled.items() if each.outcome == "proved"
        }
        induction.drop(id for id, each in self.settled.items() if each.outcome == "refuted")
        deadline = time.time() + share * (job.solver.deadline - time.time())
        for proof in induction.prove([each.id for each in wanted], urgency, deadline):
            verdict = proved(self.setup, proof)
            if is_general:
                self._settle([verdict])
            else:
                self.narrowed[proof.theorem.id] = self._with_its_limit(verdict)

    @cached_property
    def _unproved_lemma(self) -> str | None:
        return unproved_lemma(self.job.solver)

    def _with_its_limit(self, verdict: Verdict) -> Verdict:
        failure = self._inductions[0].obstacle(verdict.theorem.id)
        return (
            replace(verdict, reason=failure.summary)
            if failure and failure.result.kind == "limit"
            else verdict
        )

    def _name_excused_moves(self) -> None:
        """What a secret claims depends on them, so they go with any verdict on it."""
        spec, actions = self.spec, self.spec.actions.items()
        telling = [
            name
            for name, it in actions
            if name in showing_actions(spec) or any(each.is_open for each in it.guards)
        ]
        for secret in (each for each in self.wanted.values() if each.kind == "secret"):
            kept = self.settled if secret.id in self.settled else self.narrowed
            induction = next(
                (each for each in self._inductions if secret.id in each.proved), self._inductions[0]
            )
            released_by = tuple(telling) if secret.is_exact else induction.excused(secret)
            kept[secret.id] = replace(kept[secret.id], released_by=released_by)
