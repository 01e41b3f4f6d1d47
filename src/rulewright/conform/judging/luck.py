"""Testing the chance that an engine draws for itself against the spec's odds.

Gamblers bet on its draws. Each heeds one thing about the situation, and sorts the outcomes in one way. One who grows
too rich has shown that the odds are others. They must never see the same draws twice, so only new seeds count.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice
from math import log
from typing import NamedTuple

from rulewright.compiler import rules_for
from rulewright.conform.judging.betting import Gambler
from rulewright.conform.judging.discrepancies import Discrepancy, Script
from rulewright.ir.spec import StateVariable
from rulewright.semantics.codec import brief
from rulewright.semantics.interpreter import MAX_DOMAIN, Value
from rulewright.semantics.moves import CHANCE, Move, Range, describe_actor, describe_move, encode_move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

#: What `--ignore` takes, to leave this test out.
ODDS = "odds"
#: The probability that an audit accuses a fair engine is at most this.
FALSE_ALARMS = 1e-7
#: More outcomes than this are too many to learn one by one in each situation.
_FEW_OUTCOMES = 200


class Deal(NamedTuple):
    """The legal moves of a game, and the positions of those that the engine drew."""

    setup: Setup
    seed: int
    moves: Sequence[Move]
    drawn: Sequence[int]


class _Sorting(NamedTuple):
    """The possible outcomes of a draw, in classes that are named for a reader."""

    classes: dict[Move, str]
    chances: dict[str, float]


class _Angle(NamedTuple):
    """What one gambler makes of a draw."""

    sorting: _Sorting
    situation: Hashable = None
    describe: Callable[[], str] = str


class Audit:
    def __init__(self) -> None:
        #: The draws that were tested, which leaves out those with only one outcome.
        self.draws = 0
        #: By their actions.
        self.accusations: dict[str, Discrepancy] = {}
        self._gamblers = defaultdict[tuple[str, int], Gambler](Gambler)
        self._deals: dict[int, Deal] = {}

    def hear(self, deal: Deal) -> None:
        """As far as its moves are legal, which under other readings they may not be."""
        if not deal.drawn or self._deals.setdefault(deal.seed, deal) is not deal:
            return
        setup, rules = deal.setup, rules_for(deal.setup)
        trace, earlier = Trace(rules, deal.moves), defaultdict[str, list[Move]](list)
        for position in (each for each in deal.drawn if each < min(trace.refused, default=len(trace.moves))):
            move, moves = deal.moves[position], tuple(deal.moves[: position + 1])
            if move.action not in self.accusations and (
                grounds := self._grounds(rules, trace.states[position], moves, earlier[move.action])
            ):
                game = Script(setup.params, setup.readings, deal.seed, moves, position=setup.position)
                self.accusations[move.action] = Discrepancy("leans", (move.action,), grounds, game)
            earlier[move.action].append(move)

    def acquittal_under(self, readings: Mapping[str, str]) -> "Audit | None":
        """An audit of the same games under these readings, if it accuses nothing."""
        audit = Audit()
        for deal in self._deals.values():
            setup = Setup(deal.setup.spec, deal.setup.params, {**deal.setup.readings, **readings})
            audit.hear(deal._replace(setup=setup.from_position(deal.setup.position)))
            if audit.accusations:
                return None
        return audit

    def _grounds(self, rules: Rules, state: State, moves: Sequence[Move], earlier: list[Move]) -> str | None:
        """Settles the bets on the last move, and says what is wrong if that is now beyond doubt."""
        move, spec = moves[-1], rules.spec
        odds = _odds(rules, state, move.action)
        if odds and move not in odds:
            return f"it draws {_name(rules.setup, move)}, whose odds are 0"
        if len(odds) < 2:
            return None
        self.draws += 1
        angles = list(_angles(rules, state, odds, moves, earlier))
        # The gamblers of all actions share the false alarms between them.
        enough = log(len(angles) * sum(each.is_chance for each in spec.actions.values()) / FALSE_ALARMS)
        for number, (sorting, situation, describe) in enumerate(angles):
            gambler = self._gamblers[move.action, number]
            gambler.bet(situation, describe, sorting.chances, sorting.classes[move])
            if gambler.capital >= enough:
                return _accusation(rules.setup, gambler, sorting)
        return None


def _odds(rules: Rules, state: State, action: str) -> dict[Move, int]:
    """Of the outcomes that can come up. There are none if they are too many to weigh."""
    listed = [move for move in rules.legal_moves(state) if move.action == action]
    is_endless = any(isinstance(arg, Range) and None in arg for move in listed for arg in move.args)
    singles = (each for move in listed for each in move.spelt_out(lambda it: it.numbers[: MAX_DOMAIN + 1]))
    if is_endless or len(outcomes := list(islice(singles, MAX_DOMAIN + 1))) > MAX_DOMAIN:
        return {}
    return {move: weight for move in outcomes if (weight := rules.odds(state, move)) > 0}


def _angles(
    rules: Rules, state: State, odds: dict[Move, int], moves: Sequence[Move], earlier: list[Move]
) -> Iterator[_Angle]:
    """For one action always as many, in the same order."""
    setup, total = rules.setup, sum(odds.values())

    def sorted_by(name_of: Callable[[Move], str]) -> _Sorting:
        classes, chances = {move: name_of(move) for move in odds}, defaultdict[str, float](float)
        for move, name in classes.items():
            chances[name] += odds[move] / total
        return _Sorting(classes, chances)

    outcome, place = sorted_by(partial(_name, setup)), sorted_by(_places(list(odds)).__getitem__)
    yield from map(_Angle, (outcome, place))
    yield _Angle(sorted_by(lambda move: f"an outcome with odds of {odds[move]}"))
    yield _Angle(sorted_by(lambda move: "the last outcome again" if [move] == earlier[-1:] else "a change"))
    if len(arguments := rules.spec.actions[moves[-1].action].arguments) > 1:
        yield _Angle(
            sorted_by(lambda move: f"an outcome whose different values number {len(set(move.args))}")
        )
        yield from (_Angle(sorted_by(partial(_part, setup, each.name))) for each in arguments)

    fine, number = outcome if len(odds) <= _FEW_OUTCOMES else place, len(earlier) + 1
    for sorting in (fine, place):
        yield _Angle(sorting, number, lambda: f" that were number {number} of their kind in a game")
    previous = _name(setup, earlier[-1]) if earlier else "no other"
    yield _Angle(fine, previous, lambda: f" that followed {previous}")
    by_players = (
        f"{describe_actor(setup, by)}: {action}" for by, action, _ in reversed(moves) if by != CHANCE
    )
    cause = next(by_players, "start")
    yield _Angle(fine, cause, lambda: f" after `{cause}`")
    for variable, value in zip(rules.spec.variables.values(), rules.values(state), strict=True):
        yield _Angle(place, value, partial(_while, setup, variable, value))


def _places(outcomes: list[Move]) -> dict[Move, str]:
    """A slip of one shows at the ends of the list, and a weak shuffle in its halves."""
    halves = ("an outcome early in the list", "an outcome late in the list")
    places = {move: halves[2 * index >= len(outcomes)] for index, move in enumerate(outcomes)}
    return places | {outcomes[0]: "the first possible outcome", outcomes[-1]: "the last possible outcome"}


def _while(setup: Setup, variable: StateVariable, value: Value) -> str:
    return f" while `{variable.name}` was {brief(setup.codec.encode(variable.type, value))}"


@lru_cache(maxsize=2 * MAX_DOMAIN)
def _name(setup: Setup, move: Move) -> str:
    return f"`{describe_move(setup, move)}`"


@lru_cache(maxsize=8 * MAX_DOMAIN)
def _part(setup: Setup, argument: str, move: Move) -> str:
    return f"`{argument}={brief(encode_move(setup, move)['args'][argument])}`"


def _accusation(setup: Setup, gambler: Gambler, sorting: _Sorting) -> str:
    book = gambler.best_book()
    name = book.most_surprising()
    members = [_name(setup, move) for move, each in sorting.classes.items() if each == name]
    example = f" (here {members[0]})" if len(members) == 1 and members != [name] else ""
    return (
        f"of {sum(book.seen.values()):,} draws{book.situation}, {book.seen[name]:,} gave {name}{example},"
        f" where the odds give {book.expected[name]:,.1f}\n"
        "This rests on all games together. A fair program is accused in under one run in a million.\n"
        f"If the draws are fair, but are not reported in their true order, use --ignore {ODDS}."
    )
