"""Taking obligations to the solver: whole or in pieces, with as few instances as will do, and never twice."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from rulewright.ir.spec import Theorem
from rulewright.prove.abridging import AbridgingEncoder
from rulewright.prove.claims import Obligation
from rulewright.prove.evaluation import Model
from rulewright.prove.instances import Breadth
from rulewright.prove.solvers import Meter, Solver
from rulewright.prove.system import System
from rulewright.prove.tasks import MOST_PATIENCE, Result, Task
from rulewright.semantics.setup import Setup

#: A query first gets this part of the effort. Splitting it then helps more than to go on.
_HASTE = 0.2
#: And this part of that, if there is a cheaper way to try first.
BRIEFLY = 0.1


class _Attempt(NamedTuple):
    """The solver's last word on an obligation, as it is cached."""

    answer: str
    why: str
    breadth: int
    by_shortcut: bool = False
    #: Whether a played position has been seen to meet the premises. That stays so, whichever position it was.
    is_met: bool | None = None


class Checker:
    def __init__(self, task: Task, system: System) -> None:
        self.task, self.system, self._is_patient = task, system, task.patience == MOST_PATIENCE
        whole = replace(task.solver, meter=Meter(0))
        self._quick = whole.scaled(_HASTE)
        #: For a query that is not split any further.
        self.solver = whole if self._is_patient else self._quick
        self.omissions = system.encoder.omissions if isinstance(system.encoder, AbridgingEncoder) else []
        #: The obligation that was taken to the solver last.
        self.last: Obligation | None = None
        #: Whether it has a model if its long counts are left open.
        self.has_a_bare_model = self._is_brief = False
        self.too_hard = dict(task.too_hard)

    def check(
        self, obligations: Iterable[Obligation], most: Breadth = Breadth.FOCUSED, *, in_pieces: bool = True
    ) -> Result:
        solver, scripts, count = self.task.solver, [], 0
        breadths, self._is_brief = [each for each in Breadth if each <= most], not in_pieces
        for obligation, attempt in (
            each for whole in obligations for each in self._attempts(whole, breadths, in_pieces)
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

    def is_played(self, theorem: Theorem) -> bool:
        """False of an inferred helper that the witness breaks."""
        if not (theorem.is_inferred and self._model):
            return True
        formulas = self.system.assumed([theorem], self.system.now)
        self._model.fill_in(self.omissions)
        return all(map(self._model.value, formulas))

    def _attempts(
        self, obligation: Obligation, breadths: Sequence[Breadth], in_pieces: bool
    ) -> Iterator[tuple[Obligation, _Attempt]]:
        """The whole if it is easy, or cannot be split. If one of its kind was too hard, it is split at once."""
        self.last, kind = obligation, f"{self.task.step} {obligation.kind}"
        if in_pieces and kind in self.too_hard and obligation.pieces:
            attempt = _Attempt("unknown", self.too_hard[kind], 0)
        else:
            attempt = self._attempt(obligation, breadths, self._quick)
        if attempt.answer != "unknown" or not in_pieces:
            yield obligation, attempt
        elif obligation.pieces:
            self.too_hard[kind] = attempt.why
            yield from (
                each for piece in obligation.pieces for each in self._attempts(piece, breadths, in_pieces)
            )
        else:
            yield obligation, self._attempt(obligation, breadths, self.solver)

    def _attempt(self, obligation: Obligation, breadths: Sequence[Breadth], solver: Solver) -> _Attempt:
        cache, key = self.task.cache, solver.key(obligation.digest, breadths)
        self.has_a_bare_model = self._is_brief and f"{key} briefly" in self.too_hard
        if key in self.too_hard or self.has_a_bare_model:
            return _Attempt("unknown", self.too_hard.get(key, "canceled"), 0)
        if cached := cache.get(key):
            attempt = _Attempt(*cached)
            if attempt.answer != "unsat" or attempt.is_met or self.task.witness is None:
                return attempt
        attempt = self._solve(obligation, breadths, solver)
        if attempt.answer in ("sat", "unsat"):
            # That this position fails the premises says nothing about another run, which may have none.
            cache.put(key, attempt._replace(is_met=attempt.is_met or None))
        elif attempt.answer == "unknown":
            self.too_hard[f"{key} briefly" if self.has_a_bare_model and self._is_brief else key] = attempt.why
        return attempt

    def _solve(self, obligation: Obligation, breadths: Sequence[Breadth], solver: Solver) -> _Attempt:
        for breadth in breadths:
            if breadth == Breadth.FOCUSED and obligation.shortcut:
                attempt = self._attempt(obligation.shortcut, [breadth], solver)
                if attempt.answer in ("unsat", "fault"):
                    return attempt._replace(by_shortcut=True)
            query = obligation.query(breadth)
            # Where counts are written out, to find a model can be hard though there is one.
            self.has_a_bare_model = breadth > Breadth.BARE and not self.system.universe.sorts
            answer = solver.scaled(BRIEFLY if self.has_a_bare_model and self._is_brief else 1).ask(
                query.script
            )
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
        if (action := spec.actions.get(self.task.step)) and witness.move:
            values = witness.move.values
            for move in (system.unknown_move(action), system.unknown_move(action, "twin_move")):
                for part, unknown, value in zip(action.locals, move, values, strict=True):
                    model.assign(part.type, unknown, value)
        return model


def _cause(why: str) -> str:
    return " at its limit of effort" if "canceled" in why or "resource" in why else f" ({why or 'unknown'})"
