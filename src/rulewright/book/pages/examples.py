"""A worked example on the page."""

from collections.abc import Iterator
from itertools import groupby

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.examples import Example, Figures, Moves, Picture, Text, free_arguments
from rulewright.book.nodes import Content, box, figure, group, paragraph, picture, table
from rulewright.book.pages.common import move_list, played_with
from rulewright.book.working import Worked
from rulewright.pictures.ink import width_of

#: A wider picture could not be read at half the width of the page.
_WIDEST_IN_A_PAIR = 560


def example(edition: Edition, given: Example, worked: Worked | None) -> nodes.container:
    say = edition.say
    title = say("Example: {title}", title=edition.text(given.context, given.title))
    content: list[Content] = []
    if worked is None:
        content.append(paragraph(say("This example cannot be played under the house rules."), kind="aside"))
    else:
        content.append(played_with(edition, worked.rules))
        if not worked.is_as_told:
            note = say(
                "The house rules change this example. Its pictures and figures follow them,"
                " and its commentary is left out."
            )
            content.append(paragraph(note, kind="aside"))
        for is_picture, run in groupby(_parts(edition, worked), lambda each: isinstance(each, picture)):
            parts = list(run)
            is_pair = is_picture and all(map(_is_narrow, parts))
            content.append(group(parts, kind="pair") if is_pair else parts)
    return box(title, content, kind="example", id=f"example-{given.path.stem}")


def _is_narrow(part: Content) -> bool:
    return isinstance(part, picture) and width_of(part["svg"]) <= _WIDEST_IN_A_PAIR


def _parts(edition: Edition, worked: Worked) -> Iterator[Content]:
    rules, context, words = worked.rules, worked.example.context, edition.words_for(worked.rules)
    previous = None
    for index, part in enumerate(worked.example.parts):
        match part:
            case Text(text) if worked.is_as_told:
                yield edition.paragraphs(context, text, words)
            case Moves(last):
                yield move_list(edition, rules, worked.moves, max(len(worked.moves) - last, 0))
            case Picture(text, at):
                caption = edition.text(context, text, words)
                yield figure(edition.drawn(rules, worked.moments[at], caption, previous), caption)
                previous = rules, worked.moments[at]
            case Figures(text, columns):
                free = free_arguments(columns[0])
                rows = [
                    [
                        ", ".join(words.value(each.type, key) for each, key in zip(free, keys, strict=True)),
                        *(
                            words.value(each.definition.body.type, value, in_full=True)
                            for each, value in zip(columns, values, strict=True)
                        ),
                    ]
                    for keys, values in worked.tables[index]
                ]
                headings = [
                    edition.text(context, each, words) for each in (text, *(each.heading for each in columns))
                ]
                yield table(headings, rows, kind="figures") if rows else None
