from random import Random
from xml.etree import ElementTree

import pytest

from rulewright.cli.output import printable
from rulewright.compiler import rules_for
from rulewright.pictures import Board, Piece, Position, Space, as_svg, as_text
from rulewright.pictures.colours import COLOURS
from rulewright.pictures.svg import draw
from rulewright.pictures.text import write
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.semantics.words import Words
from rulewright.support.errors import RulewrightError

STONES = '''
class Player(Index):
    count = 2

class Cell(Grid):
    rows = 3
    columns = 3
    steps = STEPS

class Table(State):
    stones: dict[Cell, Player | None]
    turn: Player

now = Table.now()
after = Table.after()

@opening("Start")
def start() -> None:
    """The board is empty."""
    after.turn = Player(0)

@action("Placing")
def place(by: Player, cell: Cell) -> None:
    """Place a stone."""
    require(by == now.turn)
    require(now.stones[cell] is None)
    after.stones[cell] = by
    after.turn = Player(by + 1)

@outcome("End")
def winners() -> set[Player] | None:
    """All win once the board is full."""
    return None if any(now.stones[cell] is None for cell in Cell) else set(Player)
'''


@pytest.fixture
def stones(toy):
    def position(steps="((0, 1), (1, 0))", view=None):
        spec = toy(STONES.replace("STEPS", steps))
        if view:
            (spec.root / "model/toy").mkdir(parents=True)
            text = f"from rulewright.pictures import *\ndef view(position):\n    return {view}\n"
            (spec.root / "model/toy/view.py").write_text(text, encoding="utf-8")
        rules = rules_for(Setup(spec))
        return rules, rules.apply(
            rules.apply(rules.opening(), Move(0, "place", (1,))), Move(1, "place", (6,))
        )

    return position


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_a_game_without_a_view_gets_a_board(stones):
    assert as_text(*stones()).splitlines() == [
        "   0   1   2",
        "0  .  (0)  .",
        "1  .   .   .",
        "2 (1)  .   .",
        "Turn  player 0",
    ]
    assert texts(as_svg(*stones())) == [*"ABC123", "1", "2", "Turn", "Player 1"]


@pytest.mark.parametrize(("step", "indents"), [("(1, -1)", [0, 2, 4]), ("(1, 1)", [4, 2, 0])])
def test_six_steps_make_hexagons_that_lean_the_right_way(stones, step, indents):
    position = stones(f"((0, 1), (1, 0), {step})")
    assert [len(line) - len(line.lstrip()) for line in as_text(*position).splitlines()[1:4]] == indents
    spaces = ElementTree.fromstring(as_svg(*position)).findall(".//{*}polygon")
    assert [len(each.get("points").split()) for each in spaces] == [6] * 9


def test_the_lines_of_a_board_join_its_points(stones):
    corners = [(0, 0), (0, 2), (2, 2), (2, 0), (0, 0)]
    view = f"Board({{cell: Space(ground='point') for cell in {corners}}}, lines=[Line({corners})])"
    assert as_text(*stones(view=view)).splitlines() == [" +-------+", *[" |       |"] * 3, " +-------+"]


ISLAND = """Board(
    {(0, 0): Space(8, caption='wood', colour='green'), (0, 1): Space(5, colour='yellow'), (1, 0): Space()},
    edges={((0, 1), (0, 0)): Piece(owner=0), ((0, 1), (1, 0)): Piece(owner=1)},
    corners={((0, 0), (0, 1), (-1, 1)): Piece(form='house', owner=0)},
    slant=1,
)"""


def places(svg, tag):
    """The fill and the middle of each element of a kind."""
    return [
        (each.get("fill"), complex(*map(float, group.get("transform")[10:-1].split())))
        for group in ElementTree.fromstring(svg).findall("{*}g")
        for each in group.findall(f"{{*}}{tag}")[:1]
    ]


def test_pieces_lie_on_the_edges_and_corners_of_filled_hexagons(stones):
    position = stones(view=ISLAND)
    svg = as_svg(*position)
    (wood, a), (yellow, b), (_, c), (_, house) = places(svg, "polygon")
    assert (wood, yellow) == (COLOURS["green"], COLOURS["yellow"])
    assert [at for _, at in places(svg, "rect")] == pytest.approx([(a + b) / 2, (b + c) / 2], abs=0.2)
    assert house == pytest.approx((a + b + (a + b - c)) / 3, abs=0.2)
    assert texts(svg) == ["8", "wood", "5", "yellow", "1", "2", "1"]
    assert as_text(*position).splitlines() == [
        "        /0\\",
        " 8wood  |0| 5yellow",
        "",
        "           =1=",
        "",
        "         .",
    ]


def test_walls_and_posts_stand_between_squares(stones):
    square = ((0, 0), (0, 1), (1, 0), (1, 1))
    walls = "{((0, 0), (0, 1)): Piece(), ((1, 1), (0, 1)): Piece()}"
    view = f"Board(dict.fromkeys({square}, Space()), edges={walls}, corners={{{square}: Piece(owner=1)}})"
    assert as_text(*stones(view=view)).splitlines() == [" .  |||  .", "    (1) ===", " .       ."]


def test_a_change_on_an_edge_is_outlined_in_whatever_order_its_cells_are_named(stones):
    spaces, words = {(0, 0): Space(), (0, 1): Space()}, Words(stones()[0].setup)
    before = Board(spaces, edges={((0, 0), (0, 1)): Piece()})
    after = Board(spaces, edges={((0, 1), (0, 0)): Piece(), ((0, 0), (-1, 0)): Piece()})
    assert draw(after, words, title="", against=before).count('"changed"') == 1


def test_players_get_the_colours_that_they_are_called_after_and_marks_that_differ(toy):
    members = "".join(f"\n    {name} = auto()" for name in ("pirate", "black", "blue"))
    rules = STONES.replace("(Index):\n    count = 2", f"(Enum):{members}").replace("STEPS", "((0, 1),)")
    words = Words(Setup(toy(rules.replace("Player(0)", "Player.blue").replace("Player(by + 1)", "by"))))
    svg = draw(
        Board({(0, at): Space(Piece(owner=each)) for at, each in enumerate(words.players)}), words, title=""
    )
    assert [fill for fill, _ in places(svg, "circle")] == [COLOURS[each] for each in ("red", "black", "blue")]
    assert texts(svg) == ["P", "Bla", "Blu"]


def test_the_general_picture_fills_hexagons_with_terrain_and_colours_tiles(toy):
    more = """
class Land(Enum):
    green = auto()
    sand = auto()

class Colour(Enum):
    red = auto()

MAP: Final[dict[Cell, Land]] = {cell: Land.green if cell.row == 0 else Land.sand for cell in Cell}

class Table(State):
    tiles: Multiset[Colour]"""
    text = STONES.replace("STEPS", "((0, 1), (1, 0), (1, -1))").replace("class Table(State):", more)
    text = text.replace("after.turn = Player(0)", "after.tiles = Multiset(Colour.red for n in range(20))")
    rules = rules_for(Setup(toy(text)))
    state = rules.apply(rules.opening(), Move(0, "place", (1,)))
    svg = as_svg(rules, state)
    assert [fill == COLOURS["green"] for fill, _ in places(svg, "polygon")] == [True] * 3 + [False] * 6
    assert [fill for fill, _ in places(svg, "rect")] == [COLOURS["red"]]
    assert {"green", "sand", "20×", "red"} < set(texts(svg))
    assert {"(0)green", "sand"} < set(as_text(rules, state).split())
    assert "20 red tiles" in as_text(rules, state)


def test_players_with_pieces_on_the_same_cell_get_a_board_each(toy):
    walls = """
@observable
def wall() -> dict[Player, set[Cell]]:
    return {player: {cell for cell in Cell if cell.row == 0 and cell.column <= player} for player in Player}
"""
    rules = rules_for(Setup(toy(STONES.replace("STEPS", "((0, 1),)") + walls)))
    title, _, first_row, *_ = as_text(rules, rules.opening()).splitlines()
    assert title.split() == ["Wall:", "player", "0", "Wall:", "player", "1"]
    assert first_row.split() == ["0", "(0)", ".", ".", "0", "(1)", "(1)", "."]


def test_fresh_fish_lists_every_kind_that_is_not_built(fresh_fish):
    rules = rules_for(Setup(fresh_fish))
    assert as_text(rules, rules.opening()).count("fish, fuel, games, waste") == 4


def test_a_docked_ship_has_the_number_that_the_text_gives_it(medici):
    rules = rules_for(Setup(medici))
    for state in rollout(Trace(rules), UNIFORM, Random(0), 30).states[1:]:
        berths = Position(rules, state, Words(rules.setup)).state["berth"]["medici"]
        docked = sorted((at, f"Medici: Ship {ship + 1}") for ship, at in enumerate(berths) if at is not None)
        shown = [each for each in texts(as_svg(rules, state)) if each.startswith("Medici: Ship")]
        assert shown == [name for _, name in docked]
    assert shown


def test_numbers_stand_wherever_words_can(stones):
    position = stones(view="Table([[0, Piece(0, caption=7), Board({(0, 0): Space(0)})]])")
    assert as_text(*position) == "0  (0 7)  0"
    assert texts(as_svg(*position)) == ["0", "0", "7", "0"]


def test_the_general_picture_shows_views_and_what_is_none(toy):
    shown = """
@observable
def leader() -> Player | None:
    return None

@observable
def own_card(player: Player) -> int | None:
    return 7 if player == now.turn else None
"""
    rules = rules_for(Setup(toy(STONES.replace("STEPS", "((0, 1),)") + shown)))
    assert as_text(rules, rules.opening()).splitlines() == [
        "Leader    –",
        "Own card  player 0  7",
        "          player 1  –",
    ]


def test_text_stays_text(stones):
    nasty = '<b>&"ä*'
    view = f"Table([[{nasty!r}, Piece({nasty!r}, caption={nasty!r})]], title={nasty!r})"
    assert texts(as_svg(*stones(view=view))) == [nasty] * 4


@pytest.mark.parametrize(
    ("view", "message"),
    [
        ("position.state['stone']", r"view.py:3: the view fails: KeyError: 'stone'"),
        ("position.ask('winner')", "Did you mean 'winners'"),
        ("Piece(form='disk')", "Did you mean 'disc'"),
        ("Table([[None]])", "None stands where a str or int or Piece"),
        ("Board({(0, 0): Piece()})", "where a Space belongs"),
        ("Piece(owner=2)", "not one of the players"),
        ("Space(colour='gren')", "Did you mean 'green'"),
        ("Piece(colour='url(#a)')", "colour"),
        ("Board({}, edges={((0, 0), (1, 1)): Piece()})", "the two cells that it parts"),
        ("Board({}, edges={((0, 0), (1, 1)): Piece()}, slant=1)", "the two cells that it parts"),
        ("Board({}, edges={(0, 0): Piece()})", "the two cells that it parts"),
        ("Board({}, corners={((0, 0), (0, 1), (1, 0)): Piece()})", "the 4 cells that meet there"),
        ("Board({}, edges={((0, 0), (0, 1)): Piece(owner=2)})", "not one of the players"),
    ],
)
def test_a_faulty_view_is_explained(stones, view, message):
    with pytest.raises(RulewrightError, match=message):
        as_text(*stones(view=view))


def test_only_the_spaces_that_changed_are_outlined(stones):
    before = Board({(0, 0): Space(), (0, 1): Space()})
    after = Board({(0, 0): Space(), (0, 1): Space(Piece(owner=0))})
    assert draw(after, Words(stones()[0].setup), title="", against=before).count('"changed"') == 1


@pytest.mark.parametrize(("game", "params"), [("medici", {}), ("fresh_fish", {"players": 2, "size": 5})])
def test_the_games_show_each_player_s_money_throughout(request, game, params):
    rules = rules_for(Setup(request.getfixturevalue(game), params))
    for state in rollout(Trace(rules), UNIFORM, Random(0)).states[:0:-9]:
        money = rules.observe(state)["money"]
        for picture in (as_text(rules, state), " ".join(texts(as_svg(rules, state)))):
            amounts = money.values() if isinstance(money, dict) else money
            assert all(str(amount) in picture.split() for amount in amounts)


def test_a_drawing_for_the_terminal_has_plain_spaces_and_whole_emoji(medici):
    label = "a\N{NO-BREAK SPACE}b\N{IDEOGRAPHIC SPACE}👩\N{ZERO WIDTH JOINER}🌾"
    drawn = printable(write(Piece(label=f"{label}\x1b"), Words(Setup(medici))))
    assert "a b\N{IDEOGRAPHIC SPACE}👩\N{ZERO WIDTH JOINER}🌾\\x1b" in drawn
