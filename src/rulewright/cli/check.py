"""`rulewright check`"""

from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli import options
from rulewright.cli.findings import (
    print_coverage,
    print_findings,
    status_of_check,
    with_saved_findings,
)
from rulewright.cli.output import Status, counted, finish, print_json, say, say_where_play_began
from rulewright.cli.progress import progress

if TYPE_CHECKING:
    from rulewright.conform.check import CheckReport


def check(
    game: options.Game,
    scenarios: Annotated[
        int, typer.Option(metavar="N", min=1, help="Sets of parameters and readings, a few games each.")
    ] = 32,
    start: options.Start = None,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Play the spec against its reference engine, and evaluate its theorems."""
    from rulewright.conform import check as checking
    from rulewright.workers.pool import Workers

    spec, params, readings = options.chosen(game, project, param, reading)
    setup = options.setup_of(spec, params, readings, start) if start else None
    if setup:
        params, readings = setup.params, setup.readings
    with Workers(jobs, cluster) as workers, progress() as show:
        report = checking.check(
            spec,
            params,
            readings,
            start=setup.start if setup else None,
            seed=seed,
            count=scenarios,
            workers=workers,
            progress=show,
        )
    report = with_saved_findings(report)
    if as_json:
        print_json(report.to_json())
    else:
        print_findings(report.findings)
        _print_summary(report)
        if setup:
            say_where_play_began(setup)
    finish(status_of_check(report), is_interrupted=report.is_interrupted)


def _print_summary(report: "CheckReport") -> None:
    if report.findings:
        say(f"{report.game}: {counted(len(report.findings), 'finding')}", Status.FINDING)
    elif report.is_interrupted:
        say(f"{report.game}: interrupted, with no finding so far", Status.UNDECIDED)
    elif report.reason:
        say(f"{report.game}: undecided, for {report.reason}", Status.UNDECIDED)
    else:
        say(f"{report.game}: no finding", Status.HOLDS)
    if not report.games:
        return
    say(
        f"Games: {report.games:,} ({report.finished:,} to the end), with {counted(report.moves, 'move')}",
        depth=1,
    )
    if report.drawn_games:
        say(f"Hypothesis drew the moves of {counted(report.drawn_games, 'game')}", depth=1)
    if report.note:
        say(report.note, Status.UNDECIDED, depth=1)
    if report.unplayed_readings:
        say(f"Readings not played: {', '.join(report.unplayed_readings)}", depth=1)
    if report.has_engine:
        say(
            f"Compared with the engine after each move, and on {counted(report.probes, 'illegal move')}",
            depth=1,
        )
        if report.never_reported:
            say(f"Never reported by the engine, so not compared: {', '.join(report.never_reported)}", depth=1)
        if report.omissions:
            say(report.omissions, depth=1)
    elif report.is_from_a_position:
        say("The spec is checked alone, for an engine cannot be given a position", Status.UNDECIDED, depth=1)
    else:
        say("No engine to compare with: the game has no class Game in model/", Status.UNDECIDED, depth=1)
    say(f"Evaluated on these games: {counted(len(report.theorems), 'theorem')}, helpers included", depth=1)
    print_coverage(report.coverage)
