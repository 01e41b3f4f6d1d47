"""A step that is not inductive, told in the game's own terms."""

from collections.abc import Callable, Iterator

from rulewright.ir import types
from rulewright.ir.analysis import body_of, variables_read
from rulewright.ir.spec import Action, Theorem
from rulewright.ir.types import Type
from rulewright.prove.claims import Obligation
from rulewright.prove.countermodels import Countermodel
from rulewright.prove.encoder import Conjunct
from rulewright.prove.symbolic import Symbolic
from rulewright.semantics.codec import Codec, Json, brief
from rulewright.semantics.interpreter import Interpreter, Value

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


def explain(model: Countermodel, theorem: Theorem, action: Action | None) -> str:
    """The move, the failing conjunct and the states."""
    obligation, universe = model.obligation, model.universe
    cells = {grid: list(range(len(model.cells[sort]))) for grid, sort in universe.sorts.items()}
    codec = _AbstractCodec(universe.interpreter, cells)

    def show(type: Type, value: Symbolic) -> str:
        return brief(codec.encode(type, model.concrete(type, value)), _WIDTH).replace('"', "")

    failing = [] if theorem.kind == "no-dead-end" else model.failing[:1]
    return "\n".join(_lines(obligation, theorem, action, failing, show))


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
        yield f"fails: {', for '.join([text, *bound])}" + ("" if theorem.formula else f" ({goal.span})")
    for title, (type, value) in obligation.values.items():
        yield f"{title}: {show(type, value)}"
    for name, parameter in spec.parameters.items():
        yield f"parameter {name} = {show(parameter.type, system.parameters[name])}"

    formulas = [*filter(None, [spec.formula_of(theorem)]), *(body_of(spec, action.effect) if action else ())]
    read = {*(variables_read(spec, *formulas) or spec.variables), *theorem.kept_in}
    first: dict[str, str] = {}
    for title, state in obligation.states.items():
        yield f"{title}, where it differs:" if first else f"{title}:"
        pairs = zip(spec.variables.values(), state, strict=True)
        shown = {variable.name: show(variable.type, value) for variable, value in pairs}
        for name, text in shown.items():
            if text != first[name] if first else name in read:
                yield f"  {name} = {text}"
        first = first or shown
