"""`rulewright serve`"""

import json
import sys
from enum import StrEnum
from typing import Annotated

import typer

from rulewright.cli.options import Game, Params, Project, Readings, parse_params, parse_readings
from rulewright.errors import RulewrightError


class Source(StrEnum):
    spec = "spec"
    model = "model"


def serve(
    game: Game,
    engine: Annotated[
        Source, typer.Option(help="The spec, or the project's reference engine.")
    ] = Source.spec,
    reading: Readings = None,
    param: Params = None,
    project: Project = None,
) -> None:
    """Speak the protocol on standard input and output."""
    from contextlib import redirect_stdout

    from rulewright.conform.boards import first_setup
    from rulewright.conform.engine import Fault, model_engine, spec_engine
    from rulewright.conform.serve import replies
    from rulewright.run.project import find_spec, model_folder

    spec, params, output = find_spec(game, project), parse_params(param), sys.stdout
    readings = first_setup(spec, params, parse_readings(reading)).readings
    first_error = None
    # What an engine prints as it loads must not be taken for a reply.
    with redirect_stdout(sys.stderr):
        chosen = spec_engine(spec, readings) if engine == Source.spec else model_engine(spec, readings)
        if chosen is None:
            raise RulewrightError(f"{game} has no engine: {model_folder(spec)} has no class Game")
        try:
            for reply in replies(spec, chosen, sys.stdin.buffer, params):
                print(json.dumps(reply), file=output, flush=True)
                first_error = first_error or reply.get("error")
        except Fault as fault:
            raise RulewrightError(f"the engine has failed: {fault}\n{fault.log}") from None
    if first_error:
        raise RulewrightError(f"a request was malformed: {first_error}")
