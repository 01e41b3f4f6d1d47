"""Many games, and what came of them."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from random import Random
from typing import Any, Literal, NamedTuple, TypeAlias

from rulewright.compiler import tuned_rules
from rulewright.compiler.layout import Overflow
from rulewright.compiler.rules import NativeRules
from rulewright.formats.records import Record
from rulewright.ir.spec import NO_DEAD_END
from rulewright.search.claims import checked_invariants, odds_claims
from rulewright.search.counterexamples import Counterexample
from rulewright.search.monitor import Monitor
from rulewright.search.native.simulating import Game, Simulator
from rulewright.search.players import Players
from rulewright.search.policies import UNIFORM, Luck, Policy
from rulewright.search.rollouts import stretches
from rulewright.semantics.moves import CHANCE, OPEN_RANGE
from rulewright.semantics.setup import Setup, broken_by
from rulewright.semantics.traces import Trace
from rulewright.workers.pool import Workers

STYLE = (
    "uniform. Each action that has a legal move is equally likely, and then each of its moves. "
    f"Chance obeys its odds. An integer without an upper limit is at most {OPEN_RANGE} above its lower one."
)

#: A run is cut into about this many batches, whatever the number of workers, and each has a seed of its own.
_BATCHES = 64
_LARGEST_BATCH = 5000

#: A `stuck` game has no winners, and no move that can be drawn. An `unfinished` one reached the cap on its moves.
EndingKind: TypeAlias = Literal["finished", "stuck", "unfinished", "broke-an-invariant"]


class Ending(NamedTuple):
    kind: EndingKind
    last_action: str | None
    winners: frozenset[int] | None


_UNFINISHED = Ending("unfinished", None, None)


@dataclass
class Tally:
    #: The number of games of each length, and with each ending.
    lengths: Counter[int] = field(default_factory=Counter)
    endings: Counter[Ending] = field(default_factory=Counter)
    #: For each theorem that failed, the shortest of the games that it failed in.
    findings: dict[str, Record] = field(default_factory=dict)
    #: The processor time of play alone, added up over all workers.
    seconds: float = 0.0
    #: The moves that a player who searches has had to make at random.
    unsearched: int = 0
    #: What the run's `noting` has made of each game.
    notes: list[Any] = field(default_factory=list)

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
            self.unsearched + other.unsearched,
            self.notes + other.notes,
        )

    def would_keep(self, id: str, length: int) -> bool:
        return id not in self.findings or length < len(self.findings[id].moves)


class Run(NamedTuple):
    setup: Setup
    games: int
    seed: int
    invariants: bool = False
    #: The playouts of each player. With none, all play at random.
    playouts: tuple[int, ...] = ()
    noting: Callable[[Trace], object] | None = None


def simulate(run: Run, workers: Workers) -> Iterator[Tally]:
    """The tally of each batch of games. Together they depend on the seed and the number of games alone."""
    size = 1 if any(run.playouts) else min(-(-run.games // _BATCHES), _LARGEST_BATCH)
    play, starts = partial(_play_batch, run, size), range(0, run.games, size)
    # Handing out a bounded number at a time keeps the memory flat, however long the run.
    while starts:
        yield from workers.map(play, starts[: 4 * _BATCHES])
        starts = starts[4 * _BATCHES :]


def _play_batch(run: Run, size: int, start: int) -> Tally:
    seeds = Luck(Random(f"{run.seed} {start}").getrandbits(64))
    return _simulation(run.setup, run.invariants).play(run, min(size, run.games - start), seeds)


class _Simulation:
    def __init__(self, setup: Setup, invariants: bool) -> None:
        self._rules = rules = tuned_rules(setup)
        claims = checked_invariants(setup) if invariants else []
        can_stick = not invariants or NO_DEAD_END in broken_by(setup.spec, setup.readings)
        others = [*(() if can_stick else [setup.spec.theorems[NO_DEAD_END]]), *odds_claims(setup.spec)]
        self._monitor, self._native = Monitor(rules, [*claims, *others]), None
        if isinstance(rules, NativeRules) and not self._monitor.in_state(rules.opening()):
            with suppress(Overflow):
                self._native = Simulator(rules, claims, rules.spec.move_cap)

    def play(self, run: Run, games: int, seeds: Luck) -> Tally:
        """Native code plays the games that go well, and leaves each other one to be played again under the monitor."""
        tally, began = Tally(), time.process_time()
        while games > 0:
            is_plain = not (any(run.playouts) or run.noting)
            played = self._native.play(games, seeds) if self._native and is_plain else Counter[Game]()
            for (length, last_action, winners), count in played.items():
                tally.lengths[length] += count
                is_over = winners is not None
                tally.endings[Ending("finished", last_action, winners) if is_over else _UNFINISHED] += count
            if not played:
                self._watch(run, tally, Luck(seeds.draw()))
            games -= played.total() or 1
        tally.seconds = time.process_time() - began
        return tally

    def _watch(self, run: Run, tally: Tally, luck: Luck) -> None:
        rules, monitor, whole = self._rules, self._monitor, Trace(self._rules)
        players = Players(whole, run.playouts)
        trace = self._up_to_a_fault(whole, players if players.searchers else UNIFORM, luck)
        tally.unsearched += sum(each.unsearched for each in players.searchers.values())
        tally.notes += [run.noting(trace)] if run.noting else []
        last_action = trace.moves[-1].action if trace.moves else None
        if broken := monitor.in_state(trace.state):
            ending = Ending("broke-an-invariant", last_action, None)
        elif trace.winners is not None:
            ending = Ending("finished", last_action, trace.winners)
        elif (legal := rules.legal_moves(trace.state)) and len(trace.moves) == rules.spec.move_cap:
            ending = _UNFINISHED
        else:
            ending, broken = Ending("stuck", last_action, None), monitor.among(trace.state, legal)
        tally.lengths[len(trace.moves)] += 1
        tally.endings[ending] += 1
        for claim in broken:
            if tally.would_keep(claim.id, len(trace.moves)):
                (tally.findings[claim.id],) = Counterexample(claim, trace).records

    def _up_to_a_fault(self, trace: Trace, policy: Policy, luck: Luck) -> Trace:
        """A game, as far as the invariants hold and chance can be drawn."""
        rules, length = self._rules, 0
        playing = stretches(trace, policy, luck, trace.rules.spec.move_cap)
        # No more is played than is needed, for a game that has gone wrong may run into a limit.
        while not self._monitor.in_state(trace.states[length]):
            if length == len(trace.moves):
                next(playing, None)
            move = trace.moves[length] if length < len(trace.moves) else None
            if not move or (move.by == CHANCE and rules.odds(trace.states[length], move) <= 0):
                break
            length += 1
        return trace.prefix(length)


_simulation = lru_cache(maxsize=4)(_Simulation)
