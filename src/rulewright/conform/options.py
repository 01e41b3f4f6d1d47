"""What a user can ask of a test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rulewright.conform.judging.discrepancies import Script
from rulewright.conform.judging.flow import choices_of
from rulewright.conform.judging.luck import ODDS
from rulewright.ir.spec import Spec
from rulewright.ir.types import EnumType
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Start
from rulewright.support.errors import RulewrightError, unknown


@dataclass(frozen=True)
class Options:
    params: Mapping[str, Json] = field(default_factory=dict)
    readings: Mapping[str, str] = field(default_factory=dict)
    seed: int = 0
    #: Play stops after this many seconds, or games. With `games` alone, the run repeats exactly.
    budget: float | None = None
    games: int | None = None
    ignore: Sequence[str] = ()
    #: Games to play before all others: known failures, and those that earlier runs have saved.
    known: Sequence[Script] = ()
    saved: Sequence[Script] = ()
    #: If given, no other games are played.
    records: Sequence[Script] | None = None
    #: The players for whom the engine may choose, as moves name them.
    opponents: Sequence[str | int] = ()
    #: Where new games begin, if not at the opening. The parameters must be fixed.
    start: Start | None = None
    stops_at_first: bool = False
    #: Whether the engine may follow other readings than those asked for.
    is_open_to_readings: bool = True

    def muted(self, spec: Spec) -> list[str]:
        """The subjects that are not to be compared."""
        for name in self.ignore:
            if name not in (known := [*comparable(spec), ODDS]):
                raise unknown("observable", name, known)
        return [*self.ignore, *(choices_of(_player(spec, each)) for each in self.opponents)]


def comparable(spec: Spec) -> list[str]:
    return [*spec.observables, *spec.views, "to_move", "legal"]


def _player(spec: Spec, name: str | int) -> str | int:
    """Any seat will do, for their number may vary from game to game."""
    if isinstance(spec.players, EnumType):
        if name not in spec.players.labels:
            raise unknown("player", str(name), spec.players.labels)
        return name
    if not str(name).isdecimal():
        raise RulewrightError(f"the players of {spec.name} are numbered from 0, so none is called '{name}'")
    return int(name)
