"""Outside its folds, a German book has no English and no name from the code."""

import re

import pytest
from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import fold, picture
from rulewright.book.pages import PARTS
from rulewright.prove import Verdict

#: Words that any English sentence has, flags, and names with an underscore or in capitals.
FOREIGN = re.compile(
    r"\b(?:the|of|and|is|are|for|with|to|not|each|players?|until)\b|--\w+|\w_\w|\b[A-Z]{4,}\b"
)
PROPER_NAMES = re.compile(r"SPIELEREI|naotake51\S*")


def running_text(node):
    if isinstance(node, fold):
        return node["summary"]
    if isinstance(node, nodes.Text):
        return node.astext()
    labels = re.findall(r">([^<]+)</(?:text|title)>", node["svg"]) if isinstance(node, picture) else []
    return " ".join([*labels, *map(running_text, node.children)])


def verdicts_of_every_kind(spec):
    """Made up, so that each sentence about a verdict occurs."""
    last = list(spec.parameters)[-1]
    kinds = [
        {"outcome": "proved"},
        {"outcome": "proved", "fixed": {last: 4}, "unplayed": tuple(spec.actions)},
        {"outcome": "undecided", "reason": "the solver ran out of time"},
        {"outcome": "refuted"},
    ]
    return [
        Verdict(
            each, scope="", released_by=tuple(spec.actions) if each.until else (), **kinds[at % len(kinds)]
        )
        for at, each in enumerate(spec.theorems.values())
    ]


@pytest.mark.parametrize(
    ("game", "params", "readings"),
    [
        ("fresh_fish", {"neutrals": 9}, {"setup-check": "skipped"}),
        ("medici", {"track": 5}, {"bonus": "instead"}),
    ],
)
def test_a_german_book_is_german_throughout(request, game, params, readings):
    spec = request.getfixturevalue(game)
    edition = Edition(spec, params, readings, "de", verdicts_of_every_kind(spec), is_draft=True)
    text = PROPER_NAMES.sub("", " ".join(running_text(part(edition)) for part in PARTS.values()))
    assert FOREIGN.findall(text) == []
    ids = {*spec.theorems, *spec.rules, *spec.rulings, *spec.clauses, *spec.parameters, *spec.actions}
    assert ids & set(re.findall(r"[\w-]+", text)) == set()
