"""Splitting a proof on the parameters that size a type. All other parameters stay unknown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod

from rulewright.lang import ir
from rulewright.lang.analysis import reach
from rulewright.lang.spec import Parameter, Spec
from rulewright.lang.theorems import within_range
from rulewright.lang.types import GridType, IndexType, IntType, Type, types_in
from rulewright.run.codec import Json
from rulewright.run.interpreter import Interpreter, Value
from rulewright.run.setup import Setup

#: A parameter with more values than this is not split on, but fixed at its default.
MAX_CASES = 12


@dataclass(frozen=True)
class Case:
    """Some parameters' values, as the interpreter has them, and the boards that stay abstract."""

    values: tuple[tuple[str, Value], ...]
    abstract: tuple[GridType, ...]
    #: The values that tell this case from the others, as JSON.
    split: tuple[tuple[str, Json], ...] = ()

    @property
    def label(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.split)


@dataclass(frozen=True)
class Plan:
    cases: list[Case]
    #: The parameters that the cases leave no freedom, as JSON.
    fixed: dict[str, Json]


def parameters_in(spec: Spec, *exprs: ir.Expr | None) -> set[str]:
    """The parameters that the values depend on, be it only through the size of a type, as in `len(Seat)`."""
    nodes = [node for node in reach(spec, *(expr for expr in exprs if expr)) if isinstance(node, ir.Expr)]
    named = {node.name for node in nodes if isinstance(node, ir.ParameterValue)}
    return named | _sizing_all(spec, {node.type for node in nodes})


def parameters_sizing(spec: Spec, type: Type) -> set[str]:
    if isinstance(type, GridType):
        return parameters_in(spec, type.rows, type.columns)
    return parameters_in(spec, type.count) if isinstance(type, IndexType) else set()


def _sizing_all(spec: Spec, types: Iterable[Type]) -> set[str]:
    parts = {part for type in types for part in types_in(type)}
    return {name for part in parts for name in parameters_sizing(spec, part)}


def range_of(parameter: Parameter) -> ir.Expr | None:
    return within_range(ir.ParameterValue(parameter.span, parameter.type, parameter.name), parameter.type)


def boards_of_any_size(spec: Spec) -> tuple[GridType, ...]:
    """The boards that can stay abstract."""
    indexes = [each for each in spec.types.values() if isinstance(each, IndexType)]
    # An Index needs the values of the parameters that size it, and cells have values only on a real board.
    real = {part for name in _sizing_all(spec, indexes) for part in types_in(spec.parameters[name].type)}
    return tuple(
        each
        for each in spec.types.values()
        if isinstance(each, GridType) and parameters_sizing(spec, each) and each not in real
    )


def plan(setup: Setup, given: Mapping[str, Json], *, grounded: bool) -> Plan:
    """The cases that cover every allowed value of the parameters not given, as far as they can be listed."""
    spec, values = setup.spec, setup.interpreter.parameters
    abstract = () if grounded else boards_of_any_size(spec)
    sizing = {
        name for type in spec.types.values() if type not in abstract for name in parameters_sizing(spec, type)
    }
    of_boards = _sizing_all(spec, boards_of_any_size(spec))
    # A known value is a value of its type, so the type must keep its size.
    needed = _sizing_all(spec, (spec.parameters[name].type for name in (*given, *sizing)))
    if grounded:
        # This attempt assumes the invariants proved on any board, so it must not go beyond their scope.
        needed |= {*of_boards, *plan(setup, given, grounded=False).fixed}
    splits: dict[str, range] = {}
    for name, parameter in spec.parameters.items():
        if name in sizing and name not in (*given, *needed):
            numbers = _numbers(setup, parameter.type)
            if numbers and not numbers[MAX_CASES // prod(map(len, splits.values())) :]:
                splits[name] = numbers
    fixed = [name for name in spec.parameters if name in (*given, *sizing, *needed) and name not in splits]
    # On an abstract board, the size and particular cells mean nothing. Leaving them unknown proves more.
    known = [
        (name, values[name])
        for name in fixed
        if name in sizing
        or not (name in of_boards or set(abstract) & set(types_in(spec.parameters[name].type)))
    ]
    cases = []
    for chosen in product(*splits.values()):
        split = tuple(zip(splits, chosen, strict=True))
        if not _is_ruled_out(spec, dict([*known, *split])):
            cases.append(Case((*known, *split), abstract, split))
    return Plan(cases, {name: setup.params[name] for name in fixed})


def _is_ruled_out(spec: Spec, known: Mapping[str, Value]) -> bool:
    """Whether these values alone break an assumption. Their types may then not even exist."""
    interpreter = Interpreter(spec, known, {})
    return any(
        parameters_in(spec, spec.definitions[name].body) <= known.keys() and not interpreter.call(name)
        for name in spec.assumptions
    )


def _numbers(setup: Setup, type: Type) -> range:
    """The values of an integer parameter whose range is the same for all setups, or else none."""
    if (
        isinstance(type, IntType)
        and type.low
        and type.high
        and not parameters_in(setup.spec, type.low, type.high)
    ):
        return range(setup.interpreter.value(type.low), setup.interpreter.value(type.high) + 1)
    return range(0)
