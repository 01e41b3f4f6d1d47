"""Playing one game under two readings at once, until they part."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product, takewhile

from rulewright.lang.analysis import body_of, reach
from rulewright.lang.ir import InForce, Node
from rulewright.run.moves import Move, Range
from rulewright.run.playing import limits_of
from rulewright.run.rules import Rules, State, rules_for
from rulewright.run.setup import Setup


class Contrast:
    """A setup, and the same with another reading of one ruling."""

    def __init__(self, setup: Setup, ruling: str, reading: str) -> None:
        spec = setup.spec
        self.rules = rules_for(setup)
        self.other = rules_for(Setup(spec, setup.params, setup.readings | {ruling: reading}))

        def asks(*nodes: Node) -> bool:
            return any(isinstance(each, InForce) and each.ruling == ruling for each in reach(spec, *nodes))

        # Readings do not change what a state is. While the two states are equal, then, only the formulas that
        # ask about the ruling can tell them apart.
        self._observables = [name for name in spec.observables.values() if asks(*body_of(spec, name))]
        self._guards_ask = asks(*(guard.condition for each in spec.actions.values() for guard in each.guards))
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
        for move in _samples(sorted({*rules.legal_moves(mine)} ^ {*other.legal_moves(theirs)}, key=repr)):
            if (rules.refusal(mine, move) is None) != (other.refusal(theirs, move) is None):
                return [move]
        return None


def _samples(moves: list[Move]) -> Iterator[Move]:
    """Single moves, with each range tried at its limits and just outside them."""
    for move in moves:
        options = [_edges(arg) if isinstance(arg, Range) else [arg] for arg in move.args]
        yield from (move._replace(args=args) for args in product(*options))


def _edges(numbers: Range) -> list[int]:
    low, high = limits_of(numbers)
    return [low, high, low - 1, high + 1]


def states_of(rules: Rules, moves: Iterable[Move]) -> list[State]:
    """The opening, and the state after each move up to the first illegal one."""
    states = [rules.opening()]
    for move in takewhile(lambda move: not rules.refusal(states[-1], move), moves):
        states.append(rules.apply(states[-1], move))
    return states


def ending(rules: Rules, moves: Sequence[Move]) -> tuple[State, str | None]:
    """The last state of a witness, and the rule that forbids its last move."""
    states = states_of(rules, moves)
    return states[-1], rules.refusal(states[-1], moves[-1]) if len(states) == len(moves) else None
