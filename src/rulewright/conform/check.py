"""Checking a spec against its reference engine, and against its own theorems, on played games."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from random import Random

from rulewright.compiler import rules_for
from rulewright.conform.judging.blame import PROTOCOL_RULE, Bucket, buckets_in
from rulewright.conform.judging.discrepancies import Discrepancy, Script
from rulewright.conform.judging.findings import Finding, distinct, finding_of
from rulewright.conform.judging.flow import claim
from rulewright.conform.judging.match import Match
from rulewright.conform.judging.reducing import Reducer
from rulewright.conform.judging.tally import Tally
from rulewright.conform.planning.campaigns import Campaign
from rulewright.conform.planning.drawn import drawn_plans, found_in_drawn
from rulewright.conform.planning.generating import generate
from rulewright.conform.planning.oracle import Oracle, oracle_for
from rulewright.conform.planning.plans import Plan
from rulewright.conform.planning.probes import Prober
from rulewright.conform.planning.scenarios import Scenario, scenarios
from rulewright.conform.protocol.engine import Fault
from rulewright.conform.protocol.reference import Reference
from rulewright.formats.records import record_of
from rulewright.ir.spec import Spec, Theorem
from rulewright.search.claims import claims_of, every_claim
from rulewright.search.coverage import Coverage, coverage_map
from rulewright.search.monitor import Monitor
from rulewright.search.parameters import first_setup
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import State
from rulewright.semantics.setup import Setup, Start, other_readings
from rulewright.semantics.traces import Trace
from rulewright.semantics.words import prose
from rulewright.workers.pool import Workers

#: The default number of scenarios. Each gives games of about `_MOVES` moves, the best of `_EFFORT` tried.
SCENARIOS = 32
_MOVES, _EFFORT = 250, 1500
#: Scenarios that are played side by side. Each batch steers by what the batches before it have reached.
#: In the last of a full batch, Hypothesis draws the games instead.
_BATCH = 8
_SHRINKING_ATTEMPTS, _HYPOTHESIS_ATTEMPTS = 300, 100
_UNLOADABLE = "protocol-cannot-be-loaded"


@dataclass(frozen=True)
class CheckReport:
    game: str
    has_engine: bool
    #: Then the spec is checked alone.
    is_from_a_position: bool
    games: int
    finished: int
    #: The games whose moves Hypothesis drew.
    drawn_games: int
    moves: int
    #: Illegal moves that the engine was sent.
    probes: int
    #: The theorems that were evaluated in at least one game.
    theorems: list[str]
    #: The observables and the private views that the engine does not give.
    never_reported: list[str]
    #: As `Tally` gives them.
    left_out: dict[str, int]
    omissions: str
    #: Those that too few scenarios have left out, as `--reading` takes them.
    unplayed_readings: list[str]
    coverage: Coverage
    findings: list[Finding]
    #: Why the games show too little for a verdict.
    doubts: list[str]
    note: str | None
    is_interrupted: bool = False

    @property
    def reason(self) -> str | None:
        """Why the check is undecided, if it is."""
        return ", and ".join(self.doubts) if self.doubts and not self.findings else None

    @property
    def is_model_loadable(self) -> bool:
        return all(each.id != _UNLOADABLE for each in self.findings)

    def to_json(self) -> dict[str, Json]:
        counts = {
            name: getattr(self, name)
            for name in ("game", "games", "finished", "moves", "probes", "theorems", "never_reported")
        }
        return counts | {
            "drawn_games": self.drawn_games,
            "engine": self.has_engine,
            "from_position": self.is_from_a_position,
            "left_out": self.left_out,
            "reason": self.reason,
            "note": self.note,
            "unplayed_readings": self.unplayed_readings,
            "interrupted": self.is_interrupted,
            "coverage": self.coverage.to_json(),
            "findings": [each.to_json() for each in self.findings],
        }


def check(
    spec: Spec,
    params: Mapping[str, Json] | None = None,
    readings: Mapping[str, str] | None = None,
    *,
    start: Start | None = None,
    seed: int = 0,
    count: int = SCENARIOS,
    workers: Workers | None = None,
    progress: Callable[[str], None] | None = None,
) -> CheckReport:
    """Plays `count` scenarios. Parameters and readings that are not given vary, so a `start` needs them all.

    On Ctrl-C it returns what it has found so far, marked as interrupted.
    """
    params, readings, workers = params or {}, readings or {}, workers or Workers(1)
    progress = progress or (lambda _: None)
    first, tally, played = first_setup(spec, params, readings), Tally(), list[Setup]()
    is_from_a_position = start is not None and start.position is not None
    drawn_games = list[tuple[Campaign, Tally]]()
    findings, has_engine, is_interrupted = list[Finding](), True, True
    with suppress(KeyboardInterrupt), closing(Reference(spec, first.readings)) as reference:
        try:
            # An engine cannot be given a position.
            has_engine = not is_from_a_position and reference.exists()
        except Fault as fault:
            findings.append(_unloadable(first, fault))
        else:
            drawn = scenarios(first, params, readings, count, seed)
            if start:
                drawn = [replace(each, setup=Setup(spec, params, readings, start)) for each in drawn]
            for campaign, outcome in _play_all(drawn, tally, Random(seed), workers, has_engine=has_engine):
                played.append(campaign.setup)
                if campaign.is_drawn:
                    drawn_games.append((campaign, outcome))
                progress(f"checking {spec.name}: {tally.games:,} games, {tally.moves:,} moves")
        # An engine that has hung would do so again and again while its mistakes are shrunk.
        if tally.discrepancies and not any(each.is_slow for each in tally.discrepancies):
            progress(f"checking {spec.name}: shrinking")
            tasks = [(spec, params, each, _showing(each, drawn_games)) for each in buckets_in(tally, spec)]
            findings.extend(workers.map(_shrunk, tasks))
        is_interrupted = False
    findings += (
        finding_of(spec, each.rule, each.shortest(), len(each.discrepancies), is_reduced=False)
        for each in buckets_in(tally, spec)[len(findings) :]
    )
    evaluated = {theorem.id for each in played for theorem in claims_of(each)}
    names = (*spec.observables, *spec.views, "to_move", "legal") if has_engine and played else ()
    return CheckReport(
        game=spec.name,
        has_engine=has_engine,
        is_from_a_position=is_from_a_position,
        games=tally.games,
        finished=tally.finished,
        drawn_games=sum(outcome.games for _, outcome in drawn_games),
        moves=tally.moves,
        probes=tally.probes,
        theorems=[id for id in every_claim(spec) if id in evaluated],
        never_reported=[name for name in names if name not in tally.compared],
        left_out=tally.left_out,
        omissions=tally.omissions(),
        unplayed_readings=[
            f"{id}={reading}"
            for id, reading in other_readings(spec)
            if id not in readings and all(each.readings[id] != reading for each in played)
        ],
        coverage=coverage_map(spec).coverage(
            tally.reached, readings, tally.unseen(spec) if has_engine else 0
        ),
        findings=distinct(findings),
        doubts=tally.doubts(spec),
        note=tally.excuse(spec),
        is_interrupted=is_interrupted,
    )


def _unloadable(setup: Setup, fault: Fault) -> Finding:
    """It has no picture, for drawing one would load the same code."""
    headline, record = "The reference engine cannot be loaded", record_of(rules_for(setup), [])
    return Finding(_UNLOADABLE, PROTOCOL_RULE, headline, "", str(fault), record, "", 1, fault.log)


def _play_all(
    drawn: Sequence[Scenario], tally: Tally, random: Random, workers: Workers, *, has_engine: bool
) -> Iterator[tuple[Campaign, Tally]]:
    """Yields each outcome once it is in the tally. The first hang ends play, since each costs a timeout."""
    seen = Counter[Hashable]()
    for start in range(0, len(drawn), _BATCH):
        campaigns = [
            Campaign(each.setup, dict(seen), random.getrandbits(32), _EFFORT, _MOVES, 0, each.policy)
            for each in drawn[start : start + _BATCH]
        ]
        campaigns[0] = replace(campaigns[0], longest=tally.longest(campaigns[0].setup.spec))
        campaigns[_BATCH - 1 :] = [
            replace(each, is_drawn=not each.setup.start) for each in campaigns[_BATCH - 1 :]
        ]
        outcomes = workers.map(_play, [(each, tally.sent.copy(), has_engine) for each in campaigns])
        for campaign, (outcome, features) in zip(campaigns, outcomes, strict=True):
            tally.add(outcome)
            seen.update(features)
            yield campaign, outcome
            if any(each.is_slow for each in outcome.discrepancies):
                return


def _play(task: tuple[Campaign, Counter[Hashable], bool]) -> tuple[Tally, Counter[Hashable]]:
    campaign, sent, has_engine = task
    oracle, random = oracle_for(campaign.setup.from_position(campaign.setup.position)), Random(campaign.seed)
    tally, features, claims = Tally(sent=sent.copy()), Counter[Hashable](), claims_of(oracle.setup)
    # With no engine to wait for, there is time to evaluate the theorems on every game that is tried.
    played = campaign if has_engine else replace(campaign, wanted=campaign.effort)
    for plan in drawn_plans(campaign) if campaign.is_drawn else generate(played):
        features.update(plan.features)
        plan = plan.from_the_beginning(campaign.setup)
        trace = Trace(oracle.rules, plan.moves)
        tally.discrepancies += _breaches(oracle, claims, trace)
        if not has_engine:
            _count(oracle, plan, trace.states, random, tally)
            continue
        match = Match(oracle, Reference(oracle.spec, oracle.setup.readings), campaign.seed, tally=tally)
        if any(each.is_slow for each in match.play(plan, random)):
            break
        if match.unsupported is not None:
            match.referee.sight(
                "crashes", ("start",), f"it does not support these parameters: {match.unsupported}"
            )
            tally.discrepancies += match.referee.discrepancies
    tally.sent -= sent
    return tally, features


def _count(oracle: Oracle, plan: Plan, states: list[State], random: Random, tally: Tally) -> None:
    """What a match would have counted."""
    moves = plan.moves
    tally.reached |= oracle.opening_points
    prober = Prober(oracle, random, tally.sent)
    planned = (prober.among([move], states[at], ()) for at, move in plan.near_misses)
    for probe in chain(*prober.along(moves, states), *planned):
        tally.reached |= probe.points
    for points in map(oracle.rules.points, states, moves):
        tally.passes[points, frozenset()] += 1
        tally.reached |= points
    tally.games += 1
    tally.moves += len(moves)
    tally.finished += oracle.rules.winners(states[-1]) is not None


def _breaches(oracle: Oracle, claims: Sequence[Theorem], trace: Trace) -> list[Discrepancy]:
    setup, found = oracle.setup, []
    for each in Monitor(oracle.rules, claims).watch(trace):
        theorem, shown, loop = each.theorem, each.trace.moves, each.loop
        points = oracle.rules.points(*each.trace.turn(-1)[:2]) if shown else oracle.opening_points
        message = f"{theorem.id} claims: {prose(setup, theorem.text)}"
        if loop is not None:
            message += f"\nThe moves from {loop} on lead back to the state before move {loop}."
        game = Script(setup.params, setup.readings, 0, tuple(shown), position=setup.position)
        found.append(Discrepancy("breaks", (claim(theorem.id),), message, game, points, loop=loop))
    return found


def _showing(bucket: Bucket, outcomes: list[tuple[Campaign, Tally]]) -> Campaign | None:
    """The first campaign in whose games the mistake was seen."""
    return next(
        (campaign for campaign, it in outcomes if any(each in bucket.typical for each in it.discrepancies)),
        None,
    )


def _shrunk(task: tuple[Spec, Mapping[str, Json], Bucket, Campaign | None]) -> Finding:
    """Hypothesis shrinks a game of its own that shows the mistake. The reducer goes on from the shortest of all."""
    spec, params, bucket, drawn = task
    discrepancy = bucket.shortest()
    claims = [each for each in every_claim(spec).values() if (claim(each.id),) == discrepancy.subjects]
    has_hung = False

    def look(oracle: Oracle, moves: Sequence[Move]) -> list[Discrepancy]:
        nonlocal has_hung
        if claims:
            return _breaches(
                oracle, claims, Trace(oracle.rules, Trace(oracle.rules, moves).without_refused())
            )
        found = Match(oracle, Reference(spec, oracle.setup.readings), discrepancy.game.seed).replay(moves)
        has_hung |= any(each.is_slow for each in found)
        return found

    reducer = Reducer(spec, look, params, _SHRINKING_ATTEMPTS, lambda: has_hung)
    if drawn:
        seen_in = partial(reducer.seen_again, discrepancy, bucket.telltale, oracle_for(drawn.setup))
        shrunk = found_in_drawn(drawn, lambda trace: seen_in(trace.moves), _HYPOTHESIS_ATTEMPTS)
        discrepancy = min([*reversed(shrunk), discrepancy], key=lambda each: len(each.moves))
    best = reducer.reduced(discrepancy, bucket.telltale)
    return finding_of(spec, bucket.rule, best, len(bucket.discrepancies), is_reduced=not has_hung)
