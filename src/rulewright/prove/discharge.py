"""One worker's share of a proof: the obligations of one step in one case, taken to the solver."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from rulewright.infer.evidence import Evidence
from rulewright.ir.analysis import further_steps
from rulewright.ir.spec import Spec, Theorem
from rulewright.prove.abridging import AbridgingEncoder
from rulewright.prove.boards import TooLarge
from rulewright.prove.cases import Case
from rulewright.prove.claims import Claim, Obligation
from rulewright.prove.countermodels import Countermodel, examine
from rulewright.prove.encoder import Encoder
from rulewright.prove.evaluation import Model
from rulewright.prove.explanation import explain
from rulewright.prove.instances import Breadth
from rulewright.prove.obligations import OPENING, Obligations
from rulewright.prove.sampling import Witness
from rulewright.prove.solvers import OutOfTime, Solver, check_time
from rulewright.prove.strengthening import Strengthener
from rulewright.prove.symbolic import NeedsGrounding
from rulewright.prove.system import System
from rulewright.prove.terms import forget_terms
from rulewright.semantics.codec import Codec, Json
from rulewright.semantics.setup import Setup
from rulewright.support.cache import Cache, digest, toolkit_digest

#: For questions on the side, where "not shown" does no harm.
_QUICK = [Breadth.BARE, Breadth.OUTER]
#: A query first gets this part of the effort. Splitting it then helps more than to go on.
_HASTE = 0.2
#: How often one step of one claim may take on further invariants.
_MOST_SEARCHES = 12


@dataclass(frozen=True)
class Task:
    spec: Spec
    readings: dict[str, str]
    case: Case
    step: str
    claims: list[Claim]
    #: A played position in this case, with a move of this step's action if it is one.
    witness: Witness | None
    solver: Solver
    cache: Cache
    keeps_scripts: bool = False
    #: If not, no query gets the whole effort, and no formula is written out that is large.
    is_patient: bool = False
    #: What new helpers are guessed from, and the ids of those that have not held up.
    evidence: Evidence | None = None
    rejected: Collection[str] = ()
    #: What to show of each claim: the claim, that it holds of every value of the variables' types, or that its
    #: `until` excuses no move.
    question: Literal["claim", "by type", "until"] = "claim"


@dataclass(frozen=True)
class Result:
    """What became of one theorem in one task."""

    kind: Literal["proved", "not inductive", "limit", "fault", "needs grounding", "vacuous", "out of time"]
    details: str = ""
    obligations: int = 0
    #: If they were asked for: the queries that were unsatisfiable or, failing that, the one that was not.
    scripts: list[str] = field(default_factory=list)
    #: The invariants that were assumed.
    uses: tuple[Theorem, ...] = ()
    #: Whether a patient task would do more.
    is_hasty: bool = False
    #: Those of the state in which the step fails.
    params: dict[str, Json] = field(default_factory=dict)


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
    results, omitted = _results(task, AbridgingEncoder)
    rest = [each for each in task.claims if omitted and results[each.theorem.id].kind != "proved"]
    if not task.is_patient:
        return results | {each.theorem.id: replace(results[each.theorem.id], is_hasty=True) for each in rest}
    for id, result in _results(replace(task, claims=rest), Encoder)[0].items() if rest else ():
        if result.kind in ("limit", "out of time") and (abridged := results[id]).kind == "not inductive":
            note = f"The value of {', '.join(omitted)} was left unknown here: {result.details}."
            result = replace(abridged, details="\n".join(filter(None, [abridged.details, note])))
        results[id] = result
    return results


def _results(task: Task, encoder: type[Encoder]) -> tuple[dict[str, Result], list[str]]:
    """With the places of the formulas that were left out."""
    forget_terms()
    try:
        worker = _Worker(task, encoder)
    except (NeedsGrounding, TooLarge) as error:
        return {claim.theorem.id: _given_up(error) for claim in task.claims}, []
    results = {claim.theorem.id: worker.result(claim) for claim in task.claims}
    return results, list(dict.fromkeys(each.expr.span.place for each in worker.omissions))


def _given_up(error: Exception) -> Result:
    if isinstance(error, OutOfTime):
        return Result("out of time", "the time ran out", is_hasty=True)
    return Result("needs grounding" if isinstance(error, NeedsGrounding) else "limit", str(error))


def _cause(why: str) -> str:
    return " at its limit of effort" if "canceled" in why or "resource" in why else f" ({why or 'unknown'})"


class _Outcome(NamedTuple):
    result: Result
    #: The obligation that was not proved.
    failed: Obligation | None = None


class _Worker:
    def __init__(self, task: Task, encoder: type[Encoder]) -> None:
        self.task, self._quick = task, task.solver.scaled(_HASTE)
        self.system = System(task.spec, task.readings, task.case, encoder)
        used = self.system.encoder
        used.deadline = task.solver.deadline
        self.omissions = used.omissions if isinstance(used, AbridgingEncoder) else []
        self.obligations = Obligations(self.system, task.step)

    def result(self, claim: Claim) -> Result:
        try:
            check_time(self.task.solver.deadline)
            if self.task.question == "by type":
                return self._all([self.obligations.by_type(claim.theorem)], _QUICK, is_hasty=True).result
            if self.task.question == "until":
                return self._all([self.obligations.keeps_the_secret(claim)], _QUICK, is_hasty=True).result
            return self._strengthened(claim)
        except (NeedsGrounding, TooLarge, OutOfTime) as error:
            return _given_up(error)

    @cached_property
    def _strengthener(self) -> Strengthener:
        task = self.task
        solver = task.solver if task.is_patient else self._quick
        return Strengthener(self.system, self.obligations.action, solver, task.evidence, task.rejected)

    def _strengthened(self, claim: Claim) -> Result:
        """It takes on further invariants for as long as that helps."""
        for left in reversed(range(_MOST_SEARCHES)):
            result, failed = self._outcome(claim)
            if result.kind != "not inductive" or failed is None:
                break
            if self.task.step == OPENING or not left:
                model = examine(failed, self._quick)[1]
            elif (search := self._strengthener.search(claim, failed)).needed:
                claim = replace(claim, assumed=(*claim.assumed, *search.needed))
                continue
            else:
                model = search.model
            if isinstance(model, Countermodel):
                details = explain(model, claim.theorem, self.obligations.action)
                result = replace(result, details=details, params=self._parameters(model))
            break
        if failed and self.task.keeps_scripts:
            result = replace(result, scripts=[failed.query(Breadth.FOCUSED).exported])
        return replace(result, uses=claim.assumed if result.obligations or failed else ())

    def _parameters(self, model: Countermodel) -> dict[str, Json]:
        universe, parameters = self.system.universe, self.task.spec.parameters
        return {
            name: Codec(universe.interpreter).encode(
                each.type, model.concrete(each.type, self.system.parameters[name])
            )
            for name, each in parameters.items()
            if not universe.is_abstract(each.type)
        }

    def _outcome(self, claim: Claim) -> _Outcome:
        if claim.theorem.kind == "invariant" and self._further_steps:
            whole = self._all(self.obligations.of(claim), is_hasty=True)
            if whole.result.kind != "limit":
                return whole
            if found := self._step_by_step(claim):
                return _Outcome(found)
        return self._all(self.obligations.of(claim))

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
                    result = self._all(self.obligations.keeping(claim, kept, effect, tuple(parts))).result
                    parts |= {effect: result} if result.kind == "proved" else {}
            if own in parts and claim.theorem in kept:
                scripts = [script for each in parts.values() for script in each.scripts]
                return Result("proved", "", sum(each.obligations for each in parts.values()), scripts)
        return None

    def _all(
        self,
        obligations: Iterable[Obligation],
        breadths: Sequence[Breadth] = tuple(Breadth),
        *,
        is_hasty: bool = False,
    ) -> _Outcome:
        solver, scripts, count = self.task.solver, [], 0
        for obligation, attempt in (
            each for whole in obligations for each in self._in_pieces(whole, breadths, is_hasty)
        ):
            if attempt.answer == "sat":
                return _Outcome(Result("not inductive"), obligation)
            if attempt.answer == "unknown":
                details = f"{solver.name} gave up{_cause(attempt.why)}"
                return _Outcome(Result("limit", details, is_hasty=not self.task.is_patient), obligation)
            if attempt.answer == "fault":
                return _Outcome(Result("fault", f"{solver.name} {attempt.why}"), obligation)
            if attempt.is_met is False:
                return _Outcome(Result("vacuous"))
            count += 1
            if self.task.keeps_scripts:
                proved = obligation.shortcut if obligation.shortcut and attempt.by_shortcut else obligation
                scripts.append(proved.query(Breadth(attempt.breadth)).exported)
        return _Outcome(Result("proved", "", count, scripts))

    def _in_pieces(
        self, obligation: Obligation, breadths: Sequence[Breadth], is_hasty: bool
    ) -> Iterator[tuple[Obligation, _Attempt]]:
        """The whole if it is easy, or cannot be split."""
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
                self._attempt(obligation, breadths, self.task.solver) if self.task.is_patient else attempt,
            )

    def _attempt(self, obligation: Obligation, breadths: Sequence[Breadth], solver: Solver) -> _Attempt:
        cache = self.task.cache
        key = digest(
            toolkit_digest(), repr((solver.name, solver.version, solver.effort, breadths)), obligation.digest
        )
        if cached := cache.get(key):
            attempt = _Attempt(*cached)
            if attempt.answer != "unsat" or attempt.is_met or self.task.witness is None:
                return attempt
        attempt = self._solve(obligation, breadths, solver)
        if attempt.answer in ("sat", "unsat"):
            # That this position fails the premises says nothing about another run, which may have none.
            cache.put(key, attempt._replace(is_met=attempt.is_met or None))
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
