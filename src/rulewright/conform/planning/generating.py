"""Finding the games that are worth an engine's time.

The spec plays much faster than most engines. So it tries many games, varies the best, and passes on those
that reach what has been reached least.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import repeat
from math import fsum
from random import Random
from typing import NamedTuple, TypeAlias

from rulewright.conform.planning.near_misses import PATIENCE, ways_to_fail
from rulewright.conform.planning.oracle import Oracle, oracle_for
from rulewright.search.coverage import Mask, bits
from rulewright.search.guided import Trial, guided_games
from rulewright.search.parameters import cost_of_a_move
from rulewright.search.policies import UNIFORM, Policy
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup

#: A game is given up as unfinished after this many moves.
LONGEST_GAME = 1000
#: While no game has ended, some get this many moves instead: the game may just be a long one.
MARATHON = 10_000
_SHORTLIST, _FEW = 60, 4
#: A game counts as at least this many moves, so that a small game is tried on many boards too.
_LEAST_COST = 50

#: How many games have had each feature: an action with a point that it reached, a number of winners, or a `Way`.
Seen: TypeAlias = Counter[Hashable]


class Reached(NamedTuple):
    action: str
    point: int


_reached = cache(Reached)


@dataclass(frozen=True)
class Plan:
    """Legal moves, and the policy by which to go on if an engine takes another way."""

    moves: tuple[Move, ...]
    policy: Policy
    features: frozenset[Hashable] = frozenset()
    longest: int = LONGEST_GAME


@dataclass(frozen=True)
class Steered:
    """Another policy's move gives way to one that keeps off the points to `avoid`, or reaches one to `seek`."""

    policy: Policy
    oracle: Oracle
    avoid: Mask
    seek: Mask = 0

    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        move = self.policy.choose(rules, state, legal, random)
        points = self.oracle.rules.points(state, move) if self.avoid or self.seek else 0
        finds_nothing = bool(self.seek) and not points & self.seek
        for _ in range(4 if points & self.avoid else int(finds_nothing)):
            other = UNIFORM.choose(rules, state, legal, random)
            its_points = self.oracle.rules.points(state, other)
            if not its_points & self.avoid and (points & self.avoid or its_points & self.seek):
                return other
        return move


@dataclass(frozen=True)
class Campaign:
    """To find games of about `wanted` moves in all, by trying `effort` moves. Both are less on a large board."""

    setup: Setup
    seen: Mapping[Hashable, int]
    seed: int
    effort: int
    wanted: int
    #: The points to keep off where there is a choice.
    avoid: Mask = 0
    first_policy: Policy | None = None
    longest: int = LONGEST_GAME
    #: Whether Hypothesis is to draw the games, in place of guided play.
    is_drawn: bool = False


class Trials:
    """The games that a campaign tries. One is worth the more, the rarer its features are among the `counts`."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self.oracle, self.random = campaign, oracle_for(campaign.setup), Random(campaign.seed)
        self.counts, self.features = Counter(campaign.seen), dict[Trial, frozenset[Hashable]]()

    def __iter__(self) -> Iterator[Trial]:
        campaign, known = self._campaign, defaultdict[str, Mask](int)
        for feature in self.counts:
            if isinstance(feature, Reached):
                known[feature.action] |= 1 << feature.point
        return guided_games(
            self.oracle.rules,
            self.worth,
            self.random,
            campaign.longest,
            first=campaign.first_policy,
            known=known,
            steered=lambda policy: Steered(policy, self.oracle, campaign.avoid) if campaign.avoid else policy,
        )

    def worth(self, trial: Trial) -> float:
        if trial not in self.features:
            self.features[trial] = _features(self.oracle, trial, self._campaign.avoid)
        counts = Counter(map(self.counts.get, self.features[trial], repeat(0)))
        # `fsum` is exact, so the order of a set, which differs between processes, cannot change a choice.
        novelty = fsum(features / (1 + count) ** 2 for count, features in counts.items())
        return float(novelty / (len(trial.trace.moves) + 20) ** 0.5)


def generate(campaign: Campaign) -> list[Plan]:
    trials, cost = Trials(campaign), cost_of_a_move(campaign.setup)
    effort, wanted, tried = campaign.effort / cost, campaign.wanted / cost**0.5, iter(trials)
    while effort > 0:
        effort -= max(next(tried).played, _LEAST_COST // 2)

    plans, rest = list[Plan](), list(trials.features)
    rare = _must_be_played(trials.oracle, rest, trials.counts, trials.random)
    while rare or (rest and wanted > 0):
        # Every third game is taken unjudged, for an engine can go wrong where the spec sees nothing special.
        shortlist = rest[:1] if len(plans) % 3 == 2 else rest[:_SHORTLIST]
        best = next(iter(rare), None) or max(shortlist, key=trials.worth)
        rest.remove(best)
        its_features = trials.features[best].union(rare.pop(best, ()))
        plans.append(Plan(tuple(best.trace.moves), best.policy, its_features, campaign.longest))
        trials.counts.update(its_features)
        wanted -= max(len(best.trace.moves), _LEAST_COST)
    return plans


def _features(oracle: Oracle, trial: Trial, avoid: Mask) -> frozenset[Hashable]:
    reached, state = {"": oracle.opening_points}, oracle.rules.opening()
    for move, after, points in zip(
        trial.trace.moves, trial.trace.states[1:], trial.trace.points, strict=True
    ):
        if points & avoid:
            break  # The engine goes wrong here, so the rest would not be compared.
        reached[move.action], state = reached.get(move.action, 0) | points, after
    winners = oracle.rules.winners(state)
    ending = {("winners", None if winners is None else len(winners))}
    return frozenset(ending | {it for each in reached.items() for it in _points_as_features(*each)})


@lru_cache(maxsize=4096)
def _points_as_features(action: str, mask: Mask) -> list[Reached]:
    return [_reached(action, point) for point in bits(mask)]


def _must_be_played(
    oracle: Oracle, trials: list[Trial], seen: Seen, random: Random
) -> dict[Trial, list[Hashable]]:
    """The first trial that ends, and the first that gives room to each way to fail, unless enough games have."""
    found, near_misses = defaultdict[Trial, list[Hashable]](list), oracle.near_misses
    states, ends = list[tuple[Trial, State]](), list[Trial]()
    for trial in trials:
        for state in trial.trace.states[1:]:
            if oracle.rules.winners(state) is None:
                states.append((trial, state))
            else:
                ends.append(trial)
    if ends and not seen["an end"]:
        found[ends[0]].append("an end")
    for way in (each for each in ways_to_fail(oracle.spec) if seen[each] < _FEW):
        for trial, state in states[: PATIENCE // near_misses.costs[way.action]]:
            if near_misses.find(way, state, random):
                found[trial].append(way)
                break
    return found
