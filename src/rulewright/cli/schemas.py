"""`rulewright schemas`"""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulewright.cli import options
from rulewright.cli.output import print_json, say
from rulewright.support.errors import RulewrightError
from rulewright.support.publishing import Outlet

if TYPE_CHECKING:
    from rulewright.ir.spec import Spec


def schemas(
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="Without one, the schemas fit every game.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder for the schemas.")] = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Write JSON Schemas for the protocol, records, moves and observables."""
    from rulewright.conform.protocol import schemas as making
    from rulewright.projects.lookup import find_spec

    if out is None and not as_json:
        raise RulewrightError("give --out DIR to write the schemas, or --json to print them")
    made = making.schemas(None if game is None else find_spec(game, project))
    if out is not None:
        Outlet(out, "schemas", partial(_is_a_schema, project)).add(_texts(made))
        if not as_json:
            say("\n".join(str(out / name) for name in made))
    if as_json:
        print_json(made)


def _texts(made: dict[str, Any]) -> dict[str, str]:
    return {name: json.dumps(schema, indent=2) + "\n" for name, schema in made.items()}


def _is_a_schema(project: Path | None, path: Path) -> bool:
    """Whether a file is, to the letter, what this command gives for some game or for none."""
    from rulewright.conform.protocol import schemas as making

    made = (making.schemas(spec, has_additions=it) for spec in _specs(project) for it in (True, False))
    texts = (_texts(each).get(path.name) for each in made)
    return path.read_text("utf-8", "replace") in texts


def _specs(project: Path | None) -> "Iterator[Spec | None]":
    from rulewright.projects.lookup import bundled_project, find_project, find_spec, games_in

    yield None
    for game in {*games_in(find_project(project)), *games_in(bundled_project())}:
        with suppress(RulewrightError):
            yield find_spec(game, project)
