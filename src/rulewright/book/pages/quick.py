"""The quick reference: the first paragraph of each rule, on one page."""

from collections.abc import Iterator

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, group, paragraph, section, span, strong
from rulewright.book.pages.common import assumed, parameter_title, players_served, standing
from rulewright.book.pages.numbers import house_rules, tables_for

#: The sizes of type, in points, that `rulebook.css` has for paper.
_SIZES = (8, 7, 6, 5)
#: How many characters a browser fits on a sheet of Letter or A4 in type of 1 point, with a tenth to spare.
_SHEET = 410_000
#: The room that the end of a paragraph takes, in characters.
_BREAK = 45


def quick(edition: Edition) -> nodes.section:
    say = edition.say
    sheet = group(_content(edition), kind="quick")
    length = len(sheet.astext()) + _BREAK * len(list(sheet.findall(nodes.paragraph)))
    if size := next((each for each in _SIZES if length * each**2 <= _SHEET), None):
        sheet["classes"].append(f"rw-type-{size}")
    else:
        sheet.insert(
            0, paragraph(say("This game has more rules than one printed page is sure to hold."), kind="aside")
        )
    return section("quick", say("{title}: quick reference", title=edition.title), sheet)


def _content(edition: Edition) -> Iterator[Content]:
    spec = edition.spec
    yield players_served(edition)
    yield house_rules(edition)
    yield edition.paragraphs("game", spec.text)[:1]
    for number, (name, rules) in enumerate(edition.chapters.items(), 1):
        yield paragraph(f"{number} {edition.chapter_title(name)}", kind="heading")
        for rule in rules:
            first = edition.paragraphs(f"rule {rule.id}", rule.text)[0]
            title = strong(
                span(edition.numbers[rule.id], kind="number"), " ", edition.rule_title(rule.id), "."
            )
            yield paragraph(title, " ", first.children)
        yield tables_for(edition, rules, only_long=True)
    if spec.rulings:
        legend = edition.say("Underlined sentences settle questions that the original rules leave open.")
        yield paragraph(legend, kind="aside")
    for each in assumed(edition, spec.parameters.values()):
        yield paragraph(standing(edition, each), " ", parameter_title(edition, each), kind="aside")
    if spec.credits:
        yield paragraph(edition.text("game", spec.credits), kind="aside")
