"""`rulewright vectors`"""

from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli.check import print_coverage
from rulewright.cli.options import (
    AsJson,
    Game,
    Jobs,
    Params,
    Project,
    Readings,
    Seed,
    parse_params,
    parse_readings,
)
from rulewright.cli.output import Status, counted, print_json, progress, say
from rulewright.errors import RulewrightError


def vectors(
    game: Game,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the records.")],
    reading: Readings = None,
    param: Params = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Write a portable test suite: recorded games that cover the rules."""
    from rulewright.conform import vectors as making
    from rulewright.run.project import find_spec
    from rulewright.run.workers import Workers

    spec, params, readings = find_spec(game, project), parse_params(param), parse_readings(reading)
    if out.exists() and not out.is_dir():
        raise RulewrightError(f"{out} is not a folder")
    with Workers(jobs) as workers, progress() as tell:
        suite = making.vectors(spec, params, readings, seed=seed, workers=workers, progress=tell)
    suite.save(out)
    entries = [move for record in suite.records.values() for move in record.moves]
    illegal = sum("illegal" in move for move in entries)
    if as_json:
        counts = {"moves": len(entries) - illegal, "probes": illegal}
        print_json(
            {"game": game, "files": list(suite.records), **counts, "coverage": suite.coverage.to_json()}
        )
        return
    say(f"{game}: {counted(len(suite.records), 'record')} in {out}", Status.HOLDS)
    say(f"Moves: {len(entries) - illegal:,} legal and {illegal:,} illegal", depth=1)
    print_coverage(suite.coverage)
