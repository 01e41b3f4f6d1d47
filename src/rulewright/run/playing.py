"""Random play, in many styles."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from random import Random

from rulewright.lang.spec import Spec
from rulewright.run.moves import CHANCE, Move, Range
from rulewright.run.rules import Rules, State, numbers_to_try

#: A game that reaches this many moves is given up as unfinished.
MOVE_CAP = 3000


def odds_of(rules: Rules, state: State, moves: Iterable[Move]) -> dict[Move, int]:
    """The weight of each outcome that these legal moves of chance stand for."""
    odds: dict[Move, int] = {}
    for move in moves:
        for argument, arg in zip(rules.spec.actions[move.action].arguments, move.args, strict=True):
            if isinstance(arg, Range):
                numbers_to_try(argument, *arg.limits)
        odds |= {single: max(rules.odds(state, single), 0) for single in move.spelt_out()}
    return odds


@dataclass(frozen=True)
class Style:
    """A way to choose moves: first a kind of action by its weight, then one of its moves. Chance obeys its odds."""

    weights: Mapping[str, float] = field(default_factory=dict)
    #: How often an integer is one of its limits, or next to one.
    edges: float = 0.0
    #: How often the first legal move of the chosen action is taken, which makes play cluster and repeat.
    habit: float = 0.0

    def choose(self, rules: Rules, state: State, legal: list[Move], random: Random) -> Move:
        actions = list(dict.fromkeys(move.action for move in legal))
        (action,) = random.choices(actions, [self.weights.get(each, 1.0) for each in actions])
        moves = [move for move in legal if move.action == action]
        if moves[0].by == CHANCE:
            odds = odds_of(rules, state, moves)
            # Odds that are all 0 are a fault of the spec, which `audit` reports. The moves are legal all the same.
            return random.choices(list(odds), list(odds.values()) if any(odds.values()) else None)[0]
        move = moves[0] if random.random() < self.habit else random.choice(moves)
        return move._replace(
            args=tuple(self._number(arg, random) if isinstance(arg, Range) else arg for arg in move.args)
        )

    def _number(self, numbers: Range, random: Random) -> int:
        low, high = numbers.limits
        if random.random() < self.edges:
            return random.choice([low, low, min(low + 1, high), max(high - 1, low), high])
        return random.randint(low, high)


UNIFORM = Style()


def random_style(spec: Spec, random: Random) -> Style:
    """Uniform play rarely fills a ship or ties an auction. Lopsided styles, one a game, soon do."""
    weights = {action: random.choice([0.02, 0.2, 1, 1, 5]) for action in spec.actions}
    return Style(weights, edges=random.choice([0, 0.5, 1]), habit=random.choice([0, 0, 0.5, 0.9]))


def play(rules: Rules, style: Style, random: Random, cap: int = MOVE_CAP) -> Iterator[tuple[Move, State]]:
    """The moves of one game, each with the state that it leads to."""
    state = rules.opening()
    for _ in range(cap):
        if not (legal := rules.legal_moves(state)):
            return
        move = style.choose(rules, state, legal, random)
        state = rules.apply(state, move)
        yield move, state
