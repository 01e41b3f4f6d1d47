"""The claims about the game, with what the prover made of each."""

from collections.abc import Iterator, Sequence

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, code, folded, formula, joined, paragraph, section
from rulewright.book.pages.common import source_of, tag
from rulewright.book.pages.evidence import counterexample
from rulewright.book.pages.scope import games_covered, limits, ranges
from rulewright.book.relations import headlines, parts_of, rules_behind
from rulewright.ir.spec import Rule, Theorem
from rulewright.prove import Verdict


def outcome_of(edition: Edition, theorem: Theorem) -> str:
    verdict = edition.verdicts.get(theorem.id)
    return verdict.outcome if verdict else "unchecked"


def verdict_on(edition: Edition, theorem: Theorem) -> Content:
    """The outcome, and for which games it holds."""
    say, verdict, outcome = edition.say, edition.verdicts.get(theorem.id), outcome_of(edition, theorem)
    names = {"proved": say("proved"), "refuted": say("refuted"), "undecided": say("undecided")}
    scope: Content = say("neither proved nor refuted")
    if verdict and outcome == "refuted":
        scope = say("as the house rules declare") if verdict.expected else say("by a game that was played")
    elif verdict and outcome == "proved":
        scope = games_covered(edition, verdict)
    excused = ["; ", say("some moves are excused")] if verdict and verdict.released_by else None
    return [tag(names.get(outcome) or say("not checked"), outcome), " ", scope, excused]


def theorems(edition: Edition) -> nodes.section:
    say = edition.say
    introduction = say(
        "A proved claim holds in every game that its proof covers, however the players move and whatever"
        " luck brings. The proofs are made by a program, from the formulas behind the rules."
    )
    claims = (
        section(f"theorem-{each.id}", edition.theorem_title(each), _claim(edition, each))
        if each in edition.claims
        else section(f"theorem-{each.id}", say("Endless play is allowed"), _endless(edition, each))
        for each in headlines(edition.spec)
    )
    covered = ranges(edition) if any(each.outcome == "proved" for each in edition.verdicts.values()) else None
    return section("theorems", say("What is proved"), paragraph(introduction), covered, claims)


def _endless(edition: Edition, theorem: Theorem) -> Iterator[Content]:
    yield paragraph(
        edition.say("The rules do not promise that every game ends, and this book does not claim it.")
    )
    if verdict := edition.verdicts.get(theorem.id):
        yield (counterexample(edition, each) for each in verdict.counterexamples)


def _claim(edition: Edition, theorem: Theorem) -> Iterator[Content]:
    say, verdict = edition.say, edition.verdicts.get(theorem.id)
    yield edition.paragraphs(f"theorem {theorem.id}", theorem.text)
    yield paragraph(verdict_on(edition, theorem))
    if verdict and verdict.outcome == "proved":
        yield limits(edition, verdict)
    if verdict and verdict.by_type:
        yield paragraph(
            say("It holds by the types of the spec alone, in any position whatever."), kind="aside"
        )
    if theorem.until:
        yield _excused(edition, theorem.until, verdict)
    if theorem.is_exact and verdict and verdict.released_by:
        note = say("These moves tell the players something of it, as their rules say:")
        yield paragraph(note, " ", _moves(edition, verdict.released_by), ".")
    if verdict and verdict.unplayed:
        note = say("The proof covers these moves too, but no simulated game reached them:")
        yield paragraph(note, " ", _moves(edition, verdict.unplayed), kind="aside")
    for record in verdict.counterexamples if verdict else ():
        yield counterexample(edition, record)
    yield folded(say("Background"), _background(edition, theorem), heading=edition.theorem_title(theorem))


def _moves(edition: Edition, actions: Sequence[str]) -> Content:
    return joined(edition.rule_link(edition.spec.actions[each].rule) for each in actions)


def _excused(edition: Edition, until: str, verdict: Verdict | None) -> Content:
    """The moves that may let a secret out, and when."""
    say = edition.say
    if verdict and not verdict.released_by:
        return None
    moves: Content = say(
        "The claim excuses the moves that release the secret. Which they are was not checked."
    )
    if verdict:
        note = say("These moves are excused, and may show anything, when the secret is released:")
        moves = [note, " ", _moves(edition, verdict.released_by), "."]
    when = edition.text(f"until {until}", edition.spec.definitions[until].text)
    return paragraph(moves, [" ", say("It is released when this is so: {when}", when=when)] if when else None)


def _background(edition: Edition, theorem: Theorem) -> Iterator[Content]:
    say, verdict, under = edition.say, edition.verdicts.get(theorem.id), edition.supports[theorem.id]
    behind = [each for each in rules_behind(edition.spec, theorem) if each not in under]
    yield _rules(edition, say("It rests on these rules"), under)
    yield _rules(edition, say("Its proof also goes through these"), behind)
    if verdict and verdict.outcome == "undecided":
        yield paragraph(say("The prover reports: {reason}", reason=verdict.reason))
    yield paragraph(say("Its name in commands:"), " ", code(theorem.id))
    if theorem.decorator:
        parts = "\n\n".join(map(source_of, parts_of(edition.spec, theorem)))
        yield paragraph(say("Formula"), kind="heading"), formula(f"@{theorem.decorator.text}\n{parts}")


def _rules(edition: Edition, heading: str, rules: Sequence[Rule]) -> Content:
    links = joined(edition.rule_link(each.id) for each in rules)
    return [paragraph(heading, kind="heading"), paragraph(links)] if rules else None
