"""The whole game that a book shows."""

from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple

from rulewright.book.edition import Edition
from rulewright.book.errors import BookFault
from rulewright.book.examples import WHOLE_GAME
from rulewright.book.working import refereed
from rulewright.compiler import rules_for
from rulewright.formats.records import read_record
from rulewright.projects.lookup import spec_folder
from rulewright.search.players import competent_games
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError, located

_TRIES = 10
_LONGEST = 600
#: With no ending to lead up to, more moves would only repeat themselves.
_UNFINISHED = 200


class Sample(NamedTuple):
    trace: Trace
    #: Who has played it.
    origin: Literal["author", "search", "random"]


@lru_cache(maxsize=1)
def sample_game(edition: Edition) -> Sample:
    """The game's own `whole-game.json` if the book's rules let it be played to its end, and else a computer's."""
    rules, path = edition.rules, spec_folder(edition.spec) / "examples" / WHOLE_GAME
    if path.is_file():
        record = read_record(path)
        if record.start is not None:
            raise BookFault(f'{path}: a whole game begins at the opening, and has no "start"')
        with located(f"{path}: the example is wrong", BookFault):
            refereed(rules_for(record.setup(edition.spec)), record)
        with suppress(RulewrightError):
            game = refereed(rules, record.without_expectations())
            if game.winners is not None:
                return Sample(game, "author")
    for game in () if edition.is_draft else competent_games(rules, Random(0), 1, 1):
        if game.winners is not None and len(game.moves) <= _LONGEST:
            return Sample(game, "search")
    for seed in range(_TRIES):
        if (game := rollout(Trace(rules), UNIFORM, Random(seed), _LONGEST)).winners is not None:
            return Sample(game, "random")
    return Sample(game.prefix(_UNFINISHED), "random")
