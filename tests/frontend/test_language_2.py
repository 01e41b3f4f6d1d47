"""Language 2's lists and patterns are translated, so all back ends could be wrong alike. Python is the judge here."""

import json
from functools import reduce
from itertools import product

import pytest

from rulewright.compiler import rules_for
from rulewright.ir.source import SpecError
from rulewright.prove import prove
from rulewright.semantics.families import Family
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup

BASE = """
class Player(Index):
    count = 2
class Table(State):
    moves: int
    {fields}
now = Table.now()
after = Table.after()
@opening("Start")
def set_up() -> None:
    "Nothing is set."
@outcome("End")
def winners() -> set[Player] | None:
    "It ends with the fourth move."
    return set() if now.moves >= 4 else None
"""
LISTS = "a: Annotated[list[int], AtMost(4)]; b: Annotated[list[int], AtMost(2)]; i: int; j: int"
AS_IN_PYTHON = {
    "list[int]": [
        "a + b", "[*b, i, *a]", "a[i:]", "a[:j]", "a[i:j]", "a[-2:]", "a[::-1]",
        "sorted(a + b)", "sorted(a, reverse=True)[:2]",
        "sorted(a, key=lambda x: x % 2)", "sorted(a, key=lambda x: (x % 2, -x), reverse=True)",
        "[x * y for x in a for y in b if x != y]",
        "[x - y for x, y in zip(a, b)]", "[n * x for n, x in enumerate(a, 1)]", "list(reversed(a))",
        "list(range(max(i, -3), min(j, 3)))",
        "max(a, b)", "a or b", "b or [] or [i]", "[i] * 3", "2 * b", "b * min(j, 2)", "list(range(7, 0, -3))",
        "[x for x in a if x > i][:1]",
    ],
    "int": [
        "len(a)", "a.count(i)", "a[i] if -len(a) <= i < len(a) else 9", "a.index(i) if i in a else 9", "sum(a, j)",
        "reduce(lambda x, y: 2 * x - y, a, i)", "max(a, key=lambda x: (x % 2, x), default=9)",
        "min((x + y for x in a for y in b), default=9)",
        "i // len(a) if a else 9", "i % j if j > 0 else 9", "(4, 5, 6)[i % 3]", "max([i, j], key=lambda x: -x)",
    ],
    "bool": ["a < b", "a <= b", "a == b", "(a, i) > (b, j)", "((i, j), 0) >= ((j, i), 1)", "i in a", "not a"],
}  # fmt: skip


@pytest.mark.usefixtures("all_native")
@pytest.mark.parametrize("type", AS_IN_PYTHON)
def test_a_formula_means_what_it_does_in_python(toy, type):
    texts = AS_IN_PYTHON[type]
    names = "a, b, i, j = now.a, now.b, now.i, now.j"
    functions = (f"def f{at}() -> {type}:\n    {names}\n    return {text}\n" for at, text in enumerate(texts))
    setup = Setup(toy(BASE.format(fields=LISTS) + "".join(functions)))
    rules = rules_for(setup)
    for a, b, i, j in product(
        [[], [2], [3, 1, 2, 1], [1, 2]], [[], [1], [1, 3]], (-5, -1, 0, 1, 2), (-2, 0, 1, 7)
    ):
        values = {"a": a, "b": b, "i": i, "j": j}
        state = rules.state_of(setup.from_position(values | {"moves": 0}).start.state)
        for at, text in enumerate(texts):
            assert rules.evaluate(f"rules.f{at}", state) == eval(text, values | {"reduce": reduce}), (
                text,
                values,
            )


MATCH = """
def f(i: int, j: int | None) -> int:
    match i, j:
        case (0, None):
            return 1
        case (0 | 1, _):
            return 2
        case (n, 3) if n > 2:
            return n
    match j:
        case None:
            return 4
        case other:
            return other + 10
"""


def test_a_match_means_what_it_does_in_python(toy):
    rules, python = rules_for(Setup(toy(BASE.format(fields="") + MATCH))), {}
    exec(MATCH, python)
    for args in product(range(5), (None, 0, 3)):
        assert rules.evaluate("rules.f", rules.opening(), *args) == python["f"](*args)


SHORT = """
class Rank(IntEnum):
    low = 2
    high = 5
FACTS = Rank(5), Rank(1 + 1), Rank(1 + 2)
def leaders() -> set[Player] | None:
    return {each for each in Player if each < now.a} or None
@rule("Staying low")
def is_low() -> bool:
    "Stay below two."
    return now.a < 2
def shuffle() -> None:
    after.a, after.b = now.b + 1, now.a
    after.moves = after.c = 1 + now.moves
@action("Going")
def go(by: Player) -> None:
    "Go on."
    require(supposing(shuffle(), is_low()))
    shuffle()
"""


def test_pythons_short_forms(toy):
    rules = Rules(Setup(toy(BASE.format(fields="a: int; b: int; c: int") + SHORT)))
    start, go = rules.opening(), Move(0, "go", ())
    later = rules.apply(rules.apply(start, go), go)
    assert later == (2, 1, 1, 2)
    assert [rules.evaluate("rules.leaders", each) for each in (start, later)] == [None, [0]]
    assert rules.evaluate("rules.FACTS", start) == ["high", "low", "low"]
    assert rules.refusal(later, go) == "is-low"


PILE = """
@action("Adding")
def add(by: Player) -> None:
    "Add to the pile."
    after.pile = [*now.pile, {more}]
    after.moves = now.moves + 1
    then(trim())
def trim() -> None:
    after.pile = now.pile[-2:]
"""


@pytest.mark.parametrize(("more", "outcome"), [("by", "proved"), ("by, by, by", "refuted")])
def test_a_bound_is_a_claim_about_every_step(toy, more, outcome):
    rules = BASE.format(fields="pile: Annotated[list[Player], AtMost(3)]") + PILE.format(more=more)
    proofs = (
        "from spec.toy.rules import now\n@helper()\ndef short() -> bool:\n    return len(now.pile) <= 2\n"
    )
    assert {each.theorem.id: each.outcome for each in prove(toy(rules, proofs))}["range-of-pile"] == outcome


BOARDS = """
class Hex(Places):
    hexagons = '''
          a b c
         d e f g
        h i j k l
         m n o p
          q r s
    '''
class Corner(Corners):
    of = Hex
class Path(Edges):
    of = Hex
class Box(Places):
    squares = '''
        a b
        c .
    '''
class Wall(Edges):
    of = Box
FACTS = (
    len(Corner), len(Path), len(neighbours(Hex.j)), sum(len(touching(Hex, it)) == 1 for it in Path), len(Wall),
    longest_trail(touching(Path, Hex.a) | touching(Path, Hex.b)),
    longest_trail(touching(Path, Hex.a), {Corner.a_n, Corner.a_s}),
)
"""


def test_the_geometry_of_a_drawn_board(toy):
    rules = Rules(Setup(toy(BASE.format(fields="") + BOARDS)))
    assert rules.evaluate("rules.FACTS", rules.opening()) == [54, 72, 6, 30, 10, 11, 3]


WIDE = """
class Card(Index):
    count = 52
@action("Choosing")
def choose(by: Player, cards: set[Card], spare: Card | None) -> None:
    "Any seven cards with the last."
    require(by == 0 and spare is None)
    require(len(cards) == 7 and Card(51) in cards)
    after.moves = now.moves + 1
@action("Offering")
def offer(by: Player, a: int, b: int, c: int, d: int) -> None:
    "Four numbers, one of them negative."
    require(by == 1 and -2 <= a <= 19 and -2 <= b <= 19 and -2 <= c <= 19 and -2 <= d <= 19)
    require(min(a, b, c, d) < 0)
    after.moves = now.moves + 1
"""


def test_moves_that_are_too_many_to_list_stand_as_families(toy, rulewright):
    spec = toy(BASE.format(fields="") + WIDE)
    rules = rules_for(Setup(spec))
    legal = rules.legal_moves(rules.opening())
    assert [type(move) for move in legal] == [Family, Family]
    assert [move.example() for move in legal] == [
        Move(0, "choose", (frozenset([*range(6), 51]), None)),
        Move(1, "offer", (-2, -2, -2, -2)),
    ]
    request = json.dumps({"op": "start", "protocol": 1, "game": "toy", "params": {}})
    listed = json.loads(rulewright("serve", "toy", cwd=spec.root, input=request).stdout)["legal"]
    assert [move["more"] for move in listed] == [True, True]
    said = rulewright("play", "toy", cwd=spec.root, input="choose [1,2,3,4,5,6,51]\nchoose [1] null\n").stdout
    assert "player 0: choose [1,2,3,4,5,6,51] null" in said
    assert "Not allowed" in said


TRADE = """
@action("Trading")
def trade(by: Player, give: set[Player], get: set[Player]) -> None:
    "Trade."
    require(by == 0)
"""


def test_two_sets_are_typed_in_brackets(toy, rulewright):
    root = toy(BASE.format(fields="") + TRADE).root
    said = rulewright("play", "toy", cwd=root, input="trade 0 1\ntrade [0] [1]\n").stdout
    assert "`trade GIVE GET`. Put the items of a set in square brackets." in said
    assert said.count("player 0: trade [") == 1


@pytest.mark.parametrize(
    "text",
    [
        "X = sorted({Player(0)})",
        "X = [each for each in Player]",
        "X = (1, 2)[:1]",
        "X = Multiset([Player(0)]) * 2",
        "X = max(Player, key=lambda each: 1)",
        "def f() -> int:\n    return 1 // now.moves",
        "def f() -> None:\n    show(moves=now.moves)",
        "def f() -> None:\n    for each in Player:\n        pass",
        "def f(items: list[int]) -> int:\n    return 1",
        "class Rank(IntEnum):\n    low = 1",
        '@action("A")\ndef f(by: Player, other: Player | None) -> None:\n    "A."',
        '@action("A")\ndef f(by: Player, other: Player) -> None:\n    "A."\n    conceal(other)',
    ],
)
def test_language_1_names_the_line_to_change(toy, text):
    toy(rules := BASE.format(fields="") + text)
    with pytest.raises(SpecError, match=r"(?s)needs language 2.*to `language=2` at __init__.py:4"):
        toy(rules, language=1)
