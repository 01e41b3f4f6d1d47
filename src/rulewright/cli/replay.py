"""`rulewright replay`"""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulewright.cli import options
from rulewright.cli.output import Status, complain, counted, finish, print_json, say
from rulewright.support.errors import RulewrightError, located

if TYPE_CHECKING:
    from rulewright.ir.spec import Spec


def replay(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="Records, as JSON.")],
    reading: options.Readings = None,
    param: options.Params = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Referee recorded games."""
    from rulewright.projects.lookup import find_spec

    params, readings = options.parse_params(param), options.parse_readings(reading)
    spec_of = cache(partial(find_spec, project=project))
    results: list[dict[str, Any]] = []
    for file in files:
        try:
            result, ending = _referee(file, spec_of, params, readings)
        except RulewrightError as error:
            # One unreadable record must not hide the verdicts on the others.
            complain(error)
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
        finish(Status.BAD_INPUT)
    finish(Status.FINDING if any(each["objection"] for each in results) else Status.HOLDS)


def _referee(
    file: Path, spec_of: Callable[[str], "Spec"], params: dict[str, Any], readings: dict[str, str]
) -> tuple[dict[str, Any], str]:
    """The result as JSON, and how the game ends in words."""
    from rulewright.compiler import rules_for
    from rulewright.formats.records import read_record
    from rulewright.formats.replay import replay
    from rulewright.formats.starts import warn_of_broken_invariants
    from rulewright.semantics.moves import describe_winners, encode_actor

    record = read_record(file)
    with located(file):
        setup = record.setup(spec_of(record.game), params, readings)
        rules = rules_for(setup)
        game, objection = replay(rules, record)
    warn_of_broken_invariants(file, rules)
    winners = game.winners
    if winners is not None:
        ending = f"won by {describe_winners(setup, winners)}"
    elif record.loop is not None:
        ending = f"loops for ever from move {record.loop}"
    else:
        ending = "stuck: nobody has a legal move" if rules.is_stuck(game.states[-1]) else "not finished"
    return {
        "file": str(file),
        "moves": len(game.moves),
        "winners": None if winners is None else [encode_actor(setup, each) for each in sorted(winners)],
        "objection": objection
        and {"move": objection.index, "rule": objection.rule, "message": objection.message},
    }, ending
