"""How often a ruling matters in simulated play."""

from random import Random
from typing import NamedTuple

from rulewright.compiler import rules_for
from rulewright.rulings.caching import cached
from rulewright.rulings.contrast import parts_from
from rulewright.search.players import BRIEF, competent_games, policy_name
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.setup import Setup, other_readings
from rulewright.semantics.traces import Trace

GAMES = 100
#: Long games get fewer trials, so that a book never waits long for them.
MOVES = 40_000
#: With fewer games than this by players who search, the count is taken from random ones.
_FEWEST = 10


class Frequency(NamedTuple):
    """In `changed` of the games, the reading would have changed a state or the legal moves."""

    changed: int
    games: int
    #: The policy of all players.
    play: str


def frequencies(setup: Setup, seed: int = 0, draft: int | None = None) -> dict[tuple[str, str], Frequency]:
    """For each ruling and each reading of it that is not in force, in the same games.

    A `draft` plays about so many moves, at random.
    """
    others = other_readings(setup.spec, setup.readings)

    def count() -> list[Frequency]:
        rules, random = rules_for(setup), Random(seed)
        games, playouts = [] if draft else list(competent_games(rules, random, _FEWEST, GAMES)), BRIEF
        if not games:
            playouts = 0
            while len(games) < GAMES and sum(len(each.moves) for each in games) < (draft or MOVES):
                games.append(rollout(Trace(rules), UNIFORM, random))
        changed = (sum(bool(parts_from(*each)(game)) for game in games) for each in others)
        return [Frequency(each, len(games), policy_name(playouts)) for each in changed]

    question = ["frequencies", setup.params, setup.readings, seed, draft]
    counts = cached(setup.spec, question, count) if others else []
    return {other: Frequency(*each) for other, each in zip(others, counts, strict=True)}
