"""The front page: what the game is, what is different in this book, the components, and the flow of play."""

from collections import Counter
from collections.abc import Callable, Iterator

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, box, bullets, figure, joined, link_to, paragraph, section
from rulewright.book.pages.common import game_note, players_served
from rulewright.book.pages.flow import flow
from rulewright.book.pages.numbers import components, house_options, house_rules
from rulewright.book.pages.theorems import outcome_of
from rulewright.book.sample import sample_game
from rulewright.ir.spec import Theorem
from rulewright.projects.lookup import model_folder
from rulewright.semantics.words import Words


def front(edition: Edition) -> nodes.section:
    say, states = edition.say, sample_game(edition).trace.states
    caption = f"{say('A game in progress.')} {game_note(edition, edition.rules)}".strip()
    ways_in = {"rules": say("The rules"), "game": say("A whole game"), "rulings": say("Rulings")}
    return section(
        "front",
        edition.title,
        players_served(edition),
        edition.paragraphs("game", edition.spec.text, with_terms=True),
        house_rules(edition),
        house_options(edition),
        paragraph(joined((link_to(id, title) for id, title in ways_in.items()), " · "), kind="on-screen"),
        figure(edition.drawn(edition.rules, states[len(states) * 3 // 5], caption), caption),
        section("components", say("Components and numbers"), components(edition)),
        flow(edition),
        section("about", say("About this book"), _about(edition)),
    )


def _about(edition: Edition) -> Iterator[Content]:
    say = edition.say
    outcomes = Counter(outcome_of(edition, each) for each in edition.claims)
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
    if gaps := list(_lacks(edition, edition.words, edition.theorem_title)):
        yield box(say("What this book lacks"), bullets(gaps), kind="warning")


def missing(edition: Edition) -> Iterator[str]:
    """What the book lacks, for a terminal: in English, and with the ids that commands take."""
    return _lacks(edition, Words(edition.setup), lambda theorem: theorem.id)


def _lacks(edition: Edition, words: Words, name: Callable[[Theorem], str]) -> Iterator[str]:
    say, spec = words.say, edition.spec
    outcomes = [(name(each), outcome_of(edition, each)) for each in edition.claims]
    if refuted := [each for each, outcome in outcomes if outcome == "refuted"]:
        yield say("These claims are false: {theorems}.", theorems="; ".join(refuted))
    if edition.is_draft:
        yield say("This is a draft: no claim about the game was checked.")
        if spec.rulings:
            yield say(
                "The rulings got only a brief search and few simulated games, so examples may be missing."
            )
    elif unproved := [each for each, outcome in outcomes if outcome not in ("proved", "refuted")]:
        yield say("These claims are not proved: {theorems}.", theorems="; ".join(unproved))
    if not any(each.function for each in edition.claims):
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
