"""The claims about the game, with what the prover made of each."""

from collections.abc import Iterator

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, folded, formula, joined, paragraph, section
from rulewright.book.pages.common import settings, source_of, tag
from rulewright.book.pages.evidence import counterexample
from rulewright.book.relations import headlines, parts_of
from rulewright.lang.spec import Theorem
from rulewright.run.setup import Setup
from rulewright.run.words import Words


def outcome_of(edition: Edition, theorem: Theorem) -> str:
    verdict = edition.verdicts.get(theorem.id)
    return verdict.outcome if verdict else "unchecked"


def verdict_tag(edition: Edition, theorem: Theorem) -> nodes.inline:
    say, outcome = edition.say, outcome_of(edition, theorem)
    names = {"proved": say("proved"), "refuted": say("refuted"), "undecided": say("undecided")}
    return tag(names.get(outcome) or say("not checked"), outcome)


def scope_of(edition: Edition, theorem: Theorem) -> str:
    say, verdict = edition.say, edition.verdicts.get(theorem.id)
    if verdict is None or verdict.outcome == "undecided":
        return say("neither proved nor refuted")
    if verdict.outcome == "refuted":
        return say("as the house rules declare") if verdict.expected else say("by a game that was played")
    games = ""
    if verdict.fixed or verdict.tied:
        words = Words(Setup(edition.spec, verdict.fixed), edition.translation)
        usual = (say("{name} at its default", name=words.term(name)) for name in verdict.tied)
        limits = filter(None, [settings(words, verdict.fixed), *usual])
        games = say("for every game with {settings}", settings=", ".join(limits))
    if verdict.by_type:
        return ", ".join(filter(None, [games, say("by the types of the spec alone")]))
    games = games or say("for every game, with any allowed parameters")
    return say("{games}, but with some moves excused", games=games) if verdict.released_by else games


def theorems(edition: Edition) -> nodes.section:
    introduction = edition.say(
        "A proved claim holds in every game that can be played by the rules of this book, however the players"
        " move and whatever luck brings. The proofs are made by a solver, from the formulas behind the rules."
    )
    claims = (
        section(f"theorem-{each.id}", each.id, _claim(edition, each)) for each in headlines(edition.spec)
    )
    return section("theorems", edition.say("What is proved"), paragraph(introduction), claims)


def _claim(edition: Edition, theorem: Theorem) -> Iterator[Content]:
    say, verdict = edition.say, edition.verdicts.get(theorem.id)
    yield edition.paragraphs(f"theorem {theorem.id}", theorem.text)
    yield paragraph(verdict_tag(edition, theorem), " ", scope_of(edition, theorem))
    if verdict and verdict.released_by:
        actions = edition.spec.actions
        moves = ", ".join(
            f"{edition.rule_title(actions[each].rule)} ({each})" for each in verdict.released_by
        )
        yield paragraph(
            say(
                "Whenever its “until” holds, these moves are excused, and may show anything: {moves}.",
                moves=moves,
            )
        )
    if verdict and verdict.outcome == "undecided":
        yield paragraph(say("The prover reports: {reason}", reason=verdict.reason), kind="aside")
    if verdict and verdict.unplayed:
        moves = ", ".join(edition.rule_title(edition.spec.actions[each].rule) for each in verdict.unplayed)
        yield paragraph(
            say(
                "The proof covers these moves too, but no simulated game reached them: {moves}.", moves=moves
            ),
            kind="aside",
        )
    for record in verdict.counterexamples if verdict else ():
        yield counterexample(edition, record)
    under = edition.supports[theorem.id]
    yield folded(
        say("Background"),
        paragraph(say("It rests on these rules"), kind="heading") if under else None,
        paragraph(joined(edition.rule_link(each.id) for each in under)) if under else None,
        _formula(edition, theorem),
        heading=theorem.id,
    )


def _formula(edition: Edition, theorem: Theorem) -> Iterator[Content]:
    if theorem.decorator:
        parts = "\n\n".join(map(source_of, parts_of(edition.spec, theorem)))
        yield paragraph(edition.say("Formula"), kind="heading")
        yield formula(f"@{theorem.decorator.text}\n{parts}")
