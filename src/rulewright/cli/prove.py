"""`rulewright prove`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import Status, finish, print_json, progress, say, worst
from rulewright.cli.verdicts import report_readings, report_verdicts, status_of, verdicts_as_json
from rulewright.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.prove import Verdict


def prove(
    game: options.Game,
    theorem: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this theorem, and what it uses. Repeatable."),
    ] = None,
    all_readings: Annotated[
        bool, typer.Option("--all-readings", help="Try each other reading in turn, and print a table.")
    ] = False,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the proofs' queries as SMT-LIB.")
    ] = None,
    recheck: Annotated[bool, typer.Option("--recheck", help="Have cvc5 confirm each query.")] = False,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Prove the theorems, or refute them with a game."""
    from rulewright import prove as prover
    from rulewright.files import write_file
    from rulewright.prove import recheck as second_opinion
    from rulewright.prove import solvers
    from rulewright.prove.cases import boards_of_any_size
    from rulewright.prove.prover import lemma_scripts
    from rulewright.run.setup import other_readings
    from rulewright.run.workers import Workers

    spec, params, readings = options.chosen(game, project, param, reading)
    if all_readings and (export or recheck):
        raise RulewrightError("--export and --recheck take one set of readings, so drop --all-readings")
    second = solvers.cvc5() if recheck else None
    with Workers(jobs, cluster) as workers, progress() as show:

        def verdicts_under(other: dict[str, str]) -> "list[Verdict]":
            label = "".join(f"{ruling}={id}: " for ruling, id in other.items())
            return prover.prove(
                spec, params, readings | other, only=theorem, seed=seed, workers=workers,
                progress=lambda text: show(label + text), keep_scripts=bool(export or recheck),
            )  # fmt: skip

        verdicts = verdicts_under({})
        others = {
            f"{ruling}={id}": verdicts_under({ruling: id})
            for ruling, id in (other_readings(spec, readings) if all_readings else ())
        }
        scripts = {name: script for each in verdicts for name, script in each.scripts.items()}
        if scripts and boards_of_any_size(spec):
            scripts |= {f"lemma.{name}": script for name, script in lemma_scripts().items()}
        unconfirmed = {}
        if second:
            show(f"rechecking {len(scripts):,} queries with {second.name}")
            unconfirmed = second_opinion.recheck(scripts, second, workers)
            verdicts = second_opinion.without_disputed(verdicts, unconfirmed, second)
    if export:
        for name, script in scripts.items():
            write_file(export / f"{name}.smt2", f"(set-info :status unsat)\n{script}")

    if as_json:
        report = {"game": spec.name, **verdicts_as_json(verdicts)}
        if all_readings:
            report["readings"] = {name: verdicts_as_json(each) for name, each in others.items()}
        if second:
            report |= {"rechecked": len(scripts), "unconfirmed": list(unconfirmed)}
        print_json(report)
    elif all_readings:
        report_readings(spec, verdicts, others)
    else:
        report_verdicts(spec, verdicts, params)
        if export:
            say(f"Wrote {len(scripts):,} queries to {export}.")
        if second:
            confirmed = len(scripts) - len(unconfirmed)
            say(f"{second.name} {second.version} confirms {confirmed:,} of {len(scripts):,} queries.")
            for name, answer in unconfirmed.items():
                say(f"not confirmed: {name}: {answer.why or answer.answer}", Status.UNDECIDED, depth=1)
    statuses = [status_of(each, as_declared=all_readings) for each in (verdicts, *others.values())]
    finish(worst([*statuses, Status.UNDECIDED if unconfirmed else Status.HOLDS]))
