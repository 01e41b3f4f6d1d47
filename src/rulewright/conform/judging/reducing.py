"""The shortest game that still shows a mistake."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TypeAlias

from rulewright.conform.judging.referee import Sighting
from rulewright.conform.planning.generating import Errand, scout
from rulewright.conform.planning.probes import Prober
from rulewright.conform.planning.table import Table, table_for
from rulewright.ir.spec import Spec
from rulewright.search.coverage import Mask
from rulewright.search.parameters import smallest_setup
from rulewright.search.reducer import shrink
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.traces import Trace

#: Plays moves afresh, and returns what goes wrong.
Look: TypeAlias = Callable[[Table, Sequence[Move]], list[Sighting]]
_SeenIn: TypeAlias = Callable[[Sequence[Move]], Sighting | None]

#: A longer game is first sought again on the smallest board, which no cutting of moves can lead to.
_SHORT = 20


class _OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Reducer:
    spec: Spec
    look: Look
    #: The parameters that the user has fixed.
    fixed: Mapping[str, Json]
    attempts: int
    is_late: Callable[[], bool] = lambda: False

    def seen_again(
        self, sighting: Sighting, telltale: Mask, table: Table, moves: Sequence[Move]
    ) -> Sighting | None:
        """The same mistake, if these moves show it."""
        telltale &= sighting.points if sighting.moves else 0
        found = () if self.is_late() else self.look(table, moves)
        return next((it for it in found if it.is_like(sighting) and it.points & telltale == telltale), None)

    def reduced(self, sighting: Sighting, telltale: Mask) -> Sighting:
        """Probes stay in the game only if the mistake needs them, which means that refusing one changed something."""
        telltale &= sighting.points if sighting.moves else 0
        seen_in = partial(self.seen_again, sighting, telltale)
        table = table_for(sighting.setup(self.spec))
        best = _with_fewest_probes(table.rules, sighting, partial(seen_in, table))
        if len(best.moves) > _SHORT and not table.setup.start and not Trace(table.rules, best.moves).probes:
            small = table_for(smallest_setup(self.spec, self.fixed, sighting.readings) or table.setup)
            for moves in _games_that_reach(small, telltale):
                moves = moves[: len(best.moves) - 1]
                if sighting.kind == "allows":
                    moves = _probed(small, moves, sighting.moves[-1].action, sighting.points)
                if found := seen_in(small, moves):
                    table, best = small, _with_fewest_probes(small.rules, found, partial(seen_in, small))
        best = self._cut(table, best, partial(seen_in, table), telltale)
        return _with_fewest_probes(table.rules, best, partial(seen_in, table))

    def _cut(self, table: Table, best: Sighting, seen_in: _SeenIn, telltale: Mask) -> Sighting:
        rules = table.rules
        probes = Trace(rules, best.moves).probes
        culprits = list(dict.fromkeys(best.moves[index] for index in probes))[:3]
        shown: dict[Trace, Sighting] = {}

        def without_probes(found: Sighting) -> Trace:
            plain = Trace(rules, _without(found.moves, Trace(rules, found.moves).probes))
            shown[plain] = found
            return plain

        def goal(trace: Trace) -> Trace | None:
            if self.is_late():
                raise _OutOfTime
            turns = list(trace.turns())
            # The spec can tell that most candidates are hopeless, and is much faster than the engine.
            if best.kind == "allows" and not culprits and (not turns or turns[-1].is_legal):
                return None
            if telltale and not any(
                table.points(turn.before, turn.move) & telltale for turn in reversed(turns)
            ):
                return None
            probed = list[Move]()
            for turn in turns:
                probed += [*(each for each in culprits if rules.refusal(turn.before, each)), turn.move]
            found = seen_in(probed)
            return without_probes(found) if found else None

        try:
            return shown[shrink(without_probes(best), goal, attempts=self.attempts)]
        except _OutOfTime:
            return shown[min(shown, key=lambda trace: len(trace.moves))]


def _games_that_reach(table: Table, telltale: Mask) -> list[tuple[Move, ...]]:
    """Short ones first. To the scout, every other point is made to look stale."""
    points = range(len(table.chart.points))
    stale: dict[Hashable, int] = {
        (action, point): 100
        for action in ("", *table.spec.actions)
        for point in points
        if not telltale >> point & 1
    }
    plans = scout(Errand(table.setup, stale, seed=0, effort=20_000, wanted=1200))
    return sorted((plan.moves for plan in plans), key=len)


def _probed(table: Table, moves: Sequence[Move], action: str, points: Mask) -> tuple[Move, ...]:
    """The game with many probes of one action that reach just these points."""
    prober, probed = Prober(table, Random(0)), list[Move]()
    for index, (state, move, _, _) in enumerate(Trace(table.rules, moves).turns()):
        legal = table.rules.legal_moves(state)
        probes = (each for _ in range(5) for each in prober.probes(state, legal, moves[:index]))
        probed += dict.fromkeys(
            each.move for each in probes if (each.move.action, each.points) == (action, points)
        )
        probed.append(move)
    return tuple(probed)


def _with_fewest_probes(rules: Rules, best: Sighting, seen_in: _SeenIn) -> Sighting:
    probes = Trace(rules, best.moves).probes
    size = len(probes)
    while size:
        start = 0
        while chunk := probes[start : start + size]:
            found = seen_in(_without(best.moves, chunk))
            if found and len(found.moves) < len(best.moves):
                best, probes = found, Trace(rules, found.moves).probes
            else:
                start += size
        size //= 2
    return best


def _without(moves: Sequence[Move], positions: list[int]) -> list[Move]:
    gone = set(positions)
    return [move for index, move in enumerate(moves) if index not in gone]
