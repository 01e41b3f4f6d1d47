"""How often a ruling matters in simulated play."""

from random import Random
from typing import NamedTuple

from rulewright.compiler import rules_for
from rulewright.rulings.caching import cached
from rulewright.rulings.contrast import parts_from
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.setup import Setup, other_readings
from rulewright.semantics.traces import Trace

GAMES = 100
#: Long games get fewer trials, so that a book never waits long for them.
MOVES = 40_000


class Frequency(NamedTuple):
    """In `changed` of the games, the reading would have changed a state or the legal moves."""

    changed: int
    games: int


def frequencies(setup: Setup, seed: int = 0, effort: int = MOVES) -> dict[tuple[str, str], Frequency]:
    """For each ruling and each reading of it that is not in force, in the same games of uniform play."""
    others = other_readings(setup.spec, setup.readings)

    def count() -> list[Frequency]:
        rules, random, games = rules_for(setup), Random(seed), list[Trace]()
        while len(games) < GAMES and sum(len(each.moves) for each in games) < effort:
            games.append(rollout(Trace(rules), UNIFORM, random))
        goals = (parts_from(*each) for each in others)
        return [Frequency(sum(bool(goal(game)) for game in games), len(games)) for goal in goals]

    question = ["frequencies", setup.params, setup.readings, seed, effort]
    counts = cached(setup.spec, question, count) if others else []
    return {other: Frequency(*each) for other, each in zip(others, counts, strict=True)}
