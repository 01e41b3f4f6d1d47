"""Choosing the parameters that the user has left open. A draw of 0 is the plainest choice, so draws shrink well."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import assert_never

from rulewright.ir import types
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Codec, Json
from rulewright.semantics.interpreter import Interpreter, Value
from rulewright.semantics.moves import OPEN_RANGE
from rulewright.semantics.setup import Setup, check_parameter_names, complete_readings
from rulewright.support.errors import RulewrightError

_ATTEMPTS = 200

#: Takes a parameter's type and default, and gives it a value. The interpreter knows the parameters before it.
_Choose = Callable[[Interpreter, types.Type, Value], Value]


def _chosen_setup(
    spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str], choose: _Choose
) -> Setup:
    """Raises `RulewrightError` if the spec does not allow what is chosen."""
    values: dict[str, Value] = {}
    interpreter = Interpreter(spec, values, {})
    codec, chosen = Codec(interpreter), dict(params)
    for name, parameter in spec.parameters.items():
        if name in params:
            values[name] = codec.decode(parameter.type, params[name], name, ranges=True)
        else:
            values[name] = choose(interpreter, parameter.type, interpreter.value(parameter.default))
            chosen[name] = codec.encode(parameter.type, values[name])
    return Setup(spec, chosen, readings)


def first_setup(spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str]) -> Setup:
    """The defaults of the other parameters, unless the given ones rule them out."""
    try:
        return Setup(spec, params, readings)
    except RulewrightError:
        return random_setup(spec, params, readings, Random(0))


def smallest_setup(spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str]) -> Setup | None:
    """Every number that is not given is at its lower limit. None if that is not allowed."""

    def least(interpreter: Interpreter, type: types.Type, usual: Value) -> Value:
        if isinstance(type, types.MapType):
            return tuple(least(interpreter, type.item, each) for each in usual)
        return interpreter.value(type.low) if isinstance(type, types.IntType) and type.low else usual

    try:
        return _chosen_setup(spec, params, readings, least)
    except RulewrightError:
        return None


def random_setup(
    spec: Spec,
    params: Mapping[str, Json],
    readings: Mapping[str, str],
    random: Random,
    attempts: int = _ATTEMPTS,
) -> Setup:
    """A setup with these parameters and readings, and other parameters at random. Small numbers are favoured."""

    def any_value(interpreter: Interpreter, type: types.Type, usual: Value) -> Value:
        return usual if random.random() < 0.3 else random_value(interpreter, type, usual, random)

    check_parameter_names(spec, params)
    complete_readings(spec, readings)
    for _ in range(attempts):
        with suppress(RulewrightError):
            return _chosen_setup(spec, params, readings, any_value)
    # If the given parameters are at fault, this says why.
    return Setup(spec, params, readings)


def small_setup(spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str], random: Random) -> Setup:
    """The one with the fewest cells among a few random setups."""
    grids = [each for each in spec.types.values() if isinstance(each, types.GridType)]
    setups = [random_setup(spec, params, readings, random) for _ in range(3 if grids else 1)]
    return min(setups, key=lambda setup: sum(setup.sizes[grid] for grid in grids))


def setups_to_search(
    spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str], random: Random
) -> Iterator[Setup]:
    """Without end: the usual one, the smallest, and small random ones, among which the usual one comes again."""
    yield (usual := first_setup(spec, params, readings))
    yield smallest_setup(spec, params, readings) or usual
    while True:
        yield from (small_setup(spec, params, readings, random) for _ in range(4))
        yield usual


def bulk(setup: Setup) -> int:
    """The number of cells, seats and the like. What a move costs grows with it."""
    return sum(setup.sizes.values())


def cost_of_a_move(setup: Setup) -> float:
    """About how many moves of a small game it is worth."""
    return max(1, bulk(setup) / 30)


def random_value(interpreter: Interpreter, type: types.Type, usual: Value, random: Random) -> Value:
    """A value within the type's declared range."""

    def part(type: types.Type, usual: Value) -> Value:
        return random_value(interpreter, type, usual, random)

    match type:
        case types.IntType():
            least, most = _limits_to_try(interpreter, type, usual, is_wide=random.random() >= 0.9)
            return min(random.randint(least, most), random.randint(least, most))
        case types.OptionType(item):
            if random.random() < 0.3:
                return None
            return part(item, interpreter.blank(item) if usual is None else usual)
        case types.SetType(item):
            domain = list(interpreter.domain(item))
            return frozenset(random.sample(domain, random.randint(0, min(len(domain), len(usual) + 2))))
        case types.MultisetType(item):
            return tuple(
                sorted(random.choices(list(interpreter.domain(item)), k=random.randint(0, len(usual) + 2)))
            )
        case types.HistoryType(item):
            return tuple(part(item, interpreter.blank(item)) for _ in range(random.randint(0, 3)))
        case types.ListType(bound=bound, capacity=capacity):
            length = random.randint(
                0, min(max(interpreter.value(bound), 0) if bound else capacity, usual[0] + 2)
            )
            return length, (*part(type.entries, usual[1])[:length], *interpreter.blank(type.entries)[length:])
        case types.RecordType(items=items):
            return tuple(map(part, items, usual))
        case types.MapType(item=item):
            return tuple(part(item, each) for each in usual)
        case types.BoolType() | types.EnumType() | types.IndexType() | types.GridType():
            return random.choice(list(interpreter.domain(type)))
    assert_never(type)


def _limits_to_try(
    interpreter: Interpreter, type: types.IntType, usual: int, *, is_wide: bool
) -> tuple[int, int]:
    """Unless they are wide, they end just above the usual number: small boards reach every rule soonest."""
    least = interpreter.value(type.low) if type.low else usual - OPEN_RANGE
    most = max(least, interpreter.value(type.high) if type.high else usual + OPEN_RANGE)
    return least, most if is_wide else min(most, max(least, usual) + 1)
