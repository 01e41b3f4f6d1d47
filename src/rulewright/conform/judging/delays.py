"""Blaming the move before, for a mistake in what no observable shows: a price that is noted, or whose turn it is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt

from rulewright.conform.judging.discrepancies import Discrepancy
from rulewright.conform.judging.hypotheses import Hearing
from rulewright.ir.analysis import body_of, variables_read, variables_set
from rulewright.search.coverage import Mask, bits, coverage_map
from rulewright.semantics.traces import Trace

#: The earlier move must have this score, and tell the cases this much better than the disputed one does.
_LIKELY, _BETTER = 0.4, 1.5
_FEWEST = 2


def earlier_rule(cases: Sequence[Hearing], games: Iterable[Hearing], example: Discrepancy) -> str | None:
    """By Ochiai's coefficient among the moves of the same actions. Each of the `cases` ends with a wrong one."""
    spec, disputed = cases[0].trace.rules.spec, [each.trace for each in cases if each.trace.moves]
    actions, is_legal = {each.moves[-1].action for each in disputed}, example.kind != "allows"
    failing = [pair for each in disputed for pair in _points(each, len(each.moves) - 1)]
    if len(failing) < _FEWEST:
        return None
    passing = [
        pair
        for game in games
        for at, move in enumerate(game.trace.moves[:-1])
        if move.action in actions
        and (at not in game.trace.refused) == is_legal
        and game.game.agreed[at + 1] >= example.answer.keys()
        for pair in _points(game.trace, at)
    ]
    before, now = (_scores([it[side] for it in failing], [it[side] for it in passing]) for side in (0, 1))
    coverage = coverage_map(spec)
    read = variables_read(spec, *body_of(spec, *(spec.actions[each].effect for each in actions)))
    setters = {id for id, it in spec.rules.items() if variables_set(spec, *body_of(spec, it.function)) & read}
    found = [(it, id) for point, it in before.items() for id in coverage.rules_at(point)[:1] if id in setters]
    score, rule = max(found, default=(0, None), key=lambda each: each[0])
    return rule if score > max(_LIKELY, _BETTER * max(now.values(), default=0)) else None


def _points(trace: Trace, at: int) -> Iterator[tuple[Mask, Mask]]:
    """Of the legal move before a move, if there is one, and of that move."""
    earlier = next((each for each in range(at - 1, -1, -1) if each not in trace.refused), None)
    if earlier is not None:
        yield trace.rules.points(*trace.turn(earlier)[:2]), trace.rules.points(*trace.turn(at)[:2])


def _scores(failing: Sequence[Mask], passing: Sequence[Mask]) -> dict[int, float]:
    hits, others = Counter(point for each in failing for point in bits(each)), Counter[int]()
    for points, count in Counter(passing).items():
        others.update(dict.fromkeys(bits(points), count))
    return {point: count / sqrt(len(failing) * (count + others[point])) for point, count in hits.items()}
