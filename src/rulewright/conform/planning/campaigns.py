"""The games that the spec tries by itself on one board, and what each is worth."""

import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from math import fsum
from operator import or_
from random import Random
from statistics import median

from rulewright.conform.planning.features import (
    ANOTHER_PLAYER,
    SAME_PLAYER,
    Combined,
    Ended,
    Paired,
    Rarities,
    Reached,
    Table,
    further_features,
    plain_features,
)
from rulewright.conform.planning.oracle import oracle_for
from rulewright.conform.planning.plans import LONGEST_GAME, Plan, Steered
from rulewright.search.coverage import Mask, bits
from rulewright.search.guided import Trial, guided_games
from rulewright.search.native.playing import THE_END
from rulewright.search.parameters import cost_of_a_move
from rulewright.search.players import Players
from rulewright.search.policies import UNIFORM, Policy, Weighted
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

#: A game counts as at least this many moves, so that a small game is tried on many boards too.
LEAST_COST = 50
_FEWEST_TRIALS = 4
#: There are many more of these than points, and one shows less.
_WEIGHTS: dict[type, float] = {Paired: 0.1, Combined: 0.5}
#: The seconds of search for each move of a game, up to so many.
_A_MOVE, _LONG_GAME = 0.0015, 2500
_PLAYOUTS, _LONGEST_PLAYED_WELL = 16, 2000


@dataclass(frozen=True)
class Frontier:
    """What a test seeks beyond single points: every ending at this table, and rare points that come together."""

    table: Table
    rarities: Rarities
    #: The actions that the engine does not have.
    lacks: frozenset[str] = frozenset()
    #: Games to start from.
    earlier: Sequence[Sequence[Move]] = ()
    #: The search goes on for this long, even if its effort is spent.
    seconds: float = 0
    #: Whether computer players are to play one of the games. They reach positions that random play does not.
    has_players: bool = False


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
    frontier: Frontier | None = None


class Trials:
    """The games that a campaign tries. One is worth the more, the rarer its features are among the `counts`."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self.oracle, self.random = campaign, oracle_for(campaign.setup), Random(campaign.seed)
        self.counts, self.features = Counter(campaign.seen), dict[Trial, frozenset[Hashable]]()
        #: How often each action was played in them.
        self._played = Counter[str]()

    def __iter__(self) -> Iterator[Trial]:
        campaign, frontier = self._campaign, self._campaign.frontier
        known = defaultdict[str, Mask](int, {THE_END: 0} if frontier else {})
        for feature in self.counts:
            if isinstance(feature, Reached):
                known[feature.action] |= 1 << feature.point
            elif isinstance(feature, Ended) and frontier and feature.table == frontier.table:
                known[THE_END] |= 1 << feature.point
        return guided_games(
            self.oracle.rules,
            self.worth,
            self.random,
            campaign.longest,
            first=campaign.first_policy,
            known=known,
            steered=self._steered,
            sought=self._partners,
            earlier=frontier.earlier if frontier else (),
        )

    def worth(self, trial: Trial) -> float:
        if trial not in self.features:
            self.features[trial] = self._features(trial.trace)
            self._played.update(move.action for move in trial.trace.moves)
        counts = Counter((self.counts.get(it, 0), _WEIGHTS.get(type(it), 1)) for it in self.features[trial])
        # `fsum` is exact, so the order of a set, which differs between processes, cannot change a choice.
        novelty = fsum(features * weight / (1 + count) ** 2 for (count, weight), features in counts.items())
        length = self.length(trial.trace)
        return float(novelty / ((length + 20) * max(1, length / LONGEST_GAME)) ** 0.5)

    def tried(self) -> list[Trial]:
        """As many as the campaign's effort and time allow."""
        campaign, frontier, began = self._campaign, self._campaign.frontier, time.monotonic()
        effort, games, seconds, most = campaign.effort / cost_of_a_move(campaign.setup), iter(self), 0.0, -1.0
        fewest = _FEWEST_TRIALS + len(frontier.earlier) if frontier and effort else 0
        while effort > 0 or len(self.features) < fewest or time.monotonic() - began < seconds:
            effort -= max((trial := next(games)).played, LEAST_COST // 2)
            if frontier and frontier.seconds and trial.worth > most:
                # A long game keeps the engine busy for long, and is worth choosing well.
                most, length = trial.worth, min(self.length(trial.trace), _LONG_GAME)
                seconds = max(frontier.seconds, length * _A_MOVE)
        return list(self.features)

    def played_well(self) -> Iterator[Plan]:
        """One game, if the spec can be searched. Its players may peek, since only the moves count."""
        trace = Trace(self.oracle.rules)
        with suppress(RulewrightError):
            players = Players(trace, [_PLAYOUTS] * len(trace.rules.players), peeks=True)
            rollout(trace, players, self.random, _LONGEST_PLAYED_WELL, traces=True)
            yield Plan(tuple(trace.moves), UNIFORM, self._features(trace), len(trace.moves))

    def length(self, trace: Trace) -> int:
        """How much of it is worth sending. A test sends a very long game only for the sake of its end."""
        is_cut = self._campaign.frontier and trace.winners is None
        return min(len(trace.moves), LONGEST_GAME) if is_cut else len(trace.moves)

    def _features(self, trace: Trace) -> frozenset[Hashable]:
        avoid, frontier, length = self._campaign.avoid, self._campaign.frontier, self.length(trace)
        if avoid:  # The engine goes wrong there, so the rest would not be compared.
            length = next((at for at, points in enumerate(trace.points[:length]) if points & avoid), length)
        further = further_features(trace, length, frontier.table, frontier.rarities) if frontier else ()
        return frozenset(plain_features(trace, self.oracle.opening_points, length).union(further))

    def _steered(self, policy: Policy) -> Policy:
        campaign = self._campaign
        if campaign.frontier and isinstance(policy, Weighted):
            # Half of the games seize each action that is seldom played, and waste few moves on the commonest.
            usual, factors = median(self._played.values() or [1]), dict[str, float]()
            if self.random.random() < 0.5:
                factors = {name: min((usual / count) ** 1.5, 50) for name, count in self._played.items()}
            policy = policy.leaning(factors | dict.fromkeys(campaign.frontier.lacks, 0))
        return Steered(policy, self.oracle, campaign.avoid) if campaign.avoid else policy

    def _partners(self, trace: Trace) -> Mask:
        """At times, the rare points that have not yet followed one of those in a game."""
        rare = self._campaign.frontier.rarities.rare if self._campaign.frontier else 0
        if not (held := list(bits(reduce(or_, trace.points, 0) & rare))) or self.random.random() < 0.5:
            return 0
        first, how = self.random.choice(held), self.random.choice([SAME_PLAYER, ANOTHER_PLAYER])
        return sum(1 << each for each in bits(rare) if Paired(how, first, each) not in self.counts)
