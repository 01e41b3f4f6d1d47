import re
from functools import cache
from random import Random

import pytest
from docutils import nodes

from rulewright.book import build
from rulewright.book.edition import Edition
from rulewright.book.narration import Narrator
from rulewright.book.nodes import stepper
from rulewright.book.pages.game import game
from rulewright.book.sample import sample_game
from rulewright.book.tracing import Witness
from tests.generated import any_move, game_text, random_state, seeds

HERDS = '''
class Player(Index):
    count = 2

class Pen(Enum):
    north = auto()
    south = auto()
    west = auto()

class Farm(State):
    turn: Player
    is_over: bool
    sheep: dict[Pen, int]
    gates: set[Pen]
    wool: dict[Player, int]
    debt: dict[Player, int]
    days: int

now = Farm.now()
after = Farm.after()

@opening("The start")
def start() -> None:
    """The north pen is empty."""
    after.sheep = {Pen.north: 0, Pen.south: 2, Pen.west: 3}
    after.gates = {Pen.south}
    after.debt = {player: 4 for player in Player}

@rule("A flock")
def flock(pen: Pen) -> int:
    """Count the sheep."""
    return now.sheep[pen]

@rule("A safe pen")
def is_safe(pen: Pen) -> bool:
    """A gate keeps the wolf out."""
    return pen in now.gates

@rule("The wolf")
def prowl() -> None:
    """The wolf takes a sheep from each pen that is not safe."""
    open_pens = {pen for pen in Pen if not is_safe(pen) and now.sheep[pen] > 0}
    after.sheep = {pen: now.sheep[pen] - int(pen in open_pens) for pen in Pen}

@rule("Empty pens")
def close_up() -> None:
    """An empty pen gets a gate."""
    after.gates = now.gates | {pen for pen in Pen if flock(pen) == 0}

def pay(player: Player, amount: int) -> None:
    after.wool[player] = now.wool[player] + amount

@rule("Shearing")
def shear(player: Player) -> None:
    """Take 3 wool."""
    then(pay(player, 3))

@rule("Nightfall")
def nightfall() -> None:
    """The game lasts two days."""
    after.is_over = now.days == 2

@action("A day")
def work(by: Player) -> None:
    """Shear, and wait for the wolf."""
    require(by == now.turn and not now.is_over)
    after.turn = Player(by + 1)
    after.days = now.days + 1
    shear(by)
    then(prowl())
    then(close_up())
    then(nightfall())

@rule("Wealth")
def wealth(player: Player) -> int:
    """Wool less debt."""
    return now.wool[player] - now.debt[player]

@outcome("Winning")
def winners() -> set[Player] | None:
    """Whoever is out of debt wins."""
    return {player for player in Player if wealth(player) >= 0} if now.is_over else None
'''


def lines_of(caption):
    """The lines as a reader sees them with everything unfolded."""
    parts = (caption.heading, *caption.own, *caption.consequences)
    return [" ".join(line.astext().split()) for part in parts for line in part.findall(nodes.paragraph)]


@cache
def captions(spec, lang="en"):
    edition = Edition(spec, {}, {}, lang, [])
    sample, narrator = sample_game(edition).trace, Narrator(edition)
    told = [narrator.start(), *map(narrator.move, sample.states, sample.moves, sample.states[1:])]
    return list(map(lines_of, told))


def test_an_auction_names_its_winner_and_the_price(fresh_fish):
    assert captions(fresh_fish)[29] == [
        "Player 4 – Sealed bids: 3 (3.3)",
        "Bids – Player 4: 3",
        "3.5 The highest bid wins",
        "Money – Player 4: 15 → 12 (−3)",
        "Bids, now cleared",
        "Player 1: 0",
        "Player 2: 0",
        "Player 3: 2",
        "Player 4: 3",
        "3.6 Receiving a business: Player 4",
        "Owned – Player 4: fish added",
    ]


def test_a_tie_break_is_named_only_where_it_decided(fresh_fish):
    assert "3.4 Equal bids – Player 3: 1; Player 2: 0" in captions(fresh_fish)[36]
    # At move 29 two players bid the same, but neither could win.
    assert not any("Equal bids" in line for line in captions(fresh_fish)[29])


def test_each_new_road_has_the_rule_that_forced_it(fresh_fish):
    assert captions(fresh_fish)[69][-7:] == [
        "5.1 Forced roads",
        "5.2 The town holds together: F1",
        "5.3 Access: I2",
        "5.4 Markers come back",
        "Markers – Player 4: 3 → 4",
        "Plots – Player 4: I2 removed",
        "Roads: F1 and I2 added",
    ]


def test_bookkeeping_and_rules_that_changed_nothing_are_left_out(fresh_fish):
    assert captions(fresh_fish)[23] == [
        "Player 1 – Building on a plot: B7 (4.1)",
        "Plots – Player 1: B7 removed",
        "4.2 A neutral building: Player 1, B7",
        "Markers – Player 1: 4 → 5",
        "Buildings: B7 added",
    ]


def test_the_final_scores_add_up(fresh_fish):
    ending = captions(fresh_fish)[-1]
    assert "6.1 When the game ends" in ending
    assert ending[-2:] == [
        "Player 4: 1 + 5 + 3 + 3 − 7 = 5"
        " (6.3 What a business counts – fish: 1; fuel: 5; games: 3; waste: 3 · Money: 7)",
        "The game is over. Won by: Player 4.",
    ]


def test_a_scoring_tells_each_payment(medici):
    scoring = captions(medici)[75]
    harbours, monopolies = scoring.index("5.3 Harbour prizes"), scoring.index("5.7 Monopoly income")
    assert scoring[harbours + 1 : harbours + 8] == [
        "5.2 The richer cargo",
        "Medici, Harbour 1 (Cargo value – Medici: 10; Strozzi: 5)",
        "Strozzi, Harbour 2 (Cargo value – Strozzi: 14; Medici: 7)",
        "Strozzi, Harbour 3 (Cargo value – Strozzi: 14; Medici: 8)",
        "Money",
        "Medici: 241 → 261 (+20)",
        "Strozzi: 225 → 265 (+40)",
    ]
    assert scoring[monopolies + 1 : monopolies + 7] == [
        "5.6 What a marker pays",
        "Medici – Harbour 1, cloth: 10; spice: 10; Harbour 2, fur: 10; Harbour 3, spice: 10",
        "Strozzi – Harbour 1, dye: 20; Harbour 2, cloth: 10; Harbour 3, dye: 10; fur: 10",
        "Money",
        "Medici: 261 → 301 (+40)",
        "Strozzi: 265 → 315 (+50)",
    ]


def test_an_outcome_that_asks_no_rule_shows_the_numbers_that_it_compared(medici):
    assert captions(medici)[-1][-4:] == [
        "6.2 Winning",
        "When the game has ended, the house with more money wins. With equal money, both do.",
        "Money – Medici: 326; Strozzi: 337",
        "The game is over. Won by: Strozzi.",
    ]


@pytest.mark.parametrize("name", ["fresh_fish", "medici"])
def test_german_captions_have_no_name_from_the_code(request, name):
    spec = request.getfixturevalue(name)
    words = set(re.findall(r"\w+", str(captions(spec, "de")).lower()))
    names = {*spec.variables, *spec.types, "cargo", "player", "added", "removed", "cleared"}
    assert words & {each.lower() for each in names} <= {"bank", "phase"}
    assert "geld" in words


def test_a_game_with_no_view_and_no_observables_is_narrated(toy):
    assert captions(toy(HERDS)) == [
        ["The start (1.1)", "The north pen is empty."],
        [
            "Player 1 – A day (1.8)",
            "Days: 0 → 1",
            "1.6 Shearing: Player 1",
            "Wool – Player 1: 0 → 3",
            "1.4 The wolf",
            "1.3 A safe pen – west: no",
            "Sheep – west: 3 → 2",
            "1.5 Empty pens",
            "1.2 A flock – north: 0",
            "Gates: north added",
        ],
        [
            "Player 2 – A day (1.8)",
            "Days: 1 → 2",
            "1.6 Shearing: Player 2",
            "Wool – Player 2: 0 → 3",
            "1.4 The wolf",
            "1.3 A safe pen – west: no",
            "Sheep – west: 2 → 1",
            "1.7 Nightfall",
            "The game lasts two days.",
            "1.10 Winning",
            "Whoever is out of debt wins.",
            "1.9 Wealth",
            "Player 1: 3 − 4 = −1 (Wool: 3 · Debt: 4)",
            "Player 2: 3 − 4 = −1 (Wool: 3 · Debt: 4)",
            "The game is over. Nobody has won.",
        ],
    ]


def test_a_figure_that_is_no_sum_is_not_written_as_one(toy):
    spec = toy(HERDS.replace("now.wool[player] - now.debt", "2 * now.wool[player] - now.debt"))
    assert "Player 1: 2 (Wool: 3 · Debt: 4)" in captions(spec)[-1]


def test_a_rule_that_only_calls_another_is_left_out(toy):
    spec = toy(HERDS.replace("    then(pay(player, 3))", "    then(prowl())"))
    assert "1.4 The wolf" in captions(spec)[1]
    assert not any("Shearing" in line for line in captions(spec)[1])


@pytest.mark.parametrize("seed", seeds(3, 60))
def test_the_changes_of_any_move_lead_to_the_state_after_it_and_can_be_told(toy, seed):
    edition, random = Edition(toy(game_text(seed)), {}, {}, "en", []), Random(seed)
    spec, rules = edition.spec, edition.rules
    for action in [*spec.actions.values()] * 3:
        before = rules.state_of(random_state(rules.setup, random))
        move = any_move(rules.setup, action, random)
        after, values = (
            rules.apply(before, move),
            dict(zip(spec.variables, rules.values(before), strict=True)),
        )
        for event in Witness(rules).move(before, move).walk():
            values |= {each.variable.name: each.after for each in event.changes}
        assert tuple(values.values()) == rules.values(after)
        assert all(lines_of(Narrator(edition).move(before, move, after)))


@pytest.mark.parametrize(
    ("room", "is_printed"), [(999, [True, True, True]), (470, [False, True, True]), (9, [False, False, True])]
)
def test_paper_tells_as_much_as_it_has_room_for(toy, monkeypatch, room, is_printed):
    monkeypatch.setattr("rulewright.book.pages.game._MOST_PRINTED", room)
    section = game(Edition(toy(HERDS), {}, {}, "en", []))
    hidden = [each.astext() for each in section.findall(nodes.container) if "rw-on-screen" in each["classes"]]
    assert [
        not any(text in each for each in hidden) for text in ("Days", "north added", "Wealth")
    ] == is_printed


def test_a_game_that_does_not_end_is_cut_short(race, tmp_path, page):
    build(race(("left() <= 0", "left() > GOAL")), tmp_path, verdicts=[])
    text = page(tmp_path, "game")
    assert "This game is for 2 players." in text
    assert text.count("Stepping") == 200
    assert "The game stops here, unfinished." in text


def test_pictures_skip_the_middle_of_a_game_that_has_too_many(medici, monkeypatch):
    monkeypatch.setattr("rulewright.book.pages.game._MOST_DRAWN", 1)
    section = game(Edition(medici, {}, {}, "en", []))
    (shown,) = section.findall(stepper)
    assert list(shown["frames"]) == [0, 187]
    assert "Moves 1 to 186 are only in the list below." in shown["hint"]
    assert len(list(section.findall(nodes.list_item))) == 188
