"""Ways to choose a move."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Protocol

from rulewright.ir.spec import Spec
from rulewright.semantics.moves import CHANCE, Move, Range
from rulewright.semantics.rules import Rules, State

_WEIGHTS = (1, 1, 0.02, 0.2, 5)
_SPREADS = (None, None, None, 0, 0, 1, 3, 10, 400, 100_000)
#: Among more legal moves than this, the numbers are not worth narrowing.
_FEW_MOVES = 20


class Policy(Protocol):
    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        """One of the single moves that the `legal` ones stand for. There is at least one."""


@dataclass(frozen=True)
class Weighted:
    """Random play: first a kind of action by its weight, then one of its moves. It is data, so it can be compiled."""

    weights: Mapping[str, float] = field(default_factory=dict)
    #: How often an integer is one of its limits, or next to one.
    edges: float = 0.0
    #: How often the first legal move of the chosen action is taken, which makes play cluster and repeat.
    habit: float = 0.0
    #: How far above its lower limit an integer may be. Small ones make ties, and large ones debts.
    spread: int | None = None
    #: How often chance leaves its odds for the outcomes at one `end` of its list, which brings like together.
    streak: float = 0.0
    end: int = 1
    #: The policy of every second player, if it is another. One who hoards then meets one who spends.
    second: "Weighted | None" = None

    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        if self.streak and legal[0].by == CHANCE and random.random() < self.streak:
            legal = legal[:: self.end][: 1 + len(legal) // 5]
        elif self.spread is not None and len(legal) < _FEW_MOVES:
            legal = [move._replace(args=tuple(map(self._narrowed, move.args))) for move in legal]
        if self.second and legal[0].by % 2:
            return self.second.choose(rules, state, legal, random)
        actions = list(dict.fromkeys(move.action for move in legal))
        (action,) = random.choices(actions, [self.weights.get(each, 1.0) for each in actions])
        moves = [move for move in legal if move.action == action]
        if moves[0].by == CHANCE:
            odds = rules.outcomes(state, moves)
            # Odds that are all 0 are a fault of the spec, which a `Monitor` reports. The moves are legal all the same.
            return random.choices(list(odds), list(odds.values()) if any(odds.values()) else None)[0]
        move = moves[0] if random.random() < self.habit else random.choice(moves)
        return move._replace(
            args=tuple(self._number(arg, random) if isinstance(arg, Range) else arg for arg in move.args)
        )

    def _narrowed(self, arg: object) -> object:
        if not isinstance(arg, Range) or arg.low is None or self.spread is None:
            return arg
        high = arg.low + self.spread
        return Range(arg.low, high if arg.high is None else min(arg.high, high))

    def _number(self, numbers: Range, random: Random) -> int:
        low, high = numbers.limits
        if random.random() < self.edges:
            return random.choice([low, low, min(low + 1, high), max(high - 1, low), high])
        return random.randint(low, high)


UNIFORM = Weighted()


def random_policy(spec: Spec, random: Random) -> Weighted:
    """Uniform play rarely fills a hand or ties an auction. Lopsided policies, one a game, soon do."""

    def lopsided() -> Weighted:
        weights = {action: random.choice(_WEIGHTS) for action in spec.actions}
        return Weighted(weights, edges=random.choice([0, 0.5, 1]), habit=random.choice([0, 0, 0.5, 0.9]))

    return replace(
        lopsided(),
        spread=random.choice(_SPREADS),
        streak=random.choice([0, 0, 0.6, 0.9]),
        end=random.choice([1, -1]),
        second=lopsided() if random.randrange(2) else None,
    )


class Following:
    """Plays the given moves in turn. Another policy stands in for each that is illegal, and goes on after the last."""

    def __init__(self, moves: Iterable[Move], otherwise: Policy) -> None:
        self._moves, self._otherwise = iter(moves), otherwise

    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        move = next(self._moves, None)
        if move is None or rules.refusal(state, move):
            return self._otherwise.choose(rules, state, legal, random)
        return move
