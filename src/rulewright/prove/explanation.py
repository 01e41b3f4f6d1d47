"""A step that is not inductive, told in the game's own terms."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from rulewright.ir import types
from rulewright.ir.analysis import body_of, variables_read
from rulewright.ir.spec import Action, Theorem
from rulewright.ir.types import Type
from rulewright.prove import smtlib
from rulewright.prove.claims import Obligation
from rulewright.prove.encoder import Conjunct
from rulewright.prove.instances import Breadth
from rulewright.prove.solvers import Solver
from rulewright.prove.symbolic import Symbolic
from rulewright.prove.terms import Number, Symbol, Term, eq, term
from rulewright.semantics.codec import Codec, Json, brief
from rulewright.semantics.interpreter import Interpreter, Value

_WIDTH = 300
#: The verdict is known by now, so its illustration is not worth a long wait.
_SECONDS = 15


class _AbstractCodec(Codec):
    """The cells of an abstract board have no coordinates, so they get letters, in the order of their mention."""

    def __init__(self, interpreter: Interpreter, cells: dict[Type, list[int]]) -> None:
        super().__init__(interpreter)
        self.cells = cells
        self.names: dict[int, str] = {}

    def encode(self, type: Type, value: Value) -> Json:
        if type in self.cells:
            turns, letter = divmod(len(self.names), 26)
            return self.names.setdefault(value, f"cell {chr(ord('A') + letter)}{turns or ''}")
        if isinstance(type, types.MapType) and type.key in self.cells:
            pairs = zip(self.cells[type.key], value, strict=True)
            return {self.encode(type.key, cell): self.encode(type.item, entry) for cell, entry in pairs}
        return super().encode(type, value)


def explain(obligation: Obligation, theorem: Theorem, action: Action | None, solver: Solver) -> str:
    """The move, the failing conjunct and the states, from a model of the obligation. Empty if none is to be had."""
    system = obligation.system
    query = obligation.query(Breadth.FOCUSED)
    cells = {
        sort: [cell for cell in query.cells if cell.sort == sort] for sort in system.universe.sorts.values()
    }

    # Asking for every part of the states gives the terms to ask the solver for.
    wanted: dict[Term, Term] = {}
    model: dict[str, int] = {}

    def number(value: Number) -> Any:
        if not isinstance(value, Term):
            return value
        symbol = wanted.setdefault(value, term(Symbol(f"shown.{len(wanted)}"), value.sort))
        assert isinstance(symbol.op, Symbol)
        return model.get(smtlib.escaped(symbol.op.name), 0)

    def concrete(type: Type, value: Symbolic) -> Value:
        return system.universe.concrete(type, value, number, cells)

    def describe() -> list[str]:
        sorts = system.universe.sorts
        numbers = {grid: sorted(set(map(number, cells[sort]))) for grid, sort in sorts.items()}
        codec = _AbstractCodec(system.universe.interpreter, numbers)

        def show(type: Type, value: Symbolic) -> str:
            return brief(codec.encode(type, concrete(type, value)), _WIDTH).replace('"', "")

        failing = [goal for goal in obligation.goals if not number(goal.formula)]
        return list(_lines(obligation, theorem, action, failing[:1] if theorem.function else [], show))

    describe()
    for value, symbol in list(wanted.items()):
        query.add(eq(symbol, value))
    answer = replace(solver, seconds=min(solver.seconds, _SECONDS)).ask(query.script, wants_model=True)
    if answer.model is None:
        return ""
    model = answer.model
    return "\n".join(describe())


def _lines(
    obligation: Obligation,
    theorem: Theorem,
    action: Action | None,
    failing: list[Conjunct],
    show: Callable[[Type, Symbolic], str],
) -> Iterator[str]:
    system, spec = obligation.system, obligation.system.spec
    if action:
        parts = zip(action.locals, obligation.move, strict=True)
        yield " ".join(
            [f"move: {action.name}", *(f"{each.name}={show(each.type, value)}" for each, value in parts)]
        )
    for goal in failing:
        # The names bound in a declared range are not the user's.
        bound = (
            ("" if theorem.range_of else f"{each.name}=") + show(each.type, value)
            for each, value in goal.bound
        )
        text = f"the claim that {goal.meaning}" if goal.meaning else goal.span.one_line
        yield f"fails: {', for '.join([text, *bound])} ({goal.span})"
    for title, (type, value) in obligation.values.items():
        yield f"{title}: {show(type, value)}"
    for name, parameter in spec.parameters.items():
        yield f"parameter {name} = {show(parameter.type, system.parameters[name])}"

    functions = [name for name in (theorem.function, action and action.effect) if name]
    read = {*(variables_read(spec, *body_of(spec, *functions)) or spec.variables), *theorem.kept_in}
    first: dict[str, str] = {}
    for title, state in obligation.states.items():
        yield f"{title}, where it differs:" if first else f"{title}:"
        pairs = zip(spec.variables.values(), state, strict=True)
        shown = {variable.name: show(variable.type, value) for variable, value in pairs}
        for name, text in shown.items():
            if text != first[name] if first else name in read:
                yield f"  {name} = {text}"
        first = first or shown
