"""Random games, as the text that the `toy` fixture takes."""

import re
from functools import partial
from random import Random

from tests.generated.formulas import Formulas, Scope, indented
from tests.generated.shapes import UNNAMED_KEYS, constructor_of, parsed, spelt

PRELUDE = '''
SEATS: Annotated[int, Between(1, {most})] = parameter(2)
ROWS: Annotated[int, Between(1, {most})] = parameter(2)
COLUMNS: Annotated[int, Between(1, {most} + 1)] = parameter(SEATS + 1)

@assumption
def the_board_is_no_tower() -> bool:
    return ROWS <= COLUMNS + 2

class Player(Index):
    count = SEATS

class Slot(Index):
    count = 2

class Cell(Grid):
    rows = ROWS
    columns = COLUMNS
    steps = {steps}

class Pit(Grid):
    rows = 1
    columns = 3

class Suit(Enum):
    clubs = auto()
    hearts = "of hearts"
    spades = auto()

class Lone(Enum):
    only = auto()

class Rank(IntEnum):
    low = -1
    middle = auto()
    high = {high}

class Field(Places):
    hexagons = "a b"

class Post(Corners):
    of = Field

class Fence(Edges):
    of = Field

class Town(Places):
    links = "p q r p s"

class Road(Edges):
    of = Town

class House(Ruling):
    """Are the house rules in force?"""
    off = reading("No.", default=True, because="Nobody asked for them.")
    on = reading("Yes.")

now = Table.now()
after = Table.after()
'''

STEPS = ["((0, 1), (1, 0))", "((0, 1), (1, 0), (1, -1))", "((1, 2), (2, 1), (1, -2), (2, -1))"]

#: Every game has variables of these types, and some of random ones.
_USUAL = [
    "bool",
    "int",
    "Player",
    "Cell",
    "set[Cell]",
    "set[Cell]",
    "set[Player]",
    "Multiset[Card]",
    "list[Suit]",
]
_FIXED = Scope(moments=())
#: A game with claims ends after this many moves, so that all its states can be visited.
_LENGTH = 3


class Game:
    def __init__(self, seed, *, variables, most):
        self.random = random = Random(seed)
        self.formulas = formulas = Formulas(random, nests_cells=seed % 2 == 1)
        self.prelude = PRELUDE.format(most=most, steps=STEPS[seed % len(STEPS)], high=1 + seed % 2)
        types = [*map(parsed, _USUAL), *(formulas.shapes.any(3) for _ in range(variables))]
        formulas.variables = {formulas.name("v"): type for type in types}
        formulas.variables |= {
            name: ("dict", key, formulas.shapes.any(1)) for key, name in UNNAMED_KEYS.items()
        }
        #: What else the state holds, which random formulas leave alone.
        self.extras = {"clock": "int"}
        while "History" in str(formulas.shapes.parts(type := formulas.shapes.any(2))):
            pass
        self.declare(
            f"OPTION: {spelt(type)} = parameter({formulas.formula(type, 2, _FIXED._replace(is_shape=True))})"
        )
        formulas.parameters["OPTION"] = type
        for _ in range(2):
            name, type = formulas.name("FIXED_"), formulas.shapes.any(2)
            self.declare(f"{name}: Final[{spelt(type)}] = {formulas.formula(type, 2, _FIXED)}")
            formulas.constants[name] = type
        for _ in range(3):
            self.definition()
        name, names = formulas.name("do_"), ((formulas.name(), formulas.type()),)
        lines = self.statements(random.sample(list(formulas.variables), 4), 1, Scope(names))
        self.declare(self.function("", name, names, "None", lines))
        formulas.effects.append(f"{name}(`{spelt(names[0][1])}`)")

    def declare(self, text):
        self.formulas.declarations.append(text)

    def function(self, decorator, name, names, result, lines):
        signature = ", ".join(f"{each}: {spelt(type)}" for each, type in names)
        head = [decorator] * bool(decorator) + [f"def {name}({signature}) -> {spelt(result)}:"]
        return "\n".join([*head, *indented(['"""A sentence."""', *lines])])

    def definition(self):
        formulas = self.formulas
        name, type = formulas.name("ask_"), self.random.choice(["bool", "int", formulas.type()])
        names = tuple((formulas.name(), formulas.type()) for _ in range(self.random.randint(0, 2)))
        decorator = self.random.choice(["", '@rule("A rule")'])
        self.declare(self.function(decorator, name, names, type, formulas.body(type, 2, Scope(names))))
        formulas.calls.setdefault(type, []).append(
            f"{name}({', '.join(f'`{spelt(its)}`' for _, its in names)})"
        )

    def observable(self, name, depth, names=()):
        formulas = self.formulas
        type = self.random.choice(
            ["bool", "bool", "int", formulas.type(), formulas.type(), formulas.shapes.any(3)]
        )
        self.declare(
            self.function("@observable", name, names, type, formulas.body(type, depth, Scope(names)))
        )

    def action(self, name, depth, *, variables, guards=(), last=()):
        random, formulas = self.random, self.formulas
        is_chance = random.random() < 0.3
        kinds = ["int", "int", formulas.type("K"), formulas.type("K"), ("option", formulas.type("K"))]
        kinds += [] if is_chance else [("set", "Suit"), ("Multiset", "Slot")]
        names = tuple((formulas.name(), random.choice(kinds)) for _ in range(random.randint(0, 2)))
        scope, lines = Scope(names if is_chance else (("by", "Player"), *names)), []
        for number in (each for each, type in names if type == "int"):
            low, high = (formulas.formula("int", 1, Scope()) for _ in range(2))
            lines.append(f"require({low} % 3 - 1 <= {number} {random.choice(['<', '<='])} {high} % 3 + 1)")
        for part, type in (each for each in names if constructor_of(each[1]) in ("set", "Multiset")):
            lines.append(f"require({part} <= {formulas.formula(type, 1, Scope())})")
            lines.append(
                f"require(len({part}) {random.choice(['==', '<=', '>'])} {formulas.formula('int', 1, Scope())} % 3)"
            )
        if names and random.random() < 0.2:
            lines.append(f"conceal({names[0][0]})")
        if random.random() < 0.3:
            line, scope = formulas.binding(1, scope)
            lines.append(line)
        for _ in range(random.choice([0, 1, 1, 2])):
            test, scope = formulas.test(2, scope)
            lines.append(f"require({test})")
        lines += [f"require({guard}, openly={random.random() < 0.5})" for guard in guards]
        if not is_chance and random.random() < 0.5:
            lines.append(f"require(by == {formulas.formula('Player', 1, Scope())})")
        if is_chance and random.random() < 0.7:
            lines.append(f"odds({formulas.formula('int', 2, scope)} % 4)")
        lines += self.statements(random.sample(list(formulas.variables), variables), depth, scope)
        actor = ("by", "Chance" if is_chance else "Player")
        self.declare(self.function('@action("A move")', name, (actor, *names), "None", [*lines, *last]))

    def statements(self, variables, depth, scope):
        """The lines of an effect in which no path gives one of these variables two values, or another one any."""
        random, formulas, lines = self.random, self.formulas, []
        while variables:
            count = random.randint(1, 2)
            some, variables = variables[:count], variables[count:]
            match random.choice(
                ["set", "set", "set", "name", "if", "call", "then", "for", "match", "show"]
                if depth > 0
                else ["set"]
            ):
                case "set":
                    lines += (line for each in some for line in self.assignments(each, depth, scope))
                case "name":
                    line, scope = formulas.binding(depth, scope)
                    lines.append(line)
                case "if":
                    test, if_true = formulas.test(2, scope)
                    lines += [f"if {test}:", *indented(self.statements(some, depth - 1, if_true))]
                    for head in random.choice(
                        [[], ["else:"], [f"elif {formulas.formula('bool', 1, scope)}:", "else:"]]
                    ):
                        lines += [head, *indented(self.statements(some[::-1], depth - 1, scope))]
                case "match":
                    lines += formulas.match(1, scope, partial(self.statements, some, depth - 1))
                case "show":
                    value, audience = (
                        formulas.formula(formulas.type(), 1, scope),
                        formulas.formula("Player", 1, scope),
                    )
                    lines.append(f"show({formulas.name()}={value}, to={audience})")
                case "for":
                    name, names = formulas.name("do_"), ((formulas.name(), formulas.type("K")),)
                    own = self.statements(random.sample(list(formulas.variables), 2), 0, Scope(names))
                    self.declare(self.function("", name, names, "None", own))
                    items, item = (
                        formulas.formula((random.choice(["set", "list"]), names[0][1]), 1, scope),
                        formulas.name(),
                    )
                    lines += [f"for {item} in {items}:", f"    then({name}({item}))"]
                case word:
                    name, names = formulas.name("do_"), ((formulas.name(), formulas.type()),)
                    own = random.sample(list(formulas.variables), 2) if word == "then" else some
                    self.declare(
                        self.function("", name, names, "None", self.statements(own, depth - 1, Scope(names)))
                    )
                    call = f"{name}({formulas.formula(names[0][1], 2, scope)})"
                    lines.append(f"then({call})" if word == "then" else call)
        return lines or ["pass"]

    def assignments(self, variable, depth, scope):
        """A line for the whole variable, or some for parts of it."""
        formulas, lines = self.formulas, []
        for _ in range(self.random.randint(1, 2)):
            place, type = f"after.{variable}", formulas.variables[variable]
            while (
                constructor_of(type) != "tuple" and formulas.steps_into(type) and self.random.random() < 0.7
            ):
                step, type = self.random.choice(formulas.steps_into(type))
                place += formulas.filled(re.sub(r"^\.get\((.*)\)$", r"[\1]", step), {}, 1, scope)
            if place == f"after.{variable}" and lines:
                break
            lines.append(f"{place} = {formulas.formula(type, max(depth, 1), scope)}")
        return lines

    def text(self, *, ends, after_the_opening=()):
        formulas = self.formulas
        start = self.statements(self.random.sample(list(formulas.variables), 6), 2, Scope())
        self.declare(
            self.function('@opening("The start")', "set_up", (), "None", [*start, *after_the_opening])
        )
        outcome = [f"return {formulas.formula(('set', 'Player'), 2, Scope())} if {ends} else None"]
        self.declare(
            self.function('@outcome("Winning")', "winners", (), parsed("set[Player] | None"), outcome)
        )
        classes = {f"{name}(Record)": fields for name, fields in formulas.shapes.records.items()}
        classes["Table(State)"] = {name: self._with_ranges(type) for name, type in formulas.variables.items()}
        classes["Table(State)"] |= self.extras
        declared = (
            "\n".join(
                [f"class {head}:", *indented(f"{name}: {spelt(type)}" for name, type in fields.items())]
            )
            for head, fields in classes.items()
        )
        return "\n\n".join([self.prelude, *declared, *formulas.declarations]) + "\n"

    def _with_ranges(self, type):
        if constructor_of(type) == "History":
            return type
        if isinstance(type, tuple):
            return type[0], *map(self._with_ranges, type[1:])
        limits = self.random.choice(["0, None", "-3, 3", "None, SEATS"])
        return f"Annotated[int, Between({limits})]" if type == "int" and self.random.random() < 0.4 else type


def game_text(seed, *, formulas=20, actions=2, depth=4, most=4):
    game = Game(seed, variables=8, most=most)
    for number in range(formulas):
        game.observable(f"formula_{number}", depth)
    game.observable("view", depth - 1, (("player", "Player"),))
    for number in range(actions):
        game.action(f"move_{number}", depth - 1, variables=5)
    return game.text(ends="now.clock == 5")


def formula_names(spec):
    return [function for name, function in spec.observables.items() if name.startswith("formula")]


def game_with_claims(seed):
    """The rules and the proofs of a small game. Many of the claims are true, and many are all but true."""
    game = Game(seed, variables=3, most=2)
    random, formulas, claims = game.random, game.formulas, []

    def claim(decorator, lines, result="bool", names=()):
        claims.append(game.function(decorator, formulas.name("claim_"), names, result, lines))

    # `copy` follows a formula, unless a move forgets to refresh it.
    type = formulas.type()
    game.extras["copy"], followed = type, formulas.name("followed_")
    game.declare(game.function("", followed, (), type, formulas.body(type, 2, Scope())))
    game.declare(game.function("", "refresh", (), "None", [f"after.copy = {followed}()"]))
    claim("@invariant()", [f"return now.copy == {followed}()"])

    # `hidden` is dealt first, and now and then a move depends on it.
    game.extras["hidden"] = hidden = formulas.type("K")
    lines = ["require(now.clock == 0)", "conceal(card)", "after.hidden = card", "after.clock = 1"]
    lines += ["show(card=card, to=Player(0))"] * random.randrange(2)
    game.declare(
        game.function('@action("A deal")', "deal", (("by", "Chance"), ("card", hidden)), "None", lines)
    )

    def peek():
        return f"now.hidden == {formulas.formula(hidden, 1, Scope())}"

    def mostly(line):
        test = random.choice([peek(), formulas.formula("bool", 1, Scope())])
        told = [f"show({formulas.name()}={re.sub(r'x(?=[0-9])', 'z', test)})"] * random.randrange(2)
        return [line] if random.random() < 0.85 else [*told, f"if {test}:", f"    {line}"]

    actions = [f"move_{number}" for number in range(random.randint(1, 3))]
    for name in actions:
        last = [*mostly("after.clock = now.clock + 1"), *mostly("then(refresh())")]
        game.action(name, 2, variables=2, guards=[peek()] * (random.random() < 0.15), last=last)
    game.observable("shown", 1)
    game.observable("view", 1, (("player", "Player"),))

    claim("@helper(uses=[])", ["return now.clock >= 0"])
    claim("@ranking()", [f"return {_LENGTH} - now.clock"], "int")
    for _ in range(3):
        claim(random.choice(["@invariant()", "@helper(uses=[])"]), formulas.body("bool", 2, Scope()))
        claim(
            "@invariant()",
            [f"return now.clock != {random.randint(0, 2)} or {formulas.formula('bool', 2, Scope())}"],
        )
        decorator = f"@transition(on=[{random.choice(actions)}])"
        claim(decorator, formulas.body("bool", 2, Scope(moments=("now", "after"))))
        kept = formulas.formula(formulas.type(), 1, Scope())
        claim(
            "@transition()",
            [f"before = {kept}", f"return before == afterwards({re.sub(r'x(?=[0-9])', 'z', kept)})"],
        )
    claims.append(game.function("", "is_out", (), "bool", [f"return after.clock >= {random.randint(2, 4)}"]))
    known = random.choice(["True", f"player == Player(0) and {peek()}"])
    decorator = "@secret(kept_in=[now.hidden], made_by=[deal], until=is_out)"
    claim(decorator, [f"return {known}"], names=(("player", "Player"),))
    claim("@secret(kept_in=[now.hidden])", [f"return {known}"], names=(("player", "Player"),))

    rules = game.text(ends=f"now.clock >= {_LENGTH}", after_the_opening=["then(refresh())"])
    names = re.findall(r"^(?:def |class )?(\w+)(?=[(:]| =)", rules, re.MULTILINE)
    return rules, "\n\n".join([f"from spec.toy.rules import {', '.join(names)}", *claims]) + "\n"
