"""The shortest game that still shows a mistake."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TypeAlias

from rulewright.conform.judging.discrepancies import Discrepancy
from rulewright.conform.planning.campaigns import Campaign
from rulewright.conform.planning.features import Reached
from rulewright.conform.planning.generating import generate
from rulewright.conform.planning.oracle import Oracle, oracle_for
from rulewright.conform.planning.probes import Prober
from rulewright.ir.spec import Spec
from rulewright.search.coverage import Mask
from rulewright.search.parameters import smallest_setup
from rulewright.search.reducer import shrink, with_usual_parameters
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.traces import Trace

#: Plays moves afresh, and returns what goes wrong.
Look: TypeAlias = Callable[[Oracle, Sequence[Move]], list[Discrepancy]]
_SeenIn: TypeAlias = Callable[[Sequence[Move]], Discrepancy | None]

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
        self, discrepancy: Discrepancy, telltale: Mask, oracle: Oracle, moves: Sequence[Move]
    ) -> Discrepancy | None:
        """The same mistake, if these moves show it."""
        telltale &= discrepancy.points if discrepancy.moves else 0
        found = () if self.is_late() else self.look(oracle, moves)
        return next(
            (it for it in found if it.errs_like(discrepancy) and it.points & telltale == telltale), None
        )

    def reduced(self, discrepancy: Discrepancy, telltale: Mask) -> Discrepancy:
        """Probes stay in the game only if the mistake needs them, which means that refusing one changed something."""
        telltale &= discrepancy.points if discrepancy.moves else 0
        seen_in = partial(self.seen_again, discrepancy, telltale)
        oracle = oracle_for(discrepancy.game.setup(self.spec))
        best = _with_fewest_probes(oracle.rules, discrepancy, partial(seen_in, oracle))
        if len(best.moves) > _SHORT and not oracle.setup.start and not Trace(oracle.rules, best.moves).probes:
            small = oracle_for(
                smallest_setup(self.spec, self.fixed, discrepancy.game.readings) or oracle.setup
            )
            for moves in _games_that_reach(small, telltale):
                moves = moves[: len(best.moves) - 1]
                if discrepancy.kind == "allows":
                    moves = _probed(small, moves, discrepancy.moves[-1].action, discrepancy.points)
                if found := seen_in(small, moves):
                    oracle, best = small, _with_fewest_probes(small.rules, found, partial(seen_in, small))
        best = self._cut(oracle, best, partial(seen_in, oracle), telltale)
        best = _with_fewest_probes(oracle.rules, best, partial(seen_in, oracle))
        return best if oracle.setup.start else self._on_the_usual_board(oracle, best, telltale)

    def _on_the_usual_board(self, oracle: Oracle, best: Discrepancy, telltale: Mask) -> Discrepancy:
        """Each parameter that the mistake does not depend on gets its default."""
        shown = {oracle.setup: best}

        def goal(trace: Trace) -> Trace | None:
            setup = trace.rules.setup
            if setup not in shown:
                found = self.seen_again(best, telltale, oracle_for(setup), trace.moves)
                if not found or [*found.moves] != trace.moves:
                    return None
                shown[setup] = found
            return trace

        return shown[with_usual_parameters(Trace(oracle.rules, best.moves), goal, self.fixed).rules.setup]

    def _cut(self, oracle: Oracle, best: Discrepancy, seen_in: _SeenIn, telltale: Mask) -> Discrepancy:
        rules = oracle.rules
        probes = Trace(rules, best.moves).probes
        culprits = list(dict.fromkeys(best.moves[index] for index in probes))[:3]
        shown: dict[Trace, Discrepancy] = {}

        def without_probes(found: Discrepancy) -> Trace:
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
                oracle.rules.points(turn.before, turn.move) & telltale for turn in reversed(turns)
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


def _games_that_reach(oracle: Oracle, telltale: Mask) -> list[tuple[Move, ...]]:
    """Short ones first. To the generator, every other point is made to look stale."""
    points = range(len(oracle.coverage.points))
    stale: dict[Hashable, int] = {
        Reached(action, point): 100
        for action in ("", *oracle.spec.actions)
        for point in points
        if not telltale >> point & 1
    }
    plans = generate(Campaign(oracle.setup, stale, seed=0, effort=20_000, wanted=1200))
    return sorted((plan.moves for plan in plans), key=len)


def _probed(oracle: Oracle, moves: Sequence[Move], action: str, points: Mask) -> tuple[Move, ...]:
    """The game with many probes of one action that reach just these points."""
    prober, probed = Prober(oracle, Random(0)), list[Move]()
    for index, (state, move, _, _) in enumerate(Trace(oracle.rules, moves).turns()):
        legal = oracle.rules.legal_moves(state)
        probes = (each for _ in range(5) for each in prober.probes(state, legal, moves[:index]))
        probed += dict.fromkeys(
            each.move for each in probes if (each.move.action, each.points) == (action, points)
        )
        probed.append(move)
    return tuple(probed)


def _with_fewest_probes(rules: Rules, best: Discrepancy, seen_in: _SeenIn) -> Discrepancy:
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
