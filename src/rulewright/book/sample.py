"""The whole game that a book shows."""

from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import NamedTuple

from rulewright.book.edition import Edition
from rulewright.book.errors import BookFault
from rulewright.book.examples import WHOLE_GAME
from rulewright.book.folders import spec_folder
from rulewright.book.working import refereed, without_expectations
from rulewright.errors import RulewrightError, located
from rulewright.run.moves import Move
from rulewright.run.playing import UNIFORM, play
from rulewright.run.records import read_record
from rulewright.run.rules import State, rules_for

_TRIES = 10
_LONGEST = 600
#: With no ending to lead up to, more moves would only repeat themselves.
_UNFINISHED = 200


class Sample(NamedTuple):
    moves: list[Move]
    #: The opening, and the state after each move.
    states: list[State]
    is_random: bool


@lru_cache(maxsize=1)
def sample_game(edition: Edition) -> Sample:
    """The game's own `whole-game.json` if the book's rules let it be played to its end, and else a random game."""
    rules, path = edition.rules, spec_folder(edition.spec) / "examples" / WHOLE_GAME
    if path.is_file():
        record = read_record(path)
        with located(f"{path}: the example is wrong", BookFault):
            refereed(rules_for(record.setup(edition.spec)), record)
        with suppress(RulewrightError):
            game = refereed(rules, without_expectations(record))
            if rules.winners(game.states[-1]) is not None:
                return Sample(game.moves, game.states, is_random=False)
    for seed in range(_TRIES):
        played = list(play(rules, UNIFORM, Random(seed), _LONGEST))
        states = [rules.opening(), *(state for _, state in played)]
        if rules.winners(states[-1]) is not None:
            return Sample([move for move, _ in played], states, is_random=True)
    return Sample([move for move, _ in played[:_UNFINISHED]], states[: _UNFINISHED + 1], is_random=True)
