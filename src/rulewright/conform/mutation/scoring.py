"""How many planted mistakes the vectors, the live test and the theorems notice."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from random import Random

from rulewright.conform.mutation.killing import Bench, Noted, Planted
from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import spec_engine
from rulewright.conform.tester import Tester
from rulewright.conform.vectors import vectors
from rulewright.formats.records import Record
from rulewright.ir.mutants import Mutant, mutants_of
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import complete_readings, other_readings
from rulewright.workers.pool import Workers

#: The last is the live test under each other reading in turn, for the mutants that the rest have missed.
CHECKS = ("vectors", "test", "theorems", "readings")
#: The live test plays this many games, and a quarter as many under another reading.
LIVE_GAMES = 150
_CHUNK = 32


@dataclass(frozen=True)
class MutantResult:
    mutant: Mutant
    noticed_by: tuple[str, ...]


@dataclass(frozen=True)
class _Trials:
    """What each mutant is put through."""

    spec: Spec
    given: dict[str, str]
    vectors: list[Noted]
    #: The live test's games under the readings in force, and then under each other reading.
    live: list[list[Noted]]
    seed: int


def mutant_results(
    spec: Spec,
    params: Mapping[str, Json],
    readings: Mapping[str, str],
    *,
    seed: int = 0,
    games: int = LIVE_GAMES,
    workers: Workers | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Iterator[MutantResult]:
    """Mistakes are planted in the parts of all readings, apart from those that the given ones rule out."""
    workers, in_force = workers or Workers(1), complete_readings(spec, readings)
    suite = vectors(spec, params, in_force, seed=seed, workers=workers, progress=progress)
    others = [
        Options(params, in_force | {id: reading}, seed, games=max(games // 4, 1))
        for id, reading in other_readings(spec)
        if id not in readings
    ]
    progress("noting the games of the live test")
    tests = [(spec, each) for each in (Options(params, in_force, seed, games=games), *others)]
    stored = [_game_of(spec, each) for each in suite.records.values()]
    trials = _Trials(spec, dict(readings), stored, list(workers.map(_live_games, tests)), seed)
    mutants = mutants_of(spec, readings)[1]
    starts = range(0, len(mutants), _CHUNK)
    progress(f"trying {len(mutants)} mutants")
    for start, results in zip(starts, workers.map(_try, [(trials, each) for each in starts]), strict=True):
        yield from map(MutantResult, mutants[start:], results)
        progress(f"trying mutants: {start + len(results)} of {len(mutants)}")


def _live_games(task: tuple[Spec, Options]) -> list[Noted]:
    """Until it finds something, the live test sends every engine the same moves. So they are noted once."""
    spec, options = task
    tester = Tester(spec, spec_engine(spec, options.readings, lists_moves=False), options)
    games: list[Noted] = []
    tester.on_game = lambda script: games.append(Noted(script.params, script.readings, script.moves))
    if tester.run().is_interrupted:
        raise KeyboardInterrupt
    return games


def _game_of(spec: Spec, record: Record) -> Noted:
    compared = [tuple(record.expect), *(tuple(entry.get("expect", ())) for entry in record.moves)]
    return Noted(record.params, record.readings, record.decoded(record.setup(spec)), compared)


def _try(task: tuple[_Trials, int]) -> list[tuple[str, ...]]:
    trials, start = task
    base, mutants = mutants_of(trials.spec, trials.given)
    stored, live, *others = (Bench(base, games) for games in (trials.vectors, *trials.live))
    results = []
    for mutant in mutants[start : start + _CHUNK]:
        planted = Planted(mutant, base)
        noticed = [planted.fails(stored), planted.fails(live)]
        home = next(filter(planted.matters_on, (live, *others)), None)
        noticed.append(home is not None and planted.breaks_a_theorem(home, Random(trials.seed)))
        noticed.append(not any(noticed) and any(map(planted.fails, others)))
        results.append(tuple(compress(CHECKS, noticed)))
    return results
