"""The rules in playing order, each with its background folded away, and followed by its examples."""

from collections.abc import Iterator

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, bullets, code, folded, formula, link_to, paragraph, section, span
from rulewright.book.pages.common import assumed, parameter_flag, parameter_title, source_of, standing
from rulewright.book.pages.examples import example
from rulewright.book.pages.numbers import tables_for
from rulewright.book.pages.theorems import verdict_on
from rulewright.book.relations import helpers_of, parameters_of, rulings_of
from rulewright.ir.analysis import function
from rulewright.ir.spec import Rule


def rules(edition: Edition) -> nodes.section:
    chapters = []
    for number, (name, its_rules) in enumerate(edition.chapters.items(), 1):
        chapter = edition.spec.chapters.get(name)
        introduction = (
            edition.paragraphs(f"chapter {name}", chapter.text, with_terms=True) if chapter else None
        )
        title: Content = [span(str(number), kind="number"), " ", edition.chapter_title(name)]
        chapters.append(
            section(f"chapter-{name}", title, introduction, (_rule(edition, each) for each in its_rules))
        )
    legend = edition.say("Underlined sentences settle questions that the original rules leave open.")
    aside = paragraph(link_to("rulings", legend), kind="aside") if edition.spec.rulings else None
    return section("rules", edition.say("The rules"), aside, chapters)


def _rule(edition: Edition, rule: Rule) -> nodes.section:
    number, title = edition.numbers[rule.id], edition.rule_title(rule.id)
    return section(
        f"rule-{rule.id}",
        [span(number, kind="number"), " ", title],
        edition.paragraphs(f"rule {rule.id}", rule.text, with_terms=True),
        tables_for(edition, [rule]),
        _assumptions(edition, rule),
        folded(edition.say("Background"), _background(edition, rule), heading=f"{number} {title}"),
        (example(edition, each, worked) for each, worked in edition.examples if each.rule == rule.id),
    )


def _assumptions(edition: Edition, rule: Rule) -> Iterator[Content]:
    for each in assumed(edition, parameters_of(edition.spec, rule)):
        yield paragraph(standing(edition, each), " ", parameter_title(edition, each), kind="aside")


def _background(edition: Edition, rule: Rule) -> Iterator[Content]:
    say, spec = edition.say, edition.spec
    sources: list[Content] = [
        [code(id), " ", edition.text(f"clause {id}", spec.clauses[id])] for id in rule.cites
    ]
    if rule.source:
        sources.append(say("Other source: {source}", source=edition.text(f"rule {rule.id}", rule.source)))
    for each in parameters_of(spec, rule):
        if each.standing != "rules":
            sources.append(
                [standing(edition, each), " ", parameter_title(edition, each), " ", parameter_flag(each.name)]
            )
    rulings: list[Content] = [
        link_to(f"ruling-{id}", edition.text(f"ruling {id}", spec.rulings[id].question))
        for id in rulings_of(spec, rule)
    ]
    theorems: list[Content] = [
        [edition.theorem_link(each), " ", verdict_on(edition, each)]
        for each in edition.claims
        if rule in edition.supports[each.id]
    ]
    for heading, items in (
        (say("Source"), sources),
        (say("Rulings"), rulings),
        (say("Claims that rest on it"), theorems),
    ):
        if items:
            yield paragraph(heading, kind="heading"), bullets(items)
    functions = [function(spec, rule.function), *helpers_of(spec, rule)]
    yield paragraph(say("Formula"), kind="heading"), formula("\n\n".join(map(source_of, functions)))
