"""The little of SVG that pictures need. Elements carry their colours for paper, and classes for a dark page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from typing import Self
from unicodedata import east_asian_width

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BORDER = 3


@dataclass
class Drawing:
    """Elements in a box, each with the place of its origin."""

    width: float
    height: float
    parts: list[tuple[str, float, float]] = field(default_factory=list)

    def put(self, svg: str, x: float, y: float) -> Self:
        self.parts.append((svg, x, y))
        return self

    def include(self, other: "Drawing", left: float, top: float) -> Self:
        self.parts += [(svg, left + x, top + y) for svg, x, y in other.parts]
        return self


def _number(value: object) -> str:
    return f"{round(value, 1) + 0:g}" if isinstance(value, float) else str(value)


def _escaped(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", text).replace("\n", " "))


def element(tag: str, text: str = "", kind: str | None = None, /, **attributes: object) -> str:
    given = {name.replace("_", "-"): value for name, value in attributes.items()} | {"class": kind}
    written = "".join(
        f' {name}="{_escaped(_number(each))}"' for name, each in given.items() if each is not None
    )
    return f"<{tag}{written}>{_escaped(text)}</{tag}>" if text else f"<{tag}{written}/>"


def points(corners: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in corners)


def text_width(text: str, size: float) -> float:
    """A little more than Arial needs, since the reader's font is not known."""

    def width(letter: str) -> float:
        if letter in " .,:;'|!fijlrt":
            return 0.32
        if letter in "mwMW" or east_asian_width(letter) == "W":
            return 0.95
        return 0.72 if letter.isupper() else 0.58

    return size * sum(map(width, text))


def lettering(
    text: str,
    size: float,
    *,
    anchor: str = "middle",
    y: float = 0,
    fit: float | None = None,
    fill: str | None = None,
    kind: str | None = None,
    bold: bool = False,
) -> str:
    """Text whose middle line passes through `y`. It shrinks to the width `fit`, and takes the page's ink."""
    if fit is not None and text:
        size = min(size, fit / text_width(text, 1))
    return element(
        "text",
        text,
        kind if fill else "ink",
        y=y + size * 0.35,
        font_size=size,
        text_anchor=anchor,
        fill=fill or "#222",
        font_weight="bold" if bold else None,
    )


def document(drawing: Drawing, title: str) -> str:
    """One element a line, so that pictures of one game share most of their lines."""
    width, height = round(drawing.width + 2 * _BORDER), round(drawing.height + 2 * _BORDER)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}"'
            f' viewBox="-{_BORDER} -{_BORDER} {width} {height}"'
            ' font-family="Arial, Helvetica, Liberation Sans, sans-serif">',
            element("title", title),
            *(
                f'<g transform="translate({_number(x)} {_number(y)})">{svg}</g>'
                for svg, x, y in drawing.parts
            ),
            "</svg>",
        ]
    )


def width_of(svg: str) -> int:
    """That of a `document`."""
    return int(svg.partition(' width="')[2].partition('"')[0])
