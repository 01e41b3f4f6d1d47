"""One worker's share of a proof: the obligations of one step in one case, taken to the solver."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from rulewright.ir.analysis import further_steps
from rulewright.ir.spec import Spec, Theorem
from rulewright.prove.abridging import AbridgingEncoder
from rulewright.prove.boards import TooLarge
from rulewright.prove.cases import Case
from rulewright.prove.claims import Claim, Obligation
from rulewright.prove.encoder import Encoder
from rulewright.prove.evaluation import Model
from rulewright.prove.explanation import explain
from rulewright.prove.instances import Breadth
from rulewright.prove.obligations import Obligations
from rulewright.prove.sampling import Witness
from rulewright.prove.solvers import Solver
from rulewright.prove.symbolic import NeedsGrounding
from rulewright.prove.system import System
from rulewright.prove.terms import forget_terms
from rulewright.semantics.setup import Setup
from rulewright.support.cache import Cache, digest, toolkit_digest

#: For questions on the side, where "not shown" does no harm.
_QUICK = [Breadth.BARE, Breadth.OUTER]
#: A query first gets this part of the effort. Splitting it then helps more than to go on.
_HASTE = 5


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
    explains: bool = True
    #: What to show of each claim: the claim, that it holds of every value of the variables' types, or that its
    #: `until` excuses no move.
    question: Literal["claim", "by type", "until"] = "claim"


@dataclass(frozen=True)
class Result:
    """What became of one theorem in one task."""

    kind: Literal["proved", "not inductive", "limit", "fault", "needs grounding", "vacuous"]
    details: str = ""
    obligations: int = 0
    #: The queries that were unsatisfiable, if they were asked for.
    scripts: list[str] = field(default_factory=list)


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
    if omitted and (rest := [each for each in task.claims if results[each.theorem.id].kind != "proved"]):
        for id, result in _results(replace(task, claims=rest), Encoder)[0].items():
            if result.kind == "limit" and (abridged := results[id]).kind == "not inductive":
                note = f"The value of {', '.join(omitted)} was left unknown here: {result.details}."
                result = replace(abridged, details="\n".join(filter(None, [abridged.details, note])))
            results[id] = result
    return results


def _results(task: Task, encoder: type[Encoder]) -> tuple[dict[str, Result], list[str]]:
    """With the places of the formulas that were left out."""
    forget_terms()
    try:
        worker = _Worker(task, encoder)
    except NeedsGrounding as error:
        return {claim.theorem.id: Result("needs grounding", str(error)) for claim in task.claims}, []
    except TooLarge as error:
        return {claim.theorem.id: Result("limit", str(error)) for claim in task.claims}, []
    results = {claim.theorem.id: worker.result(claim) for claim in task.claims}
    return results, list(dict.fromkeys(each.expr.span.place for each in worker.omissions))


def _cause(why: str) -> str:
    return " at its limit of effort" if "canceled" in why or "resource" in why else f" ({why or 'unknown'})"


class _Worker:
    def __init__(self, task: Task, encoder: type[Encoder]) -> None:
        self.task = task
        self.system = System(task.spec, task.readings, task.case, encoder)
        used = self.system.encoder
        self.omissions = used.omissions if isinstance(used, AbridgingEncoder) else []
        self.obligations = Obligations(self.system, task.step)

    def result(self, claim: Claim) -> Result:
        try:
            if self.task.question == "by type":
                return self._all(None, [self.obligations.by_type(claim.theorem)], _QUICK, is_hasty=True)
            if self.task.question == "until":
                return self._all(None, [self.obligations.keeps_the_secret(claim)], _QUICK, is_hasty=True)
            if claim.theorem.kind == "invariant" and self._further_steps:
                whole = self._all(claim.theorem, self.obligations.of(claim), is_hasty=True)
                if found := self._step_by_step(claim) if whole.kind == "limit" else whole:
                    return found
            return self._all(claim.theorem, self.obligations.of(claim))
        except NeedsGrounding as error:
            return Result("needs grounding", str(error))
        except TooLarge as error:
            return Result("limit", str(error))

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
                    result = self._all(None, self.obligations.keeping(claim, kept, effect, tuple(parts)))
                    parts |= {effect: result} if result.kind == "proved" else {}
            if own in parts and claim.theorem in kept:
                scripts = [script for each in parts.values() for script in each.scripts]
                return Result("proved", "", sum(each.obligations for each in parts.values()), scripts)
        return None

    def _all(
        self,
        theorem: Theorem | None,
        obligations: Iterable[Obligation],
        breadths: Sequence[Breadth] = tuple(Breadth),
        *,
        is_hasty: bool = False,
    ) -> Result:
        """Without a theorem, a failure is not explained."""
        solver, scripts, count = self.task.solver, [], 0
        for obligation, attempt in (
            each for whole in obligations for each in self._in_pieces(whole, breadths, is_hasty)
        ):
            if attempt.answer == "sat":
                if theorem is None or not self.task.explains:
                    return Result("not inductive")
                return Result("not inductive", explain(obligation, theorem, self.obligations.action, solver))
            if attempt.answer == "unknown":
                return Result("limit", f"{solver.name} gave up{_cause(attempt.why)}")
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
        solver = self.task.solver
        attempt = self._attempt(obligation, breadths, replace(solver, effort=max(solver.effort // _HASTE, 1)))
        if attempt.answer != "unknown" or is_hasty:
            yield obligation, attempt
        elif obligation.pieces:
            yield from (
                each for piece in obligation.pieces for each in self._in_pieces(piece, breadths, is_hasty)
            )
        else:
            yield obligation, self._attempt(obligation, breadths, solver)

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
