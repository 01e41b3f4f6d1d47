"""`rulewright check`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli.options import (
    AsJson,
    Cluster,
    Game,
    Jobs,
    Params,
    Project,
    Readings,
    Seed,
    parse_params,
    parse_readings,
)
from rulewright.cli.output import Status, counted, finish, print_json, progress, save_unasked, say
from rulewright.cli.terminal import INTERRUPTED

if TYPE_CHECKING:
    from rulewright.conform.chart import Coverage
    from rulewright.conform.check import CheckReport
    from rulewright.conform.findings import Finding

_UNREACHED_SHOWN = 30


def check(
    game: Game,
    scenarios: Annotated[
        int, typer.Option(metavar="N", min=1, help="Sets of parameters and readings, a few games each.")
    ] = 32,
    reading: Readings = None,
    param: Params = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Play the spec against its reference engine, and evaluate its theorems."""
    from rulewright.conform import check as checking
    from rulewright.run.project import find_spec
    from rulewright.run.workers import Workers

    spec, params, readings = find_spec(game, project), parse_params(param), parse_readings(reading)
    with Workers(jobs, cluster) as workers, progress() as tell:
        report = checking.check(
            spec, params, readings, seed=seed, count=scenarios, workers=workers, progress=tell
        )
    report = with_saved_findings(report)
    if as_json:
        print_json(report.to_json())
    else:
        print_findings(report.findings)
        _print_summary(report)
    if report.is_interrupted:
        raise typer.Exit(INTERRUPTED)
    finish(Status.FINDING if report.findings else Status.HOLDS)


def with_saved_findings(report: "CheckReport") -> "CheckReport":
    return replace(report, findings=saved(report.findings, Path(".rulewright", "check", report.game)))


def saved(findings: Sequence["Finding"], folder: Path) -> list["Finding"]:
    return [
        replace(each, file=save_unasked(folder / f"{each.id}.json", each.record.dumps())) for each in findings
    ]


def print_findings(findings: Sequence["Finding"]) -> None:
    for finding in findings:
        headline, _, details = finding.describe().partition("\n")
        if finding.is_known:
            say(f"Known: {headline}\n", Status.UNDECIDED)
        else:
            say(f"{headline} (seen {counted(finding.times, 'time')})", Status.FINDING)
            say(f"{details}\n")


def print_coverage(coverage: "Coverage", limit: int = _UNREACHED_SHOWN) -> None:
    say(f"Reached: {coverage}", depth=1)
    for line in coverage.unreached[:limit]:
        say(line, depth=2)
    if (more := len(coverage.unreached) - limit) > 0:
        say(f"and {more} more, which --json lists", depth=2)


def _print_summary(report: "CheckReport") -> None:
    if report.findings:
        say(f"{report.game}: {counted(len(report.findings), 'finding')}", Status.FINDING)
    elif report.is_interrupted:
        say(f"{report.game}: interrupted, with no finding so far", Status.UNDECIDED)
    else:
        say(f"{report.game}: no finding", Status.HOLDS)
    say(
        f"Games: {report.games:,} ({report.finished:,} to the end), with {counted(report.moves, 'move')}",
        depth=1,
    )
    if report.has_engine:
        say(
            f"Compared with the engine after each move, and on {counted(report.probes, 'illegal move')}",
            depth=1,
        )
        if report.never_reported:
            say(f"Never reported by the engine, so not compared: {', '.join(report.never_reported)}", depth=1)
    else:
        say("No engine to compare with: the game has no class Game in model/", Status.UNDECIDED, depth=1)
    say(f"Evaluated on these games: {counted(len(report.theorems), 'theorem')}, helpers included", depth=1)
    print_coverage(report.coverage)
