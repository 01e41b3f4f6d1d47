"""One worker's share of a proof: the obligations of one step in one case, taken to the solver."""

from dataclasses import replace
from functools import cached_property, partial
from math import inf

from rulewright.ir.analysis import functions_called, further_steps
from rulewright.ir.types import INT
from rulewright.prove.abridging import AbridgingEncoder, SummarisingEncoder
from rulewright.prove.boards import TooLarge
from rulewright.prove.checking import Checker
from rulewright.prove.claims import Claim
from rulewright.prove.encoder import Encoder
from rulewright.prove.explanation import explain
from rulewright.prove.instances import Breadth
from rulewright.prove.obligations import COROLLARY, OPENING, Obligations
from rulewright.prove.solvers import OutOfTime, OutOfWork, check_time
from rulewright.prove.strengthening import Search, Strengthener
from rulewright.prove.symbolic import NeedsGrounding
from rulewright.prove.system import MakesEncoder, System
from rulewright.prove.tasks import MOST_PATIENCE, Result, Task
from rulewright.prove.terms import forget_terms
from rulewright.semantics.codec import Codec

#: How often one step of one claim may take on further invariants.
_MOST_SEARCHES = 12
#: For each patience: the work that one claim may take, and the share of the usual size that a formula may have.
_WORK, _SIZES = (2500, 12_000, 60_000, inf), (0.1, 1, 1, 1)


def discharge(task: Task) -> dict[str, Result]:
    """The rules are written out in full only for the claims that need more than a shorter form of them."""
    results, task = _summarised(task)
    task = replace(task, claims=[each for each in task.claims if each.theorem.id not in results])
    abridged, omitted = _results(task, partial(AbridgingEncoder, share=_SIZES[task.patience]))
    results |= abridged
    rest = [each for each in task.claims if omitted and results[each.theorem.id].kind != "proved"]
    if task.patience < MOST_PATIENCE - 1:
        return results
    claims = [replace(each, tried=results[each.theorem.id].tried) for each in rest]
    for id, result in _results(replace(task, claims=claims), Encoder)[0].items():
        if result.kind == "limit" and abridged[id].kind == "not inductive":
            note = f"The value of {', '.join(omitted)} was left unknown here: {result.details}."
            details = "\n".join(filter(None, [abridged[id].details, note]))
            result = replace(abridged[id], details=details, is_hasty=result.is_hasty)
        results[id] = result
    return results


def _summarised(task: Task) -> tuple[dict[str, Result], Task]:
    """A quick try at what has been hard. It gives the proofs, and a task that knows where not to try again."""
    spec, keys = (
        task.spec,
        {each.theorem.id: f"{task.step} {each.theorem.id} summary" for each in task.claims},
    )
    claims = [
        it for it in task.claims if it.theorem.kind != "secret" and keys[it.theorem.id] not in task.too_hard
    ]
    if not task.patience or task.case.abstract or task.step not in spec.actions:
        return {}, task
    theorems = (each for claim in claims for each in (claim.theorem, *claim.assumed))
    named = functions_called(spec, *filter(None, map(spec.formula_of, theorems)))
    quick = replace(task, claims=claims, patience=0, too_hard={}, question="summary")
    results = _results(quick, partial(SummarisingEncoder, named=named))[0]
    proofs = {id: replace(each, too_hard={}) for id, each in results.items() if each.kind == "proved"}
    return proofs, replace(
        task, too_hard={**task.too_hard, **{keys[id]: "" for id in results.keys() - proofs}}
    )


def _results(task: Task, encoder: MakesEncoder) -> tuple[dict[str, Result], list[str]]:
    """With the places of the formulas that were left out."""
    if not task.claims:
        return {}, []
    forget_terms()
    try:
        worker = _Worker(task, encoder)
    except (NeedsGrounding, TooLarge) as error:
        return {claim.theorem.id: _given_up(error) for claim in task.claims}, []
    results = {claim.theorem.id: worker.result(claim) for claim in task.claims}
    return results, list(dict.fromkeys(each.expr.span.place for each in worker.checker.omissions))


def _given_up(error: Exception) -> Result:
    if isinstance(error, OutOfTime):
        return Result("limit", "the time ran out", is_hasty=True)
    if isinstance(error, OutOfWork):
        return Result("limit", "it took more than its share of the work", is_hasty=True)
    return Result("needs grounding" if isinstance(error, NeedsGrounding) else "limit", str(error))


class _Worker:
    def __init__(self, task: Task, encoder: MakesEncoder) -> None:
        self.task, self.system = task, System(task.spec, task.readings, task.case, encoder)
        self.system.encoder.deadline = task.solver.deadline
        self.obligations, self.checker = Obligations(self.system, task.step), Checker(task, self.system)
        action = self.obligations.action
        self._further_steps = further_steps(task.spec, action.effect) if action else []

    def result(self, claim: Claim) -> Result:
        checker, search = self.checker, Search(claim, dict(claim.tried))
        checker.solver.meter.allow(_WORK[self.task.patience])
        checker.last = None
        try:
            check_time(self.task.solver.deadline)
            # For questions on the side, "not shown" does no harm.
            if self.task.question == "by type":
                return checker.check(
                    [self.obligations.by_type(claim.theorem)], Breadth.OUTER, in_pieces=False
                )
            if self.task.question == "until":
                return checker.check(
                    [self.obligations.keeps_the_secret(claim)], Breadth.OUTER, in_pieces=False
                )
            result = self._summary(claim) if self.task.question == "summary" else self._strengthened(search)
        except (NeedsGrounding, TooLarge, OutOfTime, OutOfWork) as error:
            result = _given_up(error)
        if result.kind == "proved":
            return replace(
                result, uses=search.claim.assumed if result.obligations else (), too_hard=checker.too_hard
            )
        if checker.last and self.task.keeps_scripts:
            result = replace(result, scripts=[checker.last.query(Breadth.FOCUSED).exported])
        return replace(
            result,
            uses=search.claim.assumed,
            tried=tuple(search.tried.items()),
            wants_helpers=search.wants_helpers,
            too_hard=checker.too_hard,
        )

    @cached_property
    def _strengthener(self) -> Strengthener:
        return Strengthener(self.checker, self.obligations.action)

    def _summary(self, claim: Claim) -> Result:
        obligations = list(self.obligations.of(claim))
        return self.checker.check(obligations) if self.checker.omissions else Result("limit")

    def _strengthened(self, search: Search) -> Result:
        """It takes on further invariants for as long as that helps. A move that is too hard is then taken apart."""
        claim, checker = search.claim, self.checker
        played = tuple(each for each in claim.assumed if each == claim.theorem or checker.is_played(each))
        search.claim = replace(
            claim, assumed=played, earlier=tuple(it for it in claim.earlier if it in played)
        )
        is_long = claim.theorem.kind == "invariant" and bool(self._further_steps)
        whole = f"{self.task.step} {claim.theorem.id}"
        is_split = False
        for _ in range(_MOST_SEARCHES):
            if is_split or whole not in checker.too_hard:
                result = checker.check(self.obligations.of(search.claim), in_pieces=is_split)
                is_bare = result.kind == "limit" and checker.has_a_bare_model
                if result.kind != "not inductive" and not is_bare:
                    search.has_given_up = result.kind == "limit"
                elif self._strengthener.extend(search, is_hasty=is_long and not is_split, is_bare=is_bare):
                    continue
                if is_split or not search.has_given_up or search.wants_helpers:
                    break
                checker.too_hard[whole] = "it has a model" * bool(search.model)
            if is_long and (found := self._step_by_step(search, seeks=bool(checker.too_hard[whole]))):
                return found
            if search.wants_helpers:
                return Result("not inductive")
            is_split = True
        if result.kind == "not inductive":
            result = self._explained(replace(result, is_hasty=search.has_given_up), search)
        is_the_end = not result.is_hasty or self.task.patience >= MOST_PATIENCE - 1
        if result.kind not in ("not inductive", "limit") or not is_the_end or search.wants_helpers:
            return result
        try:
            return (not claim.theorem.is_inferred and self._with_everything(search)) or result
        except (OutOfWork, OutOfTime):
            return replace(result, is_hasty=True)

    def _with_everything(self, search: Search) -> Result | None:
        """A last try, with all the written invariants that it may use, and with every instance."""
        claim, checker, failed = search.claim, self.checker, self.checker.last
        written = [each for each in claim.spare if not each.is_inferred and each not in claim.assumed]
        if self.task.step in (OPENING, COROLLARY):
            written = []
        if not written and not self.system.universe.sorts:
            return None
        claim = replace(claim, assumed=(*claim.assumed, *written))
        try:
            result = checker.check(self.obligations.of(claim), Breadth.FULL)
        finally:
            checker.last = failed
        search.claim = claim if result.kind == "proved" else search.claim
        return result if result.kind == "proved" else None

    def _explained(self, result: Result, search: Search) -> Result:
        if not (model := search.model):
            return result
        universe, unknowns = self.system.universe, self.system.parameters
        params = {
            name: Codec(universe.interpreter).encode(each.type, model.concrete(each.type, unknowns[name]))
            for name, each in self.task.spec.parameters.items()
            if not universe.is_abstract(each.type)
        }
        details = explain(model, search.claim.theorem, self.obligations.action)
        return replace(result, details=details, params=params, is_hasty=result.is_hasty or model.is_doubtful)

    def _step_by_step(self, search: Search, *, seeks: bool) -> Result | None:
        """A proof in which the last steps of a long move, such as a scoring, keep some invariants one by one.

        Those are the claim and, if it `seeks` them, those that it needs. A step that breaks one stays part of the move.
        """
        assert self.obligations.action is not None
        claim, own, too_hard = search.claim, self.obligations.action.effect, self.checker.too_hard
        kept = (claim.theorem, *claim.earlier, *(each for each in claim.assumed if each.is_inferred))
        within = Search(
            replace(claim, assumed=tuple(dict.fromkeys(kept)), spare=(*claim.assumed, *claim.spare)), {}
        )
        parts: dict[str, Result] = {}
        while own not in parts:
            kept, parts = within.claim.assumed, {}
            search.claim = replace(claim, assumed=tuple(dict.fromkeys((*claim.assumed, *kept))))
            for effect in (
                each
                for each in (*self._further_steps, own)
                if f"{claim.theorem.id} {seeks} {each}" not in too_hard
            ):
                if effect == own and not parts:
                    return None
                result = self.checker.check(
                    self.obligations.keeping(search.claim, kept, effect, tuple(parts))
                )
                # No invariant can limit a number that a step may be given.
                is_free = effect != own and any(
                    it.type == INT for it in self.task.spec.effects[effect].parameters
                )
                if result.kind == "proved":
                    parts[effect] = result
                elif (
                    result.kind == "not inductive"
                    and seeks
                    and not is_free
                    and self._strengthener.extend(within)
                ):
                    break
                elif effect == own or within.wants_helpers:
                    search.wants_helpers = within.wants_helpers
                    return None
                else:
                    too_hard[f"{claim.theorem.id} {seeks} {effect}"], within.tried = "", {}
        scripts = [script for each in parts.values() for script in each.scripts]
        return Result("proved", "", sum(each.obligations for each in parts.values()), scripts)
