"""A formula means what Python makes of the same text. Python, the interpreter and the compiler all run it."""

import copy
import dataclasses
import enum
from collections import Counter
from random import Random
from textwrap import dedent, indent
from types import SimpleNamespace

import pytest

from rulewright.compiler import rules_for
from rulewright.ir import types
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup

DECLARATIONS = """
class Player(Index):
    count = 3

class Colour(Enum):
    red = auto()
    green = auto()
    blue = auto()

class Piece(Record):
    colour: Colour
    owner: Player

class Table(State):
    a: int
    b: int
    flag: bool
    seat: Player
    holder: Player | None
    bid: int | None
    colour: Colour
    piece: Piece
    pair: tuple[int, int]
    xs: set[Player]
    ys: set[Player]
    bag: Multiset[Colour]
    hand: Multiset[Colour]
    money: dict[Player, int]
    prices: Partial[Colour, int]
    ledger: dict[Player, dict[Colour, int]]

def wealth(player: Player) -> int:
    return now.money[player]
"""

GAME = """
now = Table.now()
after = Table.after()

@opening("Start")
def start() -> None:
    "Nothing is set."

@outcome("End")
def winners() -> set[Player] | None:
    "It never ends."
    return None
"""

FORMULAS = {
    "int": [
        "now.a - now.b * 2 + -now.a + +now.b",
        "now.a // 2 + now.b % 3",
        "abs(now.a) + min(now.a, now.b, 1) + max(now.seat, now.b)",
        "now.seat + 1",
        "Player(now.a - now.seat)",
        "int(now.flag) + int(now.seat)",
        "Player.count + len(Player) + len(Colour) + len(now.pair)",
        "len(now.xs) + len(now.bag) + now.bag.count(now.colour)",
        "len([colour for colour in now.bag if colour != now.colour])",
        "now.pair[0] - now.pair[-1]",
        "sum(now.money.values()) + sum(now.prices.values())",
        "sum(player * amount for player, amount in now.money.items())",
        "sum(price for colour, price in now.prices.items() if colour in now.bag)",
        "sum(now.prices[colour] for colour in now.prices)",
        "sum(player in now.xs for player in now.money.keys())",
        "sum(a * b for a, b in ((1, now.a), (now.b, 3)))",
        "sum(x * y for x in range(1, 4) for y in now.xs if x != y)",
        "sum(x for x in now.xs if any(x > 1 for x in now.ys))",
        "max(now.money.values()) - min(now.pair)",
        "min((now.money[player] for player in now.xs), default=7)",
        "now.prices.get(now.colour, 9)",
        "now.prices[now.colour] if now.colour in now.prices else 9",
        "now.bid + 1 if now.bid is not None and now.bid > 0 else 0",
        "0 if None is now.bid or now.flag else now.bid",
        "bid if (bid := now.bid) is not None else -1",
    ],
    "bool": [
        "now.a < now.b <= 2",
        "0 <= (total := now.a + now.b) < 3 and total != 1",
        "now.flag and not now.a > 0 or now.b == 1",
        "bool(now.xs or now.bag) and not (now.ys and now.hand)",
        "now.pair < (now.a, now.b)",
        "(now.seat, now.a, 0) >= (1, now.b, now.pair[0])",
        "now.xs <= now.ys",
        "now.xs > now.ys",
        "now.hand <= now.bag",
        "now.bag > now.hand",
        "set() == now.xs",
        "now.holder == now.seat",
        "now.holder == 1",
        "now.holder != now.bid",
        "now.holder in now.xs",
        "now.holder not in (None, now.seat)",
        "now.a in {1, now.b}",
        "now.a in now.pair",
        "now.a in range(now.b) or now.b in range(-1, now.a)",
        "now.colour is Colour.red or now.piece.colour is not now.colour",
        "now.piece == Piece(owner=now.seat, colour=now.colour)",
        "all(now.money[x] > 0 for x in now.xs) or any([colour in now.hand for colour in now.bag])",
    ],
    "Player": ["max(Player, key=wealth)", "min(Player, key=wealth)", "min(now.xs, default=now.seat)"],
    "Player | None": [
        "max(now.xs, key=wealth, default=None)",
        "next((player for player in Player if now.money[player] > 0), None)",
        "None if now.flag else now.seat",
    ],
    "int | None": ["now.holder", "max(now.prices.values(), default=None)", "now.prices.get(now.colour)"],
    "set[Player]": [
        "(now.xs | {now.seat}) - (now.ys & now.xs)",
        "set() if now.flag else set(Player) - now.xs",
        "{Player(x + y) for x in now.xs for y in now.ys}",
    ],
    "set[Colour]": ["set(now.bag) | set(now.prices)", "set([])"],
    "Multiset[Colour]": [
        "now.bag - now.hand + Multiset([now.colour, now.colour])",
        "Multiset(colour for colour in now.bag for _ in now.xs)",
    ],
    "dict[Colour, int]": ["{Colour.blue: now.a, Colour.red: now.seat, Colour.green: 2}"],
    "Partial[Colour, int]": [
        "{}",
        "{Colour.red: 1, now.colour: 2}",
        "{colour: now.bag.count(colour) for colour in set(now.bag)}",
        "{colour: price + 1 for colour, price in now.prices.items()}",
    ],
}

BODIES = [
    """
    if now.flag:
        if now.a > 0:
            return 1
        pass
    return 2
    """,
    """
    if now.flag:
        bonus = 1
    elif now.bid is None:
        return 7
    else:
        bonus = now.bid
    return now.a + bonus
    """,
    """
    low, (high, _) = now.a, now.pair
    return high - low
    """,
]

EFFECTS = [
    "after.a = now.b\nafter.b = now.a",
    "after.money[now.seat] = 5\nafter.money[now.piece.owner] = now.money[now.piece.owner] + 1",
    "after.ledger[now.seat][now.colour] = 5\nafter.ledger[Player(0)][Colour.red] = 6",
    "after.money = {player: 0 for player in Player}\nafter.money[now.seat] = now.a",
    "after.prices[now.colour] = 3",
    "if now.holder is not None:\n    after.seat = now.holder\nelif now.xs:\n    after.holder = now.seat",
]


class Counted(type):
    def __iter__(cls):
        return map(cls, range(cls.count))

    def __len__(cls):
        return cls.count


class Index(int, metaclass=Counted):
    def __new__(cls, number):
        return super().__new__(cls, number % cls.count)


class Record:
    def __init_subclass__(cls):
        dataclasses.dataclass(frozen=True)(cls)


class Multiset:
    def __init__(self, items=()):
        self.counts = Counter(items)

    def __iter__(self):
        return self.counts.elements()

    def __len__(self):
        return self.counts.total()

    def __add__(self, other):
        return Multiset(self.counts + other.counts)

    def __sub__(self, other):
        return Multiset(self.counts - other.counts)

    def __eq__(self, other):
        return self.counts == other.counts

    def __le__(self, other):
        return self.counts <= other.counts

    def __lt__(self, other):
        return self.counts < other.counts

    def count(self, item):
        return self.counts[item]


class Python:
    """The same text, run as the Python that it is."""

    def __init__(self, text):
        words = {"Index": Index, "Record": Record, "Multiset": Multiset, "Enum": enum.Enum, "auto": enum.auto}
        self.names = words | {"State": object, "action": lambda _: lambda function: function}
        exec(compile("from __future__ import annotations\n" + text, "toy", "exec"), self.names)

    def value(self, type, value):
        """From the interpreter's form."""
        match type:
            case types.IndexType() | types.EnumType():
                return list(self.names[type.name])[value]
            case types.OptionType(item):
                return None if value is None else self.value(item, value)
            case types.SetType(item) | types.MultisetType(item):
                kind = set if isinstance(type, types.SetType) else Multiset
                return kind(self.value(item, each) for each in sorted(value))
            case types.RecordType(name=name, items=items):
                fields = tuple(map(self.value, items, value))
                return self.names[name](*fields) if name else fields
            case types.MapType(key, item, partial):
                entries = {self.value(key, at): self.value(item, each) for at, each in enumerate(value)}
                return {key: each for key, each in entries.items() if not partial or each is not None}
        return value

    def state(self, spec, values):
        pairs = zip(spec.variables.values(), values, strict=True)
        return SimpleNamespace(**{each.name: self.value(each.type, value) for each, value in pairs})


def some_value(type, random):
    """Small values, so that ties and empty collections are common. Each finite type here has three."""
    match type:
        case types.BoolType():
            return random.random() < 0.5
        case types.IntType():
            return random.randint(-2, 3)
        case types.OptionType(item):
            return random.choice([None, some_value(item, random)])
        case types.SetType():
            return frozenset(random.sample(range(3), random.randint(0, 3)))
        case types.MultisetType():
            return tuple(sorted(random.choices(range(3), k=random.randint(0, 3))))
        case types.RecordType(items=items):
            return tuple(some_value(item, random) for item in items)
        case types.MapType(item=item):
            return tuple(some_value(item, random) for _ in range(3))
    return random.randrange(3)


def trials(toy, text):
    spec, python, random = toy(DECLARATIONS + text + GAME), Python(DECLARATIONS + text), Random(0)
    engines = Rules(Setup(spec)), rules_for(Setup(spec))
    for _ in range(60):
        values = tuple(some_value(each.type, random) for each in spec.variables.values())
        python.names["now"] = python.state(spec, values)
        for rules in engines:
            yield python, rules, rules.state_of(values)


CASES = [(type, f"return {formula}") for type, formulas in FORMULAS.items() for formula in formulas]


@pytest.mark.parametrize(("type", "body"), [*CASES, *(("int", dedent(body)) for body in BODIES)])
def test_a_definition_has_the_value_that_python_gives_it(toy, type, body):
    for python, rules, state in trials(toy, f"def tried() -> {type}:\n{indent(body, '    ')}\n"):
        result = rules.spec.definitions["rules.tried"].body.type
        value = rules.setup.codec.decode(result, rules.evaluate("rules.tried", state), "the value")
        assert python.value(result, value) == python.names["tried"](), python.names["now"]


@pytest.mark.parametrize("body", EFFECTS)
def test_an_effect_acts_as_python_would_on_a_copy_of_the_state(toy, body):
    text = f'@action("Try")\ndef tried(by: Player) -> None:\n    "Try."\n{indent(body, "    ")}\n'
    for python, rules, state in trials(toy, text):
        after = python.names["after"] = copy.deepcopy(python.names["now"])
        python.names["tried"](0)
        assert python.state(rules.spec, rules.values(rules.apply(state, Move(0, "tried")))) == after
