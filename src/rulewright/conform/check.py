"""Checking a spec against its reference engine, and against its own theorems, on played games."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from random import Random

from rulewright.conform.judging.blame import Mistake, mistakes_in
from rulewright.conform.judging.findings import Finding, distinct, finding_of
from rulewright.conform.judging.flow import claim
from rulewright.conform.judging.match import Match, Tally
from rulewright.conform.judging.reducing import Reducer
from rulewright.conform.judging.referee import Sighting
from rulewright.conform.planning.chart import Coverage, Table, chart_of, table_for
from rulewright.conform.planning.probes import Prober
from rulewright.conform.planning.scenarios import scenarios
from rulewright.conform.planning.scouting import Errand, scout
from rulewright.conform.protocol.engine import model_engine
from rulewright.lang.spec import Spec, Theorem
from rulewright.run.audit import breaches, claims_of, every_claim
from rulewright.run.codec import Json
from rulewright.run.games import states_of, turns_of
from rulewright.run.moves import Move
from rulewright.run.parameters import first_setup
from rulewright.run.workers import Workers

#: The default number of scenarios. Each gives games of about `_MOVES` moves, the best of `_EFFORT` tried.
SCENARIOS = 32
_MOVES, _EFFORT = 250, 1500
#: Scenarios that are played side by side. Each batch steers by what the batches before it have reached.
_BATCH = 8
_SHRINKING_ATTEMPTS = 300


@dataclass(frozen=True)
class CheckReport:
    game: str
    has_engine: bool
    games: int
    finished: int
    moves: int
    #: Illegal moves that the engine was sent.
    probes: int
    #: The theorems that were evaluated in at least one game.
    theorems: list[str]
    #: The observables and the private views that the engine does not give.
    never_reported: list[str]
    coverage: Coverage
    findings: list[Finding]
    is_interrupted: bool = False

    def to_json(self) -> dict[str, Json]:
        counts = {
            name: getattr(self, name)
            for name in ("game", "games", "finished", "moves", "probes", "theorems", "never_reported")
        }
        return counts | {
            "engine": self.has_engine,
            "interrupted": self.is_interrupted,
            "coverage": self.coverage.to_json(),
            "findings": [each.to_json() for each in self.findings],
        }


def check(
    spec: Spec,
    params: Mapping[str, Json] | None = None,
    readings: Mapping[str, str] | None = None,
    *,
    seed: int = 0,
    count: int = SCENARIOS,
    workers: Workers | None = None,
    progress: Callable[[str], None] | None = None,
) -> CheckReport:
    """Plays `count` scenarios. Parameters and readings that are not given vary.

    On Ctrl-C it returns what it has found so far, marked as interrupted.
    """
    params, readings, workers = params or {}, readings or {}, workers or Workers(1)
    progress = progress or (lambda _: None)
    first, has_engine = first_setup(spec, params, readings), model_engine(spec, readings) is not None
    drawn, random = scenarios(first, params, readings, count, seed), Random(seed)
    tally, seen, findings, is_interrupted = Tally(), Counter[Hashable](), list[Finding](), True
    with suppress(KeyboardInterrupt):
        for start in range(0, count, _BATCH):
            errands = [
                (
                    Errand(each.setup, dict(seen), random.getrandbits(32), _EFFORT, _MOVES, 0, each.manner),
                    tally.sent.copy(),
                )
                for each in drawn[start : start + _BATCH]
            ]
            for played, features in workers.map(_play, errands):
                tally.add(played)
                seen.update(features)
                progress(f"checking {spec.name}: {tally.games:,} games, {tally.moves:,} moves")
        if tally.sightings:
            progress(f"checking {spec.name}: shrinking")
            findings.extend(workers.map(_shrunk, [(spec, params, each) for each in mistakes_in(tally, spec)]))
        is_interrupted = False
    if is_interrupted:
        findings += (
            finding_of(spec, each.rule, each.shortest(), len(each.sightings), is_reduced=False)
            for each in mistakes_in(tally, spec)[len(findings) :]
        )
    evaluated = {theorem.id for each in drawn for theorem in claims_of(each.setup)}
    theorems = [id for id in every_claim(spec) if id in evaluated]
    coverage = chart_of(spec).coverage(tally.reached, readings)
    names = (*spec.observables, *spec.views, "to_move", "legal") if has_engine else ()
    missing = [name for name in names if name not in tally.compared]
    counts = tally.games, tally.finished, tally.moves, tally.probes
    return CheckReport(
        spec.name, has_engine, *counts, theorems, missing, coverage, distinct(findings), is_interrupted
    )


def _play(task: tuple[Errand, Counter[Hashable]]) -> tuple[Tally, Counter[Hashable]]:
    errand, sent = task
    table, random = table_for(errand.setup), Random(errand.seed)
    engine, claims = model_engine(table.spec, table.setup.readings), claims_of(table.setup)
    tally, features = Tally(sent=sent.copy()), Counter[Hashable]()
    # With no engine to wait for, there is time to evaluate the theorems on every game that is tried.
    for plan in scout(errand if engine else replace(errand, wanted=errand.effort)):
        features.update(plan.features)
        tally.sightings += _breaches(table, claims, plan.moves)
        if engine is None:
            _count(table, plan.moves, random, tally)
            continue
        match = Match(table, engine, errand.seed, tally=tally)
        match.play(plan, random)
        if match.unsupported is not None:
            match.referee.sight(
                "crashes", ("start",), f"it does not support these parameters: {match.unsupported}"
            )
            tally.sightings += match.referee.sightings
    tally.sent -= sent
    return tally, features


def _count(table: Table, moves: Sequence[Move], random: Random, tally: Tally) -> None:
    """What a match would have counted."""
    states = states_of(table.rules, moves)
    tally.reached |= table.opening_points
    for probe in chain.from_iterable(Prober(table, random).along(moves, states)):
        tally.reached |= probe.points
    for points in map(table.points, states, moves):
        tally.passes[points, frozenset()] += 1
        tally.reached |= points
    tally.games += 1
    tally.moves += len(moves)
    tally.finished += table.rules.winners(states[-1]) is not None


def _breaches(table: Table, claims: Sequence[Theorem], moves: Sequence[Move]) -> list[Sighting]:
    setup, found = table.setup, []
    for theorem, shown, loop in breaches(table.rules, claims, moves):
        before = states_of(table.rules, shown[:-1])[-1]
        points = table.points(before, shown[-1]) if shown else table.opening_points
        message = f"{theorem.id} claims: {setup.prose(theorem.text)}"
        if loop is not None:
            message += f"\nThe moves from {loop} on lead back to the state before move {loop}."
        game = setup.params, setup.readings, 0, tuple(shown)
        found.append(Sighting("breaks", (claim(theorem.id),), message, *game, points, loop=loop))
    return sorted(found, key=lambda each: len(each.moves))


def _shrunk(task: tuple[Spec, Mapping[str, Json], Mistake]) -> Finding:
    spec, params, mistake = task
    sighting = mistake.shortest()
    claims = [each for each in every_claim(spec).values() if (claim(each.id),) == sighting.subjects]
    engine = None if claims else model_engine(spec, sighting.readings)

    def look(table: Table, moves: Sequence[Move]) -> list[Sighting]:
        if engine:
            return Match(table, engine, sighting.seed).replay(moves)
        return _breaches(table, claims, [turn.move for turn in turns_of(table.rules, moves) if turn.is_legal])

    best = Reducer(spec, look, params, _SHRINKING_ATTEMPTS).reduced(sighting, mistake.telltale)
    return finding_of(spec, mistake.rule, best, len(mistake.sightings))
