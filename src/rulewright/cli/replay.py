"""`rulewright replay`"""

import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulewright.cli.options import AsJson, Params, Project, Readings, parse_params, parse_readings
from rulewright.cli.output import Status, counted, finish, print_json, printable, say
from rulewright.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.lang.spec import Spec


def replay(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Records, as JSON.")],
    reading: Readings = None,
    param: Params = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Referee recorded games."""
    from rulewright.run.project import find_spec

    params, readings = parse_params(param), parse_readings(reading)
    spec_of = cache(partial(find_spec, project=project))
    results: list[dict[str, Any]] = []
    for file in files:
        try:
            result, ending = _referee(file, spec_of, params, readings)
        except RulewrightError as error:
            # One unreadable record must not hide the verdicts on the others.
            print(f"error: {printable(str(error))}", file=sys.stderr)
            results.append({"file": str(file), "error": str(error)})
            continue
        results.append(result)
        if as_json:
            continue
        if result["objection"]:
            headline, _, details = result["objection"]["message"].partition("\n")
            say(f"{file}: {headline}", Status.FINDING)
            if details:
                say(details, depth=1)
        else:
            say(f"{file}: ok, {counted(result['moves'], 'move')}, {ending}")
    if as_json:
        print_json({"records": results})
    if any("error" in each for each in results):
        raise typer.Exit(2)
    finish(Status.FINDING if any(each["objection"] for each in results) else Status.HOLDS)


def _referee(
    file: Path, spec_of: Callable[[str], "Spec"], params: dict[str, Any], readings: dict[str, str]
) -> tuple[dict[str, Any], str]:
    """The result as JSON, and how the game ends in words."""
    from rulewright.run.moves import describe_actor, encode_actor
    from rulewright.run.records import read_record
    from rulewright.run.replay import replay
    from rulewright.run.rules import rules_for
    from rulewright.run.setup import Setup

    record = read_record(file)
    try:
        setup = Setup(spec_of(record.game), record.params | params, record.readings | readings)
        rules = rules_for(setup)
        game = replay(rules, record)
    except RulewrightError as error:
        raise RulewrightError(f"{file}: {error}") from None
    objection, winners = game.objection, rules.winners(game.states[-1])
    if winners is not None:
        ending = f"won by {' and '.join(describe_actor(setup, each) for each in sorted(winners)) or 'nobody'}"
    elif record.loop is not None:
        ending = f"loops for ever from move {record.loop}"
    else:
        ending = "not finished" if rules.legal_moves(game.states[-1]) else "stuck: nobody has a legal move"
    return {
        "file": str(file),
        "moves": len(game.moves),
        "winners": None if winners is None else [encode_actor(setup, each) for each in sorted(winners)],
        "objection": objection
        and {"move": objection.index, "rule": objection.rule, "message": objection.message},
    }, ending
