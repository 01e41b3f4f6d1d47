"""The diagram of what follows what. It is read off played games, since a spec need not name its phases."""

from random import Random

import networkx as nx

from rulewright.book.edition import Edition
from rulewright.pictures.ink import Drawing, document, element, lettering, points, text_width
from rulewright.run.playing import UNIFORM, play, random_style
from rulewright.run.rules import Rules

FLOW_GAMES = 60
_LONGEST = 600
_START, _END = "<start>", "<end>"
_ROW, _GAP, _LANE, _TYPE = 26, 20, 16, 13
_GREY = "#85888d"


def flow_of(rules: Rules) -> tuple[list[list[str]], set[tuple[str, str]]]:
    """The actions, grouped where they were legal together, and which was legal after which."""
    together: nx.Graph[str] = nx.Graph()
    follows: set[tuple[str, str]] = set()
    random = Random(0)
    for game in range(FLOW_GAMES):
        played = play(rules, random_style(rules.spec, random) if game % 2 else UNIFORM, random, _LONGEST)
        for action, state in [(_START, rules.opening()), *((move.action, state) for move, state in played)]:
            legal = {move.action for move in rules.legal_moves(state)}
            legal |= set() if rules.winners(state) is None else {_END}
            follows |= {(action, each) for each in legal}
            nx.add_path(together, sorted(legal))
    order = [_START, *rules.spec.actions, _END]
    together.add_nodes_from([_START, _END])
    groups = [sorted(each, key=order.index) for each in nx.connected_components(together)]
    return sorted(groups, key=lambda group: order.index(group[0])), follows


def flow_diagram(edition: Edition) -> tuple[str, list[str]]:
    """The diagram, and the names of the actions that are not in it because they were never legal.

    It is a column of boxes. Arrows down run on the right and arrows up on the left, in one lane for each box.
    """
    groups, follows = flow_of(edition.rules)
    names = {_START: edition.say("Start"), _END: edition.say("End")} | {
        name: f"{edition.numbers[each.rule]} {edition.rule_title(each.rule)}"
        for name, each in edition.spec.actions.items()
    }
    box_of = {name: number for number, group in enumerate(groups) for name in group}
    tops = [sum(len(each) * _ROW + _GAP for each in groups[:number]) for number in range(len(groups))]
    middle = {name: tops[box_of[name]] + (groups[box_of[name]].index(name) + 0.5) * _ROW for name in box_of}
    arrows = sorted({(source, box_of[target]) for source, target in follows})
    straight = [(source, box) for source, box in arrows if box and groups[box - 1][-1] == source]
    down = sorted({box for source, box in arrows if box > box_of[source] and (source, box) not in straight})
    up = sorted({box for source, box in arrows if box <= box_of[source]}, reverse=True)
    left = (len(up) + 1) * _LANE
    width = max(text_width(names[each], _TYPE) for each in box_of) + 2 * _LANE
    drawing = Drawing(left + width + (len(down) + 1) * _LANE, tops[-1] + _ROW)

    def arrow(*corners: tuple[float, float]) -> None:
        x, y = corners[-1]
        line = element("polyline", points=points(corners), fill="none", stroke=_GREY, stroke_width=1.5)
        drawing.put(line, 0, 0).put(element("polygon", points="-4,-7 4,-7 0,0", fill=_GREY), x, y)

    for source, box in arrows:
        top, y = tops[box], middle[source]
        if (source, box) in straight:
            arrow((left + width / 2, top - _GAP), (left + width / 2, top))
            continue
        if box > box_of[source]:
            side, lane, entry = (
                left + width,
                left + width + (down.index(box) + 1) * _LANE,
                left + width - _LANE,
            )
        else:
            side, lane, entry = left, left - (up.index(box) + 1) * _LANE, left + _LANE
        arrow((side, y), (lane, y), (lane, top - _GAP * 0.65), (entry, top - _GAP * 0.65), (entry, top))
        drawing.put(element("circle", r=2.5, fill=_GREY), lane, y)
    for group, top in zip(groups, tops, strict=True):
        corner = _ROW / 2 if group[0] in (_START, _END) else 4
        frame = element(
            "rect",
            "",
            "plain",
            width=width,
            height=len(group) * _ROW,
            rx=corner,
            fill="#f6f3ea",
            stroke=_GREY,
        )
        drawing.put(frame, left, top)
        for name in group:
            drawing.put(lettering(names[name], _TYPE), left + width / 2, middle[name])
    return document(drawing, edition.say("The flow of play")), [
        names[each] for each in names if each not in box_of
    ]
