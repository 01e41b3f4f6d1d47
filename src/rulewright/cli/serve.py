"""`rulewright serve`"""

import json
import sys
from enum import StrEnum
from typing import Annotated

import typer

from rulewright.cli import options
from rulewright.support.errors import RulewrightError


class Source(StrEnum):
    spec = "spec"
    model = "model"


def serve(
    game: options.Game,
    engine: Annotated[
        Source, typer.Option(help="The spec, or the project's reference engine.")
    ] = Source.spec,
    reading: options.Readings = None,
    param: options.Params = None,
    project: options.Project = None,
) -> None:
    """Speak the protocol on standard input and output."""
    from rulewright.adapter import reserved_output
    from rulewright.conform.protocol.engine import Fault, model_engine, spec_engine
    from rulewright.conform.protocol.serve import replies
    from rulewright.projects.lookup import no_reference_game
    from rulewright.search.parameters import first_setup

    spec, params, readings = options.chosen(game, project, param, reading)
    readings = first_setup(spec, params, readings).readings
    first_error = None
    with reserved_output() as output:
        chosen = spec_engine(spec, readings) if engine == Source.spec else model_engine(spec, readings)
        if chosen is None:
            raise no_reference_game(spec)
        try:
            for reply in replies(spec, chosen, sys.stdin.buffer, params):
                print(json.dumps(reply), file=output, flush=True)
                first_error = first_error or reply.get("error")
        except Fault as fault:
            raise RulewrightError(f"the engine has failed: {fault}\n{fault.log}") from None
    if first_error:
        raise RulewrightError(f"a request was malformed: {first_error}")
