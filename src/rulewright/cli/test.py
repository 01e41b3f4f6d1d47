"""`rulewright test`"""

# ruff: noqa: PT028 (a command, which the linter takes for a test)

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli import options
from rulewright.cli.findings import print_coverage, print_findings, saved
from rulewright.cli.output import Status, counted, finish, print_json, say
from rulewright.cli.progress import progress
from rulewright.support.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.conform.report import TestReport
    from rulewright.semantics.setup import Setup


def test(
    game: options.Game,
    command: Annotated[
        list[str], typer.Argument(metavar="COMMAND", help="Starts the implementation. Put -- before it.")
    ],
    budget: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0.1, help="Play for this long. [default: at most 40]"),
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Play this many games, however long they take.")
    ] = None,
    first: Annotated[
        bool, typer.Option("--first", help="Stop at the first finding that is not known.")
    ] = False,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", min=0.01, help="The wait for one reply.")] = 10,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="OBSERVABLE", help="Do not compare this. Repeatable.")
    ] = None,
    opponent: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER", help="A player for whom the program chooses. Repeatable."),
    ] = None,
    records: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Play just this record, or folder of them. Repeatable."),
    ] = None,
    known: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Findings to tolerate. One that no longer occurs fails the run."),
    ] = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Write the findings to the file of --known.")
    ] = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the report as JUnit XML.")
    ] = None,
    start: options.Start = None,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Test another implementation of a game, over the protocol."""
    from rulewright.conform import stored
    from rulewright.conform.junit import junit_xml
    from rulewright.conform.options import Options
    from rulewright.conform.protocol.process import Process
    from rulewright.conform.tester import Tester
    from rulewright.search.parameters import first_setup
    from rulewright.support.files import has_content, write_file
    from rulewright.workers.pool import Workers

    if accept and known is None:
        raise RulewrightError("--accept needs --known FILE, the file to write")
    if first and accept:
        raise RulewrightError("--accept needs all findings, so it cannot go with --first")
    if start and records:
        raise RulewrightError("--start is for new games, and --records plays none")
    if known and not (accept or known.exists()):
        raise RulewrightError(f"there is no file {known}. Write it with --accept.")
    stored.check_outputs(known, accept, junit, records or ())
    spec, params, readings = options.chosen(game, project, param, reading)
    setup = options.setup_of(spec, params, readings, start) if start else first_setup(spec, params, readings)
    if start:
        params, readings = setup.params, setup.readings
    failures = (
        stored.read_known(spec, known, readings) if known and (has_content(known) or not accept) else []
    )
    settings = Options(
        params,
        readings,
        seed,
        budget=budget,
        games=games,
        ignore=ignore or (),
        opponents=opponent or (),
        known=[script for _, script in failures],
        saved=[] if records else stored.saved_failures(spec, params, readings),
        records=stored.given_records(spec, records, params, readings) if records else None,
        start=setup.start,
        stops_at_first=first,
    )
    with Workers(jobs) as workers, progress(in_logs=True) as show:
        tester = Tester(spec, Process(command, timeout), settings, workers, show)
        tester.on_sighting = show.note
        report = tester.run()
    report = replace(report, findings=saved(report.findings, stored.failures_folder(spec)))
    # An implementation that could not play a move says nothing about the failures that are known.
    is_accepted = (
        accept and report.tally.moves > 0 and not report.is_interrupted and report.verdict != "undecided"
    )
    as_played = report
    if is_accepted:
        report = replace(report, mended=[])

    if as_json:
        print_json(report.to_json())
    else:
        print_findings(report.findings)
        for index in report.mended:
            say(f"Known failure {index} now passes: {failures[index][0].note}", Status.FINDING)
            say(f"Take it out of {known}, or run with --accept.\n", depth=1)
        _print_verdict(setup, report)
    if known and is_accepted:
        count = stored.accept(known, as_played)
        report = replace(report, findings=[replace(each, is_known=True) for each in report.findings])
        typer.echo(f"Wrote {counted(count, 'known failure')} to {known}", err=True)
    elif accept:
        typer.echo(f"{known} was not written, for the test could not be played to its end", err=True)
    if junit:
        write_file(junit, junit_xml(spec, report))
    otherwise = Status.UNDECIDED if report.verdict == "undecided" else Status.HOLDS
    finish(Status.FINDING if report.has_failed else otherwise, is_interrupted=report.is_interrupted)


def _print_verdict(setup: "Setup", report: "TestReport") -> None:
    from rulewright.semantics.words import prose

    for id, reading in report.readings.items():
        ruling = setup.spec.rulings[id]
        say(f"It reads {id} as {' or '.join(report.undetermined.get(id, [reading]))}", Status.UNDECIDED)
        say(f"{prose(setup, ruling.question)}\n{prose(setup, ruling.readings[reading].text)}\n", depth=1)
    match report.verdict:
        case "conforms":
            say(f"{report.game}: conforms", Status.HOLDS)
        case "other-readings":
            say(
                f"{report.game}: other-readings. No bug was found, but it reads the rules otherwise",
                Status.UNDECIDED,
            )
        case "differs":
            known = sum(each.is_known for each in report.findings)
            found = counted(len(report.findings), "finding") + (f", {known} of them known" if known else "")
            say(
                f"{report.game}: differs, with {found}",
                Status.FINDING if report.has_failed else Status.UNDECIDED,
            )
        case "undecided":
            say(f"{report.game}: undecided, for {report.reason}", Status.UNDECIDED)
    if report.readings:
        say(f"To accept its readings: {report.flags}", depth=1)
    say("\n".join(report.extent()), depth=1)
    if report.tally.moves:
        print_coverage(report.coverage, limit=5 if report.findings else 15)
