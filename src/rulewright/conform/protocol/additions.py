"""The additions to the protocol, which an engine gets only if it announces them in its reply to `start`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from rulewright.ir.spec import Spec
from rulewright.semantics.codec import BadValue, Json, bad, brief
from rulewright.semantics.setup import Setup
from rulewright.support.errors import located, nearest


@dataclass(frozen=True)
class Additions:
    #: Actions that it does not have, and decisions that it takes as one move with the luck that follows.
    lacks: frozenset[str] = frozenset()
    with_luck: frozenset[str] = frozenset()
    #: Observables that it may update a move before the spec does, and a move after.
    early: frozenset[str] = frozenset()
    late: frozenset[str] = frozenset()
    #: The parameters that it has chosen itself.
    params: Mapping[str, Json] = field(default_factory=dict)
    #: Whether it can start from a position.
    positions: bool = False

    @classmethod
    def from_json(cls, spec: Spec, data: Json) -> "Additions":
        """Keys that it does not know are ignored, as everywhere in the protocol."""
        if data is None:
            return cls()
        if not isinstance(data, dict):
            raise bad('"announce"', "an object", data)
        if not isinstance(params := data.get("params", {}), dict):
            raise bad('the announced "params"', "an object", params)
        observables = [*spec.observables, *spec.views, "to_move"]
        return cls(
            lacks=_names(data, "lacks", "action", spec.actions),
            with_luck=_names(data, "with_luck", "action", spec.actions),
            early=_names(data, "early", "observable", observables),
            late=_names(data, "late", "observable", observables),
            params=params,
            positions=data.get("positions") is True,
        )

    def applied_to(self, setup: Setup) -> Setup:
        """The game that the engine has begun, when it was asked for this one."""
        if all(name in setup.params and setup.params[name] == it for name, it in self.params.items()):
            return setup
        with located('in the announced "params"', BadValue):
            return Setup(setup.spec, {**setup.params, **self.params}, setup.readings).from_position(
                setup.position
            )

    def __or__(self, other: "Additions") -> "Additions":
        return Additions(**{name: value | getattr(other, name) for name, value in vars(self).items()})

    def limits(self) -> list[str]:
        """What they keep from being tested, a sentence a line."""
        lines = {
            "Actions that it lacks, so not tested": self.lacks,
            "Parameters that it chose itself": self.params,
            "Allowed to be a move early": self.early,
            "Allowed to be a move late": self.late,
        }
        return [f"{what}: {', '.join(sorted(names))}" for what, names in lines.items() if names]

    def to_json(self) -> dict[str, Json]:
        return {name: it if it is True else sorted(it) for name, it in vars(self).items() if it}


def _names(data: dict[str, Json], key: str, what: str, known: Collection[str]) -> frozenset[str]:
    names = data.get(key, [])
    if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
        raise bad(f'the announced "{key}"', "a list of names", names)
    for name in names:
        if name not in known:
            raise BadValue(
                f'the announced "{key}" has the unknown {what} {brief(name)}. {nearest(name, known)}'
            )
    return frozenset(names)
