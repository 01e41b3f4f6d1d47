"""The game's numbers: the components, their tables by number of players, and what house rules make of them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rulewright.book.choices import Variation, evaluated, settings, value_of
from rulewright.book.edition import Edition
from rulewright.book.messages import components_of, description_of, undescribed_constants
from rulewright.book.nodes import (
    Content,
    box,
    bullets,
    code,
    flat,
    folded,
    joined,
    link_to,
    paragraph,
    strong,
    table,
)
from rulewright.book.pages.common import parameter_flag, parameter_title, standing, tag, value_lines
from rulewright.book.relations import rulings_of, values_quoted
from rulewright.ir import nodes as ir
from rulewright.ir.spec import Parameter, Rule
from rulewright.semantics.words import capitalised


class _Number(NamedTuple):
    title: str
    value: ir.Expr
    parameter: Parameter | None = None


def _numbers(edition: Edition) -> Iterator[_Number]:
    for parameter in edition.spec.parameters.values():
        yield _Number(parameter_title(edition, parameter), value_of(parameter), parameter)
    for each in components_of(edition.spec):
        title = edition.text(f"constant {each.name}", description_of(each))
        yield _Number(title, ir.Call(each.span, each.body.type, each.name, ()))


def _is_open(edition: Edition, number: _Number) -> bool:
    return number.parameter is not None and number.parameter.name in edition.choices.open


def _label(edition: Edition, number: _Number) -> Content:
    parameter, marks = number.parameter, []
    if parameter and parameter.name in edition.chosen_at_table:
        marks.append(tag(edition.say("chosen at the table"), "chosen"))
    if parameter and (parameter.standing != "rules" or parameter.name in edition.house_params):
        marks.append(standing(edition, parameter))
    return joined([number.title, *marks], " ")


def components(edition: Edition) -> Iterator[Content]:
    say, choices, numbers = edition.say, edition.choices, list(_numbers(edition))
    rows: list[list[Content]] = []
    for each in numbers:
        if _is_open(edition, each):
            rows.append([_label(edition, each), choices.phrase(each.value)])
        elif not choices.variation(each.value).names:
            value = value_lines(edition.words, each.value.type, evaluated(edition.setup, each.value))
            rows.append([_label(edition, each), value])
    yield (
        table(["", ""], rows, kind="facts")
        if rows
        else paragraph(say("The rules name no numbers of their own."))
    )
    yield _tables(edition, numbers, _label)
    if any(each.standing == "assumed" for each in edition.spec.parameters.values()):
        note = say(
            "No source was found for what is marked as assumed. If your copy of the game differs, follow it."
        )
        yield paragraph(note, kind="aside")
    if notes := flat(_for_editors(edition)):
        yield folded(say("For editors"), notes, heading=say("Components and numbers"))


def _for_editors(edition: Edition) -> Iterator[Content]:
    say, spec = edition.say, edition.spec
    if spec.parameters:
        yield paragraph(say("These options make a book with other values."))
        yield bullets(
            [parameter_title(edition, each), " ", parameter_flag(name)]
            for name, each in spec.parameters.items()
        )
    if unlisted := undescribed_constants(spec):
        yield paragraph(
            say(
                "The formulas use further constants, which are not listed here: {constants}.",
                constants=", ".join(unlisted),
            )
        )


def tables_for(edition: Edition, rules: Iterable[Rule], *, only_long: bool = False) -> Content:
    """The values that these rules quote and that depend on a choice, or only those too long for a sentence."""
    quoted = [each for rule in rules for each in values_quoted(edition.setup, rule.text)]
    wanted = [each for each in quoted if not (only_long and edition.choices.fits_a_sentence(each))]
    return _tables(
        edition, (each for each in _numbers(edition) if each.value in wanted), lambda _, each: each.title
    )


def _tables(
    edition: Edition, numbers: Iterable[_Number], label: Callable[[Edition, _Number], Content]
) -> Iterator[Content]:
    """Those of the numbers that depend on the same choices share a table, with a column for each game."""
    groups: dict[Variation, list[_Number]] = {}
    for each in numbers:
        if not _is_open(edition, each) and (variation := edition.choices.variation(each.value)).names:
            groups.setdefault(variation, []).append(each)
    for (names, games), group in groups.items():
        rows = (
            [
                label(edition, each),
                *(value_lines(it, each.value.type, evaluated(it.setup, each.value)) for it in games),
            ]
            for each in group
        )
        yield table(["", *(capitalised(settings(each, names)) for each in games)], rows, kind="cases")


def house_rules(edition: Edition) -> Content:
    """All that is different: what was asked for, what follows from it, and the rules that say so."""
    if not (edition.house_params or edition.readings):
        return None
    say, spec = edition.say, edition.spec
    asked, following = list[Content](), list[Content]()
    for each in _numbers(edition):
        if edition.is_changed(each.value):
            new, old = edition.choices.phrase(each.value), edition.usual_choices.phrase(each.value)
            change: Content = [strong(each.title), " ", say("{new}, instead of {old}.", new=new, old=old)]
            is_asked_for = each.parameter and each.parameter.name in edition.house_params
            (asked if is_asked_for else following).append(change)
    asked += (_reading(edition, id, chosen) for id, chosen in edition.readings.items())
    reworded = [
        edition.rule_link(id)
        for id, rule in spec.rules.items()
        if edition.readings.keys() & rulings_of(spec, rule)
        or any(map(edition.is_changed, values_quoted(edition.setup, rule.text)))
    ]
    return box(
        say("House rules"),
        bullets(asked),
        [paragraph(say("These change as a result:")), bullets(following)] if following else None,
        paragraph(say("It concerns:"), " ", joined(reworded), kind="aside") if reworded else None,
        kind="house",
    )


def _reading(edition: Edition, id: str, chosen: str) -> Content:
    ruling = edition.spec.rulings[id]
    reading = ruling.readings[chosen]
    question = link_to(f"ruling-{id}", edition.text(f"ruling {id}", ruling.question))
    broken = [edition.theorem_link(each) for each in edition.claims if each.id in reading.breaks]
    warning: Content = [" ", strong(edition.say("These claims then fail:")), " ", joined(broken, "; "), "."]
    return [
        strong(question),
        " ",
        edition.text(f"reading {id}={chosen}", reading.text),
        warning if broken else None,
    ]


def house_options(edition: Edition) -> Content:
    """How to build the same book again."""
    flags = [
        *(parameter_flag(name, edition.params[name]) for name in edition.house_params),
        *(code(f"--reading {id}={chosen}") for id, chosen in edition.readings.items()),
    ]
    say = edition.say
    return (
        folded(say("For editors"), paragraph(joined(flags, " ")), heading=say("House rules"))
        if flags
        else None
    )
