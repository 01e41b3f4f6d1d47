"""A game that is to be played on an engine."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from random import Random

from rulewright.conform.planning.oracle import Oracle
from rulewright.search.coverage import Mask
from rulewright.search.policies import UNIFORM, Policy
from rulewright.semantics.moves import Move, decode_move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup

#: A game is given up as unfinished after this many moves.
LONGEST_GAME = 1000
#: While no game has ended, some get this many moves instead: the game may just be a long one.
MARATHON = 10_000


@dataclass(frozen=True)
class Plan:
    """Legal moves, and the policy by which to go on if an engine takes another way."""

    moves: tuple[Move, ...]
    policy: Policy
    features: frozenset[Hashable] = frozenset()
    longest: int = LONGEST_GAME
    #: Illegal moves that few states give room to, each with the number of moves before it.
    near_misses: Sequence[tuple[int, Move]] = ()

    def from_the_beginning(self, setup: Setup) -> "Plan":
        """An engine gets to the setup's start by the moves that lead there."""
        earlier = tuple(decode_move(setup, each) for each in setup.start.moves) if setup.start else ()
        later = [(len(earlier) + at, move) for at, move in self.near_misses]
        return Plan(earlier + self.moves, self.policy, self.features, len(earlier) + self.longest, later)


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
