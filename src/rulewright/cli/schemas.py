"""`rulewright schemas`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import print_json, say
from rulewright.errors import RulewrightError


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
    from rulewright.files import write_file
    from rulewright.run.project import find_spec

    if out is None and not as_json:
        raise RulewrightError("give --out DIR to write the schemas, or --json to print them")
    made = making.schemas(None if game is None else find_spec(game, project))
    for name, schema in made.items():
        if out is not None:
            write_file(out / name, json.dumps(schema, indent=2) + "\n")
            if not as_json:
                say(str(out / name))
    if as_json:
        print_json(made)
