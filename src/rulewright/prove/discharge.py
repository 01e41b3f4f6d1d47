"""One worker's share of a proof: the obligations of one step in one case, taken to the solver."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from math import inf
from typing import NamedTuple

from rulewright.ir.analysis import further_steps
from rulewright.ir.spec import Theorem
from rulewright.prove.abridging import AbridgingEncoder
from rulewright.prove.boards import TooLarge
from rulewright.prove.claims import Claim, Obligation
from rulewright.prove.countermodels import Countermodel
from rulewright.prove.encoder import Encoder
from rulewright.prove.evaluation import Model
from rulewright.prove.explanation import explain
from rulewright.prove.instances import Breadth
from rulewright.prove.obligations import OPENING, Obligations
from rulewright.prove.solvers import Meter, OutOfTime, OutOfWork, Solver, check_time
from rulewright.prove.strengthening import Search, Strengthener
from rulewright.prove.symbolic import NeedsGrounding
from rulewright.prove.system import MakesEncoder, System
from rulewright.prove.tasks import MOST_PATIENCE, Result, Task
from rulewright.prove.terms import forget_terms
from rulewright.semantics.codec import Codec, Json
from rulewright.semantics.setup import Setup
from rulewright.support.cache import digest, toolkit_digest

#: For questions on the side, where "not shown" does no harm.
_QUICK = [Breadth.BARE, Breadth.OUTER]
#: A query first gets this part of the effort. Splitting it then helps more than to go on.
_HASTE = 0.2
#: How often one step of one claim may take on further invariants.
_MOST_SEARCHES = 12
#: For each patience: the work that one claim may take, and the share of the usual size that a formula may have.
_WORK, _SIZES = (2500, 12_000, 60_000, inf), (0.1, 1, 1, 1)


class _Attempt(NamedTuple):
    """The solver's last word on an obligation, as it is cached."""

    answer: str
    why: str
    breadth: int
    by_shortcut: bool = False
    #: Whether a played position has been seen to meet the premises. That stays so, whichever position it was.
    is_met: bool | None = None


def discharge(task: Task) -> dict[str, Result]:
    """The rules are written out in full only for the claims that need more than their abridged form."""
    results, omitted = _results(task, partial(AbridgingEncoder, share=_SIZES[task.patience]))
    rest = [each for each in task.claims if omitted and results[each.theorem.id].kind != "proved"]
    if task.patience < MOST_PATIENCE - 1 or not rest:
        return results
    claims = [replace(each, tried=results[each.theorem.id].tried) for each in rest]
    for id, result in _results(replace(task, claims=claims), Encoder)[0].items():
        if result.kind == "limit" and (abridged := results[id]).kind == "not inductive":
            note = f"The value of {', '.join(omitted)} was left unknown here: {result.details}."
            details = "\n".join(filter(None, [abridged.details, note]))
            result = replace(abridged, details=details, is_hasty=result.is_hasty)
        results[id] = result
    return results


def _results(task: Task, encoder: MakesEncoder) -> tuple[dict[str, Result], list[str]]:
    """With the places of the formulas that were left out."""
    forget_terms()
    try:
        worker = _Worker(task, encoder)
    except (NeedsGrounding, TooLarge) as error:
        return {claim.theorem.id: _given_up(error) for claim in task.claims}, []
    results = {claim.theorem.id: worker.result(claim) for claim in task.claims}
    return results, list(dict.fromkeys(each.expr.span.place for each in worker.omissions))


def _given_up(error: Exception) -> Result:
    if isinstance(error, OutOfTime | OutOfWork):
        return Result("limit", "the time ran out", is_hasty=True)
    return Result("needs grounding" if isinstance(error, NeedsGrounding) else "limit", str(error))


def _cause(why: str) -> str:
    return " at its limit of effort" if "canceled" in why or "resource" in why else f" ({why or 'unknown'})"


class _Worker:
    def __init__(self, task: Task, encoder: MakesEncoder) -> None:
        self.task, self._meter = task, Meter(0)
        self._whole = replace(task.solver, meter=self._meter)
        self._quick, self._is_patient = self._whole.scaled(_HASTE), task.patience == MOST_PATIENCE
        self.system = System(task.spec, task.readings, task.case, encoder)
        used = self.system.encoder
        used.deadline = task.solver.deadline
        self.omissions = used.omissions if isinstance(used, AbridgingEncoder) else []
        self.obligations = Obligations(self.system, task.step)
        self._too_hard: dict[str, _Attempt] = {}
        #: The one that was last taken to the solver.
        self._failed: Obligation | None = None

    def result(self, claim: Claim) -> Result:
        self._meter.work, self._failed = _WORK[self.task.patience], None
        search = Search(claim, dict(claim.tried))
        try:
            check_time(self.task.solver.deadline)
            if self.task.question == "by type":
                return self._all([self.obligations.by_type(claim.theorem)], _QUICK, is_hasty=True)
            if self.task.question == "until":
                return self._all([self.obligations.keeps_the_secret(claim)], _QUICK, is_hasty=True)
            result = self._strengthened(search)
        except (NeedsGrounding, TooLarge, OutOfTime, OutOfWork) as error:
            result = _given_up(error)
        if result.kind == "proved":
            return replace(result, uses=search.claim.assumed if result.obligations else ())
        if self._failed and self.task.keeps_scripts:
            result = replace(result, scripts=[self._failed.query(Breadth.FOCUSED).exported])
        return replace(result, uses=search.claim.assumed, tried=tuple(search.tried.items()))

    @cached_property
    def _strengthener(self) -> Strengthener:
        task, solver = self.task, self._whole if self._is_patient else self._quick
        return Strengthener(
            self.system, self.obligations.action, solver, task.evidence, task.rejected, self._is_played
        )

    def _is_played(self, theorem: Theorem) -> bool:
        """Whether the witness bears out a guess."""
        if not (self._model and theorem.is_inferred):
            return True
        formulas = self.system.assumed([theorem], self.system.now)
        self._model.fill_in(self.omissions)
        return all(map(self._model.value, formulas))

    def _strengthened(self, search: Search) -> Result:
        """It takes on further invariants for as long as that helps. Full breadth is dear, and comes after those."""
        claim, breadths = search.claim, list(Breadth)[:-1]
        search.claim = replace(
            claim, assumed=tuple(it for it in claim.assumed if it == claim.theorem or self._is_played(it))
        )
        for _ in range(_MOST_SEARCHES):
            if (result := self._outcome(search.claim, breadths)).kind != "not inductive":
                return result
            failed = self._failed
            assert failed is not None
            if not self._strengthener.extend(search, failed, is_of_the_opening=self.task.step == OPENING):
                break
        is_last_word = self.task.evidence or not claim.infers or self.task.step == OPENING
        if self.system.universe.sorts and is_last_word and not claim.theorem.is_inferred:
            if (broad := self._outcome(search.claim, list(Breadth), is_hasty=True)).kind == "proved":
                return broad
            self._failed = failed
        if not (model := search.model):
            return replace(result, is_hasty=not self._is_patient)
        details = explain(model, claim.theorem, self.obligations.action)
        is_open = any(each.name.startswith("omitted.") for each in model.causes)
        return replace(
            result, details=details, params=self._parameters(model), is_hasty=is_open or search.has_given_up
        )

    def _parameters(self, model: Countermodel) -> dict[str, Json]:
        universe, parameters = self.system.universe, self.task.spec.parameters
        return {
            name: Codec(universe.interpreter).encode(
                each.type, model.concrete(each.type, self.system.parameters[name])
            )
            for name, each in parameters.items()
            if not universe.is_abstract(each.type)
        }

    def _outcome(self, claim: Claim, breadths: Sequence[Breadth], *, is_hasty: bool = False) -> Result:
        if claim.theorem.kind == "invariant" and self._further_steps and not is_hasty:
            whole = self._all(self.obligations.of(claim), breadths, is_hasty=True)
            if found := self._step_by_step(claim) if whole.kind == "limit" else whole:
                return found
        return self._all(self.obligations.of(claim), breadths, is_hasty=is_hasty)

    @cached_property
    def _further_steps(self) -> list[str]:
        action = self.obligations.action
        return further_steps(self.task.spec, action.effect) if action else []

    def _step_by_step(self, claim: Claim) -> Result | None:
        """A proof in which the last steps of a long move, such as a scoring, keep the claim one by one."""
        assert self.obligations.action is not None
        for kept in dict.fromkeys([(claim.theorem, *claim.earlier), claim.assumed]):
            parts: dict[str, Result] = {}
            for effect in (*self._further_steps, own := self.obligations.action.effect):
                if effect != own or parts:
                    result = self._all(
                        self.obligations.keeping(claim, kept, effect, tuple(parts)), list(Breadth)[:-1]
                    )
                    parts |= {effect: result} if result.kind == "proved" else {}
            if own in parts and claim.theorem in kept:
                scripts = [script for each in parts.values() for script in each.scripts]
                return Result("proved", "", sum(each.obligations for each in parts.values()), scripts)
        return None

    def _all(
        self, obligations: Iterable[Obligation], breadths: Sequence[Breadth], *, is_hasty: bool = False
    ) -> Result:
        solver, scripts, count = self.task.solver, [], 0
        for obligation, attempt in (
            each for whole in obligations for each in self._in_pieces(whole, breadths, is_hasty)
        ):
            if attempt.answer == "sat":
                return Result("not inductive")
            if attempt.answer == "unknown":
                return Result(
                    "limit", f"{solver.name} gave up{_cause(attempt.why)}", is_hasty=not self._is_patient
                )
            if attempt.answer == "fault":
                return Result("fault", f"{solver.name} {attempt.why}")
            if attempt.is_met is False:
                return Result("vacuous")
            count += 1
            if self.task.keeps_scripts:
                proved = obligation.shortcut if obligation.shortcut and attempt.by_shortcut else obligation
                scripts.append(proved.query(Breadth(attempt.breadth)).exported)
        return Result("proved", "", count, scripts)

    def _in_pieces(
        self, obligation: Obligation, breadths: Sequence[Breadth], is_hasty: bool
    ) -> Iterator[tuple[Obligation, _Attempt]]:
        """The whole if it is easy, or cannot be split."""
        self._failed = obligation
        attempt = self._attempt(obligation, breadths, self._quick)
        if attempt.answer != "unknown" or is_hasty:
            yield obligation, attempt
        elif obligation.pieces:
            yield from (
                each for piece in obligation.pieces for each in self._in_pieces(piece, breadths, is_hasty)
            )
        else:
            yield (
                obligation,
                self._attempt(obligation, breadths, self._whole) if self._is_patient else attempt,
            )

    def _attempt(self, obligation: Obligation, breadths: Sequence[Breadth], solver: Solver) -> _Attempt:
        cache = self.task.cache
        key = digest(
            toolkit_digest(), repr((solver.name, solver.version, solver.effort, breadths)), obligation.digest
        )
        if key in self._too_hard:
            return self._too_hard[key]
        if cached := cache.get(key):
            attempt = _Attempt(*cached)
            if attempt.answer != "unsat" or attempt.is_met or self.task.witness is None:
                return attempt
        attempt = self._solve(obligation, breadths, solver)
        if attempt.answer in ("sat", "unsat"):
            # That this position fails the premises says nothing about another run, which may have none.
            cache.put(key, attempt._replace(is_met=attempt.is_met or None))
        else:
            self._too_hard[key] = attempt
        return attempt

    def _solve(self, obligation: Obligation, breadths: Sequence[Breadth], solver: Solver) -> _Attempt:
        for breadth in breadths:
            if breadth == Breadth.FOCUSED and obligation.shortcut:
                attempt = self._attempt(obligation.shortcut, [breadth], solver)
                if attempt.answer in ("unsat", "fault"):
                    return attempt._replace(by_shortcut=True)
            query = obligation.query(breadth)
            answer = solver.ask(query.script)
            if answer.answer == "unsat" and self._model:
                self._model.fill_in(self.omissions)
                return _Attempt("unsat", "", breadth, is_met=all(map(self._model.value, query.premises)))
            if answer.answer != "sat" or query.is_exact:
                break
        return _Attempt(answer.answer, answer.why, breadth)

    @cached_property
    def _model(self) -> Model | None:
        system, spec, witness = self.system, self.task.spec, self.task.witness
        if witness is None:
            return None
        interpreter = Setup(spec, witness.params, self.task.readings).interpreter
        model = Model(system.universe, interpreter)
        for name, parameter in spec.parameters.items():
            model.assign(parameter.type, system.parameters[name], interpreter.parameters[name])
        # A state looks alike to itself, so for a secret the one position stands for both.
        for state in (system.now, system.unknown_state("twin")):
            for variable, unknown, value in zip(spec.variables.values(), state, witness.state, strict=True):
                model.assign(variable.type, unknown, value)
        if (action := self.obligations.action) and witness.move:
            values = witness.move.values
            for move in (system.unknown_move(action), system.unknown_move(action, "twin_move")):
                for part, unknown, value in zip(action.locals, move, values, strict=True):
                    model.assign(part.type, unknown, value)
        return model
