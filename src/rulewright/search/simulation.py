"""Many games of uniformly random play, and what came of them."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from rulewright.compiler.drawing import invariants_kept, random_move
from rulewright.compiler.rules import CompiledRules
from rulewright.formats.records import Record
from rulewright.ir.spec import NO_DEAD_END
from rulewright.search.claims import checked_invariants, odds_claims
from rulewright.search.counterexamples import Counterexample
from rulewright.search.monitor import Monitor
from rulewright.search.rollouts import MOVE_CAP
from rulewright.semantics.interpreter import Values
from rulewright.semantics.moves import OPEN_RANGE
from rulewright.semantics.rules import State
from rulewright.semantics.setup import Setup, broken_by
from rulewright.semantics.traces import Trace
from rulewright.workers.pool import Workers

STYLE = (
    "uniform. Each action that has a legal move is equally likely, and then each of its moves. "
    f"Chance obeys its odds. An integer without an upper limit is at most {OPEN_RANGE} above its lower one."
)

#: A run is cut into about this many batches, whatever the number of workers, and each has a seed of its own.
_BATCHES = 64
_LARGEST_BATCH = 1000

#: A `stuck` game has no winners, and no move that can be drawn. An `unfinished` one reached the cap on its moves.
EndingKind: TypeAlias = Literal["finished", "stuck", "unfinished", "broke-an-invariant"]


class Ending(NamedTuple):
    kind: EndingKind
    last_action: str | None
    winners: frozenset[int] | None


@dataclass
class Tally:
    #: The number of games of each length, and with each ending.
    lengths: Counter[int] = field(default_factory=Counter)
    endings: Counter[Ending] = field(default_factory=Counter)
    #: For each theorem that failed, the shortest of the games that it failed in.
    findings: dict[str, Record] = field(default_factory=dict)
    #: The processor time of play alone, added up over all workers.
    seconds: float = 0.0

    @property
    def games(self) -> int:
        return self.lengths.total()

    @property
    def moves(self) -> int:
        return sum(length * games for length, games in self.lengths.items())

    def __add__(self, other: "Tally") -> "Tally":
        shorter = {
            id: record for id, record in other.findings.items() if self.would_keep(id, len(record.moves))
        }
        return Tally(
            self.lengths + other.lengths,
            self.endings + other.endings,
            self.findings | shorter,
            self.seconds + other.seconds,
        )

    def would_keep(self, id: str, length: int) -> bool:
        return id not in self.findings or length < len(self.findings[id].moves)


def simulate(setup: Setup, games: int, *, seed: int, invariants: bool, workers: Workers) -> Iterator[Tally]:
    """The tally of each batch of games. Together they depend on the seed and the number of games alone."""
    size = min(-(-games // _BATCHES), _LARGEST_BATCH)
    play, starts = partial(_play_batch, setup, invariants, seed, games, size), range(0, games, size)
    # Handing out a bounded number at a time keeps the memory flat, however long the run.
    while starts:
        yield from workers.map(play, starts[: 4 * _BATCHES])
        starts = starts[4 * _BATCHES :]


def _play_batch(setup: Setup, invariants: bool, seed: int, games: int, size: int, start: int) -> Tally:
    return _simulator(setup, invariants).play(min(size, games - start), Random(f"{seed} {start}"))


class _Simulator:
    def __init__(self, setup: Setup, invariants: bool) -> None:
        self._rules = rules = CompiledRules(setup)
        rules.compile_all_steps()
        claims = checked_invariants(setup) if invariants else []
        # The compiled loop only notices that something is wrong. The monitor then says what.
        self._advance = random_move(rules.lowering)
        self._are_kept = invariants_kept(rules.lowering, claims) if claims else None
        if invariants and NO_DEAD_END not in broken_by(setup.spec, setup.readings):
            claims = [*claims, setup.spec.theorems[NO_DEAD_END]]
        self._monitor = Monitor(rules, [*claims, *odds_claims(setup.spec)])
        self._starts_well = not self._monitor.in_state(rules.opening())

    def play(self, games: int, random: Random) -> Tally:
        advance, are_kept, luck, opening = self._advance, self._are_kept, random.random, self._rules.opening()
        tally, began = Tally(), time.process_time()
        for _ in range(games):
            state, played, holds = opening, [], self._starts_well
            for _ in range(MOVE_CAP if holds else 0):
                if not (result := advance(state, luck(), luck(), luck())):
                    break
                played.append(result)
                before, state = state, result[0]
                if are_kept and not (holds := are_kept(before, state)):
                    break
            tally.lengths[len(played)] += 1
            tally.endings[self._ending(tally, state, played, holds)] += 1
        tally.seconds = time.process_time() - began
        return tally

    def _ending(self, tally: Tally, state: State, played: list[Values], holds: bool) -> Ending:
        """How a game has ended. If that breaks a theorem, the tally gets the game."""
        rules, last_action = self._rules, played[-1][1] if played else None
        if not holds:
            kind: EndingKind = "broke-an-invariant"
            broken = self._monitor.in_state(state)
        elif (winners := rules.winners(state)) is not None:
            return Ending("finished", last_action, winners)
        else:
            kind, broken = "stuck", self._monitor.among(state, legal := rules.legal_moves(state))
            if legal and not broken:
                return Ending("unfinished", None, None)
        for claim in broken:
            if tally.would_keep(claim.id, len(played)):
                trace = Trace(rules, (rules.unpack_move(each[1:]) for each in played))
                (tally.findings[claim.id],) = Counterexample(claim, trace).records
        return Ending(kind, last_action, None)


_simulator = lru_cache(maxsize=4)(_Simulator)
