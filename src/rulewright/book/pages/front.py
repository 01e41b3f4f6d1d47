"""The front page: what the game is, what is different in this book, the components, and the flow of play."""

from collections import Counter
from collections.abc import Iterator

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.messages import components_of, description_of, undescribed_constants
from rulewright.book.nodes import (
    Content,
    box,
    bullets,
    code,
    figure,
    flat,
    joined,
    link_to,
    paragraph,
    section,
    strong,
    table,
)
from rulewright.book.pages.common import is_house_rule, parameter_flag, parameter_title, standing, value_lines
from rulewright.book.pages.flow import flow
from rulewright.book.pages.theorems import outcome_of
from rulewright.book.relations import headlines
from rulewright.book.sample import sample_game
from rulewright.run.project import model_folder
from rulewright.run.setup import Setup


def front(edition: Edition) -> nodes.section:
    say, states = edition.say, sample_game(edition).states
    caption = say("A game in progress.")
    ways_in = {"rules": say("The rules"), "game": say("A whole game"), "rulings": say("Rulings")}
    return section(
        "front",
        edition.title,
        edition.paragraphs("game", edition.spec.text),
        house_rules(edition),
        paragraph(joined((link_to(id, title) for id, title in ways_in.items()), " · "), kind="on-screen"),
        figure(edition.drawn(edition.rules, states[len(states) * 3 // 5], caption), caption),
        section("components", say("Components and numbers"), _components(edition)),
        flow(edition),
        section("about", say("About this book"), _about(edition)),
    )


def house_rules(edition: Edition) -> Content:
    say, spec, usual = edition.say, edition.spec, Setup(edition.spec)
    changes: list[Content] = []
    for name, parameter in spec.parameters.items():
        if edition.setup.params[name] != usual.params[name]:
            new, old = (
                edition.words.value(parameter.type, each.params[name]) for each in (edition.setup, usual)
            )
            flag = (
                flat(" ", parameter_flag(name, edition.params[name]))
                if is_house_rule(edition, name)
                else None
            )
            instead = say("{new}, instead of {old}.", new=new, old=old)
            changes.append([strong(parameter_title(edition, parameter)), " ", instead, flag])
    for id, chosen in edition.readings.items():
        reading = spec.rulings[id].readings[chosen]
        question = link_to(f"ruling-{id}", edition.text(f"ruling {id}", spec.rulings[id].question))
        broken = edition.words.listed([each for each in reading.breaks if each in edition.supports])
        warning = (
            flat(" ", strong(say("This breaks {theorems}.", theorems=broken))) if reading.breaks else None
        )
        text = edition.text(f"reading {id}={chosen}", reading.text)
        changes.append([strong(question), " ", text, warning, " ", code(f"--reading {id}={chosen}")])
    return box(say("House rules"), bullets(changes), kind="house") if changes else None


def _components(edition: Edition) -> Iterator[Content]:
    say, words = edition.say, edition.words
    rows: list[list[Content]] = []
    for name, each in edition.spec.parameters.items():
        mark = (
            flat(" ", standing(edition, each))
            if each.standing != "rules" or is_house_rule(edition, name)
            else None
        )
        flag = flat(" ", parameter_flag(name)) if each.standing == "assumed" else None
        rows.append(
            [
                [parameter_title(edition, each), mark, flag],
                value_lines(words, each.type, edition.setup.params[name]),
            ]
        )
    for constant in components_of(edition.spec):
        value = edition.rules.evaluate(constant.name, edition.rules.opening())
        description = edition.text(f"constant {constant.name}", description_of(constant))
        rows.append([description, value_lines(words, constant.body.type, value)])
    yield (
        table(["", ""], rows, kind="facts")
        if rows
        else paragraph(say("The rules name no numbers of their own."))
    )
    if unlisted := undescribed_constants(edition.spec):
        note = say(
            "The formulas use further constants, which are not listed here: {constants}.",
            constants=", ".join(unlisted),
        )
        yield paragraph(note, kind="aside")
    if any(each.standing == "assumed" for each in edition.spec.parameters.values()):
        yield paragraph(
            say(
                "No source was found for what is marked as assumed. If your copy of the game differs,"
                " follow it, and build this book again with the option shown."
            ),
            kind="aside",
        )


def _about(edition: Edition) -> Iterator[Content]:
    say = edition.say
    outcomes = Counter(outcome_of(edition, each) for each in headlines(edition.spec))
    proved = say(
        "{proved} of {all} claims about the game are proved.", proved=outcomes["proved"], all=outcomes.total()
    )
    yield paragraph(
        say(
            "This book is made from an exact description of the game. Its pictures, examples and numbers"
            " are worked out from that description each time that it is built."
        ),
        " ",
        link_to("theorems", proved),
    )
    yield edition.paragraphs("game", edition.spec.credits)
    if gaps := list(missing(edition)):
        yield box(say("What this book lacks"), bullets(gaps), kind="warning")


def missing(edition: Edition) -> Iterator[str]:
    say, spec = edition.say, edition.spec
    outcomes = {each.id: outcome_of(edition, each) for each in headlines(spec)}
    if refuted := [id for id, outcome in outcomes.items() if outcome == "refuted"]:
        yield say("These claims are false: {theorems}.", theorems=", ".join(refuted))
    if edition.is_draft:
        yield say("This is a draft: no claim about the game was checked.")
        if spec.rulings:
            yield say(
                "The rulings got only a brief search and few simulated games, so examples may be missing."
            )
    elif unproved := [id for id, outcome in outcomes.items() if outcome not in ("proved", "refuted")]:
        yield say("These claims are not proved: {theorems}.", theorems=", ".join(unproved))
    if not any(each.function for each in headlines(spec)):
        yield say("The game states no theorems of its own.")
    if not spec.clauses:
        yield say("The game lists no clauses of a source, so its rules are traced to none.")
    if not edition.examples:
        yield say("There are no worked examples.")
    if not (model_folder(spec) / "view.py").is_file():
        yield say("The game has no drawing of its own, so the pictures are general ones.")
    if gaps := edition.translation.gaps:
        yield say(
            "Texts that stay in English, since their translation is missing or out of date: {count}.",
            count=len(gaps),
        )
