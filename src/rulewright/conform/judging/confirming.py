"""From discrepancies to findings: each mistake is tried again in a fresh engine, and then shrunk."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from rulewright.conform.judging.blame import PROTOCOL_RULE, Bucket
from rulewright.conform.judging.discrepancies import Discrepancy
from rulewright.conform.judging.findings import Finding, distinct, finding_of
from rulewright.conform.judging.hypotheses import Hearing
from rulewright.conform.judging.match import Match
from rulewright.conform.judging.reducing import Reducer
from rulewright.conform.planning.oracle import Oracle, oracle_for
from rulewright.conform.protocol.engine import Engine
from rulewright.ir.mutants import Mutant
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move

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

    def confirm(self, buckets: Sequence[Bucket], end: float) -> None:
        for index, bucket in enumerate(buckets):
            self._progress(f"shrinking finding {index + 1} of {len(buckets)}")
            now = time.monotonic()
            self._deadline = now + (end - now) / (len(buckets) - index)
            alike = [each for each in buckets if each.shortest().is_like(bucket.shortest())]
            self._confirmed.append(
                self._finding(bucket, len(alike) > 1) if now < end else self._as_seen(bucket)
            )

    def findings(self, buckets: Sequence[Bucket], known: Sequence[Discrepancy]) -> list[Finding]:
        """One for each mistake: confirmed if there was time, and otherwise as it was seen."""
        found = [*self._confirmed, *map(self._as_seen, buckets[len(self._confirmed) :])]
        ids = set(map(id, known))
        return distinct(
            replace(
                finding,
                is_known=any(id(each) in ids for each in bucket.discrepancies),
                change=_change(bucket),
            )
            for finding, bucket in zip(found, buckets, strict=True)
        )

    def _as_seen(self, bucket: Bucket) -> Finding:
        return finding_of(
            self._spec, bucket.rule, bucket.shortest(), len(bucket.discrepancies), is_reduced=False
        )

    def _finding(self, bucket: Bucket, has_a_twin: bool) -> Finding:
        discrepancy, times = bucket.shortest(), len(bucket.discrepancies)
        if discrepancy.is_slow or discrepancy.kind == "leans":  # No single game shows the odds to be wrong.
            return self._as_seen(bucket)
        second, match = self._afresh(discrepancy)
        if second is None:
            # An engine that ignores the seed deals another game, which proves nothing either way.
            if match.has_strayed or bucket.rule == PROTOCOL_RULE:
                return self._as_seen(bucket)
            message = (
                "it answers differently on a second try, in a fresh process. Is it random, or does one game"
                f" leave something behind for the next? The first time:\n{discrepancy.message}"
            )
            wavering = replace(
                discrepancy, kind="wavers", subjects=("",), message=message, log=self._engine.stop()
            )
            return finding_of(self._spec, PROTOCOL_RULE, wavering, times)

        def look(oracle: Oracle, moves: Sequence[Move]) -> list[Discrepancy]:
            found = Match(
                oracle, self._engine, discrepancy.game.seed, self._ignore, None, self._is_late
            ).replay(moves)
            if any(each.is_slow for each in found):
                self._deadline = 0
            if has_a_twin and (hypothesis := bucket.hypothesis):  # A shorter game may show the other mistake.
                return [each for each in found if hypothesis.reproduces(each, Hearing(self._spec, each.game))]
            return found

        reducer = Reducer(self._spec, look, self._fixed, _SHRINKING_ATTEMPTS, self._is_late)
        best = reducer.reduced(second, bucket.telltale)
        if best is not second and self._afresh(best)[0] is None:
            return self._as_seen(bucket)
        return finding_of(self._spec, bucket.rule, best, times, is_reduced=not self._is_late())

    def _afresh(self, discrepancy: Discrepancy) -> tuple[Discrepancy | None, Match]:
        """The same discrepancy, if a fresh engine gives it for the same moves."""
        self._engine.stop()
        oracle = oracle_for(discrepancy.game.setup(self._spec))
        match = Match(oracle, self._engine, discrepancy.game.seed, self._ignore)
        same = (
            each
            for each in match.replay(discrepancy.moves)
            if each.is_like(discrepancy) and each.moves == discrepancy.moves
        )
        return next(same, None), match

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline


def _change(bucket: Bucket) -> Mutant | None:
    return bucket.hypothesis.mutant if bucket.hypothesis else None
