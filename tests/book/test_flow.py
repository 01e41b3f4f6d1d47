from itertools import combinations
from xml.etree import ElementTree

import pytest

from rulewright.book import flow as flows
from rulewright.book.edition import Edition
from rulewright.book.flow import flow_of
from rulewright.book.nodes import picture
from rulewright.book.pages.flow import flow
from rulewright.compiler import rules_for
from rulewright.pictures.chart import Box, Part, chart
from rulewright.pictures.ink import document
from rulewright.semantics.setup import Setup

RESIGNING = '''
@action("Resigning")
def resign(by: Player) -> None:
    """Give up."""
    require(by == now.turn)
    after.place = GOAL
    after.turn = by

@action("Waiting")
def wait(by: Player) -> None:
    """The second player only waits."""
    require(by == now.turn and by == Player(1))
    after.turn = Player(0)

def left()'''


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(flows, "_WORK", 1_000_000)


def arrows(spec):
    stages = flow_of(rules_for(Setup(spec))).stages
    names = [" ".join(each.leads_to) or "end" for each in stages]
    return {
        names[at]: {action: {names[each] for each in targets} for action, targets in stage.leads_to.items()}
        for at, stage in enumerate(stages)
    }


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def shown(spec):
    section = flow(Edition(spec, {}, {}, "en", []))
    return [text for each in section.findall(picture) for text in texts(each["svg"])], section.astext()


def test_each_move_leads_to_what_can_follow_it_and_to_nothing_else(race):
    only_the_first = ("    require(by == now.turn)\n", "    require(by == now.turn and by == Player(0))\n")
    assert arrows(race(only_the_first, ("def left()", RESIGNING))) == {
        "step resign": {"step": {"resign wait", "end"}, "resign": {"end"}},
        "resign wait": {"resign": {"end"}, "wait": {"step resign"}},
        "end": {},
    }


def test_the_stages_of_fresh_fish_come_in_playing_order(fresh_fish):
    stages = flow_of(rules_for(Setup(fresh_fish))).stages
    assert [list(each.leads_to) for each in stages[:4]] == [
        ["reserve", "draw"],
        ["reveal"],
        ["bid"],
        ["build"],
    ]
    assert [each.is_simultaneous for each in stages[:4]] == [False, False, True, False]
    assert stages[0].leads_to["draw"] == {1}
    assert stages[-1].leads_to == {}


def test_a_game_without_an_end_stops_at_the_budget_and_is_drawn_without_one(race):
    spec = race(("after.place = now.place + length", "after.place = 0"))
    labels, caption = shown(spec)
    assert labels == ["Start", "1.2 Stepping"]
    assert "read off 1996 moves" in caption
    assert "None of the simulated games came to an end." in caption


@pytest.mark.parametrize(
    ("edit", "labels"),
    [
        (("after.place = 0", "after.place = GOAL"), ["Start", "End"]),
        (("require(by == now.turn)", "require(now.place < 0)"), ["Start"]),
    ],
)
def test_a_game_in_which_nobody_moves_names_the_moves_that_never_came_up(race, edit, labels):
    drawn, caption = shown(race(edit))
    assert drawn == labels
    assert "These moves never came up: 1.2 Stepping." in caption


def test_a_title_stays_text(race):
    assert "1.2 <b>&amp; {x}" in shown(race(('"Stepping"', '"<b>&amp; {x}"')))[0]


@pytest.mark.parametrize(
    "boxes",
    [
        [Box([Part([f"move {at}"], frozenset({(at + 1) % 100, at * 37 % 100}))]) for at in range(100)],
        [Box([Part([f"move {at}" for at in range(100)], frozenset({0}))], "One of these")],
    ],
)
def test_a_hundred_moves_fit_a_phone_and_pages_and_no_arrow_is_lost(boxes):
    sheets, names_boxes = chart(boxes, lambda place: f"B{place}")
    assert all(each.width <= 340 and each.height <= 860 for each in sheets)
    labels = [text for each in sheets for text in texts(document(each, ""))]
    assert [each for each in labels if each.startswith("move")] == [f"move {at}" for at in range(100)]
    written = [name for each in labels if each.startswith("→") for name in each[2:].split(", ")]
    assert bool(written) == names_boxes
    assert set(written) <= {each.partition(" ·")[0] for each in labels}
    drawn = document(sheets[0], "").count("<polyline")
    assert drawn + len(written) == sum(len(box.parts[0].targets) for box in boxes)


def test_arrows_to_different_boxes_never_share_a_lane():
    boxes = [Box([Part(["move"], frozenset(range(4)))]) for _ in range(4)]
    (sheet,), _ = chart(boxes, str)
    lines = ElementTree.fromstring(document(sheet, "")).findall(".//{*}polyline")
    courses = [[tuple(map(float, at.split(","))) for at in each.get("points").split()] for each in lines]
    runs = [(each[2][0], sorted((each[2][1], each[3][1])), each[-1]) for each in courses if len(each) > 2]
    assert len(runs) == 13
    for (x, (top, bottom), target), (other_x, (above, below), other) in combinations(runs, 2):
        assert x != other_x or target == other or bottom < above or below < top
