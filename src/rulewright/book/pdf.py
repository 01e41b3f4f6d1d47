"""A resolved Sphinx document as a PDF, set by Typst. `rulebook.typ` has the layout.

Everything is written in Typst's code mode, and all text as string literals, so none of it can be taken for markup.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import typst
from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import fold, picture, stepper

_MOST_LISTED = 10


def as_typst(edition: Edition, document: nodes.document, layout: str) -> str:
    writer = _Writer(document)
    body = writer.children(document)
    settings = {
        "title": _string(edition.title),
        "lang": _string(edition.lang.partition("_")[0]),
        "contents": _string(edition.say("Contents")),
        "appendix": _string(edition.say("Background to the rules and claims")),
        "notes": _array(writer.notes),
    }
    arguments = ", ".join(f"{name}: {value}" for name, value in settings.items())
    return f"{Path(__file__).with_name('rulebook.typ').read_text(encoding='utf-8')}\n#{layout}({arguments}, {body})"


def as_pdf(source: str) -> bytes:
    return typst.compile(source.encode())


def font_problems(text: str) -> Iterator[str]:
    """Typst prints a box for a character that no font has, and warns of nothing. Only in PDF/A is it an error."""
    compiler = typst.Compiler()

    def is_printable(character: str) -> bool:
        probe = f"#set document(date: datetime.today())\n#{_string(character)}"
        try:
            compiler.compile(probe.encode(), format="pdf", pdf_standards=["a-2b"])
        except typst.TypstError:
            return False
        return True

    if lacking := [each for each in sorted(set(text)) if not (each.isascii() or is_printable(each))]:
        listed = ", ".join(f"{each} (U+{ord(each):04X})" for each in lacking[:_MOST_LISTED])
        more = f" and {len(lacking) - _MOST_LISTED} more" if lacking[_MOST_LISTED:] else ""
        yield f"no font on this machine has {listed}{more}, so the PDF shows a box there. Install a font that has."


def _string(text: str) -> str:
    return (
        '"' + "".join(f"\\u{{{ord(each):x}}}" if each in '\\"' or each < " " else each for each in text) + '"'
    )


def _array(items: Iterable[str]) -> str:
    return f"({''.join(f'{each}, ' for each in items)})"


def _beside(node: nodes.Node, offset: int) -> nodes.Node | None:
    siblings = node.parent.children
    position = siblings.index(node) + offset
    return siblings[position] if 0 <= position < len(siblings) else None


def _is_pair(node: nodes.Node | None) -> bool:
    return isinstance(node, nodes.container) and "rw-pair" in node["classes"]


def _leads(node: nodes.Node) -> str:
    """Whether a picture comes next, as a Typst value."""
    following = _beside(node, 1)
    return str(isinstance(following, picture | stepper) or _is_pair(following)).lower()


def _continues(node: nodes.Node | None) -> bool:
    """Whether this is a list whose first items are in the fold before it."""
    return isinstance(node, nodes.enumerated_list) and isinstance(_beside(node, -1), fold)


class _Writer:
    def __init__(self, document: nodes.document) -> None:
        self._ids = {id for node in document.findall(nodes.Element) for id in node["ids"]}
        self._depth = 0
        #: The folds that go to the back of the book.
        self.notes: list[str] = []

    def children(self, node: nodes.Element) -> str:
        return f"run({', '.join(map(self._node, node.children))})"

    def _each(self, found: Iterable[nodes.Element]) -> str:
        return _array(map(self.children, found))

    def _node(self, node: nodes.Node) -> str:
        if not isinstance(node, nodes.Element):
            return _string(node.astext())
        kinds = _array(_string(each.removeprefix("rw-")) for each in node["classes"])
        match node:
            case nodes.section():
                self._depth += 1
                content = self.children(node)
                self._depth -= 1
                return content
            case nodes.title():
                return f"titled({self._depth}, {_string(node.parent['ids'][0])}, {self.children(node)})"
            case nodes.paragraph():
                return f"para({kinds}, {self.children(node)}, leads: {_leads(node)})"
            case nodes.literal_block():
                return f"formula({_string(node.astext())})"
            case nodes.literal():
                return f"box(raw({_string(node.astext())}))"
            case nodes.strong() if node["ids"]:
                return f"anchored({_string(node['ids'][0])}, {self.children(node)})"
            case nodes.strong():
                return f"strong({self.children(node)})"
            case nodes.reference() if node.get("refid") in self._ids:
                return f"refer({_string(node['refid'])}, {self.children(node)})"
            case nodes.inline():
                return f"marked({kinds}, {self.children(node)})"
            case nodes.bullet_list():
                return f"list(..{self._each(node.findall(nodes.list_item))})"
            case fold() if _continues(_beside(node, 1)):
                return "none"
            case nodes.enumerated_list() if "rw-story" in node["classes"]:
                return f"story({node['start']}, {self._each(node.findall(nodes.list_item))})"
            case nodes.enumerated_list():
                # On paper nothing is folded away, so a list and its folded beginning are one.
                parts = [_beside(node, -1), node] if _continues(node) else [node]
                items = [item for part in parts if part for item in part.findall(nodes.list_item)]
                return f"moves({items[0].parent['start']}, {self._each(items)}, leads: {_leads(node)})"
            case nodes.table():
                rows = _array(self._each(row.findall(nodes.entry)) for row in node.findall(nodes.row))
                return f"tabulated({kinds}, {str(any(node.findall(nodes.thead))).lower()}, {rows})"
            case picture():
                large = str(node["is_large"]).lower()
                return f"picture({_string(node['svg'])}, {self.children(node)}, large: {large})"
            case stepper():
                return f"side-by-side({_array(map(self._node, node.children))})"
            case nodes.container() if _is_pair(node):
                return f"side-by-side({_array(map(self._node, node.children))})"
            case nodes.container():
                return f"grouped({kinds}, {self.children(node)})"
            case fold() if node["heading"]:
                self.notes.append(
                    _array([_string(node.parent["ids"][0]), _string(node["heading"]), self.children(node)])
                )
                return "none"
        return self.children(node)
