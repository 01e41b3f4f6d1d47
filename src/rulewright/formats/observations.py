"""Comparing observables that come from outside with the spec's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rulewright.ir.spec import Spec
from rulewright.ir.types import BOOL, EnumType, GridType, ListType, MapType, OptionType, RecordType, Type
from rulewright.semantics.codec import BadValue, Json, bad, brief
from rulewright.semantics.moves import decode_actor, encode_actor
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.support.errors import nearest


def type_of(spec: Spec, name: str) -> Type | None:
    """The type of an observable, or of a private view as a value for each player. None for `to_move`."""
    if name in spec.views:
        return MapType(spec.players, spec.definitions[spec.views[name]].body.type)
    return spec.definitions[spec.observables[name]].body.type if name in spec.observables else None


def observed(rules: Rules, state: State, name: str) -> Json:
    """An observable or, for a private view, what each player sees of it."""
    spec = rules.spec
    if name in spec.views:
        return by_player(spec, [rules.evaluate(spec.views[name], state, each) for each in rules.players])
    if name == "to_move":
        return [encode_actor(rules.setup, each) for each in rules.to_move(state)]
    return rules.evaluate(spec.observables[name], state)


def by_player(spec: Spec, values: list[Json]) -> Json:
    players = spec.players
    return dict(zip(players.labels, values, strict=True)) if isinstance(players, EnumType) else values


def normal_form(setup: Setup, name: str, data: Json) -> Json:
    """An observable as the spec would write it: sets in order, and 3 for 3.0."""
    if name == "to_move":
        if not isinstance(data, list):
            raise bad(name, "a list", data)
        return [
            encode_actor(setup, actor) for actor in sorted(decode_actor(setup, each, name) for each in data)
        ]
    type = type_of(setup.spec, name)
    assert type is not None
    return setup.codec.encode(type, setup.codec.decode(type, data, name))


@dataclass(frozen=True)
class Difference:
    """One place, such as `money[1]`, where the spec and another party disagree."""

    observable: str
    place: str
    spec: Json
    other: Json

    def describe(self, other: str) -> str:
        """`other` says whose the second value is, as in "the record expects"."""
        text = f"{self.place}: the rules give {brief(self.spec, 200)}, but {other} {brief(self.other, 200)}"
        if (
            isinstance(self.spec, list)
            and isinstance(self.other, list)
            and len(self.spec) + len(self.other) > 6
        ):
            missing = [item for item in self.spec if item not in self.other]
            extra = [item for item in self.other if item not in self.spec]
            text += "".join(
                f"; {word} {brief(items)}"
                for word, items in (("missing", missing), ("extra", extra))
                if items
            )
        return text


def differences(setup: Setup, seen: Mapping[str, Json], claimed: Mapping[str, Json]) -> list[Difference]:
    """Where the observables that are claimed differ from those that the spec shows."""
    found = []
    for name, data in claimed.items():
        if name not in seen:
            raise BadValue(f"unknown observable {brief(name)}. {nearest(name, seen)}")
        other = normal_form(setup, name, data)
        if other != seen[name]:
            found += [
                Difference(name, *each)
                for each in _places(type_of(setup.spec, name), name, seen[name], other)
            ]
    return found


def _places(type: Type | None, place: str, spec: Json, other: Json) -> Iterator[tuple[str, Json, Json]]:
    if spec == other:
        return
    type = type.item if isinstance(type, OptionType) else type
    if (
        spec is None
        or other is None
        or not isinstance(type, MapType | RecordType)
        or isinstance(type, ListType)
    ):
        yield place, spec, other
        return
    keys = list({**spec, **other}) if isinstance(spec, dict) else range(len(spec))
    for position, key in enumerate(keys):
        if isinstance(type, RecordType):
            item = type.items[position]
        else:
            # A map over a board is a list of rows, and a row is written like a map over an index.
            item = MapType(BOOL, type.item) if isinstance(type.key, GridType) else type.item
        if isinstance(key, str):
            yield from _places(item, f"{place}.{key}", spec.get(key), other.get(key))
        else:
            yield from _places(item, f"{place}[{key}]", spec[key], other[key])
