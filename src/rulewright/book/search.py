"""Searching random play for a short game that shows something."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from random import Random

from rulewright.errors import RulewrightError
from rulewright.lang.spec import Spec
from rulewright.lang.types import IntType
from rulewright.run.codec import Json
from rulewright.run.moves import Move, decode_move, encode_move
from rulewright.run.parameters import random_setup
from rulewright.run.playing import play, random_style
from rulewright.run.records import Record, record_of
from rulewright.run.rules import Rules, rules_for
from rulewright.run.setup import Setup
from rulewright.run.shrinking import Shows, shrink

#: Effort is counted, and not timed, so that a seed always finds the same game.
_SETUPS, _MOVES_A_SETUP, _LONGEST = 80, 3_000, 600
_ENOUGH_FINDS, _SHRINKING = 6, 400
#: A game of this length ends the search, and shrinking can be expected to cut one to a third.
_SHORT = 30

Find = tuple[Setup, list[Move]]


def shortest_game(
    spec: Spec,
    params: Mapping[str, Json],
    readings: Mapping[str, str],
    shows_in: Callable[[Setup], Shows],
    seed: int,
) -> Record | None:
    """A short game with the usual parameters if there is one, and else the shortest of a few with any."""
    random, finds = Random(seed), list[Find]()
    for setup in _setups(spec, params, readings, random):
        rules, shows = rules_for(setup), shows_in(setup)
        if shown := list(_shown_in_play(rules, shows, random, _MOVES_A_SETUP)):
            moves = min(shown, key=len)
            if len(moves) <= 3 * _SHORT:
                moves = shrink(rules, moves, shows, attempts=_SHRINKING)
            finds.append((setup, moves))
            if len(finds) == _ENOUGH_FINDS or len(moves) <= _SHORT:
                break
    if not finds:
        return None
    setup, moves = min(finds, key=lambda each: len(each[1]))
    moves = shrink(rules_for(setup), moves, shows_in(setup), attempts=_SHRINKING)
    setup, moves = _with_usual_parameters(setup, moves, params, shows_in)
    return record_of(rules_for(setup), moves)


def quick_game(setup: Setup, shows: Shows, seed: int, effort: int) -> Record | None:
    """A game with this setup alone. About `effort` moves go into finding it, and as many into shortening it."""
    rules = rules_for(setup)
    moves = min(_shown_in_play(rules, shows, Random(seed), effort), key=len, default=None)
    if moves is None:
        return None
    return record_of(rules, shrink(rules, moves, shows, attempts=effort // (len(moves) + 1)))


def _shown_in_play(rules: Rules, shows: Shows, random: Random, effort: int) -> Iterator[list[Move]]:
    while effort > 0:
        game = [move for move, _ in play(rules, random_style(rules.spec, random), random, _LONGEST)]
        effort -= len(game) + 10
        if (part := shows(game)) is not None:
            yield part


def _setups(
    spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str], random: Random
) -> Iterator[Setup]:
    """The usual setup, then the one with each number at its lower limit, and then random ones."""
    yield (smallest := Setup(spec, params, readings))
    lowered = dict(params)
    for name, each in spec.parameters.items():
        if name not in params and isinstance(each.type, IntType) and each.type.low:
            with suppress(RulewrightError):
                smallest = Setup(spec, lowered | {name: smallest.interpreter.value(each.type.low)}, readings)
                lowered[name] = smallest.params[name]
    yield smallest
    for _ in range(_SETUPS):
        yield random_setup(spec, params, readings, random)


def _with_usual_parameters(
    setup: Setup, moves: list[Move], fixed: Mapping[str, Json], shows_in: Callable[[Setup], Shows]
) -> Find:
    """Put back the default of each parameter that the game does not depend on."""
    chosen = setup.params
    for name in reversed([name for name in chosen if name not in fixed]):
        fewer = {key: each for key, each in chosen.items() if key != name}
        try:
            plainer = Setup(setup.spec, fewer, setup.readings)
            same = [decode_move(plainer, encode_move(setup, move)) for move in moves]
        except RulewrightError:
            continue
        if shows_in(plainer)(same) == same:
            setup, moves, chosen = plainer, same, fewer
    return setup, moves
