"""`rulewright mutate`"""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import Status, counted, finish, print_json, say, table
from rulewright.cli.progress import progress

if TYPE_CHECKING:
    from rulewright.conform.mutation.scoring import MutantResult


def mutate(
    game: options.Game,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="The games of the live test.")] = 150,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Plant mistakes in the spec, and count those that the checks notice."""
    from rulewright.conform.mutation.scoring import mutant_results
    from rulewright.workers.pool import Workers

    spec, params, readings = options.chosen(game, project, param, reading)
    tried, is_interrupted = list["MutantResult"](), True
    with suppress(KeyboardInterrupt), Workers(jobs, cluster) as workers, progress() as show:
        tried.extend(
            mutant_results(spec, params, readings, seed=seed, games=games, workers=workers, progress=show)
        )
        is_interrupted = False
    if as_json:
        print_json({"game": game, **_as_json(tried), "interrupted": is_interrupted})
    else:
        _print_table(tried)
        _print_summary(game, games, tried, is_interrupted=is_interrupted)
    finish(Status.HOLDS, is_interrupted=is_interrupted)


def _as_json(tried: list["MutantResult"]) -> dict[str, object]:
    from rulewright.conform.mutation.scoring import CHECKS

    survivors = [each.mutant for each in tried if not each.noticed_by]
    return {
        "mutants": len(tried),
        "killed": len(tried) - len(survivors),
        "killed_by": {check: sum(check in each.noticed_by for each in tried) for check in CHECKS},
        "survivors": [
            {"operator": it.operator, "place": it.span.place, "change": it.change, "text": it.span.text}
            for it in survivors
        ],
    }


def _print_summary(game: str, games: int, tried: list["MutantResult"], *, is_interrupted: bool) -> None:
    survivors = [each.mutant for each in tried if not each.noticed_by]
    killed = len(tried) - len(survivors)
    rate = f" ({killed / len(tried):.1%})" if tried else ""
    say(f"\n{game}: {killed} of {counted(len(tried), 'mutant')} killed{rate}")
    say(f"The live test had {counted(games, 'game')}. Theorems were evaluated on a few, not proved.", depth=1)
    say("Readings: missed by the rest, but noticed by the live test under another reading.", depth=1)
    if is_interrupted:
        say("Interrupted before all mutants were tried", depth=1)
    if survivors:
        say("Survivors:\n" + "\n".join(f"  {each}" for each in survivors), depth=1)


def _print_table(tried: list["MutantResult"]) -> None:
    from rulewright.conform.mutation.scoring import CHECKS

    def row(name: str, group: list["MutantResult"]) -> list[str]:
        counts = [sum(check in each.noticed_by for each in group) for check in CHECKS]
        return [name, *map(str, (len(group), *counts, sum(bool(each.noticed_by) for each in group)))]

    operators = sorted({each.mutant.operator for each in tried})
    rows = [row(name, [each for each in tried if each.mutant.operator == name]) for name in operators]
    table(["Operator", "Mutants", *map(str.capitalize, CHECKS), "Any"], [*rows, row("all", tried)])
