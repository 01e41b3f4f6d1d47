"""For which games a claim is proved, in a player's words."""

from collections.abc import Iterator

from rulewright.book.choices import Choices, declared_range, in_words, player_count, setting, value_of
from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, bullets, flat, link_to, paragraph, section, table
from rulewright.book.pages.common import parameter_title
from rulewright.ir.spec import Parameter
from rulewright.ir.types import INT
from rulewright.prove import Verdict
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup
from rulewright.semantics.words import Words


def ranges(edition: Edition) -> Content:
    """All the games that a proof could cover."""
    say, spec = edition.say, edition.spec
    if not spec.parameters:
        return None
    rows = (
        [parameter_title(edition, each), declared_range(edition.words, each.type)]
        for each in spec.parameters.values()
    )
    conditions = [
        edition.text(f"assumption {name}", spec.definitions[name].text)
        or say("A further condition, which only a formula states.")
        for name in spec.assumptions
    ]
    return section(
        "ranges",
        say("The allowed set-ups"),
        paragraph(
            say(
                "A proof covers all these values, in every combination that the rules allow, unless it names limits."
            )
        ),
        table(["", ""], rows, kind="facts"),
        [paragraph(say("Every game must meet these conditions:")), bullets(conditions)]
        if conditions
        else None,
    )


def games_covered(edition: Edition, verdict: Verdict) -> Content:
    """For example "for 2 to 5 players, in every allowed set-up"."""
    say, spec = edition.say, edition.spec
    if not spec.parameters:
        return say("for every game")
    count, players = player_count(spec), None
    if count and count not in verdict.tied:
        options = Choices(_in_scope(edition, verdict), verdict.fixed).options(count)
        players = say("for {settings}", settings=setting(edition.words, count, options))
    if verdict.tied or verdict.fixed.keys() - {count}:
        rest = link_to(f"theorem-{verdict.theorem.id}", say("within limits"))
    else:
        rest = link_to("ranges", say("in every allowed set-up"))
    return flat([players, ", "] if players else None, rest)


def limits(edition: Edition, verdict: Verdict) -> Iterator[Content]:
    """The parameters that do not run through their whole range."""
    say, words, items = edition.say, _in_scope(edition, verdict), list[Content]()
    for name, each in edition.spec.parameters.items():
        if name in verdict.tied:
            items.append([parameter_title(edition, each), " ", _usual(words, each, verdict.tied[name])])
        elif name in verdict.fixed and name != player_count(edition.spec):
            only = say("Only {value}.", value=in_words(words, value_of(each)))
            items.append([parameter_title(edition, each), " ", only])
    if items:
        yield (
            paragraph(link_to("ranges", say("The proof is limited as follows:")), kind="aside"),
            bullets(items),
        )


def _usual(words: Words, parameter: Parameter, rows: list[dict[str, Json]]) -> str:
    """A default that varies from case to case. Its values are given if they are numbers."""
    parameters = words.setup.spec.parameters
    if any(parameters[name].type != INT for name in rows[0]):
        return words.say("Only as the rules give it for each game.")

    def case(row: dict[str, Json]) -> str:
        others = ", ".join(
            setting(words, name, str(it)) for name, it in row.items() if name != parameter.name
        )
        return f"{row[parameter.name]} ({words.say('for {settings}', settings=others)})"

    return words.say("Only {value}.", value=words.listed([case(row) for row in rows]))


def _in_scope(edition: Edition, verdict: Verdict) -> Words:
    """A value is put in words by its type, whose size must be the one that it has in the proof."""
    return edition.words.for_setup(Setup(edition.spec, verdict.fixed))
