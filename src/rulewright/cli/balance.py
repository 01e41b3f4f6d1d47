"""`rulewright balance` and `rulewright compare`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulewright.cli import options
from rulewright.cli.output import Status, counted, finish, print_json, say, table
from rulewright.cli.simulate import conditions, print_faults, tallies, with_files
from rulewright.support.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.semantics.setup import Setup

_INTERVALS = "In brackets is each figure's 95% interval. Among twenty, expect one to miss."


def balance(
    game: options.Game,
    games: Annotated[int, typer.Option(metavar="N", min=1, max=10**6, help="How many games to play.")] = 200,
    play: options.Play = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the report as a page.")
    ] = None,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Let computer players play, and report who wins, what they use, and what skill is worth."""
    from rulewright.balance.report import balance_report, runs_for
    from rulewright.balance.tables import tables_of
    from rulewright.support.files import write_file

    setup = options.setup_of(*options.chosen(game, project, param, reading), None)
    runs = runs_for(setup, games, seed, options.lineup_of(play or ["search"], setup))
    found, is_interrupted = tallies(runs, jobs, cluster)
    report: dict[str, Any] = with_files(balance_report(runs, found), found[0]) | {
        "interrupted": is_interrupted
    }
    title, lines = f"The balance of {setup.spec.title}", [*conditions(setup, report), _INTERVALS]
    tables = list(tables_of(report, setup.spec.move_cap))
    if as_json:
        print_json(report)
    else:
        say("\n".join([title, *lines]))
        for each in tables:
            say(f"\n{each.title}. {each.caption}")
            table(each.headings, each.cells())
        say(f"\nWhat never mattered, in {counted(report['games'], 'game')} played by {report['style']}:")
        say("\n".join(report["idle"]) or "Nothing: every rule was used, and every branch taken.", depth=1)
        print_faults(report)
    if html:
        from rulewright.balance.page import page

        write_file(html, page(title, lines, tables, report))
        typer.echo(f"Wrote {html}", err=True)
    finish(Status.FINDING if report["findings"] else Status.HOLDS, is_interrupted=is_interrupted)


def compare(
    game: options.Game,
    with_reading: Annotated[
        list[str] | None,
        typer.Option(metavar="RULING=READING", help="A reading of the second setup. Repeatable."),
    ] = None,
    with_param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=JSON", help="A parameter of the second setup. Repeatable."),
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A rules project with the second setup's spec.")
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", min=30, max=10**6, help="How many games of each.")] = 200,
    play: options.Play = None,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Play two setups of a game, and say which differences are beyond chance."""
    from rulewright.balance.comparison import comparison
    from rulewright.balance.notes import note_of
    from rulewright.frontend.load import load_spec
    from rulewright.search.simulation import Run
    from rulewright.semantics.setup import Setup

    if not (with_reading or with_param or against):
        raise RulewrightError("name the second setup with --with-reading, --with-param or --against")
    spec, params, readings = options.chosen(game, project, param, reading)
    setups = [
        Setup(spec, params, readings),
        Setup(
            load_spec(against.absolute(), spec.name) if against else spec,
            params | options.parse_params(with_param),
            readings | options.parse_readings(with_reading),
        ),
    ]
    # The tests take the two samples to be independent, so each has its own seed.
    runs = [
        Run(each, games, seed + number, playouts=options.lineup_of(play or ["search"], each), noting=note_of)
        for number, each in enumerate(setups)
    ]
    found, is_interrupted = tallies(runs, jobs, cluster)
    report = comparison(runs, found) | {"interrupted": is_interrupted}
    if as_json:
        print_json(report)
    else:
        _print_comparison(setups, report)
    finish(Status.HOLDS, is_interrupted=is_interrupted)


def _print_comparison(setups: list["Setup"], report: dict[str, Any]) -> None:
    from rulewright.search.statistics import in_words

    for name, setup, each in zip(("First", "Second"), setups, report["setups"], strict=True):
        say(
            f"{name}: {setup.spec.title} in {setup.spec.root}"
            if setups[0].spec != setups[1].spec
            else f"{name}:"
        )
        say("\n".join(conditions(setup, each | {"seed": report["seed"]})), depth=1)
    say(f"{_INTERVALS}\n")
    rows = report["differences"]
    table(
        ["Measure", "First", "Second", "Beyond chance?"],
        (
            [each["measure"], in_words(each["first"]), in_words(each["second"]), _verdict(each)]
            for each in rows
        ),
    )
    real = [each["measure"] for each in rows if each["beyond_chance"]]
    say(f"\nBeyond chance, at 5% for all {len(rows)} measures together: {', '.join(real) or 'nothing'}.")
    say("The further games are for each setup, and show a difference of this size four times in five.")
    if report["not_compared"]:
        say(f"Only one setup has: {', '.join(sorted(report['not_compared']))}")


def _verdict(row: dict[str, Any]) -> str:
    if row["p"] is None:
        return "too few games"
    if row["beyond_chance"]:
        return "yes"
    return f"no: {row['more_games']:,} more" if row["more_games"] else "no: equal"
