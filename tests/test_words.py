import pytest

from rulewright.book.translation import Translation
from rulewright.semantics.setup import Setup
from rulewright.semantics.words import Words

RULES = '''
class Player(Index):
    count = 2

class Colour(Enum):
    red = auto()
    blue = auto()

class ActionCard(Enum):
    guard = auto()

class Resource(Enum):
    wood = auto()
    ore = auto()

class Coin(Enum):
    gold_coin = auto()

class Town(Index):
    count = 100

class Plate(Record):
    value: int
    colour: Colour

class Road(Record):
    start: Town
    end: Town
    colour: Colour
    paved: bool

TILES: Final = Multiset(colour for colour in Colour for n in range(20))

class Table(State):
    hand: Multiset[ActionCard]
    stock: Multiset[Resource]
    purse: Multiset[Coin]
    visits: Multiset[Town]
    plate: Plate
    road: Road
    way: tuple[Town, Town]
    towns: set[Town]
    mayors: dict[Town, Player | None]
    debts: dict[Player, dict[Resource, int]]
    bag: Multiset[Colour]

now = Table.now()
after = Table.after()

@opening("Start")
def start() -> None:
    """The bag is full."""
    after.bag = TILES

@action("Passing")
def pass_(by: Player) -> None:
    """Pass."""

@outcome("End")
def winners() -> set[Player] | None:
    """Nobody wins."""
    return None
'''


@pytest.fixture
def read(toy):
    spec = toy(RULES)

    def read(variable, data, lang="en", as_in_records=False, **options):
        words = Words(Setup(spec), Translation(spec, lang, []), as_in_records=as_in_records)
        return words.value(spec.variables[variable].type, data, **options).replace("\N{NO-BREAK SPACE}", " ")

    return read


@pytest.mark.parametrize(
    ("variable", "data", "text"),
    [
        ("bag", ["red"] * 20 + ["blue"], "20 red tiles and 1 blue tile"),
        ("bag", [], "none"),
        ("hand", ["guard"] * 5, "5 guard cards"),
        ("stock", ["wood", "wood", "ore"], "2 × wood and 1 × ore"),
        ("stock", ["wood", "ore"], "wood and ore"),
        ("purse", ["gold_coin"] * 2, "2 × gold coin"),
        ("plate", {"value": 7, "colour": "red"}, "7 red"),
        (
            "road",
            {"start": 0, "end": 1, "colour": "red", "paved": False},
            "(start: Town 1, end: Town 2, red, paved: no)",
        ),
        ("way", [0, 1], "(Town 1, Town 2)"),
        ("mayors", [None, 1] + [None] * 98, "Town 2: Player 2"),
        ("debts", [{"wood": 1, "ore": 0}] * 2, "Player 1: (wood: 1; ore: 0); Player 2: (wood: 1; ore: 0)"),
    ],
)
def test_a_value_reads_as_a_player_would_say_it(read, variable, data, text):
    assert read(variable, data) == text


def test_a_multiset_is_counted_in_german_and_in_a_terminal(read):
    assert read("hand", ["guard"] * 5, lang="de") == "5 Karten (guard)"
    assert read("visits", [0, 0, 0, 4], as_in_records=True) == "3 × town 0 and 1 × town 4"


@pytest.mark.parametrize(
    ("variable", "data", "ending"),
    [
        ("towns", list(range(100)), "Town 18 and 82 more"),
        ("visits", sorted([*range(100)] * 2), "2 × Town 13 and 174 more"),
        ("mayors", [0] * 100, "Town 8: Player 1; 92 more"),
    ],
)
def test_a_long_list_is_cut_short_unless_it_is_wanted_in_full(read, variable, data, ending):
    assert read(variable, data).endswith(ending)
    assert "Town 100" in read(variable, data, in_full=True)
