"""`rulewright mutate`"""

from contextlib import suppress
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
from rulewright.cli.output import counted, print_json, progress, say, table
from rulewright.cli.terminal import INTERRUPTED

if TYPE_CHECKING:
    from rulewright.conform.mutation import Fate


def mutate(
    game: Game,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="The games of the live test.")] = 150,
    reading: Readings = None,
    param: Params = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    cluster: Cluster = None,
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Plant mistakes in the spec, and count those that the checks notice."""
    from rulewright.conform.mutation import CHECKS, fates
    from rulewright.run.project import find_spec
    from rulewright.run.workers import Workers

    spec, params, readings = find_spec(game, project), parse_params(param), parse_readings(reading)
    tried: list[Fate] = []
    is_interrupted = True
    with suppress(KeyboardInterrupt), Workers(jobs, cluster) as workers, progress() as tell:
        tried += fates(spec, params, readings, seed=seed, games=games, workers=workers, progress=tell)
        is_interrupted = False
    survivors = [each.mutant for each in tried if not each.noticed_by]
    killed = len(tried) - len(survivors)
    if as_json:
        print_json(
            {
                "game": game,
                "mutants": len(tried),
                "killed": killed,
                "killed_by": {check: sum(check in each.noticed_by for each in tried) for check in CHECKS},
                "survivors": [
                    {
                        "operator": each.operator,
                        "place": each.place,
                        "change": each.change,
                        "text": each.span.text,
                    }
                    for each in survivors
                ],
                "interrupted": is_interrupted,
            }
        )
    else:
        _print_table(tried)
        rate = f" ({killed / len(tried):.1%})" if tried else ""
        say(f"\n{game}: {killed} of {counted(len(tried), 'mutant')} killed{rate}")
        say(
            f"The live test had {counted(games, 'game')}. Theorems were evaluated on a few, not proved.",
            depth=1,
        )
        say("Readings: missed by the rest, but noticed by the live test under another reading.", depth=1)
        if is_interrupted:
            say("Interrupted before all mutants were tried", depth=1)
        if survivors:
            say("Survivors:\n" + "\n".join(f"  {each}" for each in survivors), depth=1)
    if is_interrupted:
        raise typer.Exit(INTERRUPTED)


def _print_table(tried: list["Fate"]) -> None:
    from rulewright.conform.mutation import CHECKS

    def row(name: str, group: list["Fate"]) -> list[str]:
        counts = [sum(check in each.noticed_by for each in group) for check in CHECKS]
        return [name, *map(str, (len(group), *counts, sum(bool(each.noticed_by) for each in group)))]

    operators = sorted({each.mutant.operator for each in tried})
    rows = [row(name, [each for each in tried if each.mutant.operator == name]) for name in operators]
    table(["Operator", "Mutants", *map(str.capitalize, CHECKS), "Any"], [*rows, row("all", tried)])
