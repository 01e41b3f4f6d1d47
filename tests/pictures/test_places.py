"""Boards of any shape, lists and histories."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.records import read_record
from rulewright.frontend.load import load_spec
from rulewright.ir.geometry import touching
from rulewright.pictures import Position, as_svg, as_text
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.semantics.words import Words
from rulewright.support.errors import RulewrightError

EXAMPLES = Path(__file__).parents[2] / "examples"
HEXAGONS = 'hexagons = """\n     a b\n    c . d\n     e\n    """'
SQUARES = 'squares = """\n    . a b\n    c . d\n    e\n    """'
RULES = '''
class Player(Index):
    count = 2

class Field(Places):
    DRAWING

class Post(Corners):
    of = Field

class Fence(Edges):
    of = Field

class Town(Places):
    links = "mine camp port"

class Road(Edges):
    of = Town

class Crop(Enum):
    hay = auto()
    rye = auto()

class Table(State):
    crops: dict[Field, Crop]
    yields: dict[Field, int]
    crow: Field
    posts: dict[Player, set[Post]]
    fences: dict[Player, set[Fence]]
    roads: set[Road]
    queue: Annotated[list[Crop | None], AtMost(3)]
    harvests: History[Crop]
    maps: History[dict[Field, Crop]]

now = Table.now()
after = Table.after()

@opening("Start")
def start() -> None:
    """Something lies everywhere."""
    after.crops[Field.b] = Crop.rye
    after.yields = {field: 7 for field in Field}
    after.crow = Field.d
    after.posts[Player(0)] = {Post.a_ne}
    after.fences[Player(1)] = {Fence.a_e}
    after.roads = {Road.mine_camp}
    after.queue = [Crop.rye, None, Crop.hay]
    after.harvests = now.harvests.plus(Crop.hay).plus(Crop.hay)
    after.maps = now.maps.plus(now.crops)

@action("Scaring")
def scare(by: Player, field: Field) -> None:
    """Move the crow."""
    after.crow = field

@outcome("End")
def winners() -> set[Player] | None:
    """All win once the crow is on the first field."""
    return set(Player) if now.crow == Field.a else None
'''


@pytest.fixture
def farm(toy):
    def opening(drawing=HEXAGONS):
        rules = rules_for(Setup(toy(RULES.replace("DRAWING", drawing))))
        return rules, rules.opening()

    return opening


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize(("drawing", "meeting"), [(HEXAGONS, 3), (SQUARES, 4)])
@pytest.mark.parametrize("margin", [0, 2])
def test_corners_and_edges_lie_at_the_spaces_that_they_touch(farm, drawing, meeting, margin):
    rules, state = farm(drawing)
    position = Position(rules, state, Words(rules.setup))
    cells = list(position.places("Field", margin=margin).values())
    assert [min(each) for each in zip(*cells, strict=True)] == [margin, margin]
    for name, count in (("Post", meeting), ("Fence", 2)):
        type, sites = rules.spec.types[name], position.places(name, margin=margin).values()
        assert len(set(sites)) == len(type.labels)
        assert {len(each) for each in sites} == {count}
        found = [{cells.index(cell) for cell in each if cell in cells} for each in sites]
        assert found == list(touching(type.board, type.layer, "spaces"))


@pytest.mark.parametrize("type", ["Town", "Crop"])
def test_only_a_tiling_has_places_to_ask_for(farm, type):
    rules, state = farm()
    with pytest.raises(RulewrightError, match="`hexagons` or `squares`"):
        Position(rules, state, Words(rules.setup)).places(type)


@pytest.mark.parametrize(("drawing", "sides"), [(HEXAGONS, 6), (SQUARES, 4)])
def test_the_general_picture_draws_spaces_with_their_names_and_all_that_lies_there(farm, drawing, sides):
    svg = as_svg(*farm(drawing))
    spaces = ElementTree.fromstring(svg).findall(".//{*}polygon")[:5]
    assert [len(each.get("points").split()) for each in spaces] == [sides] * 5
    assert texts(svg)[:17] == [
        *("7", "hay", "A", "7", "rye", "B", "7", "hay", "C"),
        *("C", "7 hay", "D", "7", "hay", "E", "2", "1"),
    ]
    assert {"yields", "crow", "posts", "fences", "Mine–Camp"} < set(texts(svg))


def test_a_terminal_has_the_names_that_moves_take(farm):
    lines = [line.split() for line in as_text(*farm()).splitlines()]
    assert lines[:3] == [["a", "/0\\", "b"], ["7", "|1|", "7"], ["hay", "rye"]]
    assert ["Roads", "mine_camp"] in lines


def test_a_reader_has_a_compass_point_for_a_corner(farm):
    rules, state = farm()
    assert Position(rules, state, Words(rules.setup)).name("Post", "a_ne").split() == ["A", "(NE)"]


def test_lists_keep_their_order_and_histories_are_counted(farm):
    assert [" ".join(line.split()) for line in as_text(*farm()).splitlines()[-3:]] == [
        "Queue rye, blank, hay",
        "Harvests 2 × hay",
        "Maps 1 so far",
    ]


def final_position(game):
    record = read_record(EXAMPLES / "spec" / game.replace("-", "_") / "examples/whole-game.json")
    rules = rules_for(record.setup(load_spec(EXAMPLES, game)))
    return rules, Trace(rules, record.decoded(rules.setup)).state


@pytest.mark.parametrize("game", ["chess", "catan", "azul", "love-letter"])
def test_the_examples_fit_a_terminal(game):
    rules, state = final_position(game)
    assert rules.winners(state)
    assert texts(as_svg(rules, state))
    for player in (None, 0):
        assert max(map(len, as_text(rules, state, player).splitlines())) <= 100


def test_rows_count_up_for_a_reader_but_not_in_a_terminal():
    position = final_position("chess")
    assert "".join(texts(as_svg(*position))[:16]) == "ABCDEFGH87654321"
    assert [line[0] for line in as_text(*position).splitlines()[1:9]] == list("01234567")
