"""`rulewright book`"""

from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import Status, finish, say
from rulewright.cli.progress import progress


def book(
    game: options.Game,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write. [default: rulebooks/GAME]")
    ] = None,
    lang: Annotated[
        str, typer.Option(metavar="en|de", help="Or any language that the game is translated into.")
    ] = "en",
    format: Annotated[
        str, typer.Option(metavar="html|pdf", help="A PDF comes with a one-page quick reference.")
    ] = "html",
    no_prove: Annotated[
        bool, typer.Option("--no-prove", help="Write a quick draft, which says what it left out.")
    ] = False,
    update_translation: Annotated[
        bool,
        typer.Option(
            "--update-translation", help="Build nothing, but start or update the .po file of --lang."
        ),
    ] = False,
    reading: options.Readings = None,
    param: options.Params = None,
    project: options.Project = None,
) -> None:
    """Write the annotated rulebook."""
    from rulewright.book import BookFault, build
    from rulewright.book.translation import update_catalogue

    spec, params, readings = options.chosen(game, project, param, reading)
    if update_translation:
        say(str(update_catalogue(spec, lang)))
        return
    notes: list[str] = []
    try:
        with progress() as show:
            show(f"writing the rulebook of {spec.name}")
            out = out or Path("rulebooks", spec.name)
            path = build(
                spec, out, params=params, readings=readings, lang=lang, format=format,
                draft=no_prove, report=notes.append, progress=show,
            )  # fmt: skip
    except BookFault as fault:
        say(str(fault), Status.FINDING)
        finish(Status.FINDING)
    for note in notes:
        say(f"note: {note}", Status.UNDECIDED)
    say(str(path))
