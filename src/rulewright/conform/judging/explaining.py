"""Naming the rule that is wrong, by the change of the spec that best gives an engine's answers.

A change is a candidate if it gives some of the wrong answers exactly. The leading one is then held against the right
answers, until it has heard enough of them or another leads. One that gives all wrong answers and contradicts no right
one is an explanation. One that comes near still tells where the mistake is.
"""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice, takewhile
from math import sqrt

from rulewright.compiler import rules_for
from rulewright.conform.judging.blame import Bucket, buckets_in
from rulewright.conform.judging.delays import earlier_rule
from rulewright.conform.judging.discrepancies import Discrepancy, Script
from rulewright.conform.judging.hypotheses import Hearing, Hypothesis
from rulewright.conform.judging.lapses import lapsing_rules
from rulewright.conform.judging.slips import VAGUE, slips_in
from rulewright.conform.judging.tally import Tally
from rulewright.formats.observations import differences, observed
from rulewright.ir.spec import Spec
from rulewright.ir.specialising import specialised
from rulewright.search.coverage import coverage_map

_EXPLICABLE = ("differs", "allows", "refuses")
#: The cases that every change is tried on, those that a candidate is, and those that an explanation is.
_SCREENED, _SAMPLED, _MOST_CASES = 3, 10, 150
#: The work for one pass over all changes, for the ranking of candidates, and for one of them.
_SCREENING, _RANKING, _ONE_CANDIDATE = 1_200_000, 1_000_000, 350_000
#: So many contradictions tell well enough how often a candidate is wrong.
_ENOUGH = 4
#: A change with this score is no explanation, but lies in the right rule.
_NEAR = 0.7
_MOST_AMOUNTS, _MOST_BUCKETS, _A_TURN = 2, 12, 100


@dataclass(eq=False)
class _Candidate:
    hypothesis: Hypothesis
    rule: str
    #: Where it begins to hear a case: so many exchanges before its end, or with None at the opening.
    reach: int | None
    #: The share of the wrong answers that it gives.
    share: float
    verdicts: Iterator[bool]
    heard: int = 0
    contradicted: int = 0
    is_settled: bool = field(default=False, init=False)

    def hear_more(self) -> None:
        verdicts = 0
        for is_contradicted in islice(self.verdicts, _A_TURN):
            verdicts, self.contradicted = verdicts + 1, self.contradicted + is_contradicted
            if is_contradicted or self.hypothesis.work > _ONE_CANDIDATE:
                break
        self.heard += verdicts
        self.is_settled = (
            not verdicts or self.contradicted >= _ENOUGH or self.hypothesis.work > _ONE_CANDIDATE
        )

    def score(self, wrong_answers: float) -> float:
        """Ochiai's coefficient, given the share of all answers that are wrong."""
        hits = self.share * wrong_answers
        return sqrt(self.share * hits / (hits + self.contradicted / max(self.heard, 1)))

    @property
    def is_sound(self) -> bool:
        return self.is_settled and not self.contradicted

    @property
    def is_exact(self) -> bool:
        return self.is_sound and self.share == 1


class Explainer:
    def __init__(
        self, spec: Spec, tally: Tally, games: Sequence[Script], deadline: float = float("inf")
    ) -> None:
        """The `games` are some that were played, under any readings."""
        self._spec, self._tally, self._games, self._deadline = spec, tally, games, deadline
        self._hearings: dict[int, Hearing] = {}
        self._base = cache(lambda readings: specialised(spec, dict(readings)))

    def explained(self, buckets: Sequence[Bucket]) -> list[Bucket]:
        """The same discrepancies, with one bucket for each mistake."""
        done = [each for each in buckets if each.shortest().kind not in _EXPLICABLE]
        pending = sorted((it for it in buckets if it.shortest().kind in _EXPLICABLE), key=_urgency)
        named: list[tuple[Bucket, _Candidate | None]] = []
        while pending:
            bucket = pending.pop(0)
            if not (rest := self._unaccounted(bucket, named)):
                continue
            best = self._best(rest, {}) if len(named) < _MOST_BUCKETS else None
            if best and best.is_sound:
                rest, residue = self._split(rest, best)
                pending += residue
            elif len(named) < _MOST_BUCKETS:
                rest = replace(rest, rule=self._likeliest_rule(rest, best))
            if twin := next((it for it, _ in named if _is_the_same_mistake(it, rest)), None):
                twin.discrepancies += rest.discrepancies
                twin.hypothesis = None
            else:
                named.append((rest, best))
        return [*(each for each, _ in named), *done]

    def needs(self, bucket: Bucket, readings: Mapping[str, str]) -> bool:
        """Whether some change gives the engine's answers if it has these readings too, and none does without them."""
        if bucket.shortest().kind not in _EXPLICABLE or self._is_late():
            return False
        cases = _sample(bucket.discrepancies, _MOST_CASES)
        if not (decided := [each for each in cases if self._decide(readings, each)]):
            return False
        telling = replace(bucket, typical=decided)
        best = self._best(telling, readings)
        return bool(
            best
            and best.is_exact
            and all(self.gives(best.hypothesis, each) for each in _sample(cases, _SAMPLED))
            and not ((plain := self._best(telling, {})) and plain.is_exact)
            and not self._is_late()
        )

    def also_gives(self, hypothesis: Hypothesis, case: Discrepancy) -> bool:
        """Whether the same change gives a case that was judged under other readings."""
        base, mutant = self._base(tuple(case.game.readings.items())), hypothesis.mutant
        same = (
            it
            for it in slips_in(base, self._amounts([case]))
            if (it.span, it.change) == (mutant.span, mutant.change)
        )
        return any(self.gives(Hypothesis(self._spec, base, each, {}), case) for each in same)

    def _decide(self, readings: Mapping[str, str], case: Discrepancy) -> bool:
        """Whether they change what the last move does."""
        trace = self._hearing(case.game).trace
        if not case.answer or not trace.moves:
            return False
        ours, theirs = trace.rules, rules_for(case.game.setup(self._spec, readings))
        before, move, after, _ = trace.turn(-1)
        state = theirs.state_of(ours.values(before))
        state = state if theirs.refusal(state, move) else theirs.apply(state, move)
        return any(observed(theirs, state, name) != observed(ours, after, name) for name in case.answer)

    def gives(self, hypothesis: Hypothesis, case: Discrepancy, reach: int | None = None) -> bool:
        hearing = self._hearing(case.game)
        return hypothesis.reproduces(case, hearing, -1 if reach is None else hearing.last_exchanges(reach))

    def _unaccounted(self, bucket: Bucket, named: list[tuple[Bucket, _Candidate | None]]) -> Bucket | None:
        """Another symptom of a mistake that has been named joins that."""
        for earlier, best in named:
            sample = _sample(bucket.typical, _SAMPLED)
            if best and 2 * sum(self.gives(best.hypothesis, each) for each in sample) > len(sample):
                earlier.discrepancies += bucket.discrepancies
                return None
        return replace(bucket, discrepancies=list(bucket.discrepancies))

    def _likeliest_rule(self, bucket: Bucket, best: _Candidate | None) -> str:
        """For a mistake that no change explains. The clues are tried from the surest to the weakest."""
        example, cases = bucket.shortest(), _sample(bucket.typical, _MOST_CASES)
        if best and best.score(self._error_rate(bucket)) >= _NEAR:
            return best.rule
        games = takewhile(lambda _: not self._is_late(), self._right_answers(cases[:1], with_cases=False))
        if rule := earlier_rule([self._hearing(each.game) for each in cases], games, example):
            return rule
        if (
            not example.answer
        ):  # Many changes would allow or refuse one move, so it says little that one does.
            return bucket.rule
        few, base = _sample(cases, _SCREENED), self._base(tuple(example.game.readings.items()))
        rules = lapsing_rules(self._spec, base, [(it, self._hearing(it.game)) for it in few], self._is_late)
        if best and best.share >= 0.5 and (best.rule in rules or not rules):
            return best.rule
        return bucket.rule if bucket.rule in rules or not rules else rules[0]

    def _error_rate(self, bucket: Bucket) -> float:
        return len(bucket.discrepancies) / max(self._tally.moves + self._tally.probes, 1)

    def _split(self, bucket: Bucket, best: _Candidate) -> tuple[Bucket, list[Bucket]]:
        """The bucket under its new name, and those of its cases that seem to be another mistake."""
        cases = (each for each in _sample(bucket.discrepancies, _MOST_CASES) if not self._is_late())
        given, others = list[Discrepancy](), list[Discrepancy]()
        for case in cases:
            is_given = self.gives(best.hypothesis, case, best.reach) or self.gives(best.hypothesis, case)
            (given if is_given else others).append(case)
        if not given:
            return bucket, []
        gone = set(map(id, others))
        rest = [each for each in bucket.discrepancies if id(each) not in gone]
        residue = buckets_in(replace(self._tally, discrepancies=others), self._spec)
        return Bucket(best.rule, rest, bucket.telltale, given, best.hypothesis), residue

    def _best(self, bucket: Bucket, readings: Mapping[str, str]) -> _Candidate | None:
        cases = _sample(bucket.typical, _SAMPLED)
        in_force = cases[0].game.readings
        base = self._base(tuple((in_force | dict(readings)).items()))
        changes = [
            Hypothesis(self._spec, base, each, readings) for each in slips_in(base, self._amounts(cases))
        ]
        candidates = list[_Candidate]()
        # Most mistakes show at once. One in what no observable shows takes the whole game to come out.
        for reach in (1 if cases[0].answer else 2, None):
            taken = {each.hypothesis for each in candidates if each.share == 1}
            for each in self._screened([it for it in changes if it not in taken], cases, reach):
                share = sum(self.gives(each, case, reach) for case in cases) / len(cases)
                verdicts = chain.from_iterable(map(each.contradictions, self._right_answers(cases)))
                candidates.append(_Candidate(each, self._rule_of(each, bucket), reach, share, verdicts))
            best = self._leader(candidates, bucket)
            if best and best.is_sound:
                break
        return best

    def _screened(
        self, changes: Sequence[Hypothesis], cases: Sequence[Discrepancy], reach: int | None
    ) -> Iterator[Hypothesis]:
        work = 0
        for each in sorted(changes, key=lambda it: it.mutant.operator == VAGUE):
            if work > _SCREENING or self._is_late():
                return
            before = each.work
            if reach is None:
                is_candidate = each.reproduces(cases[0], self._hearing(cases[0].game), at_once=True)
            else:
                is_candidate = any(self.gives(each, case, reach) for case in cases[:_SCREENED])
            if is_candidate:
                yield each
            work += each.work - before

    def _leader(self, candidates: Sequence[_Candidate], bucket: Bucket) -> _Candidate | None:
        def standing(each: _Candidate) -> tuple[float, ...]:
            mutant = each.hypothesis.mutant
            return (
                each.score(self._error_rate(bucket)),
                mutant.operator != VAGUE,
                each.rule == bucket.rule,
                mutant.function in self._spec.constants,
                -len(mutant.span.text),
            )

        work = 0
        while candidates and work < _RANKING and not self._is_late():
            if (leader := max(candidates, key=standing)).is_settled:
                return leader
            work -= leader.hypothesis.work
            leader.hear_more()
            work += leader.hypothesis.work + 1
        return max((each for each in candidates if each.heard), key=standing, default=None)

    def _right_answers(self, cases: Sequence[Discrepancy], *, with_cases: bool = True) -> Iterator[Hearing]:
        """Games like the cases come first: they are the likeliest to tell, and need no other native code."""
        first = cases[0].game
        alike = sorted(
            (each for each in self._games if each.readings == first.readings),
            key=lambda it: it.params != first.params,
        )
        return map(self._hearing, chain((each.game for each in cases if with_cases), alike))

    def _amounts(self, cases: Sequence[Discrepancy]) -> list[int]:
        amounts = Counter[int]()
        for case in (each for each in cases if each.answer):
            trace = self._hearing(case.game).trace
            right = {name: observed(trace.rules, trace.state, name) for name in case.answer}
            found = differences(trace.rules.setup, right, dict(case.answer))
            amounts.update(
                {abs(it.other - it.spec) for it in found if type(it.spec) is type(it.other) is int}
            )
        return sorted(amounts, key=lambda each: (-amounts[each], each))[:_MOST_AMOUNTS]

    def _rule_of(self, hypothesis: Hypothesis, bucket: Bucket) -> str:
        coverage = coverage_map(self._spec)
        rules = coverage.rules_around(hypothesis.mutant.span)
        if not rules or bucket.rule in rules:
            return bucket.rule
        return max(
            rules, key=lambda id: sum(bool(it.points & coverage.of_rules([id])) for it in bucket.typical)
        )

    def _hearing(self, game: Script) -> Hearing:
        if id(game) not in self._hearings:
            self._hearings[id(game)] = Hearing(self._spec, game)
        return self._hearings[id(game)]

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline


def _urgency(bucket: Bucket) -> tuple[int, int]:
    """A wrong value says most about its cause, and may account for a disputed move."""
    return _EXPLICABLE.index(bucket.shortest().kind), -len(bucket.discrepancies)


def _sample(cases: Sequence[Discrepancy], count: int) -> list[Discrepancy]:
    """The shortest, and others of every length, the shorter first."""
    by_length = sorted(cases, key=lambda each: len(each.moves))
    return by_length[:: -(-len(by_length) // count)]


def _is_the_same_mistake(one: Bucket, other: Bucket) -> bool:
    """Two in one rule are two if each has its own explanation. With other symptoms one will do, or a guard each."""
    first, second = one.shortest(), other.shortest()
    # Two changes in one line each give a part of some third.
    explained = len({each.hypothesis.mutant.span.place for each in (one, other) if each.hypothesis})
    if first.is_like(second):
        return one.rule == other.rule and explained < 2
    return one.rule == other.rule and not explained and not first.kind == second.kind == "allows"
