"""How often a ruling matters in simulated play."""

from random import Random
from typing import NamedTuple

from rulewright.book.contrast import Contrast
from rulewright.book.folders import cached
from rulewright.run.moves import Move
from rulewright.run.playing import UNIFORM, play
from rulewright.run.rules import rules_for
from rulewright.run.setup import Setup, other_readings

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
        rules, random, games = rules_for(setup), Random(seed), list[list[Move]]()
        while len(games) < GAMES and sum(map(len, games)) < effort:
            games.append([move for move, _ in play(rules, UNIFORM, random)])
        contrasts = (Contrast(setup, *each) for each in others)
        return [
            Frequency(sum(each.parting(game) is not None for game in games), len(games)) for each in contrasts
        ]

    question = ["frequencies", setup.params, setup.readings, seed, effort]
    counts = cached(setup.spec, question, count) if others else []
    return {other: Frequency(*each) for other, each in zip(others, counts, strict=True)}
