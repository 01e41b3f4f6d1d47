"""What the general picture shows of a position."""

from collections.abc import Iterator
from typing import NamedTuple

from rulewright.ir import types
from rulewright.ir.analysis import hides_or_shows
from rulewright.ir.types import GridType, PlaceType, Type
from rulewright.semantics.codec import Json
from rulewright.semantics.rules import Rules, State

#: What an Enum's member is called that stands for no piece.
EMPTY = {"empty", "none", "nothing", "blank", "free", "vacant"}


class Fact(NamedTuple):
    name: str
    type: Type
    data: Json


def public_facts(rules: Rules, state: State) -> list[Fact]:
    """The observables or, if a spec declares none and keeps no secret, its variables."""
    spec = rules.spec
    facts = [
        Fact(name, spec.definitions[function].body.type, rules.evaluate(function, state))
        for name, function in spec.observables.items()
    ]
    if (
        len(facts) > 1
        or spec.views
        or hides_or_shows(spec)
        or any(each.kept_in for each in spec.theorems.values())
    ):
        return facts
    variables = zip(spec.variables.values(), rules.values(state), strict=True)
    encode = rules.setup.codec.encode
    return [*(Fact(each.name, each.type, encode(each.type, value)) for each, value in variables), *facts]


def private_facts(rules: Rules, state: State) -> list[Fact]:
    """Each view, as a map from the players to what they alone see."""
    spec = rules.spec
    return [
        Fact(
            name,
            types.MapType(spec.players, spec.definitions[function].body.type),
            [rules.evaluate(function, state, player) for player in rules.players],
        )
        for name, function in spec.views.items()
    ]


def fixed_facts(rules: Rules, state: State) -> Iterator[Fact]:
    """The parameters and constants that give each space of a board its terrain."""
    spec = rules.spec
    for name, parameter in spec.parameters.items():
        if is_terrain(parameter.type):
            yield Fact(name, parameter.type, rules.setup.params[name])
    for name in spec.constants:
        if is_terrain(type := spec.definitions[name].body.type) and not name.startswith("proofs."):
            yield Fact(name, type, rules.evaluate(name, state))


def is_terrain(type: Type) -> bool:
    match type:
        case types.MapType(GridType() | PlaceType(layer="spaces"), types.EnumType(labels=labels)):
            return not EMPTY.intersection(map(str.lower, labels))
    return False
