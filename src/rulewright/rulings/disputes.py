"""For each reading that is not the default: a game that shows the difference, and any that it breaks.

The games are kept as records in `proofs/GAME/witnesses/`. Each is replayed before it is used, and searched for
again only if it no longer shows what it should. A game that the user has put there is never overwritten.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import repeat
from pathlib import Path
from random import Random

from rulewright.compiler import rules_for
from rulewright.formats.records import Record, is_as_saved, read_record, record_of
from rulewright.ir.spec import Spec, Theorem
from rulewright.projects.lookup import is_installed, proofs_folder
from rulewright.rulings.caching import cached
from rulewright.rulings.contrast import parts_from
from rulewright.search.finding import Effort, find
from rulewright.search.monitor import breaks
from rulewright.search.parameters import setups_to_search
from rulewright.search.reducer import Goal
from rulewright.search.rollouts import varied_games
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import complete_readings
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError
from rulewright.support.publishing import InTheWay, Outlet

_THOROUGH, _LONGEST = Effort(250_000, patience=10_000, shrinking=30_000), 600


@dataclass(frozen=True)
class Dispute:
    ruling: str
    reading: str
    #: A game under the default reading, whose last move the other one takes differently. None if none was found.
    witness: Record | None
    #: For each theorem that the reading says it breaks, a game under that reading in which it fails.
    failures: dict[str, Record | None]
    #: The user's own files that do not show what they should, and have been left as they are.
    stale: list[Path] = field(default_factory=list)


@dataclass(frozen=True)
class Inquiry:
    """What is fixed for all games. New finds go into the project only if it `keeps` them, and nothing is fixed."""

    spec: Spec
    params: Mapping[str, Json] = field(default_factory=dict)
    readings: Mapping[str, str] = field(default_factory=dict)
    seed: int = 0
    keeps: bool = False
    #: The moves that a quick search may play. Without it, the search is thorough and tries other parameters too.
    effort: int | None = None

    def dispute(self, other: tuple[str, str]) -> Dispute:
        ruling, reading = other
        broken = (self.spec.theorems.get(id) for id in self.spec.rulings[ruling].readings[reading].breaks)
        # One game cannot show that a secret is out.
        theorems = [each for each in broken if each and not each.is_helper and each.kind != "secret"]
        stale: list[Path] = []
        failures = {each.id: self._failure(ruling, reading, each, stale) for each in theorems}
        return Dispute(ruling, reading, self._witness(ruling, reading, stale), failures, stale)

    def _witness(self, ruling: str, reading: str, stale: list[Path]) -> Record | None:
        return self._game(
            f"{ruling}.{reading}",
            {ruling: self.spec.rulings[ruling].default},
            parts_from(ruling, reading),
            f"The reading {ruling}={reading} agrees with this game until its last move.",
            stale,
        )

    def _failure(self, ruling: str, reading: str, theorem: Theorem, stale: list[Path]) -> Record | None:
        return self._game(
            f"{ruling}.{reading}.{theorem.id}",
            {ruling: reading},
            breaks(theorem),
            f"Breaks {theorem.id}.",
            stale,
            may_loop=theorem.kind == "ranking",
        )

    def _search(self, goal: Goal, readings: Mapping[str, str]) -> Trace | None:
        random = Random(self.seed)
        setups, effort = setups_to_search(self.spec, self.params, readings, random), _THOROUGH
        if self.effort is not None:
            setups, effort = repeat(next(setups)), Effort(self.effort, self.effort, self.effort // 2)
        return find({goal: goal}, varied_games(setups, random, _LONGEST), effort, given=self.params).get(goal)

    def _game(
        self,
        name: str,
        own: dict[str, str],
        goal: Goal,
        note: str,
        stale: list[Path],
        *,
        may_loop: bool = False,
    ) -> Record | None:
        spec, path = self.spec, proofs_folder(self.spec) / "witnesses" / f"{name}.json"
        readings = complete_readings(spec, {**self.readings, **own})

        def confirmed(record: Record) -> Record | None:
            """The game as the rules now have it, if it still shows the thing."""
            rules = rules_for(replace(record, readings={}).setup(spec, self.params, readings))
            trace = Trace(rules, record.decoded(rules.setup))
            if record.start is not None or not (shown := goal(trace)) or shown.moves != trace.moves:
                return None
            loop = trace.states.index(trace.state) if may_loop else None
            return record_of(rules, trace.moves, loop=loop, note=note)

        def search() -> Json:
            found = self._search(goal, readings)
            return found and record_of(found.rules, found.moves).to_json()

        def is_a_find(file: Path) -> bool:
            return is_as_saved(file) and read_record(file).note == note

        kept = record = None
        with suppress(RulewrightError):
            record = confirmed(kept := read_record(path))
        is_stale = record is None
        question = [name, dict(self.params), readings, self.seed, self.effort]
        if is_stale and (data := cached(spec, question, search)):
            record = confirmed(Record.from_json(data))
        may_keep = self.keeps and not (self.params or self.readings or is_installed(spec))
        if may_keep and record and record != kept:
            try:
                Outlet(path.parent, "witnesses", is_a_find).add({path.name: record.dumps()})
            except InTheWay:
                stale += [path] if is_stale else []
            except RulewrightError:
                pass  # In a read-only project, the cache has to do.
        return record
