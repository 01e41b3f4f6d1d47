"""Games that make a point: where two readings part, and where a claim fails."""

from collections.abc import Iterator, Sequence

from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, figure, folded, group, paragraph, table
from rulewright.book.pages.common import move_list, played_with
from rulewright.book.working import refereed
from rulewright.compiler import rules_for
from rulewright.formats.records import Record
from rulewright.ir.types import MapType, OptionType, RecordType, SetType, Type, is_finite
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.traces import Trace
from rulewright.semantics.words import Words, capitalised

_LAST_MOVES = 6
_LONG_SET = 8


def _moves(edition: Edition, rules: Rules, moves: Sequence[Move]) -> Iterator[Content]:
    yield played_with(edition, rules)
    earlier = len(moves) - _LAST_MOVES if len(moves) > _LAST_MOVES + 2 else 0
    if earlier:
        yield folded(
            edition.say("The first {count} moves", count=earlier), move_list(edition, rules, moves[:earlier])
        )
    yield (
        move_list(edition, rules, moves, earlier)
        if moves
        else paragraph(edition.say("No move has been made yet."))
    )


def counterexample(edition: Edition, record: Record) -> Iterator[Content]:
    say, rules = edition.say, rules_for(record.setup(edition.spec))
    game = refereed(rules, record)
    end = game.states[-1]
    if record.loop is not None:
        caption = say(
            "This position arose before move {move} too, so the game can go on like this for ever.",
            move=record.loop + 1,
        )
    elif rules.is_stuck(end):
        caption = say("The game is stuck: it has not ended, and nobody has a move.")
    else:
        caption = say("The claim fails here.")
    yield _moves(edition, rules, game.moves)
    yield figure(edition.drawn(rules, end, caption), caption)


def witness(
    edition: Edition, record: Record, other_reading: dict[str, str], names: Sequence[str]
) -> Iterator[Content]:
    """The moves on which two readings agree, and then what each makes of the last."""
    both = [rules_for(record.setup(edition.spec, readings=change)) for change in ({}, other_reading)]
    moves = refereed(both[0], record).moves
    games = [Trace(rules, moves) for rules in both]
    ends, refusals = [each.state for each in games], [each.refusal for each in games]
    yield _moves(edition, both[0], moves)
    if moves and not any(refusals):
        caption = edition.say("Before the last move")
        before = figure(edition.drawn(both[0], games[0].states[-2], caption))
        yield group(folded(caption, before), kind="on-screen")
    if any(refusals):
        verdicts: list[Content] = [
            [edition.say("forbidden by"), " ", edition.rule_link(each)] if each else edition.say("allowed")
            for each in refusals
        ]
        yield table(["", *names], [[edition.say("The last move is"), *verdicts]], kind="figures")
    else:
        seen = [rules.observe(end) for rules, end in zip(both, ends, strict=True)]
        yield table(["", *names], _differences(edition.words_for(both[0]), *seen), kind="figures")
    one, other = zip(both, ends, strict=True)
    if edition.drawn(*one, "") == edition.drawn(*other, ""):
        caption = edition.say("The position under both readings")
        yield figure(edition.drawn(*one, caption), caption)
    else:
        pictures = edition.drawn(*one, names[0], other), edition.drawn(*other, names[1], one)
        yield group(map(figure, pictures, names), kind="pair")


def _differences(words: Words, one: dict[str, Json], other: dict[str, Json]) -> Iterator[list[str]]:
    spec = words.setup.spec
    for name, function in spec.observables.items():
        type = spec.definitions[function].body.type
        yield from _places(words, capitalised(words.term(name)), type, one[name], other[name])
    if one["to_move"] != other["to_move"]:
        actors = ([words.player(actor) for actor in each["to_move"]] for each in (one, other))
        yield [
            words.say("To move"),
            *(words.listed(each) if each else words.say("nobody") for each in actors),
        ]


def _places(words: Words, place: str, type: Type, one: Json, other: Json) -> Iterator[list[str]]:
    type = type.item if isinstance(type, OptionType) else type
    if one == other:
        return
    if None not in (one, other) and isinstance(type, MapType) and not type.partial:
        for (at, mine), (_, theirs) in zip(words.entries(type, one), words.entries(type, other), strict=True):
            yield from _places(words, f"{place}, {words.value(type.key, at)}", type.item, mine, theirs)
    elif (
        None not in (one, other) and isinstance(type, RecordType) and type.attributes and not is_finite(type)
    ):
        for name, item in zip(type.names, type.items, strict=True):
            yield from _places(words, f"{place}, {words.term(name)}", item, one[name], other[name])
    elif isinstance(type, SetType) and max(len(one or ()), len(other or ())) > _LONG_SET:
        yield [words.say("{place} (how many)", place=place), str(len(one or ())), str(len(other or ()))]
    else:
        yield [place, words.value(type, one, in_full=True), words.value(type, other, in_full=True)]
