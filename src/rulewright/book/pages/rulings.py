"""The open questions, each with its readings, the choice, and the games that show what is at stake."""

from collections.abc import Iterator

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import (
    Content,
    box,
    bullets,
    code,
    folded,
    joined,
    paragraph,
    section,
    strong,
)
from rulewright.book.pages.common import tag
from rulewright.book.pages.evidence import counterexample, witness
from rulewright.book.relations import rulings_of
from rulewright.ir.spec import Ruling
from rulewright.rulings.disputes import Dispute, Inquiry
from rulewright.rulings.frequency import Frequency, frequencies
from rulewright.search.players import BRIEF
from rulewright.semantics.setup import other_readings

#: The moves that a draft spends on each kind of search, shared among all the readings.
_DRAFT_MOVES = 15_000


def rulings(edition: Edition) -> nodes.section:
    say, spec = edition.say, edition.spec
    if not spec.rulings:
        return section("rulings", say("Rulings"), paragraph(say("The game declares no open questions.")))
    disputes, how_often = _investigated(edition)
    introduction = say(
        "The original rules leave these questions open. For each, this book makes a choice and gives the reason."
        " A short game, found by search, shows where each other reading parts from the standard one."
    )
    method = say(
        "How often a reading matters is counted in games by the rules of this book, in which each player picks a"
        " kind of move at random, and then one such move. People play better, so take the figures as a rough guide."
    )
    if any(each.play != "random" for each in how_often.values()):
        method = say(
            "How often a reading matters is counted in games by the rules of this book. A computer played them, trying"
            " {count} continuations before each move. People play otherwise, so take the figures as a rough guide.",
            count=BRIEF,
        )
    questions = (
        section(
            f"ruling-{id}",
            edition.text(f"ruling {id}", ruling.question),
            _readings(edition, ruling, how_often),
            (_dispute(edition, each) for each in disputes if each.ruling == id),
            folded(
                say("Playing by another reading"),
                _options(edition, ruling),
                heading=edition.text(f"ruling {id}", ruling.question) or id,
            ),
        )
        for id, ruling in spec.rulings.items()
    )
    return section(
        "rulings", say("Rulings"), paragraph(introduction), paragraph(method, kind="aside"), questions
    )


def _investigated(edition: Edition) -> tuple[list[Dispute], dict[tuple[str, str], Frequency]]:
    others, disputes = other_readings(edition.spec), []
    effort = _DRAFT_MOVES // len(others) + 1 if edition.is_draft else None
    for number, other in enumerate(others, 1):
        edition.progress(f"looking for a game that shows {'='.join(other)} ({number} of {len(others)})")
        disputes.append(Inquiry(edition.spec, effort=effort).dispute(other))
    edition.progress("simulating games for the rulings")
    return disputes, frequencies(edition.setup, draft=effort)


def _name(edition: Edition, ruling: Ruling, reading: str) -> str:
    return edition.say("Reading {letter}", letter=edition.words.column(list(ruling.readings).index(reading)))


def _readings(
    edition: Edition, ruling: Ruling, how_often: dict[tuple[str, str], Frequency]
) -> Iterator[Content]:
    say, items = edition.say, []
    for id, reading in ruling.readings.items():
        context = f"reading {ruling.id}={id}"
        mark = tag(say("standard"), "proved") if id == ruling.default else None
        mark = tag(say("house rule"), "house") if edition.readings.get(ruling.id) == id else mark
        lines = [
            paragraph(
                strong(_name(edition, ruling, id), ":"),
                " ",
                mark and [mark, " "],
                edition.text(context, reading.text),
            )
        ]
        if reading.because:
            lines.append(paragraph(say("Why: {reason}", reason=edition.text(context, reading.because))))
        if found := how_often.get((ruling.id, id)):
            often = say(
                "It would have changed {changed} of {games} simulated games.",
                changed=found.changed,
                games=found.games,
            )
            lines.append(paragraph(often, kind="aside"))
        items.append(lines)
    yield bullets(items)
    if rules := [
        each.id for each in edition.spec.rules.values() if ruling.id in rulings_of(edition.spec, each)
    ]:
        yield paragraph(say("It concerns:"), " ", joined(map(edition.rule_link, rules)), kind="aside")


def _options(edition: Edition, ruling: Ruling) -> Iterator[Content]:
    yield paragraph(edition.say("Build this book again with the option shown."))
    yield bullets(
        [_name(edition, ruling, id), ": ", code(f"--reading {ruling.id}={id}")] for id in ruling.readings
    )


def _dispute(edition: Edition, dispute: Dispute) -> Iterator[Content]:
    say, ruling = edition.say, edition.spec.rulings[dispute.ruling]
    names = [_name(edition, ruling, each) for each in (ruling.default, dispute.reading)]
    caveat = [" ", say("A draft searches only briefly.")] if edition.is_draft else None
    content: Content = paragraph(
        say("The search found no game in which they differ. There may still be one."), caveat
    )
    if dispute.witness:
        content = witness(edition, dispute.witness, {dispute.ruling: dispute.reading}, names)
    yield box(say("{one} against {other}", one=names[0], other=names[1]), content, kind="example")
    for id, record in dispute.failures.items():
        theorem = edition.spec.theorems[id]
        claim = paragraph(edition.theorem_link(theorem), ": ", edition.text(f"theorem {id}", theorem.text))
        content = (
            counterexample(edition, record)
            if record
            else paragraph(say("The search found no game that shows it."), caveat)
        )
        yield box(say("{reading} breaks a claim", reading=names[1]), claim, content, kind="warning")
