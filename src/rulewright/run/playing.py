"""Random play: parameters, styles and games."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random

from rulewright.errors import RulewrightError
from rulewright.lang import types
from rulewright.lang.spec import Spec
from rulewright.run.codec import Codec, Json
from rulewright.run.interpreter import Interpreter, Value
from rulewright.run.moves import CHANCE, Move, Range
from rulewright.run.rules import Rules, State, numbers_to_try
from rulewright.run.setup import Setup, check_parameter_names, complete_readings

#: A game that reaches this many moves is given up as unfinished.
MOVE_CAP = 3000
#: How far above its lower limit an integer without an upper one is chosen.
OPEN_RANGE = 40
_ATTEMPTS = 200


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
            for argument, arg in zip(rules.spec.actions[action].arguments, moves[0].args, strict=True):
                if isinstance(arg, Range):
                    numbers_to_try(argument, *limits_of(arg))
            moves = [single for move in moves for single in spelt_out(move)]
            odds = [max(rules.odds(state, move), 0) for move in moves]
            return random.choices(moves, odds if any(odds) else None)[0]
        move = moves[0] if random.random() < self.habit else random.choice(moves)
        return move._replace(
            args=tuple(self._number(arg, random) if isinstance(arg, Range) else arg for arg in move.args)
        )

    def _number(self, numbers: Range, random: Random) -> int:
        low, high = limits_of(numbers)
        if random.random() < self.edges:
            return random.choice([low, low, min(low + 1, high), max(high - 1, low), high])
        return random.randint(low, high)


UNIFORM = Style()


def limits_of(numbers: Range) -> tuple[int, int]:
    low = (numbers.high or 0) - OPEN_RANGE if numbers.low is None else numbers.low
    return low, low + OPEN_RANGE if numbers.high is None else numbers.high


def spelt_out(move: Move) -> list[Move]:
    """The single moves that one with ranges stands for. An open range is cut off."""
    moves = [move._replace(args=())]
    for arg in move.args:
        values = range(limits_of(arg)[0], limits_of(arg)[1] + 1) if isinstance(arg, Range) else [arg]
        moves = [each._replace(args=(*each.args, value)) for each in moves for value in values]
    return moves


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


def random_setup(
    spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str], random: Random
) -> Setup:
    """A setup with these parameters and readings, and other parameters at random. Small numbers are favoured."""
    check_parameter_names(spec, params)
    complete_readings(spec, readings)
    for _ in range(_ATTEMPTS):
        values: dict[str, Value] = {}
        interpreter = Interpreter(spec, values, {})
        codec, chosen = Codec(interpreter), dict(params)
        try:
            for name, parameter in spec.parameters.items():
                if name in params:
                    values[name] = codec.decode(parameter.type, params[name], name, ranges=True)
                else:
                    default = interpreter.value(parameter.default)
                    varies = random.random() < 0.7
                    values[name] = (
                        random_value(interpreter, parameter.type, default, random) if varies else default
                    )
                    chosen[name] = codec.encode(parameter.type, values[name])
            return Setup(spec, chosen, readings)
        except RulewrightError:
            continue
    # If the given parameters are at fault, this says why.
    return Setup(spec, params, readings)


def random_value(interpreter: Interpreter, type: types.Type, usual: Value, random: Random) -> Value:
    """A value within the type's declared range. Numbers lie mostly between the lower limit and the usual one."""

    def part(type: types.Type, usual: Value) -> Value:
        return random_value(interpreter, type, usual, random)

    match type:
        case types.IntType(low, high):
            least = interpreter.value(low) if low else usual - OPEN_RANGE
            most = max(least, interpreter.value(high) if high else usual + OPEN_RANGE)
            ceiling = most if random.random() < 0.1 else min(most, max(least, usual) + 1)
            return min(random.randint(least, ceiling), random.randint(least, ceiling))
        case types.OptionType(item):
            return (
                None
                if random.random() < 0.3
                else part(item, interpreter.blank(item) if usual is None else usual)
            )
        case types.SetType(item):
            domain = list(interpreter.domain(item))
            return frozenset(random.sample(domain, random.randint(0, min(len(domain), len(usual) + 2))))
        case types.MultisetType(item):
            return tuple(
                sorted(random.choices(list(interpreter.domain(item)), k=random.randint(0, len(usual) + 2)))
            )
        case types.RecordType(items=items):
            return tuple(map(part, items, usual))
        case types.MapType(item=item):
            return tuple(part(item, each) for each in usual)
    return random.choice(list(interpreter.domain(type)))
