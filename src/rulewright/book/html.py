"""The book's own elements in HTML."""

import json
from collections.abc import Callable
from html import escape

from docutils import nodes
from sphinx.writers.html5 import HTML5Translator

from rulewright.book.nodes import fold, picture, stepper


def visit_picture(writer: HTML5Translator, node: picture) -> None:
    writer.body.append(f'<figure class="rw-picture">{node["svg"]}<figcaption>')


def depart_picture(writer: HTML5Translator, node: picture) -> None:
    writer.body.append("</figcaption></figure>\n")


def visit_fold(writer: HTML5Translator, node: fold) -> None:
    writer.body.append(f'<details class="rw-fold"><summary>{escape(node["summary"])}</summary>\n')


def depart_fold(writer: HTML5Translator, node: fold) -> None:
    writer.body.append("</details>\n")


def visit_stepper(writer: HTML5Translator, node: stepper) -> None:
    """The controls, and the frames as data for `stepper.js`. Without scripts, the pictures for paper are shown."""
    # Successive frames share nearly all their lines, so each line is stored once.
    lines: dict[str, int] = {}
    frames = [
        {
            key: [lines.setdefault(line, len(lines)) for line in text.split("\n")]
            for key, text in frame.items()
        }
        for frame in node["frames"].values()
    ]
    data = json.dumps(
        {"lines": list(lines), "frames": frames, "moves": list(node["frames"])}, separators=(",", ":")
    ).replace("<", "\\u003c")
    label = {key: escape(text) for key, text in node["labels"].items()}
    buttons = "".join(
        f'<button type="button" name="{key}">{label[key]}</button>'
        for key in ("first", "back", "next", "last")
    )
    writer.body.append(
        f'<div class="rw-stepper" hidden><script type="application/json">{data}</script>'
        f'<p class="rw-aside">{escape(node["hint"])}</p>'
        f'<div class="rw-controls">{buttons}'
        f'<input type="range" min="0" max="{len(frames) - 1}" value="0" aria-label="{label["slider"]}"></div>'
        '<div class="rw-scene"><figure class="rw-picture"></figure><div class="rw-caption">'
        '<div aria-live="polite"><p class="rw-count"></p><div class="rw-told"></div></div>'
        f'<details class="rw-fold"><summary>{label["rules"]}</summary><div class="rw-sentences"></div></details>'
        "</div></div></div><noscript>"
    )


def depart_stepper(writer: HTML5Translator, node: stepper) -> None:
    writer.body.append("</noscript>\n")


VISITORS: dict[type[nodes.Element], tuple[Callable[..., None], Callable[..., None]]] = {
    picture: (visit_picture, depart_picture),
    fold: (visit_fold, depart_fold),
    stepper: (visit_stepper, depart_stepper),
}
