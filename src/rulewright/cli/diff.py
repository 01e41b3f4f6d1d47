"""`rulewright diff`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli import options
from rulewright.cli.findings import print_findings, saved
from rulewright.cli.output import Status, counted, finish, print_json, say
from rulewright.cli.progress import progress
from rulewright.support.files import FINDINGS

_BUDGET = 10


def diff(
    game: options.Game,
    against: Annotated[Path, typer.Option(metavar="DIR", help="A rules project with the other version.")],
    budget: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", min=0.1, help=f"Play each version's games this long. [default: {_BUDGET}]"
        ),
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Play this many games of each version instead.")
    ] = None,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Show what an edit of a spec has changed, as short games on which two versions differ."""
    from rulewright.conform.options import Options
    from rulewright.conform.versions import changes, only_in
    from rulewright.frontend.load import load_spec
    from rulewright.search.parameters import first_setup
    from rulewright.workers.pool import Workers

    spec, params, readings = options.chosen(game, project, param, reading)
    first_setup(spec, params, readings)
    # Not by `find_spec`, which would take a bundled game for one that the folder lacks.
    other = load_spec(against.absolute(), spec.name)
    settings = Options(params, readings, seed, budget or (None if games else _BUDGET), games)
    with Workers(jobs) as workers, progress(in_logs=True) as show:
        report = changes(spec, other, settings, workers, show)
    report = replace(report, findings=saved(report.findings, FINDINGS / "diff" / spec.name))
    added, removed = only_in(spec, other), only_in(other, spec)
    differs = bool(report.findings or added or removed)
    verdict = "differs" if differs else "undecided" if report.reason else "same"

    if as_json:
        print_json(report.to_json() | {"verdict": verdict, "added": added, "removed": removed})
    else:
        if report.findings:
            say(f'"The rules" are this version, and "it" is the one in {against}.\n')
        print_findings(report.findings)
        for where, kinds in (("here", added), (f"in {against}", removed)):
            for what, names in kinds.items():
                say(f"Only {where}, so not compared: the {what} {', '.join(names)}", Status.FINDING)
        found = f"{counted(len(report.findings), 'difference')} in the games played"
        say(f"{spec.name}: {f'undecided, for {report.reason}' if report.reason else found}")
        say("\n".join(report.extent()), depth=1)
    status = {"differs": Status.FINDING, "undecided": Status.UNDECIDED, "same": Status.HOLDS}[verdict]
    finish(status, is_interrupted=report.is_interrupted)
