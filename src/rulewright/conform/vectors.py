"""A suite of recorded games that covers a spec, for testing an implementation without Rulewright."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain
from math import fsum
from operator import or_
from pathlib import Path
from random import Random

from rulewright.compiler import rules_for
from rulewright.conform.judging.findings import slug
from rulewright.conform.planning.campaigns import Campaign
from rulewright.conform.planning.generating import generate
from rulewright.conform.planning.oracle import Oracle, oracle_for
from rulewright.conform.planning.plans import Plan
from rulewright.conform.planning.probes import Probe, Prober, rarest
from rulewright.conform.planning.setups import SetupChooser
from rulewright.formats.records import Record, is_as_saved, read_record, record_of
from rulewright.ir.spec import Spec
from rulewright.search.coverage import Coverage, Mask, bits, coverage_map
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup, complete_readings
from rulewright.semantics.traces import Trace
from rulewright.support.publishing import Outlet
from rulewright.workers.pool import Workers

MAX_SUITE_BYTES = 1_750_000
_MOST_VECTORS = 100
_NOTE = "A vector that covers"
_BATCHES, _BATCH, _MOVES, _EFFORT = 6, 6, 400, 3000


@dataclass(frozen=True)
class Suite:
    #: By the names of their files.
    records: dict[str, Record]
    coverage: Coverage


def outlet_for(spec: Spec, folder: Path) -> Outlet:
    return Outlet(folder, f"vectors of {spec.name}", partial(_is_a_vector, spec))


def _is_a_vector(spec: Spec, path: Path) -> bool:
    """Whether a file is numbered, named and filled in just as a suite of this spec would have it."""
    if not (re.fullmatch(r"[0-9]{3}-.*\.json", path.name) and is_as_saved(path)):
        return False
    number, record = int(path.name[:3]), read_record(path)
    has_neighbour = any(any(path.parent.glob(f"{number + step:03}-*.json")) for step in (-1, 1))
    if path.name != _name(number, record.note) or not (number == 1 or has_neighbour):
        return False
    setup = record.setup(spec)
    return record == record_of(rules_for(setup), record.decoded(setup), note=record.note)


def _name(number: int, note: str) -> str:
    rule, _, topic = note.removeprefix(f"{_NOTE} ").partition(" `")
    formula, _, outcome = topic.rpartition("`: ")
    words = slug(formula)[:40].removesuffix("-") + f" {outcome}" if topic else ""
    return f"{number:03}-{slug(rule, words)}.json"


@dataclass(frozen=True, eq=False)
class _Candidate:
    params: dict[str, Json]
    moves: tuple[Move, ...]
    #: Those that could be sent before each move, and after the last.
    probes: list[list[Probe]]
    points: Mask
    features: frozenset[Hashable]


def vectors(
    spec: Spec,
    params: Mapping[str, Json],
    readings: Mapping[str, str],
    *,
    seed: int = 0,
    workers: Workers | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Suite:
    """Scouts many games, and keeps those that add most, until the suite is full."""
    random, workers, seen = Random(seed), workers or Workers(1), Counter[Hashable]()
    boards, candidates = SetupChooser(spec, params, random), list[_Candidate]()
    for _ in range(_BATCHES):
        campaigns = []
        for _ in range(_BATCH):
            board = boards.propose()
            assert board is not None  # Nothing is unsupported here.
            boards.note(board, None)
            campaigns.append(
                Campaign(
                    Setup(spec, board.params, readings), dict(seen), random.getrandbits(31), _EFFORT, _MOVES
                )
            )
        for found in workers.map(_candidates, campaigns):
            candidates += found
            seen.update(feature for each in found for feature in each.features)
            progress(f"finding vectors: {len(candidates)} games to choose from")
    return _chosen(spec, complete_readings(spec, readings), candidates, random)


def _candidates(campaign: Campaign) -> list[_Candidate]:
    oracle, random = oracle_for(campaign.setup), Random(campaign.seed)
    return [_probed(oracle, plan, random) for plan in generate(campaign)]


def _probed(oracle: Oracle, plan: Plan, random: Random) -> _Candidate:
    states = Trace(oracle.rules, plan.moves).states
    probes = Prober(oracle, random).along(plan.moves, states)
    kinds, points = (
        set[Hashable](),
        reduce(or_, map(oracle.rules.points, states, plan.moves), oracle.opening_points),
    )
    for probe in chain.from_iterable(probes):
        kinds.add(probe.kind)
        points |= probe.points
    return _Candidate(oracle.setup.params, plan.moves, probes, points, plan.features | kinds)


def _record(setup: Setup, candidate: _Candidate, sent: Counter[Hashable], random: Random) -> Record:
    """The game with those of its probes that the suite has least of."""
    rules, moves = rules_for(setup), list[Move]()
    for index, state in enumerate(Trace(rules, candidate.moves).states):
        legal, past = rules.legal_moves(state), candidate.moves[:index]
        moves += (each.move for each in rarest(candidate.probes[index], legal, past, sent, random, zeal=0.2))
        moves += candidate.moves[index : index + 1]
    return record_of(rules, moves)


def _chosen(spec: Spec, readings: dict[str, str], candidates: list[_Candidate], random: Random) -> Suite:
    coverage = coverage_map(spec)
    counts, sent, titled = Counter[Hashable](), Counter[Hashable](), set[int]()
    rarity = Counter(point for each in candidates for point in bits(each.points))
    records, reached, room = dict[str, Record](), 0, MAX_SUITE_BYTES

    def worth(candidate: _Candidate) -> tuple[int, float]:
        novelty = fsum(1 / (1 + counts.get(feature, 0)) ** 3 for feature in candidate.features)
        return (candidate.points & ~reached).bit_count(), novelty / (len(candidate.moves) + 20) ** 0.5

    while candidates and len(records) < _MOST_VECTORS:
        best = max(candidates, key=worth)
        candidates = [each for each in candidates if (each.params, each.moves) != (best.params, best.moves)]
        # A vector is named after the rarest thing in it that no other is named after.
        point = min(bits(best.points), key=lambda each: (each in titled, rarity[each]))
        kind, span, outcome = coverage.points[point]
        rule = next(iter(coverage.rules_at(point)), "observables")
        topic = "" if kind == "rule" else f" `{span.brief}`: {outcome}"
        setup = Setup(spec, best.params, readings)
        record = replace(_record(setup, best, sent, random), note=f"{_NOTE} {rule}{topic}")
        if (room := room - len(record.dumps())) < 0:
            break
        records[_name(len(records) + 1, record.note)] = record
        titled.add(point)
        counts.update(best.features)
        reached |= best.points
    return Suite(records, coverage.coverage(reached, readings))
