"""Testing the chance that an engine draws for itself against the spec's odds.

Gamblers bet on its draws. Each heeds one thing about the situation, and sorts the outcomes in one way. One who grows
too rich has shown that the odds are others. They must never see the same draws twice, so only new seeds count.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from math import log
from typing import Literal, NamedTuple, TypeAlias

from rulewright.conform.judging.betting import Gambler
from rulewright.conform.judging.referee import Sighting
from rulewright.lang.spec import StateVariable
from rulewright.run.codec import brief
from rulewright.run.games import states_of
from rulewright.run.interpreter import MAX_DOMAIN, Value
from rulewright.run.moves import CHANCE, Move, Range, describe_actor, describe_move
from rulewright.run.rules import Rules, State
from rulewright.run.setup import Setup

#: What `--ignore` takes, to leave this test out.
ODDS = "odds"
#: The probability that an audit accuses a fair engine is at most this.
FALSE_ALARMS = 1e-7

#: Outcomes stand each by itself, or are sorted by their place in the list, their odds, or whether they repeat.
_Sorting: TypeAlias = Literal["outcome", "place", "odds", "repeat"]


class Deal(NamedTuple):
    """The legal moves of a game, and the positions of those that the engine drew."""

    setup: Setup
    seed: int
    moves: Sequence[Move]
    drawn: Sequence[int]


class _Angle(NamedTuple):
    """What one gambler makes of a draw."""

    sorting: _Sorting
    situation: Hashable
    describe: Callable[[], str]


class Audit:
    def __init__(self) -> None:
        #: The draws that were tested, which leaves out those with only one outcome.
        self.draws = 0
        #: By their actions.
        self.accusations: dict[str, Sighting] = {}
        self._gamblers = defaultdict[tuple[str, int], Gambler](Gambler)

    def hear(self, rules: Rules, deal: Deal) -> None:
        """As far as the game is legal by these rules, which may have other readings than it was played under."""
        setup, states = rules.setup, states_of(rules, deal.moves)
        earlier = defaultdict[str, list[Move]](list)
        for position in (each for each in deal.drawn if each < len(states) - 1):
            move, moves = deal.moves[position], tuple(deal.moves[: position + 1])
            if move.action not in self.accusations and (
                grounds := self._grounds(rules, states[position], moves, earlier[move.action])
            ):
                self.accusations[move.action] = Sighting(
                    "leans", (move.action,), grounds, setup.params, setup.readings, deal.seed, moves
                )
            earlier[move.action].append(move)

    def _grounds(self, rules: Rules, state: State, moves: Sequence[Move], earlier: list[Move]) -> str | None:
        """Settles the bets on the last move, and says what is wrong if that is now beyond doubt."""
        move, spec = moves[-1], rules.spec
        odds = _odds(rules, state, move.action)
        if odds and move not in odds:
            return f"it draws {_name(rules.setup, move)}, whose odds are 0"
        if len(odds) < 2:
            return None
        self.draws += 1
        classes, total = _classes(rules.setup, odds, earlier), sum(odds.values())
        chances = {sorting: defaultdict[str, float](float) for sorting in classes}
        for sorting, names in classes.items():
            for name, weight in zip(names, odds.values(), strict=True):
                chances[sorting][name] += weight / total
        angles, index = list(_angles(rules, state, moves, earlier)), list(odds).index(move)
        # The gamblers of all actions share the false alarms between them.
        enough = log(len(angles) * sum(each.is_chance for each in spec.actions.values()) / FALSE_ALARMS)
        for number, (sorting, situation, describe) in enumerate(angles):
            gambler = self._gamblers[move.action, number]
            gambler.bet(situation, describe, chances[sorting], classes[sorting][index])
            if gambler.capital >= enough:
                return _accusation(gambler, dict(zip(classes[sorting], classes["outcome"], strict=True)))
        return None


def _odds(rules: Rules, state: State, action: str) -> dict[Move, int]:
    """Of the outcomes that can come up. There are none if they are too many to weigh."""
    listed = [move for move in rules.legal_moves(state) if move.action == action]
    is_endless = any(isinstance(arg, Range) and None in arg for move in listed for arg in move.args)
    singles = (each for move in listed for each in move.spelt_out(lambda it: it.numbers[: MAX_DOMAIN + 1]))
    if is_endless or len(outcomes := list(islice(singles, MAX_DOMAIN + 1))) > MAX_DOMAIN:
        return {}
    return {move: weight for move in outcomes if (weight := rules.odds(state, move)) > 0}


def _classes(setup: Setup, odds: dict[Move, int], earlier: list[Move]) -> dict[_Sorting, list[str]]:
    """The name of each outcome's class, by each sorting."""
    halves = ("an outcome early in the list", "an outcome late in the list")
    inner = [halves[2 * place >= len(odds)] for place in range(1, len(odds) - 1)]
    return {
        "outcome": [_name(setup, move) for move in odds],
        "place": ["the first of the possible outcomes", *inner, "the last of the possible outcomes"],
        "odds": [f"an outcome with odds of {weight}" for weight in odds.values()],
        "repeat": [
            "the last outcome again" if [move] == earlier[-1:] else "a change of outcome" for move in odds
        ],
    }


def _angles(rules: Rules, state: State, moves: Sequence[Move], earlier: list[Move]) -> Iterator[_Angle]:
    """Always as many, in the same order."""
    setup, number = rules.setup, len(earlier) + 1
    for sorting in ("outcome", "place", "odds", "repeat"):
        yield _Angle(sorting, None, str)
        if sorting in ("outcome", "place"):
            yield _Angle(sorting, number, lambda: f" that were number {number} of their kind in a game")
    previous = _name(setup, earlier[-1]) if earlier else "no other"
    yield _Angle("outcome", previous, lambda: f" that followed {previous}")
    cause = next(
        (f"{describe_actor(setup, by)}: {action}" for by, action, _ in reversed(moves) if by != CHANCE),
        "start",
    )
    yield _Angle("outcome", cause, lambda: f" after `{cause}`")
    for variable, value in zip(rules.spec.variables.values(), rules.values(state), strict=True):
        yield _Angle("place", value, partial(_while, setup, variable, value))


def _while(setup: Setup, variable: StateVariable, value: Value) -> str:
    return f" while `{variable.name}` was {brief(setup.codec.encode(variable.type, value))}"


@lru_cache(maxsize=2 * MAX_DOMAIN)
def _name(setup: Setup, move: Move) -> str:
    return f"`{describe_move(setup, move)}`"


def _accusation(gambler: Gambler, examples: dict[str, str]) -> str:
    book = gambler.best_book()
    name = book.most_surprising()
    example = f" (here {examples[name]})" if examples.get(name, name) != name else ""
    return (
        f"of {sum(book.seen.values()):,} draws{book.situation}, {book.seen[name]:,} gave {name}{example},"
        f" where the odds give {book.expected[name]:,.1f}\n"
        "This rests on all games together. A fair program is accused in under one run in a million.\n"
        f"If the draws are fair, but are not reported in their true order, use --ignore {ODDS}."
    )
