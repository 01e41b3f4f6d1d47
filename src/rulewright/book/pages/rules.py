"""The rules in playing order, each with its background folded away, and followed by its examples."""

from collections.abc import Iterator

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, bullets, code, folded, formula, link_to, paragraph, section, span
from rulewright.book.pages.common import is_house_rule, parameter_flag, parameter_title, source_of, standing
from rulewright.book.pages.examples import example
from rulewright.book.pages.theorems import scope_of, verdict_tag
from rulewright.book.relations import helpers_of, parameters_of, rulings_of
from rulewright.lang.analysis import function
from rulewright.lang.spec import Rule


def rules(edition: Edition) -> nodes.section:
    chapters = []
    for number, (name, its_rules) in enumerate(edition.chapters.items(), 1):
        chapter = edition.spec.chapters.get(name)
        introduction = edition.paragraphs(f"chapter {name}", chapter.text) if chapter else None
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
        edition.paragraphs(f"rule {rule.id}", rule.text),
        _assumptions(edition, rule),
        folded(edition.say("Background"), _background(edition, rule), heading=f"{number} {title}"),
        (example(edition, each, worked) for each, worked in edition.examples if each.rule == rule.id),
    )


def _assumptions(edition: Edition, rule: Rule) -> Iterator[Content]:
    for each in parameters_of(edition.spec, rule):
        if each.standing == "assumed" and not is_house_rule(edition, each.name):
            title = parameter_title(edition, each)
            yield paragraph(standing(edition, each), " ", title, " ", parameter_flag(each.name), kind="aside")


def _background(edition: Edition, rule: Rule) -> Iterator[Content]:
    say, spec = edition.say, edition.spec
    sources: list[Content] = [
        [code(id), " ", edition.text(f"clause {id}", spec.clauses[id])] for id in rule.cites
    ]
    if rule.source:
        sources.append(say("Other source: {source}", source=edition.text(f"rule {rule.id}", rule.source)))
    for each in parameters_of(spec, rule):
        if each.standing == "secondary":
            sources.append([standing(edition, each), " ", parameter_title(edition, each)])
    rulings: list[Content] = [
        link_to(f"ruling-{id}", edition.text(f"ruling {id}", spec.rulings[id].question))
        for id in rulings_of(spec, rule)
    ]
    theorems: list[Content] = [
        [
            link_to(f"theorem-{id}", id),
            " ",
            verdict_tag(edition, spec.theorems[id]),
            " ",
            scope_of(edition, spec.theorems[id]),
        ]
        for id, under in edition.supports.items()
        if rule in under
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
