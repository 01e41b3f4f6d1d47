"""The pages for looking things up: the glossary and the sources."""

from collections.abc import Iterator
from unicodedata import normalize

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.glossary import Term, forms_of
from rulewright.book.nodes import Content, anchor, joined, paragraph, section, table
from rulewright.book.pages.common import parameter_title, standing, tag
from rulewright.book.relations import rulings_of
from rulewright.semantics.words import capitalised


def glossary(edition: Edition) -> nodes.section:
    def headword(term: Term) -> str:
        return capitalised(forms_of(edition.translation(term.forms, term.forms_context))[0])

    # Ä sorts with A.
    terms = sorted(edition.terms, key=lambda term: normalize("NFD", headword(term)).casefold())
    rows: Iterator[list[Content]] = (
        [
            anchor(each.id, headword(each)),
            edition.linked(edition.text(each.context, each.text), {*terms} - {each}),
        ]
        for each in terms
    )
    empty = paragraph(edition.say("The game explains no terms of its own."))
    return section(
        "glossary", edition.say("Glossary"), table(["", ""], rows, kind="terms") if terms else empty
    )


def sources(edition: Edition) -> nodes.section:
    say = edition.say
    return section(
        "sources",
        say("Sources"),
        edition.paragraphs("game", edition.spec.credits),
        section("facts", say("Facts from elsewhere"), _facts(edition)),
        section("clauses", say("The original rules, clause by clause"), _clauses(edition)),
    )


def _facts(edition: Edition) -> Iterator[Content]:
    say, spec = edition.say, edition.spec
    rows: list[list[Content]] = []
    for name, each in spec.parameters.items():
        if each.standing != "rules":
            source = None if name in edition.house_params else edition.text(f"parameter {name}", each.source)
            rows.append([parameter_title(edition, each), [standing(edition, each), " ", source]])
    for id, rule in spec.rules.items():
        if rule.source:
            source = edition.text(f"rule {id}", rule.source)
            rows.append([edition.rule_link(id), [tag(say("secondary source"), "secondary"), " ", source]])
    yield paragraph(
        say(
            "A fact comes from the original rules, or from a secondary source, or is assumed. This table"
            " lists the last two kinds. The reasons for the rulings name their own sources."
        )
    )
    yield (
        table([say("Fact"), say("Standing")], rows, kind="facts")
        if rows
        else paragraph(say("There are none."))
    )


def _clauses(edition: Edition) -> Iterator[Content]:
    say, spec = edition.say, edition.spec
    if not spec.clauses:
        yield paragraph(say("The game lists no clauses of a source, so its rules are traced to none."))
        return
    yield paragraph(say("Each clause is given in this book's own words, with the rules that implement it."))
    rows: Iterator[list[Content]] = (
        [
            edition.text(f"clause {id}", paraphrase),
            [paragraph(edition.rule_link(each.id)) for each in spec.rules.values() if id in each.cites],
        ]
        for id, paraphrase in spec.clauses.items()
    )
    yield table([say("Clause"), say("Rules")], rows, kind="facts")
    added = [each.id for each in spec.rules.values() if not each.cites and rulings_of(spec, each)]
    if added:
        yield paragraph(
            say("These rules have no clause, and come from a ruling:"),
            " ",
            joined(map(edition.rule_link, added)),
        )
