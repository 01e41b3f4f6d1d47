"""Finding the games that are worth an engine's time.

The spec plays much faster than most engines. So it tries many games, varies the best, and passes on those
that reach what has been reached least.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import fsum
from operator import itemgetter
from random import Random
from typing import NamedTuple, TypeAlias

from rulewright.conform.planning.chart import Mask, Table, bits, table_for
from rulewright.conform.planning.near_misses import PATIENCE, ways_to_fail
from rulewright.lang.spec import Spec
from rulewright.lang.types import INT
from rulewright.run.moves import CHANCE, Move, Range
from rulewright.run.parameters import bulk
from rulewright.run.playing import UNIFORM, Style, random_style
from rulewright.run.rules import State
from rulewright.run.setup import Setup

#: A game is given up as unfinished after this many moves, or when one state has come up this often.
LONGEST_GAME, _MOST_VISITS = 1000, 4
#: While no game has ended, some get this many moves instead: the game may just be a long one.
MARATHON = 10_000
_SHORTLIST, _FEW = 60, 4
#: A game counts as at least this many moves, so that a small game is tried on many boards too.
_LEAST_COST = 50
SPREADS = (None, None, None, 0, 0, 1, 3, 10, 400, 100_000)

#: How many games have had each feature: an action with a point that it reached, a number of winners, or a `Way`.
Seen: TypeAlias = Counter[Hashable]


@dataclass(frozen=True)
class Manner:
    """A style of play that may also load the dice, and think in small or in large numbers."""

    style: Style = UNIFORM
    #: How far above its lower limit a number may be. Small ones make ties, and large ones debts.
    spread: int | None = None
    #: How often chance takes one of the outcomes at one end of its list, which brings like together.
    streak: float = 0.0
    end: int = 1
    #: The style of every second player, if it is another. One who hoards then meets one who spends.
    second_style: Style | None = None

    def choose(self, table: Table, state: State, legal: list[Move], random: Random) -> Move:
        if legal[0].by == CHANCE and random.random() < self.streak:
            legal = legal[:: self.end][: 1 + len(legal) // 5]
        elif self.spread is not None and len(legal) < 20:
            legal = [move._replace(args=tuple(map(self._narrowed, move.args))) for move in legal]
        style = self.second_style if self.second_style and legal[0].by % 2 else self.style
        return style.choose(table.rules, state, legal, random)

    def _narrowed(self, arg: object) -> object:
        if not isinstance(arg, Range) or arg.low is None or self.spread is None:
            return arg
        high = arg.low + self.spread
        return Range(arg.low, high if arg.high is None else min(arg.high, high))


def random_manner(spec: Spec, random: Random) -> Manner:
    spread = random.choice(SPREADS)
    streak, end = random.choice([0, 0, 0.6, 0.9]), random.choice([1, -1])
    second_style = random_style(spec, random) if random.random() < 0.5 else None
    return Manner(random_style(spec, random), spread, streak, end, second_style)


class Step(NamedTuple):
    move: Move
    points: Mask
    after: State


@dataclass(frozen=True)
class Plan:
    """Legal moves, and the manner in which to go on if an engine takes another way."""

    moves: tuple[Move, ...]
    manner: Manner
    features: frozenset[Hashable] = frozenset()
    longest: int = LONGEST_GAME


@dataclass(eq=False)
class _Trial:
    table: Table
    steps: list[Step]
    manner: Manner
    avoid: Mask

    @cached_property
    def features(self) -> frozenset[Hashable]:
        reached, state = {"": self.table.opening_points}, self.table.rules.opening()
        for move, points, after in self.steps:
            if points & self.avoid:
                break  # The engine goes wrong here, so the rest would not be compared.
            reached[move.action], state = reached.get(move.action, 0) | points, after
        winners = self.table.rules.winners(state)
        ending = {("winners", None if winners is None else len(winners))}
        return frozenset(
            ending | {(action, point) for action, mask in reached.items() for point in bits(mask)}
        )

    def worth(self, seen: Seen) -> float:
        # `fsum` is exact, so the order of a set, which differs between processes, cannot change a choice.
        novelty = fsum(1 / (1 + seen.get(feature, 0)) ** 2 for feature in self.features)
        return float(novelty / (len(self.steps) + 20) ** 0.5)


@dataclass(frozen=True)
class Errand:
    """To find games of about `wanted` moves in all, by trying `effort` moves. Both are less on a large board."""

    setup: Setup
    seen: Mapping[Hashable, int]
    seed: int
    effort: int
    wanted: int
    #: The points to keep off where there is a choice.
    avoid: Mask = 0
    first_manner: Manner | None = None
    longest: int = LONGEST_GAME


def scout(errand: Errand) -> list[Plan]:
    table, random = table_for(errand.setup), Random(errand.seed)
    cost = max(1, bulk(errand.setup) / 30)
    effort, wanted = errand.effort / cost, errand.wanted / cost**0.5
    counts, trials = Counter(errand.seen), list[tuple[float, _Trial]]()
    while effort > 0:
        start, hints = list[Step](), list[Move]()
        manner = (not trials and errand.first_manner) or random_manner(table.spec, random)
        if len(trials) > 2 and random.random() < 0.5:
            _, parent = max(random.choices(trials, k=4), key=itemgetter(0))
            start, hints = _variation(parent, random)
            manner = parent.manner if random.random() < 0.6 else manner
        trial = _Trial(table, [*start, *_play(errand, start, hints, manner, random)], manner, errand.avoid)
        effort -= max(len(trial.steps) - len(start), _LEAST_COST // 2)
        trials.append((trial.worth(counts), trial))

    plans, rest = list[Plan](), [trial for _, trial in trials]
    rare = _must_be_played(table, rest, counts, random)
    while rare or (rest and wanted > 0):
        # Every third game is taken unjudged, for an engine can go wrong where the spec sees nothing special.
        shortlist = rest[:1] if len(plans) % 3 == 2 else rest[:_SHORTLIST]
        best = next(iter(rare), None) or max(shortlist, key=lambda each: each.worth(counts))
        rest.remove(best)
        features = best.features.union(rare.pop(best, ()))
        plans.append(Plan(tuple(step.move for step in best.steps), best.manner, features, errand.longest))
        counts.update(features)
        wanted -= max(len(best.steps), _LEAST_COST)
    return plans


def _must_be_played(
    table: Table, trials: list[_Trial], seen: Seen, random: Random
) -> dict[_Trial, list[Hashable]]:
    """The first trial that ends, and the first that gives room to each way to fail, unless enough games have."""
    found, near_misses = defaultdict[_Trial, list[Hashable]](list), table.near_misses
    states, ends = list[tuple[_Trial, State]](), list[_Trial]()
    for trial in trials:
        for step in trial.steps:
            if table.rules.winners(step.after) is None:
                states.append((trial, step.after))
            else:
                ends.append(trial)
    if ends and not seen["an end"]:
        found[ends[0]].append("an end")
    for way in (each for each in ways_to_fail(table.spec) if seen[each] < _FEW):
        for trial, state in states[: PATIENCE // near_misses.costs[way.action]]:
            if near_misses.find(way, state, random):
                found[trial].append(way)
                break
    return found


def _variation(parent: _Trial, random: Random) -> tuple[list[Step], list[Move]]:
    """The start of a game, and moves to try after it: none, or the game's own with one number changed."""
    numbers = [
        (index, position)
        for index, (move, _, _) in enumerate(parent.steps)
        for position, argument in enumerate(parent.table.spec.actions[move.action].arguments)
        if argument.type == INT
    ]
    if not numbers or random.random() < 0.45:
        return parent.steps[: int(len(parent.steps) * random.random() ** 0.5)], []
    index, position = numbers[int(len(numbers) * random.random() ** 0.3)]
    move, *later = (step.move for step in parent.steps[index:])
    change = _gap(parent, random) + random.choice([0, 0, 0, -1, 1]) or random.choice([-1, 1, 2])
    number = move.args[position] + change
    number = number if number >= 0 or move.args[position] < 0 else move.args[position] - change
    return parent.steps[:index], [move.with_arg(position, number), *later]


def _gap(trial: _Trial, random: Random) -> int:
    """The difference between two like numbers at a game's end. Paying that much more often makes a tie."""
    shown = trial.table.rules.observe(trial.steps[-1].after).values()
    rows = [list(each.values()) if isinstance(each, dict) else each for each in shown]
    rows = [row for row in rows if isinstance(row, list) and len(row) > 1 and {*map(type, row)} == {int}]
    one, other = random.sample(random.choice(rows), 2) if rows else (0, 0)
    return int(one - other)


def _play(
    errand: Errand, start: Sequence[Step], hints: Iterable[Move], manner: Manner, random: Random
) -> Iterator[Step]:
    table = table_for(errand.setup)
    rules, hints = table.rules, iter(hints)
    state, visits = start[-1].after if start else rules.opening(), Counter[State]()
    for _ in range(errand.longest - len(start)):
        visits[state] += 1
        if visits[state] > _MOST_VISITS or not (legal := rules.legal_moves(state)):
            return
        move = next(hints, None)
        if move is None or rules.refusal(state, move):
            move, points = steer(table, state, legal, manner, random, avoid=errand.avoid)
        else:
            points = table.points(state, move)
        state = rules.apply(state, move)
        yield Step(move, points, state)


def steer(
    table: Table,
    state: State,
    legal: list[Move],
    manner: Manner,
    random: Random,
    *,
    avoid: Mask,
    seek: Mask = 0,
) -> tuple[Move, Mask]:
    """A move in this manner, and its points. It gives way to one that keeps off `avoid`, or reaches into `seek`."""
    move = manner.choose(table, state, legal, random)
    points = table.points(state, move)
    finds_nothing = bool(seek) and not points & seek
    for _ in range(4 if points & avoid else int(finds_nothing)):
        other = UNIFORM.choose(table.rules, state, legal, random)
        its_points = table.points(state, other)
        if not its_points & avoid and (points & avoid or its_points & seek):
            return other, its_points
    return move, points
