"""`rulewright simulate`"""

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
    from rulewright.semantics.setup import Setup


def simulate(
    game: options.Game,
    games: Annotated[
        int, typer.Option("--games", metavar="N", min=1, max=10**12, help="How many games to play.")
    ] = 1000,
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
    """Play random games, and report their lengths, endings and winners."""
    from rulewright.search import simulation
    from rulewright.search.claims import checked_invariants
    from rulewright.search.statistics import summary
    from rulewright.workers.pool import Workers

    setup = options.setup_of(*options.chosen(game, project, param, reading), start)
    tally, is_interrupted = simulation.Tally(), False
    try:
        with Workers(jobs, cluster) as workers, progress() as show:
            for batch in simulation.simulate(
                setup, games, seed=seed, invariants=not no_invariants, workers=workers
            ):
                tally = tally + batch
                show(f"{tally.games:,} of {counted(games, 'game')}")
    except KeyboardInterrupt:
        if not tally.games:
            raise
        is_interrupted = True
    report: dict[str, Any] = summary(setup, tally) | {
        "seed": seed,
        "invariants": [] if no_invariants else [each.id for each in checked_invariants(setup)],
        "interrupted": is_interrupted,
    }
    for finding in report["findings"]:
        path = FINDINGS / "simulate" / f"{setup.spec.name}-{finding['theorem']}.json"
        finding["file"] = save_unasked(path, tally.findings[finding["theorem"]].dumps())
    if as_json:
        print_json(report)
    else:
        _print(setup, report)
    finish(Status.FINDING if tally.findings else Status.HOLDS, is_interrupted=is_interrupted)


def _print(setup: "Setup", report: dict[str, Any]) -> None:
    from rulewright.semantics.codec import brief

    spec, lengths = setup.spec, report["lengths"]
    stopped = ", then interrupted" if report["interrupted"] else ""
    say(f"{spec.title}: {counted(report['games'], 'random game')} from seed {report['seed']}{stopped}")
    if setup.params:
        say("Parameters: " + ", ".join(f"{name}={brief(value, 200)}" for name, value in setup.params.items()))
    if others := setup.describe_readings():
        say(f"Readings: {others}")
    say_where_play_began(setup)
    say(f"Style of play: {report['style']}")
    say()
    say(
        f"Moves a game: {lengths['mean']:,.1f} on average, median {lengths['median']:,}, "
        f"from {lengths['min']:,} to {lengths['max']:,}"
    )
    say()
    table(
        ["Ending", *_SHARE_HEADINGS],
        ([_ending(each, setup.spec.move_cap), *_share(each)] for each in report["endings"]),
    )
    if report["wins"]:
        say()
        rows = [[f"{each['name']} wins alone", *_share(each["alone"])] for each in report["wins"]]
        rows += [[name, *_share(report[key])] for key, name in _OTHER_RESULTS.items() if report[key]["games"]]
        table(["Result of a finished game", *_SHARE_HEADINGS], rows)
    say()
    for finding in report["findings"]:
        say(
            f"{finding['theorem']} fails after {counted(len(finding['record']['moves']), 'move')}",
            Status.FINDING,
        )
        say("\n".join(filter(None, (finding["message"], finding["file"]))), depth=1)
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


def _ending(ending: dict[str, Any], cap: int) -> str:
    if ending["kind"] == "unfinished":
        return f"unfinished at the cap of {cap:,} moves"
    when = f"after {ending['last_action']}" if ending["last_action"] else "at the start"
    return f"{ending['kind'].replace('-', ' ')} {when}"
