"""What the search looks through. It is read off the finished pages, so it has the very sentences that they have."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from docutils import nodes
from sphinx.environment import BuildEnvironment

from rulewright.book.edition import Edition
from rulewright.book.nodes import fold, picture, stepper
from rulewright.book.relations import rulings_of
from rulewright.semantics.codec import Json

#: In the order of the results. The whole game and the quick reference only repeat the rules.
_PAGES = ("rules", "rulings", "glossary", "index", "theorems", "sources")
#: Moves, figures and remarks on the book use the game's words without saying anything about them.
_UNSEARCHED = {"rw-moves", "rw-figures", "rw-aside", "rw-on-screen"}


@dataclass
class _Place:
    """Something with an address: a rule, an example, a ruling, a term."""

    url: str
    title: str
    is_example: bool
    texts: list[str] = field(default_factory=list)
    #: The sentences in it that come from a ruling.
    ruled: list[str] = field(default_factory=list)
    #: The addresses of the rulings that concern it. What finds one of them finds this too.
    rulings: list[str] = field(default_factory=list)


def search_index(edition: Edition, env: BuildEnvironment) -> Json:
    pages = {page: _places(page, env.get_doctree(page)) for page in _PAGES}
    for id, rule in edition.spec.rules.items():
        rulings = (pages["rulings"][f"ruling-{each}"] for each in rulings_of(edition.spec, rule))
        pages["rules"][f"rule-{id}"].rulings = [each.url for each in rulings]
    return [
        {"title": env.titles[page].astext(), "places": [asdict(each) for each in places.values()]}
        for page, places in pages.items()
    ]


def _places(page: str, doctree: nodes.document) -> dict[str, _Place]:
    """Each text belongs to the nearest element round it that has an id, and the first text there is its title."""
    places: dict[str, _Place] = {}
    for id, block in _blocks(doctree, ""):
        if id not in places:
            places[id] = _Place(f"{page}.html#{id}", _text(block), is_example=id.startswith("example-"))
        else:
            places[id].texts.append(_text(block))
            places[id].ruled += (each.astext() for each in block.findall(nodes.inline) if _is_ruled(each))
    return places


def _blocks(node: nodes.Element, id: str) -> Iterator[tuple[str, nodes.TextElement]]:
    if isinstance(node, fold | picture | stepper) or _UNSEARCHED.intersection(node["classes"]):
        return
    # A term's id is on its headword, and stands for its whole row.
    holders = node.findall(nodes.Element) if isinstance(node, nodes.row) else [node]
    id = next((each["ids"][0] for each in holders if each["ids"]), id)
    if isinstance(node, nodes.TextElement):
        yield id, node
        return
    for child in node.children:
        if isinstance(child, nodes.Element):
            yield from _blocks(child, id)


def _text(block: nodes.TextElement) -> str:
    """A tag such as "standard" is no part of the sentence beside it."""
    pieces = (each.astext() for each in block.findall(nodes.Text) if "rw-tag" not in each.parent["classes"])
    return " ".join("".join(pieces).split())


def _is_ruled(node: nodes.inline) -> bool:
    return not {"rw-ruled", "rw-house-rule"}.isdisjoint(node["classes"])
