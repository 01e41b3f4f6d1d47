"""Ways to choose a move."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from random import Random
from typing import Any, Protocol

from rulewright.ir.spec import Spec
from rulewright.semantics.families import Family
from rulewright.semantics.moves import CHANCE, Move, Range
from rulewright.semantics.rules import Rules, State

_WEIGHTS = (1, 1, 0.02, 0.2, 5)
_SPREADS = (None, None, None, 0, 0, 1, 3, 10, 400, 100_000)

#: The constants of the generator SplitMix64: how far its state moves at a draw, and how that is mixed.
STRIDE = 0x9E3779B97F4A7C15
MIXING = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


class Luck(Random):
    """Random numbers whose state is one word, so that Python and native code can take turns in one game."""

    def __init__(self, state: int) -> None:
        self.state = state

    def draw(self) -> int:
        drawn = self.state = (self.state + STRIDE) % 2**64
        for shift, factor in MIXING:
            drawn = (drawn ^ drawn >> shift) * factor % 2**64
        return drawn

    def random(self) -> float:
        return (self.draw() >> 11) / 2**53

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        """The weights are whole numbers."""
        ends = cum_weights or list(accumulate(weights or [1] * len(population)))
        return [population[bisect(ends, self.randrange(ends[-1]))] for _ in range(k)]

    def _randbelow(self, limit: int) -> int:
        """What `choice` and `randrange` call."""
        return self.draw() * limit >> 64


class Policy(Protocol):
    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        """One of the single moves that the `legal` ones stand for. There is at least one."""


@dataclass(frozen=True)
class Weighted:
    """Random play: first a kind of action by its weight, then one of its moves. `native.moving` has it too."""

    weights: Mapping[str, float] = field(default_factory=dict)
    #: How often an integer is one of its limits, or next to one.
    edges: float = 0.0
    #: How often the first legal move of the chosen action is taken, which makes play cluster and repeat.
    habit: float = 0.0
    #: How far above its lower limit an integer may be. Small ones make ties, and large ones debts.
    spread: int | None = None
    #: How often chance keeps to the fifth of its odds at one `end` of its list, which brings like together.
    streak: float = 0.0
    end: int = 1
    #: The weights, edges and habit of every second player, if they differ. One who hoards then meets one who spends.
    second: "Weighted | None" = None

    def weight(self, action: str) -> int:
        return round(100 * self.weights.get(action, 1))

    def leaning(self, factors: Mapping[str, float]) -> "Weighted":
        """With these actions' weights multiplied. One that gets 0 is taken only if there is no other."""
        weights = {name: it and max(it * self.weights.get(name, 1), 0.01) for name, it in factors.items()}
        second = self.second and self.second.leaning(factors)
        return replace(self, weights={**self.weights, **weights}, second=second)

    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        style = self.second if self.second and max(legal[0].by, 0) % 2 else self
        actions = list(dict.fromkeys(move.action for move in legal))
        weights = list(map(style.weight, actions))
        (action,) = random.choices(actions, weights if any(weights) else None)
        moves = [move for move in legal if move.action == action]
        if moves[0].by == CHANCE:
            return self._outcome(rules.outcomes(state, moves), random)
        move = moves[0] if _happens(style.habit, random) else random.choice(moves)
        if isinstance(move, Family):
            return move.drawn(random)
        numbers = (
            self._number(arg, style.edges, random) if isinstance(arg, Range) else arg for arg in move.args
        )
        return move._replace(args=tuple(numbers))

    def _outcome(self, odds: dict[Move, int], random: Random) -> Move:
        outcomes, ends = list(odds), list(accumulate(odds.values()))
        if not ends[-1]:
            # That is a fault of the spec, which a `Monitor` reports. The moves are legal all the same.
            return random.choice(outcomes)
        if not _happens(self.streak, random):
            return random.choices(outcomes, list(odds.values()))[0]
        rank = random.randrange(1 + ends[-1] // 5)
        return outcomes[bisect(ends, rank if self.end == 1 else ends[-1] - 1 - rank)]

    def _number(self, numbers: Range, edges: float, random: Random) -> int:
        low, high = numbers.limits
        if numbers.low is not None and self.spread is not None:
            high = low + self.spread if numbers.high is None else min(high, low + self.spread)
        if _happens(edges, random):
            return random.choice([low, low, min(low + 1, high), max(high - 1, low), high])
        return random.randint(low, high)


def _happens(chance: float, random: Random) -> bool:
    return chance > 0 and random.random() < chance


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
