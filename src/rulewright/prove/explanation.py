"""A step that is not inductive, told in the game's own terms."""

from typing import Any

from rulewright.lang import types
from rulewright.lang.analysis import body_of, variables_read
from rulewright.lang.spec import Action, Theorem
from rulewright.lang.types import Type
from rulewright.prove import smtlib
from rulewright.prove.instances import Breadth
from rulewright.prove.obligations import Obligation
from rulewright.prove.solvers import Solver
from rulewright.prove.symbolic import Symbolic
from rulewright.prove.terms import Number, Symbol, Term, eq, term
from rulewright.run.codec import Codec, Json, brief
from rulewright.run.interpreter import Interpreter, Value

_WIDTH = 300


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
    system, spec = obligation.system, obligation.system.spec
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
        numbers = {
            grid: sorted({number(cell) for cell in cells[sort]})
            for grid, sort in system.universe.sorts.items()
        }
        codec = _AbstractCodec(system.universe.interpreter, numbers)

        def show(type: Type, value: Symbolic) -> str:
            return brief(codec.encode(type, concrete(type, value)), _WIDTH).replace('"', "")

        lines = []
        if action:
            parts = zip((action.actor, *action.arguments), obligation.move, strict=True)
            lines.append(
                f"move: {action.name} "
                + " ".join(f"{each.name}={show(each.type, value)}" for each, value in parts)
            )
        failing = [goal for goal in obligation.goals if not number(goal.formula)]
        for goal in failing[:1] if theorem.function else ():
            bound = "".join(f", for {each.name}={show(each.type, value)}" for each, value in goal.bound)
            text = (
                goal.span.text.split("\n")[0]
                if goal.span.text.startswith("def ")
                else " ".join(goal.span.text.split())
            )
            lines.append(f"fails: {text}{bound} ({goal.span})")
        lines += [
            f"parameter {name} = {show(each.type, system.parameters[name])}"
            for name, each in spec.parameters.items()
        ]
        functions = [name for name in (theorem.function, action and action.effect) if name]
        read = (
            variables_read(spec, *(node for name in functions for node in body_of(spec, name)))
            or spec.variables
        )
        first: dict[str, str] = {}
        for title, state in obligation.states.items():
            shown = {
                each.name: show(each.type, value)
                for each, value in zip(spec.variables.values(), state, strict=True)
            }
            lines.append(f"{title}, where it differs:" if first else f"{title}:")
            lines += [
                f"  {name} = {text}"
                for name, text in shown.items()
                if (text != first[name] if first else name in read)
            ]
            first = first or shown
        return lines

    describe()
    for value, symbol in list(wanted.items()):
        query.add(eq(symbol, value))
    answer = solver.ask(query.script, wants_model=True)
    if answer.model is None:
        return ""
    model = answer.model
    return "\n".join(describe())
