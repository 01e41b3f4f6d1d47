"""`rulewright replay`"""

from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli.options import AsJson, Params, Project, Readings, parse_params, parse_readings
from rulewright.cli.output import Status, counted, finish, print_json, say
from rulewright.errors import RulewrightError


def replay(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Records, as JSON.")],
    reading: Readings = None,
    param: Params = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Referee recorded games."""
    from functools import cache

    from rulewright.run.moves import describe_actor, encode_actor
    from rulewright.run.project import find_spec
    from rulewright.run.records import read_record
    from rulewright.run.replay import replay as referee
    from rulewright.run.rules import rules_for
    from rulewright.run.setup import Setup

    params, readings, spec_of = parse_params(param), parse_readings(reading), cache(find_spec)
    results = []
    for file in files:
        record = read_record(file)
        try:
            setup = Setup(spec_of(record.game, project), record.params | params, record.readings | readings)
            rules = rules_for(setup)
            game = referee(rules, record)
        except RulewrightError as error:
            raise RulewrightError(f"{file}: {error}") from None
        objection, winners = game.objection, rules.winners(game.states[-1])
        results.append(
            {
                "file": str(file),
                "moves": len(game.moves),
                "winners": None
                if winners is None
                else [encode_actor(setup, each) for each in sorted(winners)],
                "objection": objection
                and {"move": objection.index, "rule": objection.rule, "message": objection.message},
            }
        )
        if as_json:
            continue
        if objection:
            headline, _, details = objection.message.partition("\n")
            say(f"{file}: {headline}", Status.FINDING)
            if details:
                say(details, depth=1)
            continue
        if winners is not None:
            end = (
                f"won by {' and '.join(describe_actor(setup, each) for each in sorted(winners)) or 'nobody'}"
            )
        elif record.loop is not None:
            end = f"loops for ever from move {record.loop}"
        else:
            end = "not finished" if rules.legal_moves(game.states[-1]) else "stuck: nobody has a legal move"
        say(f"{file}: ok, {counted(len(game.moves), 'move')}, {end}")
    if as_json:
        print_json({"records": results})
    finish(Status.FINDING if any(each["objection"] for each in results) else Status.HOLDS)
