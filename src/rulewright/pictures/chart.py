"""A flow chart in one column, which fits a phone however many boxes it has.

Arrows enter a box from above. Those that skip ahead run down lanes on the right, and those that go back run up lanes
on the left. All the arrows to one box share a lane.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil
from textwrap import wrap
from typing import NamedTuple, TypeAlias

from rulewright.pictures.ink import Drawing, element, lettering, points

_WIDTH, _LETTERS, _TYPE, _LINE, _PAD, _GAP = 224, 31, 13, 17, 5, 28
_LANES, _LANE, _BEND = 5, 10, 5
#: What fits on a page.
_TALLEST = 840
_GREY, _PAPER = "#7d8187", "#f6f3ea"
_LEFT, _RIGHT = -1, 1

#: A side of the column, and the box that a lane on that side leads to.
Way: TypeAlias = tuple[int, int]
Point: TypeAlias = tuple[float, float]


class Part(NamedTuple):
    """Entries that lead to the same boxes, which are given by their places in the column."""

    entries: Sequence[str]
    targets: frozenset[int]


class Box(NamedTuple):
    parts: Sequence[Part]
    #: A box with a heading has a frame round its parts.
    heading: str = ""
    is_terminal: bool = False


class Chart(NamedTuple):
    #: From top to bottom. There are several if the chart is taller than a page.
    sheets: list[Drawing]
    #: Whether lanes ran out, so that some arrows are written as the name of their box.
    names_boxes: bool


def chart(boxes: Sequence[Box], name: Callable[[int], str]) -> Chart:
    """`name` gives the box in a place a short name, in case it needs one."""
    boxes = [
        box._replace(parts=sorted(box.parts, key=lambda part: at + 1 in part.targets))
        for at, box in enumerate(boxes)
    ]
    ways = [[_ways(at, box, part) for part in box.parts] for at, box in enumerate(boxes)]
    lanes = _lanes(ways)
    crowded_out = {way for box in ways for part in box for way in part if way[0] and way not in lanes}
    named = {target for _, target in crowded_out}
    column, tops = Drawing(_WIDTH, -_GAP), list[float]()
    exits: list[tuple[Way, float, float]] = []
    for at, box in enumerate(boxes):
        tops.append(top := column.height + _GAP)
        heading = " · ".join(filter(None, (name(at) if at in named else "", box.heading)))
        inset, y = (_PAD, top + _LINE + _PAD) if heading else (0.0, top)
        for part, own_ways in zip(box.parts, ways[at], strict=True):
            written = ", ".join(name(way[1]) for way in own_ways if way in crowded_out)
            entries = [*part.entries, f"→ {written}"] if written else part.entries
            drawn = _part(entries, _WIDTH - 2 * inset, is_terminal=box.is_terminal)
            column.include(drawn, inset, y)
            exits += [(way, inset, y + drawn.height / (2 if way[0] else 1)) for way in own_ways]
            y += drawn.height + inset
        if heading:
            column.include(_frame(heading, y - top), 0, top)
        column.height = y
    for way, inset, y in exits:
        if way not in crowded_out:
            side, target = way
            column.put(_arrow(_course(side, lanes.get(way, 0), inset, y, tops[target])), 0, 0)
    margin = (max(lanes.values(), default=0) + 1) * _LANE + _PAD
    return Chart(_sheets(column, margin, tops), bool(named))


def _ways(at: int, box: Box, part: Part) -> list[Way]:
    """An arrow from the foot of a box to the next one goes straight down, on neither side."""
    return [
        (_LEFT if target <= at else 0 if target == at + 1 and part is box.parts[-1] else _RIGHT, target)
        for target in sorted(part.targets)
    ]


def _lanes(ways: list[list[list[Way]]]) -> dict[Way, int]:
    """The lane of each way that there is room for, counted outwards. Short ways get the inner ones."""
    # Box n is stretch 2n of the column, and the gap above it is 2n - 1.
    ends: dict[Way, list[int]] = {}
    for at, box in enumerate(ways):
        for side, target in (way for part in box for way in part if way[0]):
            ends.setdefault((side, target), [2 * target - 1]).append(2 * at)
    spans = {way: range(min(each), max(each) + 1) for way, each in ends.items()}
    lanes: dict[Way, int] = {}
    taken: set[tuple[int, int, int]] = set()
    for way in sorted(spans, key=lambda way: len(spans[way])):
        for lane in range(_LANES):
            if taken.isdisjoint(needed := {(way[0], lane, stretch) for stretch in spans[way]}):
                lanes[way] = lane
                taken |= needed
                break
    return lanes


def _part(entries: Sequence[str], width: float, *, is_terminal: bool) -> Drawing:
    lines = [
        (line, 2 * _PAD if number else 0)
        for each in entries
        for number, line in enumerate(wrap(each, _LETTERS))
    ]
    drawing = Drawing(width, len(lines) * _LINE + 2 * _PAD)
    look = {"rx": _LINE / 2 + _PAD if is_terminal else 4, "fill": _PAPER, "stroke": _GREY}
    drawing.put(element("rect", "", "plain", width=width, height=drawing.height, **look), 0, 0)
    for number, (line, indent) in enumerate(lines):
        x, anchor = (width / 2, "middle") if is_terminal else (_PAD + 2 + indent, "start")
        text = lettering(line, _TYPE, anchor=anchor, fit=width - 2 * _PAD - indent, bold=is_terminal)
        drawing.put(text, x, _PAD + (number + 0.5) * _LINE)
    return drawing


def _frame(heading: str, height: float) -> Drawing:
    look = {"rx": 7, "fill": "none", "stroke": _GREY, "stroke_dasharray": "3 3"}
    title = lettering(heading, _TYPE - 2, anchor="start", fit=_WIDTH - 4 * _PAD, bold=True)
    frame = Drawing(_WIDTH, height).put(element("rect", width=_WIDTH, height=height, **look), 0, 0)
    return frame.put(title, 2 * _PAD, _LINE / 2 + 3)


def _course(side: int, lane: int, inset: float, y: float, top: float) -> list[Point]:
    """The corners of an arrow from a part at the height `y` to the box whose top is at `top`."""
    middle = _WIDTH / 2
    if not side:
        return [(middle, y), (middle, top)]
    start, out, entry = (middle + side * (middle + more) for more in (-inset, (lane + 1) * _LANE, -3 * _LANE))
    above = top - _GAP * 0.6
    return [(start, y), (out, y), (out, above), (entry, above), (entry, top)]


def _arrow(course: list[Point]) -> str:
    """Its corners are cut, which tells a line that joins a lane from one that crosses it."""
    corners: list[Point] = []
    for (x1, y1), (x2, y2) in pairwise(course):
        dx, dy = (_BEND * ((b > a) - (b < a)) for a, b in ((x1, x2), (y1, y2)))
        corners += [(x1 + dx, y1 + dy) if corners else (x1, y1), (x2 - dx, y2 - dy)]
    x, y = course[-1]
    line = element("polyline", points=points(corners), fill="none", stroke=_GREY, stroke_width=1.5)
    return line + element("polygon", points=points([(x - 4, y - 8), (x + 4, y - 8), (x, y)]), fill=_GREY)


def _sheets(column: Drawing, margin: float, tops: list[float]) -> list[Drawing]:
    """The column, cut into like lengths. A lane runs on from the foot of one sheet to the head of the next."""
    texts = {part for part in column.parts if part[0].startswith("<text")}
    between_boxes = [top - _GAP + _PAD for top in tops]
    between_lines = [y - _LINE / 2 for _, _, y in texts]
    cuts = [0.0]
    while (rest := column.height - cuts[-1]) > _TALLEST:
        ideal = cuts[-1] + rest / ceil(rest / _TALLEST)
        near = [y for y in between_boxes if ideal - _TALLEST / 4 < y <= cuts[-1] + _TALLEST]
        cuts.append(min(near or between_lines, key=lambda y: abs(y - ideal)))
    return [
        Drawing(
            column.width + 2 * margin,
            bottom - top,
            [
                (svg, x + margin, y - top)
                for svg, x, y in column.parts
                if top < y < bottom or (svg, x, y) not in texts
            ],
        )
        for top, bottom in pairwise([*cuts, column.height])
    ]
