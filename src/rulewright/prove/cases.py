"""Splitting a proof on the parameters that size a type. All other parameters stay unknown."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod

from rulewright.lang import ir
from rulewright.lang.analysis import reach
from rulewright.lang.spec import Spec
from rulewright.lang.types import GridType, IndexType, IntType, Type
from rulewright.run.codec import Json
from rulewright.run.interpreter import Value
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
    nodes = reach(spec, *(expr for expr in exprs if expr))
    return {node.name for node in nodes if isinstance(node, ir.ParameterValue)}


def parameters_sizing(spec: Spec, type: Type) -> set[str]:
    if isinstance(type, GridType):
        return parameters_in(spec, type.rows, type.columns)
    return parameters_in(spec, type.count) if isinstance(type, IndexType) else set()


def boards_of_any_size(spec: Spec) -> tuple[GridType, ...]:
    return tuple(
        each for each in spec.types.values() if isinstance(each, GridType) and parameters_sizing(spec, each)
    )


def plan(setup: Setup, given: Mapping[str, Json], *, grounded: bool) -> Plan:
    """The cases that cover every allowed value of the parameters not given, as far as they can be listed."""
    spec, values = setup.spec, setup.interpreter.parameters
    abstract = () if grounded else boards_of_any_size(spec)
    sizing = {
        name for type in spec.types.values() if type not in abstract for name in parameters_sizing(spec, type)
    }
    of_boards = {name for grid in boards_of_any_size(spec) for name in parameters_sizing(spec, grid)}
    # A given value is a value of its type, so the type must keep its size.
    needed = {
        name
        for each in given
        for type in _types_in(spec.parameters[each].type)
        for name in parameters_sizing(spec, type)
    }
    splits: dict[str, range] = {}
    for name, parameter in spec.parameters.items():
        if name in sizing and name not in (*given, *needed, *(of_boards if grounded else ())):
            numbers = _numbers(setup, parameter.type)
            if numbers and prod(map(len, splits.values())) * len(numbers) <= MAX_CASES:
                splits[name] = numbers
    fixed = [name for name in spec.parameters if name in (*given, *sizing, *needed) and name not in splits]
    # On an abstract board, the size and particular cells mean nothing. Leaving them unknown proves more.
    known = [
        (name, values[name])
        for name in fixed
        if name in sizing
        or not (name in of_boards or set(abstract) & set(_types_in(spec.parameters[name].type)))
    ]
    cases = []
    for chosen in product(*splits.values()):
        split = tuple(zip(splits, chosen, strict=True))
        cases.append(Case((*known, *split), abstract, split))
    return Plan(cases, {name: setup.params[name] for name in fixed})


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


def _types_in(type: Type) -> Iterator[Type]:
    yield type
    for part in (getattr(type, "key", None), getattr(type, "item", None), *getattr(type, "items", ())):
        if part is not None:
            yield from _types_in(part)
