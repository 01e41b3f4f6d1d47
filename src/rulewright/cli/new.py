"""`rulewright new`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import say


def new(
    folder: Annotated[Path, typer.Argument(metavar="NAME", help="The folder to make, and the game's name.")],
    original: Annotated[
        str | None, typer.Option("--from", metavar="GAME", help="Copy this game, instead of the small one.")
    ] = None,
    project: options.Project = None,
) -> None:
    """Start a rules project."""
    from rulewright.projects.lookup import find_spec
    from rulewright.projects.scaffold import copy_of, create, game_name, small_game

    game = game_name(folder) if original is None else original
    create(folder, small_game(game) if original is None else copy_of(find_spec(game, project)))
    place = shlex.quote(f"./{folder}" if str(folder).startswith("-") else str(folder))
    say(f"Made a rules project with the game {game}. Its rules are in {folder / 'spec'}. Next:")
    say(f"cd {place}\nrulewright play {game}\nrulewright verify", depth=1)
