"""The elements that pages are made of. Text only ever enters them as text, and is never parsed as markup."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from docutils import nodes

Content: TypeAlias = "str | nodes.Node | Iterable[Content] | None"


class picture(nodes.General, nodes.Element):
    """An `svg`, with its caption as children."""


class fold(nodes.General, nodes.Element):
    """Details behind a `summary`. On paper, those with a `heading` go to the back of the book."""


class stepper(nodes.General, nodes.Element):
    """A game to step through: its `frames` by move, the `labels` of its controls, and stills for paper as children.

    Its captions are the items of the list of the kind "story" in the same section.
    """


class link(nodes.Inline, nodes.TextElement):
    """A reference to the `target` id anywhere in the same book. The directive turns it into Sphinx's own."""


def flat(*content: Content) -> list[nodes.Node]:
    found: list[nodes.Node] = []
    for each in content:
        if isinstance(each, nodes.Node):
            found.append(each)
        elif isinstance(each, str):
            found += [nodes.Text(each)] if each else []
        elif each is not None:
            found += flat(*each)
    return found


def joined(items: Iterable[Content], separator: str = ", ") -> list[nodes.Node]:
    return flat(*((separator if index else None, each) for index, each in enumerate(items)))


def paragraph(*content: Content, kind: str = "") -> nodes.paragraph:
    return nodes.paragraph("", "", *flat(*content), classes=_classes(kind))


def span(*content: Content, kind: str) -> nodes.inline:
    return nodes.inline("", "", *flat(*content), classes=_classes(kind))


def strong(*content: Content) -> nodes.strong:
    return nodes.strong("", "", *flat(*content))


def anchor(id: str, text: str) -> nodes.strong:
    """A word that links can lead to."""
    return nodes.strong("", text, ids=[id])


def code(text: str) -> nodes.literal:
    return nodes.literal(text, text)


def formula(text: str) -> nodes.literal_block:
    return nodes.literal_block(text, text, language="python", force=True)


def link_to(target: str, text: str) -> link:
    return link("", text, target=target)


def section(id: str, title: Content, *content: Content) -> nodes.section:
    return nodes.section("", nodes.title("", "", *flat(title)), *flat(*content), ids=[id])


def group(*content: Content, kind: str) -> nodes.container:
    return nodes.container("", *flat(*content), classes=_classes(kind))


def box(title: str, *content: Content, kind: str, id: str = "") -> nodes.container:
    made = group(paragraph(title, kind="heading"), *content, kind=f"box {kind}")
    made["ids"] = [id] if id else []
    return made


def folded(summary: str, *content: Content, heading: str = "") -> fold:
    return fold("", *flat(*content), summary=summary, heading=heading)


def figure(svg: str, *caption: Content, is_large: bool = False) -> picture:
    """On paper, one that `is_large` has its type nearly as large as the text."""
    return picture("", *flat(*caption), svg=svg, is_large=is_large)


def bullets(items: Iterable[Content]) -> nodes.bullet_list:
    return nodes.bullet_list("", *(nodes.list_item("", *_blocks(each)) for each in items))


def numbered(items: Iterable[Content], *, start: int = 1, kind: str = "") -> nodes.enumerated_list:
    entries = (nodes.list_item("", *_blocks(each)) for each in items)
    return nodes.enumerated_list("", *entries, enumtype="arabic", start=start, classes=_classes(kind))


def table(headings: Sequence[str], rows: Iterable[Sequence[Content]], *, kind: str = "") -> nodes.table:
    def row(cells: Sequence[Content]) -> nodes.row:
        return nodes.row("", *(nodes.entry("", *_blocks(each)) for each in cells))

    columns = [nodes.colspec(colwidth=1) for _ in headings]
    head = [nodes.thead("", row(headings))] if any(headings) else []
    body = nodes.tgroup("", *columns, *head, nodes.tbody("", *map(row, rows)), cols=len(headings))
    return nodes.table("", body, classes=["colwidths-auto", *_classes(kind)])


def _blocks(content: Content) -> list[nodes.Node]:
    found = flat(content)
    return [paragraph(found)] if all(isinstance(each, nodes.Text | nodes.Inline) for each in found) else found


def _classes(kind: str) -> list[str]:
    return [f"rw-{each}" for each in kind.split()]
