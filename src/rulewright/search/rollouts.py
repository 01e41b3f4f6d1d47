"""Playing games out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from rulewright.compiler import rules_for
from rulewright.search.policies import Policy, random_policy
from rulewright.semantics.rules import State
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

#: A game that reaches this many moves is given up as unfinished.
MOVE_CAP = 3000
#: A search gives a game up when one state has come more often than this, for it is going round in circles.
MOST_VISITS = 4
_GAMES_A_SETUP = 10


def rollout(trace: Trace, policy: Policy, random: Random, cap: int = MOVE_CAP, *, visits: int = 0) -> Trace:
    """Plays on until nobody can move, the trace has `cap` moves, or a state has come more often than `visits`."""
    rules, seen = trace.rules, Counter[State]()
    while len(trace.moves) < cap and (legal := rules.legal_moves(state := trace.state)):
        if visits:
            seen[state] += 1
            if seen[state] > visits:
                break
        trace.play_legal(policy.choose(rules, state, legal, random))
    return trace


def varied_games(setups: Iterable[Setup], random: Random, cap: int = MOVE_CAP) -> Iterator[Trace]:
    """A few games of each setup, each by a policy of its own."""
    for rules in map(rules_for, setups):
        for _ in range(_GAMES_A_SETUP):
            yield rollout(Trace(rules), random_policy(rules.spec, random), random, cap, visits=MOST_VISITS)
