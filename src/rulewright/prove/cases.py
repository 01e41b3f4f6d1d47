"""Splitting a proof on the parameters that size a type. All other parameters stay unknown."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from rulewright.frontend.ranges import within_range
from rulewright.ir import nodes as ir
from rulewright.ir.analysis import bounds_on, reach
from rulewright.ir.spec import Parameter, Spec
from rulewright.ir.types import GridType, IndexType, IntType, Type, is_finite, types_in
from rulewright.semantics.codec import Codec, Json
from rulewright.semantics.interpreter import Interpreter, Value
from rulewright.semantics.setup import Setup

#: A parameter that would make more cases than this is not split on, but keeps its default.
MAX_CASES = 12
#: Every number of players makes an ordinary game, so for those there is more room.
MAX_CASES_OF_PLAYERS = 100


@dataclass(frozen=True)
class Case:
    """Some parameters' values, as the interpreter has them, and the boards that stay abstract."""

    values: tuple[tuple[str, Value], ...]
    abstract: tuple[GridType, ...]
    #: The values that tell it from the other cases, as in `players=2`.
    label: str = ""


@dataclass(frozen=True)
class Plan:
    #: Each case, with the parameters that it leaves no freedom, as JSON.
    cases: dict[Case, dict[str, Json]]
    #: The parameters that have one value throughout.
    fixed: dict[str, Json]
    #: Those that keep a default which varies: each value, beside those of the parameters that decide it.
    tied: dict[str, list[dict[str, Json]]]
    #: Whether it is meant only for theorems for which the solver found all parameters too much.
    is_a_last_resort: bool = False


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


def _limiting(spec: Spec, names: Collection[str]) -> set[str]:
    """The other parameters on which the ranges of these depend."""
    return parameters_in(spec, *(range_of(spec.parameters[name]) for name in names)).difference(names)


def boards_of_any_size(spec: Spec) -> tuple[GridType, ...]:
    """The boards that can stay abstract."""
    indexes = [each for each in spec.types.values() if isinstance(each, IndexType)]
    # An Index needs the values of the parameters that size it, and cells have values only on a real board.
    needed = _sizing_all(spec, indexes) | _limiting(spec, parameters_sizing(spec, spec.players))
    real = {part for name in needed for part in types_in(spec.parameters[name].type)}
    return tuple(
        each
        for each in spec.types.values()
        if isinstance(each, GridType) and parameters_sizing(spec, each) and each not in real
    )


def plan(setup: Setup, given: Collection[str], *, grounded: bool) -> Plan:
    """The cases that cover every allowed value of the parameters not given, as far as they can be listed.

    A parameter that cannot be listed keeps its default, which is worked out for each case.
    """
    splitter = _Splitter(setup, given, boards_of_any_size(setup.spec))
    splits = splitter.widest([], setup.spec.parameters)
    if not grounded:
        return splitter.plan(splits)
    # This attempt assumes the invariants proved on any board, so it must not go beyond their scope.
    spec, settled = setup.spec, splitter.sizing - set(splits)
    sides = _sizing_all(spec, splitter.abstract) - parameters_sizing(spec, spec.players)
    splitter = _Splitter(setup, given, ())
    further = spec.parameters.keys() - sides - settled - _deciding(spec, settled)
    return splitter.plan(splitter.widest([name for name in splits if name not in sides], further))


def ordinary_plan(setup: Setup, given: Collection[str], *, grounded: bool) -> Plan:
    """A case for each number of players, with all else at its default. Unless `grounded`, a board may be any."""
    spec = setup.spec
    splitter = _Splitter(setup, given, () if grounded else boards_of_any_size(spec))
    splitter.sizing |= spec.parameters.keys() - splitter.of_boards
    return splitter.plan(splitter.widest([], parameters_sizing(spec, spec.players)))


def _deciding(spec: Spec, names: Iterable[str], chosen: Collection[str] = ()) -> set[str]:
    """The parameters from which the defaults of these follow. One that is `chosen` follows from nothing."""
    names = [name for name in names if name not in chosen]
    direct = parameters_in(spec, *(spec.parameters[name].default for name in names))
    direct |= _sizing_all(spec, (spec.parameters[name].type for name in names))
    return direct and direct | _deciding(spec, direct, chosen)


class _Splitter:
    def __init__(self, setup: Setup, given: Collection[str], abstract: tuple[GridType, ...]) -> None:
        self.setup, self.spec, self.abstract = setup, setup.spec, abstract
        spec = setup.spec
        #: A given value is a value of its type, so the type must keep its size.
        self.held = {*given, *_sizing_all(spec, (spec.parameters[name].type for name in given))}
        #: Without their values, the numbers of players could not be listed.
        self.seating = _limiting(spec, parameters_sizing(spec, spec.players) - self.held)
        concrete = (type for type in spec.types.values() if type not in abstract)
        #: The parameters of which every case needs a value.
        self.sizing = _sizing_all(spec, concrete) | self.seating

    def widest(self, splits: list[str], further: Collection[str]) -> list[str]:
        """The parameters to split on: these, and as many of the further ones as there is room for."""
        spec = self.spec
        players = parameters_sizing(spec, spec.players)

        def add(names: set[str], room: int) -> None:
            for name in spec.parameters:
                if name in names and name in further and name not in (*self.held, *splits):
                    cases = islice(self._cases([*splits, name]), room + 1)
                    if self._can_be_listed(name, splits) and len(list(cases)) <= room:
                        splits.append(name)

        add(players, MAX_CASES_OF_PLAYERS)
        add(self.seating | _deciding(spec, players - {*self.held, *splits}), MAX_CASES_OF_PLAYERS)
        # What decides the default of a size that can never be listed matters more than further sizes.
        vast = {
            name
            for name in self.sizing - self.held
            if values_of(self.spec, name, self.setup.interpreter)[MAX_CASES:]
        }
        add(_deciding(spec, vast - set(splits)), MAX_CASES)
        add(self.sizing, MAX_CASES)
        add(_deciding(spec, self.sizing - {*self.held, *splits}), MAX_CASES)
        return splits

    def plan(self, splits: Sequence[str]) -> Plan:
        spec, chosen, cases = self.spec, {*self.held, *splits}, {}

        def varies_with(name: str) -> set[str]:
            return _deciding(spec, [name], chosen).intersection(splits)

        # "At its default" is true only where all else that the default follows from is at its own.
        stated = chosen | self.sizing | _deciding(spec, filter(varies_with, self.sizing), chosen)
        for values in self._cases(splits):
            codec = Codec(Interpreter(spec, values, {}))
            params = {
                name: codec.encode(spec.parameters[name].type, value)
                for name, value in values.items()
                if name in stated
            }
            label = ", ".join(f"{name}={value}" for name, value in params.items() if name in splits)
            cases[Case(tuple(self._known(values, splits).items()), self.abstract, label)] = params
        fixed, tied = {}, {}
        for name, value in next(iter(cases.values())).items():
            if deciding := varies_with(name):
                shown = {name, *deciding}
                rows = [{key: it for key, it in params.items() if key in shown} for params in cases.values()]
                tied[name] = [row for at, row in enumerate(rows) if row not in rows[:at]]
            elif name not in splits:
                fixed[name] = value
        return Plan(cases, fixed, tied)

    def _cases(self, splits: Sequence[str]) -> Iterator[dict[str, Value]]:
        """Each choice of values for the splits, with what follows for the parameters that a case needs."""
        spec, needed = self.spec, {*self.held, *self.sizing, *splits}
        needed |= _deciding(spec, needed - self.held)

        def extended(values: dict[str, Value], names: list[str]) -> Iterator[dict[str, Value]]:
            if not names:
                yield values
                return
            name, interpreter = names[0], Interpreter(spec, values, {})
            if name in self.held:
                options: Sequence[Value] = [self.setup.interpreter.parameters[name]]
            elif name in splits:
                options = values_of(self.spec, name, interpreter)
            else:
                options = [interpreter.value(spec.parameters[name].default)]
            for more in ({**values, name: each} for each in options):
                if not _is_ruled_out(spec, self._known(more, splits)):
                    yield from extended(more, names[1:])

        return extended({}, [name for name in spec.parameters if name in needed])

    def _known(self, values: Mapping[str, Value], splits: Sequence[str]) -> dict[str, Value]:
        """On an abstract board, the size and particular cells mean nothing. Leaving them unknown proves more."""
        return {
            name: value
            for name, value in values.items()
            if name in self.sizing or (name in (*self.held, *splits) and name not in self.of_boards)
        }

    @cached_property
    def of_boards(self) -> set[str]:
        holding = (
            name
            for name, each in self.spec.parameters.items()
            if set(self.abstract) & set(types_in(each.type))
        )
        return {*holding, *_sizing_all(self.spec, self.abstract)}

    def _can_be_listed(self, name: str, splits: Sequence[str]) -> bool:
        """Whether each case knows the parameter's values, and they are few enough to look at."""
        limits = _limiting(self.spec, [name]) | _sizing_all(self.spec, [self.spec.parameters[name].type])
        values = values_of(self.spec, name, self.setup.interpreter)
        is_known = limits <= {*self.held, *self.sizing, *splits}
        return is_known and bool(values) and not values[MAX_CASES_OF_PLAYERS:]


def values_of(spec: Spec, name: str, interpreter: Interpreter) -> Sequence[Value]:
    """The values that a parameter may have. Empty unless they can be listed."""
    parameter = spec.parameters[name]
    if not isinstance(type := parameter.type, IntType):
        return list(interpreter.domain(type)) if is_finite(type) else ()
    assumed = bounds_on(
        ir.ParameterValue(parameter.span, type, name),
        (spec.definitions[each].body for each in spec.assumptions),
        lambda limit: not parameters_in(spec, limit),
    )
    lows = [interpreter.value(each) for each in (type.low, *assumed.lows) if each]
    highs = [interpreter.value(each) for each in (type.high, *assumed.highs) if each]
    return range(max(lows), min(highs) + 1) if lows and highs else ()


def _is_ruled_out(spec: Spec, known: Mapping[str, Value]) -> bool:
    """Whether these values alone break a range or an assumption. Their types may then not even exist."""
    interpreter = Interpreter(spec, known, {})
    ranges = (range_of(spec.parameters[name]) for name in known)
    conditions = (*filter(None, ranges), *(spec.definitions[name].body for name in spec.assumptions))
    return any(
        parameters_in(spec, each) <= known.keys() and not interpreter.value(each) for each in conditions
    )
