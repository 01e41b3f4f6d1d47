"""`rulewright vectors`"""

from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli import options
from rulewright.cli.findings import print_coverage
from rulewright.cli.output import Status, counted, print_json, say
from rulewright.cli.progress import progress


def vectors(
    game: options.Game,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the records.")],
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a portable test suite: recorded games that cover the rules."""
    from rulewright.conform import vectors as making
    from rulewright.workers.pool import Workers

    spec, params, readings = options.chosen(game, project, param, reading)
    outlet = making.outlet_for(spec, out)
    outlet.check()
    with Workers(jobs) as workers, progress() as show:
        suite = making.vectors(spec, params, readings, seed=seed, workers=workers, progress=show)
    # An earlier suite of the game gives way, since it may expect what the spec no longer says.
    outlet.replace({name: record.dumps() for name, record in suite.records.items()})
    others = sorted({path.name for path in out.glob("[!.]*.json")} - suite.records.keys())
    entries = [move for record in suite.records.values() for move in record.moves]
    illegal = sum("illegal" in move for move in entries)
    if as_json:
        counts = {"moves": len(entries) - illegal, "probes": illegal}
        files = {"files": list(suite.records), "others": others}
        print_json({"game": game, **files, **counts, "coverage": suite.coverage.to_json()})
        return
    say(f"{game}: {counted(len(suite.records), 'record')} in {out}", Status.HOLDS)
    say(f"Moves: {len(entries) - illegal:,} legal and {illegal:,} illegal", depth=1)
    if others:
        say(f"Left alone, as edited or not of this suite: {', '.join(others)}", Status.UNDECIDED, depth=1)
    print_coverage(suite.coverage)
