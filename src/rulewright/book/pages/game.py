"""One whole game, to step through."""

from collections.abc import Iterator, Sequence
from functools import cache

from docutils import nodes

from rulewright.book.choices import player_count
from rulewright.book.edition import Edition
from rulewright.book.narration import Caption, Narrator
from rulewright.book.nodes import Content, figure, folded, group, link, numbered, paragraph, section, stepper
from rulewright.book.pages.common import played_with
from rulewright.book.sample import sample_game
from rulewright.pictures.position import lay_out
from rulewright.pictures.shapes import Shape
from rulewright.pictures.svg import draw
from rulewright.search.players import BRIEF
from rulewright.semantics.traces import Trace

#: The letters of narration that paper can bear, which fill about three pages.
_MOST_PRINTED = 15_000
#: The letters of SVG that are drawn in a few seconds. Beyond that, the pictures skip the middle of the game.
_MOST_DRAWN = 15_000_000


def game(edition: Edition) -> nodes.section:
    say, (trace, played_by), narrator = edition.say, sample_game(edition), Narrator(edition)
    captions = [narrator.start(), *map(narrator.move, trace.states, trace.moves, trace.states[1:])]
    if trace.winners is None:
        captions[-1].consequences.append(paragraph(say("The game stops here, unfinished."), kind="event"))
    origin = say("This game was played to show the rules, and not to show good play.")
    if played_by == "search":
        origin = say(
            "A computer played this game, trying {count} continuations before each move.", count=BRIEF
        )
    elif played_by == "random":
        origin = say("The moves of this game were chosen at random. It shows the rules, and not good play.")
    return section(
        "game",
        say("A whole game"),
        paragraph(origin),
        _players(edition),
        played_with(edition, edition.rules),
        _stepper(edition, trace, captions),
        folded(say("All moves"), numbered(_story(captions), start=0, kind="story")),
    )


def _players(edition: Edition) -> Content:
    """A number of players that is a parameter is named among the game's settings instead."""
    if player_count(edition.spec):
        return None
    say, count = edition.say, len(edition.rules.players)
    players = say("{count} players", count=count) if count > 1 else say("1 player")
    return paragraph(say("This game is for {settings}.", settings=players), kind="aside")


def _stepper(edition: Edition, trace: Trace, captions: Sequence[Caption]) -> stepper:
    say, words, last = edition.say, edition.words, len(trace.moves)

    @cache
    def layout(move: int) -> Shape:
        return lay_out(edition.rules, trace.states[move], words)

    def count(move: int) -> str:
        return say("Move {move} of {moves}", move=move, moves=last)

    # Without the move before it, a still has no changes to outline.
    quarters = sorted({last * quarter // 4 for quarter in range(1, 5)})
    stills = {each: draw(layout(each), words, title=edition.title) for each in quarters}
    at_each_end = max(_MOST_DRAWN // max(map(len, stills.values())) // 2, 1)
    skipped = range(at_each_end, last + 1 - at_each_end)
    frames = {
        move: {
            "count": count(move),
            "svg": draw(layout(move), words, title=edition.title, against=layout(max(move - 1, 0))),
            "rules": "\n".join(_sentences(edition, caption)),
        }
        for move, caption in enumerate(captions)
        if move not in skipped
    }
    labels = {
        "first": say("Start"),
        "back": say("Back"),
        "next": say("Next"),
        "last": say("End"),
        "slider": say("Move"),
        "rules": say("What these rules say"),
    }
    hint = say("Use the buttons, the slider or the arrow keys. Spaces that have just changed are outlined.")
    if skipped:
        note = say("Moves {first} to {last} are only in the list below.", first=skipped[0], last=skipped[-1])
        hint = f"{hint} {note}"
    figures = (figure(svg, count(move)) for move, svg in stills.items())
    return stepper("", *figures, frames=frames, labels=labels, hint=hint)


def _sentences(edition: Edition, caption: Caption) -> Iterator[str]:
    """A line for each rule that a caption links to."""
    lines = (caption.heading, *caption.own, *caption.consequences)
    targets = (each["target"] for line in lines for each in line.findall(link))
    for id in dict.fromkeys(each.removeprefix("rule-") for each in targets):
        text = edition.text(f"rule {id}", edition.spec.rules[id].text, edition.words).replace("\n\n", " ")
        yield f"{edition.numbers[id]} {edition.rule_title(id)}: {text}"


def _story(captions: Sequence[Caption]) -> Iterator[Content]:
    """If paper cannot bear it all, it leaves out what each move itself did, and then all but the ending."""
    own = sum(len(line.astext()) for each in captions for line in each.own)
    consequences = sum(len(line.astext()) for each in captions for line in each.consequences)
    for caption in captions:
        yield [
            caption.heading,
            _printed(caption.own, own + consequences <= _MOST_PRINTED),
            _printed(caption.consequences, consequences <= _MOST_PRINTED or caption is captions[-1]),
        ]


def _printed(lines: Sequence[nodes.Element], has_room: bool) -> Content:
    return lines if has_room or not lines else group(lines, kind="on-screen")
