"""Random setups, states and moves of any game, whether play could reach them or not."""

from rulewright.ir import types
from rulewright.search.parameters import random_setup, random_value
from rulewright.semantics.moves import CHANCE, Move


def any_setup(spec, random, params=None):
    readings = {id: random.choice(list(ruling.readings)) for id, ruling in spec.rulings.items()}
    return random_setup(spec, params or {}, readings, random)


#: Where a word, half a word or a product runs out of room.
LARGE = [
    sign * (2**bits + step) for bits in (31, 32, 61, 62, 63) for step in (-2, -1, 0, 1) for sign in (1, -1)
]


def random_state(setup, random, large=()):
    """Any values for the variables, as the interpreter has them."""
    interpreter = setup.interpreter

    def value(type):
        match type:
            case types.IntType():
                return random.choice(large) if large and random.random() < 0.3 else random.randint(-3, 6)
            case types.OptionType(item):
                return None if random.random() < 0.3 else value(item)
            case types.SetType(item):
                density = random.choice([0.1, 0.5, 0.8])
                return frozenset(each for each in interpreter.domain(item) if random.random() < density)
            case types.HistoryType(item):
                return tuple(value(item) for _ in range(random.randint(0, 2))) * random.randint(1, 2)
            case types.ListType(item=item, capacity=capacity):
                length = random.randint(0, capacity)
                return length, tuple(
                    value(item) if at < length else interpreter.blank(item) for at in range(capacity)
                )
            case types.RecordType(items=items):
                return tuple(map(value, items))
            case types.MapType(key, item):
                return tuple(value(item) for _ in interpreter.domain(key))
        return random_value(interpreter, type, (0, 0), random)

    return tuple(value(variable.type) for variable in setup.spec.variables.values())


def any_move(setup, action, random):
    """A move of the action, legal or not, by the right kind of actor."""
    by, *args = (
        random.choice(range(-1, 5))
        if each.type == types.INT
        else random_value(setup.interpreter, each.type, setup.interpreter.blank(each.type), random)
        for each in action.locals
    )
    return Move(CHANCE if action.is_chance else by, action.name, tuple(args))
