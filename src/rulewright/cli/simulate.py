"""`rulewright simulate`"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulewright.cli import options
from rulewright.cli.output import (
    Status,
    counted,
    finish,
    print_json,
    save_unasked,
    say,
    say_where_play_began,
    table,
)
from rulewright.cli.progress import progress
from rulewright.support.files import FINDINGS

if TYPE_CHECKING:
    from rulewright.search.simulation import Run, Tally
    from rulewright.semantics.setup import Setup


def simulate(
    game: options.Game,
    games: Annotated[
        int, typer.Option("--games", metavar="N", min=1, max=10**12, help="How many games to play.")
    ] = 1000,
    play: options.Play = None,
    no_invariants: Annotated[
        bool,
        typer.Option("--no-invariants", help="Play faster, without checking the invariants at each move."),
    ] = False,
    start: options.Start = None,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Play many games, and report their lengths, endings and winners."""
    from rulewright.search.claims import checked_invariants
    from rulewright.search.simulation import Run
    from rulewright.search.statistics import summary

    setup = options.setup_of(*options.chosen(game, project, param, reading), start)
    run = Run(setup, games, seed, not no_invariants, options.lineup_of(play or ["random"], setup))
    (tally,), is_interrupted = tallies([run], jobs, cluster)
    report: dict[str, Any] = with_files(summary(run, tally), tally) | {
        "invariants": [] if no_invariants else [each.id for each in checked_invariants(setup)],
        "interrupted": is_interrupted,
    }
    if as_json:
        print_json(report)
    else:
        _print(setup, report)
    finish(Status.FINDING if tally.findings else Status.HOLDS, is_interrupted=is_interrupted)


def tallies(runs: Sequence["Run"], jobs: int | None, cluster: str | None) -> tuple[list["Tally"], bool]:
    """One for each run, and whether Ctrl-C has cut them short. The first has at least one game."""
    from rulewright.search import simulation
    from rulewright.workers.pool import Workers

    found, games = [simulation.Tally() for _ in runs], sum(each.games for each in runs)
    try:
        with (
            Workers(jobs, cluster) as workers,
            progress(in_logs=any(any(it.playouts) for it in runs)) as show,
        ):
            show(f"0 of {counted(games, 'game')}")
            for number, run in enumerate(runs):
                for batch in simulation.simulate(run, workers):
                    found[number] += batch
                    show(f"{sum(each.games for each in found):,} of {counted(games, 'game')}")
    except KeyboardInterrupt:
        if not found[0].games:
            raise
        return found, True
    return found, False


def with_files(report: dict[str, Any], tally: "Tally") -> dict[str, Any]:
    for finding in report["findings"]:
        path = FINDINGS / "simulate" / f"{report['game']}-{finding['theorem']}.json"
        finding["file"] = save_unasked(path, tally.findings[finding["theorem"]].dumps())
    return report


def conditions(setup: "Setup", report: dict[str, Any]) -> list[str]:
    """Under which its figures hold."""
    stopped = ", then interrupted" if report.get("interrupted") else ""
    return [
        f"{counted(report['games'], 'game')} from seed {report['seed']}{stopped}",
        *_rules_and_players(setup, report),
    ]


def _rules_and_players(setup: "Setup", report: dict[str, Any]) -> Iterator[str]:
    from rulewright.semantics.codec import brief

    if setup.params:
        yield "Parameters: " + ", ".join(
            f"{name}={brief(value, 200)}" for name, value in setup.params.items()
        )
    if others := setup.describe_readings():
        yield f"Readings: {others}"
    yield f"Style of play: {report['style']}"
    if report["unsearched"]:
        yield f"Moves made at random, since no search was possible: {report['unsearched']:,}"


def print_faults(report: dict[str, Any]) -> None:
    for finding in report["findings"]:
        say(
            f"{finding['theorem']} fails after {counted(len(finding['record']['moves']), 'move')}",
            Status.FINDING,
        )
        say("\n".join(filter(None, (finding["message"], finding["file"]))), depth=1)


def _print(setup: "Setup", report: dict[str, Any]) -> None:
    from rulewright.search.statistics import describe_ending

    spec, lengths = setup.spec, report["lengths"]
    stopped = ", then interrupted" if report["interrupted"] else ""
    noun = "random game" if {*report["play"]} == {"random"} else "game"
    say(f"{spec.title}: {counted(report['games'], noun)} from seed {report['seed']}{stopped}")
    say_where_play_began(setup)
    say("\n".join(_rules_and_players(setup, report)))
    say()
    say(
        f"Moves a game: {lengths['mean']:,.1f} on average, median {lengths['median']:,}, "
        f"from {lengths['min']:,} to {lengths['max']:,}"
    )
    say()
    table(
        ["Ending", *_SHARE_HEADINGS],
        ([describe_ending(each, setup.spec.move_cap), *_share(each)] for each in report["endings"]),
    )
    if report["wins"]:
        say()
        rows = [[f"{each['name']} wins alone", *_share(each["alone"])] for each in report["wins"]]
        rows += [[name, *_share(report[key])] for key, name in _OTHER_RESULTS.items() if report[key]["games"]]
        table(["Result of a finished game", *_SHARE_HEADINGS], rows)
    say()
    print_faults(report)
    if not report["findings"]:
        checked = len(report["invariants"])
        say(
            f"{counted(checked, 'invariant')} held at every move." if checked else "No invariant was checked."
        )
    say(f"{counted(report['moves'], 'move')} in {report['seconds']:.2f} s of processor time.")


_SHARE_HEADINGS = ["Games", "Share", "95% interval"]
_OTHER_RESULTS = {"shared_wins": "several win", "no_winner": "nobody wins"}


def _share(share: dict[str, Any]) -> list[str]:
    low, high = share["interval"]
    return [f"{share['games']:,}", f"{share['share']:.1%}", f"{low:.1%} to {high:.1%}"]
