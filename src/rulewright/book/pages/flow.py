"""The front page's section on the flow of play."""

from collections.abc import Iterator

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.flow import Flow, Stage, flow_of
from rulewright.book.nodes import figure, group, section
from rulewright.book.pages.common import game_settings
from rulewright.pictures.chart import Box, Part, chart
from rulewright.pictures.ink import document


def flow(edition: Edition) -> nodes.section:
    title, found = edition.say("The flow of play"), flow_of(edition.rules)
    first = frozenset([1] if found.stages else [])
    start = Box([Part([edition.say("Start")], first)], is_terminal=True)
    boxes = [start, *(_box(edition, each) for each in found.stages)]
    sheets, names_boxes = chart(boxes, lambda place: edition.words.column(place - 1))
    *upper, last = (document(each, title) for each in sheets)
    caption = " ".join(_caption(edition, found, names_boxes=names_boxes))
    pictures = [*(figure(each, is_large=True) for each in upper), figure(last, caption, is_large=True)]
    return section("flow", title, group(pictures, kind="flow"))


def _title(edition: Edition, action: str) -> str:
    rule = edition.spec.actions[action].rule
    return f"{edition.numbers[rule]} {edition.rule_title(rule)}"


def _box(edition: Edition, stage: Stage) -> Box:
    say = edition.say
    if not stage.leads_to:
        return Box([Part([say("End")], frozenset())], is_terminal=True)
    alike: dict[frozenset[int], list[str]] = {}
    for action, stages in stage.leads_to.items():
        # The start takes the first place in the chart.
        alike.setdefault(frozenset(each + 1 for each in stages), []).append(_title(edition, action))
    if all(edition.spec.actions[each].is_chance for each in stage.leads_to):
        heading = say("Chance")
    elif stage.is_simultaneous:
        heading = say("Several players are to move")
    else:
        heading = say("One of these") if len(stage.leads_to) > 1 else ""
    return Box([Part(titles, targets) for targets, titles in alike.items()], heading)


def _caption(edition: Edition, found: Flow, *, names_boxes: bool) -> Iterator[str]:
    say = edition.say
    yield say(
        "An arrow leads from a move to what can come next. The rules say when it does, and which of the moves in"
        " a frame are open. The diagram is read off {moves} moves of simulated play, so a rare way may be missing.",
        moves=found.moves,
    )
    if settings := game_settings(edition, edition.rules):
        yield say("Those games were for {settings}.", settings=settings)
    if names_boxes:
        yield say("Where there is no room for an arrow, a letter names the box that it leads to.")
    if all(stage.leads_to for stage in found.stages):
        yield say("None of the simulated games came to an end.")
    met = {action for stage in found.stages for action in stage.leads_to}
    if unmet := [_title(edition, each) for each in edition.spec.actions if each not in met]:
        yield say("These moves never came up: {moves}.", moves=", ".join(unmet))
