"""Sorting discrepancies into distinct mistakes, and naming the rule of each.

A wrong value does not say where it came from. But the moves that go wrong share points of the spec that the
other moves seldom reach. Among the points that can affect the value, the one that best tells the two apart
(by Ochiai's coefficient) names the rule.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rulewright.conform.judging.discrepancies import Discrepancy
from rulewright.conform.judging.flow import flow_of
from rulewright.conform.judging.hypotheses import Hypothesis
from rulewright.conform.judging.tally import Tally
from rulewright.ir.spec import Spec
from rulewright.search.coverage import Mask, bits, coverage_map

PROTOCOL_RULE = "protocol"


@dataclass
class Bucket:
    rule: str
    discrepancies: list[Discrepancy]
    #: A point that mostly comes with it, if there is one.
    telltale: Mask = 0
    #: Those of the discrepancies that show it most surely.
    typical: Sequence[Discrepancy] = ()
    #: A change of the spec that gives the engine's answers, right and wrong, as far as they were tried.
    hypothesis: Hypothesis | None = None

    def shortest(self) -> Discrepancy:
        """Of those with the commonest symptom, which is the same from run to run."""
        counts = Counter(each.symptom for each in self.typical)
        return min(self.typical, key=lambda each: (-counts[each.symptom], len(each.moves)))


class _Clue(NamedTuple):
    rule: str
    point: Mask
    #: The share of the moves that reach the point which go wrong.
    precision: float


def buckets_in(tally: Tally, spec: Spec) -> list[Bucket]:
    groups: dict[tuple[str, ...], list[Discrepancy]] = {}
    for discrepancy in tally.discrepancies:
        key = (
            (discrepancy.kind,)
            if discrepancy.kind == "differs"
            else (discrepancy.kind, *discrepancy.subjects)
        )
        groups.setdefault(key, []).append(discrepancy)
    found = []
    for (kind, *subjects), group in groups.items():
        if kind in ("differs", "refuses"):
            found += _told_apart(group, tally, spec)
        elif kind == "allows":
            found.append(Bucket(subjects[0], group, typical=group))
        elif kind in ("chooses", "shows", "leans"):
            found.append(Bucket(spec.actions[subjects[0]].rule, group, typical=group))
        else:
            clue = _best_clue(subjects[0], group, tally, spec)
            rule = clue.rule if kind == "breaks" else PROTOCOL_RULE
            is_telling = kind != "breaks" and clue.precision >= 0.2
            found.append(Bucket(rule, group, clue.point if is_telling else 0, group))
    return found


def _told_apart(rest: list[Discrepancy], tally: Tally, spec: Spec) -> list[Bucket]:
    """Each clue accounts for the discrepancies that have it. Only a strong one makes a second mistake of a subject."""
    by_rule: dict[str, Bucket] = {}
    by_subject: dict[str, Bucket] = {}
    while rest:
        ((subject, _),) = Counter(name for each in rest for name in each.subjects).most_common(1)
        group = [each for each in rest if subject in each.subjects]
        clue = _best_clue(subject, group, tally, spec)
        taken = [each for each in group if each.points & clue.point] or group
        related = [by_subject[name] for each in taken for name in each.subjects if name in by_subject]
        if related and (len(taken) < 2 or clue.precision < 0.6):
            related[0].discrepancies += taken
        else:
            telltale = clue.point if clue.precision >= 0.2 else 0
            bucket = by_rule.setdefault(clue.rule, Bucket(clue.rule, [], telltale, taken))
            bucket.discrepancies += taken
            by_subject |= {name: bucket for each in taken for name in each.subjects if name not in by_subject}
        gone = set(map(id, taken))
        rest = [each for each in rest if id(each) not in gone]
    return list(by_rule.values())


def _best_clue(subject: str, group: list[Discrepancy], tally: Tally, spec: Spec) -> _Clue:
    coverage, flow, first = coverage_map(spec), flow_of(spec), group[0]
    suspects, nearest = flow.suspects(subject, frozenset.intersection(*(each.agreed for each in group)))
    last_rule = spec.actions[first.moves[-1].action].rule if first.moves else spec.effects[spec.opening].rule
    assert last_rule is not None
    if first.kind == "refuses":
        nearest = coverage.of_rules([last_rule])
        suspects |= nearest
    if not any(each.points & suspects for each in group):
        suspects, nearest = -1, coverage.of_rules([last_rule])
    failing = Counter(point for each in group for point in bits(each.points & suspects))
    if not failing:
        return _Clue(last_rule, 0, 0)

    passing, relevant = Counter[Mask](), sum(1 << point for point in failing)
    for (points, muted), count in tally.passes.items():
        if subject not in muted:
            passing[points & relevant] += count
    reached = failing.copy()
    for points, count in passing.items():
        for point in bits(points):
            reached[point] += count

    def score(point: int) -> float:
        # Other things being nearly equal, a rule that sets the value is a likelier cause than one on the way.
        return float(failing[point] / reached[point] ** 0.5 * (1.03 if nearest >> point & 1 else 1))

    best = max(sorted(failing), key=score)
    precision = failing[best] / reached[best]
    # A weak clue may be chance. Then only the rules that set the value are in question.
    near = [point for point in sorted(failing) if coverage.of_rules(coverage.rules_at(point)) & nearest]
    named = max(near, key=score, default=best) if precision < 0.1 else best
    used = [id for id in coverage.rules_at(named) if coverage.of_rules([id]) & relevant]
    return _Clue((used or coverage.rules_at(named) or [last_rule])[0], 1 << best, precision)
