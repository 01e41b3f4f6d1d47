"""Seeded, well-typed formulas over a toy game with every type, to hold each back end against the interpreter.

spec = toy(game_text(seed, formulas=20))     # `formula_names(spec)` are definitions without arguments
state = random_state(Setup(spec), Random(0))
"""

import re
from random import Random

from rulewright.lang import types
from rulewright.run.parameters import random_value

PRELUDE = '''
SEATS: Annotated[int, Between(1, 4)] = parameter(3)
"""The number of seats."""
ROWS: Annotated[int, Between(1, 5)] = parameter(3)
"""The height of the board."""
COLUMNS: Annotated[int, Between(1, 5)] = parameter(4)
"""The width of the board."""

class Player(Index):
    count = SEATS

class Cell(Grid):
    rows = ROWS
    columns = COLUMNS
    steps = {steps}

class Suit(Enum):
    clubs = auto()
    hearts = auto()
    spades = auto()

class Card(Record):
    suit: Suit
    is_high: bool

class Purse(Record):
    coins: int
    cards: Multiset[Card]

class House(Ruling):
    """Are the house rules in force?"""
    off = reading("No.", default=True, because="Nobody asked for them.")
    on = reading("Yes.")

NO_NUMBER: Final[int | None] = None
NO_CELL: Final[Cell | None] = None
NO_CELLS: Final[set[Cell]] = set()
DECK: Final[Multiset[Card]] = Multiset(card for card in Card) + Multiset([Card(Suit.clubs, True)])

class Table(State):
    flag: bool
    score: int
    turn: Player
    trump: Suit
    pawn: Cell
    top: Card
    purse: Purse
    bid: int | None
    target: Cell | None
    passed: set[Player]
    land: set[Cell]
    walls: set[Cell]
    seen: set[Card]
    hand: Multiset[Card]
    money: dict[Player, int]
    plots: dict[Player, set[Cell]]
    heights: dict[Cell, int]
    prices: Partial[Suit, int]

now = Table.now()
after = Table.after()

def number_or(option: int | None, default: int) -> int:
    return default if option is None else option

def cell_or(option: Cell | None, default: Cell) -> Cell:
    return cell if (cell := option) is not None else default

@rule("Gaps")
def gap(one: int, other: int) -> int:
    """A gap is never negative."""
    difference = one - other
    if difference < 0:
        return -difference
    return difference

@opening("The start")
def set_up() -> None:
    """All cells are land."""
    after.land = set(Cell)
    after.hand = DECK

@outcome("Winning")
def winners() -> set[Player] | None:
    """Those who passed win, at a score of 7."""
    return now.passed if now.score == 7 else None
'''

STEPS = ["((0, 1), (1, 0))", "((0, 1), (1, 0), (1, -1))", "((1, 2), (2, 1), (1, -2), (2, -1))"]

#: How each type is declared.
TYPES = {
    "bool": "bool",
    "int": "int",
    "player": "Player",
    "suit": "Suit",
    "cell": "Cell",
    "card": "Card",
    "purse": "Purse",
    "maybe_int": "int | None",
    "maybe_cell": "Cell | None",
    "players": "set[Player]",
    "cells": "set[Cell]",
    "cards": "set[Card]",
    "hand": "Multiset[Card]",
    "money": "dict[Player, int]",
    "plots": "dict[Player, set[Cell]]",
    "heights": "dict[Cell, int]",
    "prices": "Partial[Suit, int]",
}

#: The formulas without parts. The first of each type is a variable.
LEAVES = {
    "bool": ["now.flag", "now.flag", "True", "False", "House.on"],
    "int": ["now.score", "now.score", "0", "1", "2", "(-3)", "SEATS"],
    "player": ["now.turn", "Player(0)"],
    "suit": ["now.trump", "Suit.clubs", "Suit.spades"],
    "cell": ["now.pawn", "Cell(1, 1)"],
    "card": ["now.top"],
    "purse": ["now.purse"],
    "maybe_int": ["now.bid", "now.bid", "NO_NUMBER"],
    "maybe_cell": ["now.target", "now.target", "NO_CELL"],
    "players": ["now.passed", "set(Player)"],
    "cells": ["now.land", "now.land", "now.walls", "set(Cell)", "NO_CELLS"],
    "cards": ["now.seen", "set(Card)"],
    "hand": ["now.hand", "now.hand", "DECK"],
    "money": ["now.money"],
    "plots": ["now.plots"],
    "heights": ["now.heights"],
    "prices": ["now.prices"],
}

#: `<type>` is a formula. `<for>` is a loop whose item the parts marked `<+type>` may use, and `<for cell>` one
#: over cells, whose item is `<item>`.
FORMS = {
    "bool": [
        "not <bool>", "<bool> and <bool>", "<bool> or <bool>", "<bool> and <bool> and <bool>",
        "<int> < <int>", "<int> <= <int>", "<int> > <int>", "<int> >= <int>", "<int> <= <int> < <int>",
        "<same> == <same>", "<same> == <same>", "<same> != <same>", "<cell> == <cell>", "<player> == <player>",
        "<maybe_int> is None", "<maybe_cell> is not None", "<maybe_cell> == <cell>", "<player> == <int>",
        "<cell> in <cells>", "<player> not in <players>", "<card> in <cards>", "<card> in <hand>",
        "<suit> in (<suit>, <suit>)", "<cells> <= <cells>", "<players> >= <players>", "<card>.is_high",
        "bool(<cells>)", "bool(<hand>)", "bool(neighbours(<cell>) & <cells>)", "bool(<cells> - {<cell>})",
        "connected(<cells>)", "connected(<cells> - {<cell>})", "connected(<cells> - {<cell>} - <cells>)",
        "any(<+bool> <for>)", "all(<+bool> <for>)", "any(<+bool> <for cell>)", "all(<+bool> <for cell>)",
    ],
    "int": [
        "<int> + <int>", "<int> - <int>", "<int> * <int>", "<int> // 3", "<int> % 4", "-<int>", "abs(<int>)",
        "min(<int>, <int>)", "max(<int>, <int>)", "gap(<int>, <int>)", "int(<player>)", "<cell>.row", "<cell>.column",
        "len(<cells>)", "len(<players>)", "len(<hand>)", "<hand>.count(<card>)", "<purse>.coins",
        "<money>[<player>]", "<heights>[<cell>]", "number_or(<maybe_int>, <int>)", "(<int>, <bool>)[0]",
        "1 if <bool> else 0", "{Suit.clubs: <int>, Suit.hearts: <int>, Suit.spades: <int>}[<suit>]",
        "sum(<+int> <for>)", "sum(<+bool> <for>)", "min((<+int> <for>), default=<int>)",
        "max((<+int> <for>), default=<int>)", "next((<+int> <for>), <int>)",
    ],
    "player": ["Player(<int>)", "next((<item> <for player>), <player>)"],
    "suit": ["<card>.suit"],
    "cell": ["Cell(<int>, <int>)", "cell_or(<maybe_cell>, <cell>)"],
    "card": ["Card(<suit>, <bool>)", "next((<item> <for card>), <card>)"],
    "purse": ["Purse(<int>, <hand>)"],
    "maybe_int": [
        "<int> if <bool> else NO_NUMBER", "distance(<cell>, <cell>, <cells>)", "<prices>.get(<suit>)",
        "next((<+int> <for>), NO_NUMBER)",
    ],
    "maybe_cell": ["<cell> if <bool> else NO_CELL", "next((<item> <for cell>), NO_CELL)"],
    "players": ["{<player>, <player>}", "<players> - <players>", "{<item> <for player>}", "{<+player> <for>}"],
    "cells": [
        "{<cell>}", "<cells> | <cells>", "<cells> & <cells>", "<cells> - <cells>", "<cells> - {<cell>}",
        "<cells> | {<cell>}", "neighbours(<cell>)", "reachable(<cells>, <cells>)", "<plots>[<player>]",
        "{<item> <for cell>}", "{<item> <for cell>}", "{<item> <for cell>}", "{<+cell> <for>}",
    ],
    "cards": ["{<card>}", "set(<hand>)", "<cards> | <cards>", "{<item> <for card>}"],
    "hand": [
        "Multiset([<card>])", "Multiset([<card>, <card>])", "<hand> + <hand>", "<hand> - <hand>",
        "<hand> - Multiset([<card>])", "<purse>.cards", "Multiset(<+card> <for>)", "Multiset(<cards>)",
    ],
    "money": ["{<item>: <+int> <each player>}"],
    "plots": ["{<item>: <+cells> <each player>}"],
    "heights": ["{<item>: <+int> <each cell>}"],
    "prices": ["{<item>: <+int> <some suit>}"],
}  # fmt: skip

#: What a loop over each type of item can run through.
SOURCES = {
    "player": ["Player", "<players>"],
    "cell": ["Cell", "<cells>", "<cells>", "(<cell>, <cell>)"],
    "card": ["Card", "<cards>", "<hand>"],
    "suit": ["Suit"],
    "int": ["range(3)", "(<int>, <int>)"],
}

#: The places that an effect can give a value, by variable.
PLACES = {variable[0]: [(variable[0], type)] for type, variable in LEAVES.items()}
PLACES["now.money"].append(("now.money[<player>]", "int"))
PLACES["now.plots"].append(("now.plots[<player>]", "cells"))
PLACES["now.heights"].append(("now.heights[<cell>]", "int"))
PLACES["now.purse"].append(("now.purse.coins", "int"))
PLACES["now.top"].append(("now.top.is_high", "bool"))

_GAP = re.compile(r"<(\+?\w+(?: \w+)?)>")


class Generator:
    def __init__(self, seed):
        self.random = Random(seed)
        self._names = 0

    def formula(self, type, depth, names=()):
        """`names` holds the (name, type) of the locals in scope."""
        random = self.random
        fitting = [name for name, its_type in names if its_type == type]
        if fitting and (random.random() < 0.5 or depth <= 0):
            return random.choice([*fitting, fitting[-1]])
        if depth <= 0 or random.random() < (0.03 if type == "bool" else 0.2):
            return random.choice(LEAVES[type])
        form = f"<{type}> if <bool> else <{type}>" if random.random() < 0.07 else random.choice(FORMS[type])
        return f"({self.filled(form, depth - 1, names)})"

    def filled(self, form, depth, names):
        form = form.replace("<same>", f"<{self.random.choice(list(TYPES))}>")
        loop = re.search(r"<(for|each|some) ?(\w*)>", form)
        item_type = loop and (loop[2] or self.random.choice(list(SOURCES)))
        item = self.name()
        inner = (*names, (item, item_type))

        def gap(match):
            if match[1] == "item":
                return item
            if not loop or match[0] != loop[0]:
                return self.formula(match[1].lstrip("+"), depth, inner if match[1][0] == "+" else names)
            source = SOURCES[item_type][0] if loop[1] != "for" else self.random.choice(SOURCES[item_type])
            clause = f"for {item} in {self.filled(source, depth - 1, names)}"
            if loop[1] == "some" or (loop[1] == "for" and self.random.random() < 0.7):
                # A literal True would make a partial dict whole.
                clause += f" if not not {self.formula('bool', max(depth, 1), inner)}"
            return clause

        return _GAP.sub(gap, form)

    def name(self):
        self._names += 1
        return f"x{self._names}"

    def definition(self, name, depth):
        type = self.random.choice([*TYPES, "bool", "bool", "bool", "int", "int", "cells", "cells"])
        local = self.name(), self.random.choice(list(TYPES))
        return (
            f'@observable\ndef {name}() -> {TYPES[type]}:\n    """A formula."""\n'
            f"    {local[0]} = {self.formula(local[1], depth - 2)}\n"
            f"    return {self.formula(type, depth, [local])}\n"
        )

    def action(self, name, depth):
        """An action, with an effect that it sets off."""
        random = self.random
        is_chance = random.random() < 0.25
        kinds = random.sample(["bool", "int", "player", "cell", "card"], random.randint(0, 2))
        arguments = [(self.name(), type) for type in kinds]
        names = arguments if is_chance else [("by", "player"), *arguments]
        guards = [self.formula("bool", 2, names) for _ in range(random.randint(1, 2))]
        guards += ["by == now.turn"] * (not is_chance and random.random() < 0.5)
        for number in (each for each, type in arguments if type == "int"):
            guards += [f"{number} >= now.score % 3", f"{number} <= {random.choice(['3', 'len(now.passed)'])}"]
        lines = [f"require({guard})" for guard in guards]
        if is_chance:
            lines.append(f"odds({self.formula('int', 2, names)})")
        variables = random.sample(list(PLACES), 5)
        lines += [self.assignment(variables[0], depth, names), f"if {self.formula('bool', 2, names)}:"]
        lines += [f"    {self.assignment(variables[1], depth, names)}"]
        lines += [f"    then({name}_more({self.formula('cell', 2, names)}))"]
        lines += ["else:", *(f"    {self.assignment(each, depth, names)}" for each in variables[1:3])]
        lines += [f"{name}_more({self.formula('cell', 2, names)})"]
        further = [self.assignment(each, depth, [("spot", "cell")]) for each in variables[3:]]
        signature = "".join(f", {each}: {TYPES[type]}" for each, type in arguments)
        return "\n    ".join(
            [
                f'@action("A move")\ndef {name}(by: {"Chance" if is_chance else "Player"}{signature}) -> None:',
                '"""A move."""',
                *lines,
                f"\ndef {name}_more(spot: Cell) -> None:",
                *further,
            ]
        )

    def assignment(self, variable, depth, names):
        place, type = self.random.choice(PLACES[variable])
        return f"after{self.filled(place, 1, names).removeprefix('now')} = {self.formula(type, depth, names)}"


def game_text(seed, *, formulas=20, actions=2, depth=4):
    """The text of a game for the `toy` fixture."""
    generator = Generator(seed)
    parts = [PRELUDE.replace("{steps}", STEPS[seed % len(STEPS)])]
    parts += [generator.definition(f"formula_{number}", depth) for number in range(formulas)]
    parts += [generator.action(f"move_{number}", depth - 1) for number in range(actions)]
    return "\n\n".join(parts) + "\n"


def formula_names(spec):
    return [function for name, function in spec.observables.items() if name.startswith("formula")]


def random_state(setup, random):
    """Any values for the variables, as the interpreter has them, whether play could reach them or not."""
    interpreter = setup.interpreter

    def value(type):
        match type:
            case types.IntType():
                return random.randint(-3, 6)
            case types.OptionType(item):
                return None if random.random() < 0.3 else value(item)
            case types.SetType(item):
                density = random.choice([0.1, 0.5, 0.8])
                return frozenset(each for each in interpreter.domain(item) if random.random() < density)
            case types.RecordType(items=items):
                return tuple(map(value, items))
            case types.MapType(key, item):
                return tuple(value(item) for _ in interpreter.domain(key))
        return random_value(interpreter, type, (0, 0), random)

    return tuple(value(variable.type) for variable in setup.spec.variables.values())
