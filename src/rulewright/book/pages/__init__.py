"""The parts of a rulebook, each a function from an edition to one section."""

from collections.abc import Callable

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.pages import front, game, quick, reference, rules, rulings, theorems

#: In the order of the book.
PARTS: dict[str, Callable[[Edition], nodes.section]] = {
    "front": front.front,
    "rules": rules.rules,
    "game": game.game,
    "rulings": rulings.rulings,
    "glossary": reference.glossary,
    "theorems": theorems.theorems,
    "sources": reference.sources,
    "quick": quick.quick,
}
