"""The diagram of what follows what. It is read off played games, since a spec need not name its phases."""

from random import Random

import networkx as nx

from rulewright.book.edition import Edition
from rulewright.pictures.ink import Drawing, document, element, lettering, text_width
from rulewright.run.playing import UNIFORM, play, random_style
from rulewright.run.rules import Rules

FLOW_GAMES = 60
_LONGEST = 600
_START, _END = "<start>", "<end>"
_ROW, _GAP, _ARROW, _TYPE = 26, 10, 24, 13
_GREY, _PAPER = "#85888d", "#f6f3ea"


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

    It is a column of boxes with letters. Each move points to the letters of the boxes that can follow it, since
    lines from box to box would run into each other in all but the simplest games.
    """
    groups, follows = flow_of(edition.rules)
    names = {_START: edition.say("Start"), _END: edition.say("End")} | {
        name: f"{edition.numbers[each.rule]} {edition.rule_title(each.rule)}"
        for name, each in edition.spec.actions.items()
    }
    box_of = {name: number for number, group in enumerate(groups) for name in group}
    marks = [
        names[_END] if _END in group else edition.words.column(at - 1) for at, group in enumerate(groups)
    ]
    left = _ROW + _GAP / 2
    width = max(text_width(names[each], _TYPE) for each in box_of) + 2 * _GAP
    drawing, top = Drawing(left + width, 0), 0
    for group, mark in zip(groups, marks, strict=True):
        if group == [_END]:
            continue
        height, is_start = len(group) * _ROW, group == [_START]
        corner = _ROW / 2 if is_start else 4
        frame = element("rect", "", "plain", width=width, height=height, rx=corner, fill=_PAPER, stroke=_GREY)
        drawing.put(frame, left, top)
        if not is_start:
            drawing.put(lettering(mark, _TYPE + 3, bold=True), _ROW / 2, top + height / 2)
        for row, name in enumerate(group):
            y = top + (row + 0.5) * _ROW
            drawing.put(lettering(names[name], _TYPE, anchor="start"), left + _GAP, y)
            if boxes := sorted({box_of[target] for source, target in follows if source == name}):
                pointer = _pointer(", ".join(marks[each] for each in boxes))
                drawing.include(pointer, left + width, y)
                drawing.width = max(drawing.width, left + width + pointer.width)
        drawing.height, top = top + height, top + height + _GAP
    unmet = [names[each] for each in names if each not in box_of]
    return document(drawing, edition.say("The flow of play")), unmet


def _pointer(text: str) -> Drawing:
    """An arrow to the right, and where it leads."""
    drawing = Drawing(_ARROW + _GAP / 2 + text_width(text, _TYPE + 1), _ROW)
    drawing.put(element("line", x2=_ARROW - 6, stroke=_GREY, stroke_width=1.5), 0, 0)
    drawing.put(element("polygon", points="-7,-4 -7,4 0,0", fill=_GREY), _ARROW, 0)
    return drawing.put(lettering(text, _TYPE, anchor="start", bold=True), _ARROW + _GAP / 2, 0)
