"""The pages for looking things up: the glossary, the sources, and the quick reference."""

from collections.abc import Iterator
from unicodedata import normalize

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.messages import glossary_of
from rulewright.book.nodes import Content, code, group, joined, paragraph, section, span, strong, table
from rulewright.book.pages.common import is_house_rule, parameter_flag, parameter_title, standing, tag
from rulewright.book.pages.front import house_rules
from rulewright.book.relations import rulings_of
from rulewright.run.words import capitalised


def glossary(edition: Edition) -> nodes.section:
    entries = [
        (capitalised(edition.words.term(name)), edition.text(f"glossary {name}", text))
        for name, text in glossary_of(edition.spec).items()
    ]
    # Ä sorts with A.
    entries.sort(key=lambda entry: normalize("NFD", entry[0]).casefold())
    content = table(["", ""], ([strong(term), text] for term, text in entries), kind="terms")
    empty = paragraph(edition.say("No type, variable or definition of the game has a description."))
    return section("glossary", edition.say("Glossary"), content if entries else empty)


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
            source = None if is_house_rule(edition, name) else edition.text(f"parameter {name}", each.source)
            rows.append(
                [
                    [parameter_title(edition, each), " ", parameter_flag(name)],
                    [standing(edition, each), " ", source],
                ]
            )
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
            [code(id), " ", edition.text(f"clause {id}", paraphrase)],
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


def quick(edition: Edition) -> nodes.section:
    """The first paragraph of each rule, and nothing else."""
    say, spec = edition.say, edition.spec
    chapters = []
    for number, (name, rules) in enumerate(edition.chapters.items(), 1):
        lines = [paragraph(f"{number} {edition.chapter_title(name)}", kind="heading")]
        for rule in rules:
            first = edition.paragraphs(f"rule {rule.id}", rule.text)[0]
            title: Content = [
                span(edition.numbers[rule.id], kind="number"),
                " ",
                edition.rule_title(rule.id),
                ".",
            ]
            lines.append(paragraph(strong(title), " ", first.children))
        chapters.append(lines)
    assumed = [
        paragraph(
            standing(edition, each),
            " ",
            parameter_title(edition, each),
            " ",
            parameter_flag(name),
            kind="aside",
        )
        for name, each in spec.parameters.items()
        if each.standing == "assumed" and not is_house_rule(edition, name)
    ]
    credits = paragraph(edition.text("game", spec.credits), kind="aside") if spec.credits else None
    legend = say("Underlined sentences settle questions that the original rules leave open.")
    notes = [paragraph(legend, kind="aside") if spec.rulings else None, assumed, credits]
    content: Content = [house_rules(edition), edition.paragraphs("game", spec.text)[:1], chapters, notes]
    return section(
        "quick", say("{title}: quick reference", title=edition.title), group(content, kind="quick")
    )
