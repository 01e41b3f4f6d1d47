"""Short specs that stand for vast ones are refused. Were a limit missing, its test would hang or overflow."""

import pickle
import re

import pytest

from rulewright.compiler import rules_for
from rulewright.frontend.limits import MAX_DEPTH
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.support.errors import RulewrightError

GAME = """
class Player(Index):
    count = 2
class Table(State):
    n: int
    grid: dict[Player, dict[Player, int]]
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
ACTION = '@action("Go")\ndef go(by: Player) -> None:\n    "Go."\n'


def lines(pattern, count):
    return "".join(pattern.format(this=at + 1, last=at) + "\n" for at in range(count))


def nested(pattern, count, core="now.n"):
    for _ in range(count):
        core = pattern.replace("X", core)
    return f"def f() -> int:\n    x = {core}\n    return 0\n"


def chain(body, count):
    return "def f0() -> int:\n    return now.n\n" + lines("def f{this}() -> int:\n    return " + body, count)


HUNDRED = "class Hundred(Index):\n    count = 100\nD0 = 0\n" + lines(
    "D{this} = {{k: D{last} for k in Hundred}}", 5
)
FIVE_DEEP = "dict[Hundred, " * 5 + "int" + "]" * 5

VAST = {
    "brackets": (nested("(X)", 300), "not valid Python"),
    "a long sum": (nested("X + 1", 100), "nested more than 60 deep"),
    "a very long sum": (nested("X + 1", 20_000), "nested too deeply"),
    "abs of abs": (nested("abs(X)", 40), "more than 200,000 parts"),
    "chained comparisons": (nested("True == (X) == True", 40, "True"), "more than 20,000 parts"),
    "many arguments": (nested("max(X" + ", 1" * 3000 + ")", 1), "nested more than 100 deep"),
    "calls that double": (chain("f{last}() + f{last}()", 40), "more than 200,000 parts"),
    "calls that go deep": (chain("f{last}()", 2000), "nested more than 100 deep"),
    "calls that go deep, callers first": (
        lines("def f{last}() -> int:\n    return f{this}()", 500) + "def f500() -> int:\n    return 0\n",
        "more than 30 deep",
    ),
    "constants that square": ("N0 = 3\n" + lines("N{this} = N{last} * N{last}", 60), "number is too large"),
    "constants that double": ("N0 = 0\n" + lines("N{this} = N{last} + N{last}", 60), "200,000 parts"),
    "constants that go deep": ("N0 = 0\n" + lines("N{this} = N{last} + 1", 2000), "more than 100 deep"),
    "abbreviations that double": (
        ACTION + "    x0 = now.n\n" + lines("    x{this} = x{last} + x{last}", 60) + "    require(x60 > 0)\n",
        "more than 200,000 parts",
    ),
    "many names": (
        "def f() -> int:\n" + lines("    x{this} = 1", 2000) + "    return 0\n",
        "more than 100 deep",
    ),
    "branches that fall through": (
        "def f() -> int:\n" + lines("    if now.n > {this}:\n        pass", 60) + "    return 0\n",
        "more than 20,000 parts",
    ),
    "assignments that double": (ACTION + lines("    after.grid[by][by] = {this}", 60), "200,000 parts"),
    "tuples that double": (
        "T0 = 1\n" + lines("T{this} = (T{last}, T{last})", 60),
        "the type of this is too large",
    ),
    "records that double": (
        "class R0(Record):\n    a: bool\n"
        + lines("class R{this}(Record):\n    a: R{last}\n    b: R{last}", 60),
        "the type of this is too large",
    ),
    "a long range": ("R = range(1001)\n", "1 to 1000 numbers"),
    "a large type": ("class Big(Index):\n    count = 10001\n", "Big would have 10,001 values"),
    "ranges within ranges": (
        "N = sum(a + b + c for a in range(1000) for b in range(1000) for c in range(1000))\n",
        "would go round 1,000,000,000 times",
    ),
    "a parameter of dicts within dicts": (
        HUNDRED + f"P: {FIVE_DEEP} = parameter(D5)\n",
        "would have 10,000,000,000 entries",
    ),
    "constants of dicts within dicts": (HUNDRED, "would have 100,000,000 entries"),
    "a board within itself, through calls": (
        "SIZE: int = parameter(20)\nclass Cell(Grid):\n    rows = SIZE\n    columns = SIZE\n"
        + chain("sum(f{last}() for cell in Cell)", 3),
        "would go round 64,000,000 times",
    ),
}


@pytest.mark.parametrize("name", VAST)
def test_it_is_refused_at_a_line(toy, name):
    text, message = VAST[name]
    with pytest.raises(RulewrightError, match=rf"rules\.py:\d+:\d+: .*{re.escape(message)}") as caught:
        Setup(toy(GAME + text))
    assert len(str(caught.value)) < 30_000


def test_a_variable_of_dicts_within_dicts_is_refused_at_its_declaration(toy):
    with pytest.raises(RulewrightError, match=r"10,000,000,000 entries\n +n: dict"):
        Setup(toy(HUNDRED + GAME.replace("n: int", f"n: {FIVE_DEEP}")))


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (
            "def step0() -> None:\n    pass\n"
            + lines("def step{this}() -> None:\n    then(step{last}())", 120),
            r"a chain of \d+ steps",
        ),
        (chain("f{last}()", 120), r"a chain of \d+ calls"),
        (VAST["many arguments"][0], "gather them with a comprehension"),
    ],
    ids=["steps", "calls", "one formula"],
)
def test_the_hint_says_what_is_too_deep(toy, text, hint):
    with pytest.raises(RulewrightError, match=f"hint: .*{hint}"):
        toy(GAME + text)


def test_a_flood_of_mistakes_is_cut_short(toy):
    with pytest.raises(RulewrightError, match="Only the first 50 mistakes") as caught:
        toy(GAME + lines("N{this} = missing", 500))
    assert str(caught.value).count("unknown name") == 50


def test_the_deepest_spec_that_is_allowed_can_be_used(toy):
    depth = (MAX_DEPTH - 5) // 3
    text = chain("sum(f{last}() for p in (1,))", depth) + ACTION + f"    require(f{depth}() == 0)\n"
    setup = Setup(pickle.loads(pickle.dumps(toy(GAME + text))))
    for rules in (Rules(setup), rules_for(setup)):
        assert len(rules.legal_moves(rules.opening())) == 2
