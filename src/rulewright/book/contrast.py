"""Playing one game under two readings at once, until they part."""

from collections.abc import Iterable, Sequence

from rulewright.lang.analysis import all_guards, body_of, rulings_asked
from rulewright.lang.ir import Node
from rulewright.run.games import states_of
from rulewright.run.moves import Move, Range
from rulewright.run.rules import Rules, State, rules_for
from rulewright.run.setup import Setup


class Contrast:
    """A setup, and the same with another reading of one ruling."""

    def __init__(self, setup: Setup, ruling: str, reading: str) -> None:
        spec = setup.spec
        self.rules = rules_for(setup)
        self.other = rules_for(Setup(spec, setup.params, setup.readings | {ruling: reading}))

        def asks(*nodes: Node) -> bool:
            return ruling in rulings_asked(spec, *nodes)

        # Readings do not change what a state is. While the two states are equal, then, only the formulas that
        # ask about the ruling can tell them apart.
        self._observables = [name for name in spec.observables.values() if asks(*body_of(spec, name))]
        self._guards_ask = asks(*all_guards(spec))
        self._effects = {name for name, each in spec.actions.items() if asks(*spec.effects[each.effect].body)}

    def parting(self, moves: Iterable[Move]) -> list[Move] | None:
        """The game up to where the readings first differ, or None if they agree on all of it.

        Where they differ only in the legal moves, it ends with a move that just one of them allows.
        """
        rules, other, played = self.rules, self.other, list[Move]()
        mine, theirs, rest = rules.opening(), other.opening(), iter(moves)
        while (last := self._difference(mine, theirs)) is None:
            if (move := next(rest, None)) is None or rules.refusal(mine, move):
                return None
            played.append(move)
            is_alike = mine == theirs and move.action not in self._effects
            mine = rules.apply(mine, move)
            theirs = mine if is_alike else other.apply(theirs, move)
        return played + last

    def _difference(self, mine: State, theirs: State) -> list[Move] | None:
        """No move if the states look different, a move that only one of them allows, or else None."""
        rules, other = self.rules, self.other
        if mine == theirs:
            if any(rules.evaluate(name, mine) != other.evaluate(name, mine) for name in self._observables):
                return []
            if not self._guards_ask or rules.legal_moves(mine) == other.legal_moves(mine):
                return None
        if rules.observe(mine) != other.observe(theirs):
            return []
        disputed = sorted({*rules.legal_moves(mine)} ^ {*other.legal_moves(theirs)}, key=repr)
        for move in (single for each in disputed for single in each.spelt_out(_edges)):
            if (rules.refusal(mine, move) is None) != (other.refusal(theirs, move) is None):
                return [move]
        return None


def _edges(numbers: Range) -> list[int]:
    """The limits, and the numbers just outside them."""
    low, high = numbers.limits
    return [low, high, low - 1, high + 1]


def ending(rules: Rules, moves: Sequence[Move]) -> tuple[State, str | None]:
    """The last state of a witness, and the rule that forbids its last move."""
    states = states_of(rules, moves)
    return states[-1], rules.refusal(states[-1], moves[-1]) if len(states) == len(moves) else None
