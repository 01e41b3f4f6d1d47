"""A spec with its parameters and readings chosen."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from rulewright.ir.entries import check_entries
from rulewright.ir.prose import pieces
from rulewright.ir.rounds import check_rounds
from rulewright.ir.source import Diagnostic, SpecError
from rulewright.ir.spec import Spec
from rulewright.ir.types import Type, types_in
from rulewright.semantics.codec import Codec, Json, brief, fields_of
from rulewright.semantics.interpreter import Interpreter, Value, Values
from rulewright.support.errors import RulewrightError, unknown


class Disallowed(RulewrightError):
    """Parameters that break an assumption of the game."""


def complete_readings(spec: Spec, readings: Mapping[str, str]) -> dict[str, str]:
    for ruling, reading in readings.items():
        if ruling not in spec.rulings:
            raise unknown("ruling", ruling, spec.rulings)
        if reading not in spec.rulings[ruling].readings:
            raise unknown(f"{ruling} reading", reading, spec.rulings[ruling].readings)
    return {id: readings.get(id, ruling.default) for id, ruling in spec.rulings.items()}


def other_readings(spec: Spec, readings: Mapping[str, str] | None = None) -> list[tuple[str, str]]:
    """Each ruling with each reading of it but the given one, or else the default."""
    in_force = complete_readings(spec, readings or {})
    return [(id, each) for id in in_force for each in spec.rulings[id].readings if each != in_force[id]]


def check_parameter_names(spec: Spec, params: Mapping[str, Json]) -> None:
    for name in params:
        if name not in spec.parameters:
            raise unknown("parameter", name, spec.parameters)


def broken_by(spec: Spec, readings: Mapping[str, str]) -> set[str]:
    """The theorems that these readings declare that they break."""
    return {name for ruling, id in readings.items() for name in spec.rulings[ruling].readings[id].breaks}


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Diagnostic as mistake:
        raise SpecError([mistake]) from None


@lru_cache(maxsize=256)
def _check_rounds(spec: Spec, sizes: tuple[tuple[Type, int], ...]) -> None:
    with _refusing():
        check_rounds(spec, dict(sizes))


@dataclass(frozen=True)
class Start:
    """Where play begins, in place of the opening."""

    state: Values
    #: How a record gets there, as JSON: from this position, or else from the opening, by these moves.
    position: dict[str, Json] | None
    moves: tuple[Json, ...] = ()


class Setup:
    """What is left out takes its default, so `params` and `readings` are complete, and valid."""

    def __init__(
        self,
        spec: Spec,
        params: Mapping[str, Json] | None = None,
        readings: Mapping[str, str] | None = None,
        start: Start | None = None,
    ) -> None:
        params = params or {}
        check_parameter_names(spec, params)
        self.spec, self.start = spec, start
        self.readings = complete_readings(spec, readings or {})
        values: dict[str, Value] = {}
        self.interpreter = Interpreter(spec, values, self.readings)
        self.codec = Codec(self.interpreter)
        self.params: dict[str, Json] = {}
        for name, parameter in spec.parameters.items():
            type = parameter.type
            # Its value is about to be written out, and the sizes of later types are not known yet.
            with _refusing():
                check_entries(parameter.span, type, self.interpreter.sizes(types_in(type)))
            if name in params:
                data, where = params[name], f"the parameter {name}"
            else:
                default = self.interpreter.value(parameter.default)
                data, where = self.codec.encode(type, default), f"the default of {name}"
            values[name] = self.codec.decode(type, data, where, ranges=True)
            self.params[name] = self.codec.encode(type, values[name])
        for name in spec.assumptions:
            if not self.interpreter.call(name):
                text = spec.definitions[name].text or f"`{name}` must hold."
                needed = self.filled(text, lambda _, data: brief(data))  # As `--param` takes them.
                raise Disallowed(f"the parameters {brief(self.params, 300)} are not allowed. {needed}")
        #: The number of values of each index and grid.
        self.sizes = self.interpreter.sizes(spec.types.values())
        _check_rounds(spec, tuple(self.sizes.items()))
        self._key = spec, tuple(values.values()), tuple(self.readings.values()), repr(start)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Setup) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[type["Setup"], tuple[Spec, Json, Json, Start | None]]:
        return Setup, (self.spec, self.params, self.readings, self.start)

    @property
    def position(self) -> dict[str, Json] | None:
        """The one that its games start from, if that is not the opening. Nothing says that play can reach it."""
        return self.start.position if self.start else None

    def from_position(self, position: dict[str, Json] | None) -> "Setup":
        """The same setup, starting from a position that is given as JSON, or from the opening."""
        start = None
        if position is not None:
            variables = self.spec.variables
            given = zip(variables.values(), fields_of(position, '"start"', tuple(variables)), strict=True)
            state = (
                self.codec.decode(each.type, it, f"start.{each.name}", ranges=True) for each, it in given
            )
            start = Start(tuple(state), position)
        return Setup(self.spec, self.params, self.readings, start) if start or self.start else self

    def describe_readings(self) -> str:
        """Those that are not the default, as `--reading` takes them."""
        rulings = self.spec.rulings
        return ", ".join(f"{id}={each}" for id, each in self.readings.items() if each != rulings[id].default)

    def filled(self, text: str, worded: Callable[[Type, Json], str]) -> str:
        """A text of the spec, with its numbers and the readings in force filled in."""

        def quoted(placeholder: str) -> str:
            meaning = self.spec.placeholders.get(placeholder)
            if meaning is None:
                return f"{{{placeholder}}}"
            if isinstance(meaning, str):
                return self.filled(self.spec.rulings[meaning].readings[self.readings[meaning]].text, worded)
            return worded(meaning.type, self.codec.encode(meaning.type, self.interpreter.value(meaning)))

        return "".join(quoted(piece) if is_quoted else piece for piece, is_quoted in pieces(text))
