"""From sightings to findings: each mistake is tried again in a fresh engine, and then shrunk."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from rulewright.conform.judging.blame import PROTOCOL_RULE, Mistake
from rulewright.conform.judging.findings import Finding, distinct, finding_of
from rulewright.conform.judging.match import Match
from rulewright.conform.judging.reducing import Reducer
from rulewright.conform.judging.referee import Sighting
from rulewright.conform.planning.table import Table, table_for
from rulewright.conform.protocol.engine import Engine
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup

_SHRINKING_ATTEMPTS = 1500


class Confirmer:
    def __init__(
        self,
        spec: Spec,
        engine: Engine,
        fixed: Mapping[str, Json],
        ignore: Collection[str],
        progress: Callable[[str], None],
    ) -> None:
        self._spec, self._engine, self._ignore, self._progress = spec, engine, ignore, progress
        self._fixed = fixed
        self._confirmed: list[Finding] = []
        self._deadline = float("inf")

    def confirm(self, mistakes: Sequence[Mistake], seconds: float | None) -> None:
        end = time.monotonic() + (float("inf") if seconds is None else seconds)
        for index, mistake in enumerate(mistakes):
            self._progress(f"shrinking finding {index + 1} of {len(mistakes)}")
            now = time.monotonic()
            self._deadline = now + (end - now) / (len(mistakes) - index)
            self._confirmed.append(self._finding(mistake) if now < end else self._as_seen(mistake))

    def findings(self, mistakes: Sequence[Mistake], known: Sequence[Sighting]) -> list[Finding]:
        """One for each mistake: confirmed if there was time, and otherwise as it was seen."""
        found = [*self._confirmed, *map(self._as_seen, mistakes[len(self._confirmed) :])]
        ids = set(map(id, known))
        return distinct(
            replace(finding, is_known=any(id(each) in ids for each in mistake.sightings))
            for finding, mistake in zip(found, mistakes, strict=True)
        )

    def _as_seen(self, mistake: Mistake) -> Finding:
        return finding_of(
            self._spec, mistake.rule, mistake.shortest(), len(mistake.sightings), is_reduced=False
        )

    def _finding(self, mistake: Mistake) -> Finding:
        sighting, times = mistake.shortest(), len(mistake.sightings)
        if sighting.is_slow or sighting.kind == "leans":  # No single game shows the odds to be wrong.
            return self._as_seen(mistake)
        second, match = self._afresh(sighting)
        if second is None:
            # An engine that ignores the seed deals another game, which proves nothing either way.
            if match.has_strayed or mistake.rule == PROTOCOL_RULE:
                return self._as_seen(mistake)
            message = (
                "it answers differently on a second try, in a fresh process. Is it random, or does one game"
                f" leave something behind for the next? The first time:\n{sighting.message}"
            )
            wavering = replace(
                sighting, kind="wavers", subjects=("",), message=message, log=self._engine.stop()
            )
            return finding_of(self._spec, PROTOCOL_RULE, wavering, times)

        def look(table: Table, moves: Sequence[Move]) -> list[Sighting]:
            found = Match(table, self._engine, sighting.seed, self._ignore, None, self._is_late).replay(moves)
            if any(each.is_slow for each in found):
                self._deadline = 0
            return found

        reducer = Reducer(self._spec, look, self._fixed, _SHRINKING_ATTEMPTS, self._is_late)
        best = reducer.reduced(second, mistake.telltale)
        if best is not second and self._afresh(best)[0] is None:
            return self._as_seen(mistake)
        return finding_of(self._spec, mistake.rule, best, times, is_reduced=not self._is_late())

    def _afresh(self, sighting: Sighting) -> tuple[Sighting | None, Match]:
        """The same sighting, if a fresh engine gives it for the same moves."""
        self._engine.stop()
        table = table_for(Setup(self._spec, sighting.params, sighting.readings))
        match = Match(table, self._engine, sighting.seed, self._ignore)
        same = (
            each
            for each in match.replay(sighting.moves)
            if each.is_like(sighting) and each.moves == sighting.moves
        )
        return next(same, None), match

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline
