"""`rulewright prove`"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import Status, finish, print_json, progress, say, worst
from rulewright.cli.verdicts import report_readings, report_verdicts, status_of, verdicts_as_json
from rulewright.support.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.ir.spec import Spec
    from rulewright.prove import Verdict
    from rulewright.prove.solvers import Answer, Solver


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
    from rulewright.prove import exporting, prover, solvers
    from rulewright.prove import recheck as second_opinion
    from rulewright.semantics.setup import other_readings
    from rulewright.workers.pool import Workers

    spec, params, readings = options.chosen(game, project, param, reading)
    if all_readings and (export or recheck):
        raise RulewrightError("--export and --recheck take one set of readings, so drop --all-readings")
    if export:
        exporting.outlet_for(export).check()
    found = _Found(spec, all_readings, solvers.cvc5() if recheck else None)
    try:
        with Workers(jobs, cluster) as workers, progress() as show:

            def verdicts_under(other: dict[str, str]) -> "list[Verdict]":
                label = "".join(f"{ruling}={id}: " for ruling, id in other.items())
                return prover.prove(
                    spec, params, readings | other, only=theorem, seed=seed, workers=workers,
                    progress=lambda text: show(label + text), keep_scripts=bool(export or recheck),
                )  # fmt: skip

            found.verdicts = verdicts_under({})
            for ruling, id in other_readings(spec, readings) if all_readings else ():
                found.others[f"{ruling}={id}"] = verdicts_under({ruling: id})
            found.scripts = prover.scripts_of(spec, found.verdicts)
            if found.second:
                show(f"rechecking {len(found.scripts):,} queries with {found.second.name}")
                found.unconfirmed = second_opinion.recheck(found.scripts, found.second, workers)
                found.verdicts = second_opinion.without_disputed(
                    found.verdicts, found.unconfirmed, found.second
                )
    except KeyboardInterrupt as interruption:
        found.is_interrupted, found.second = True, None
        if isinstance(interruption, prover.Interrupted) and not found.verdicts:
            found.verdicts = interruption.verdicts
    if export and not found.is_interrupted:
        exporting.outlet_for(export).add(exporting.files_of(found.scripts))
    if as_json:
        print_json(found.to_json())
    else:
        _report(found, params, export)
    finish(found.status, is_interrupted=found.is_interrupted)


@dataclass
class _Found:
    spec: "Spec"
    all_readings: bool
    #: The solver that rechecks the queries.
    second: "Solver | None"
    verdicts: "list[Verdict]" = field(default_factory=list)
    #: The verdicts under each other reading.
    others: "dict[str, list[Verdict]]" = field(default_factory=dict)
    scripts: dict[str, str] = field(default_factory=dict)
    unconfirmed: "dict[str, Answer]" = field(default_factory=dict)
    is_interrupted: bool = False

    @property
    def status(self) -> Status:
        rows = (self.verdicts, *self.others.values())
        statuses = [status_of(each, as_declared=self.all_readings) for each in rows]
        return worst([*statuses, Status.UNDECIDED if self.unconfirmed else Status.HOLDS])

    def to_json(self) -> dict[str, object]:
        data = {"game": self.spec.name, **verdicts_as_json(self.verdicts), "interrupted": self.is_interrupted}
        if self.all_readings:
            data["readings"] = {name: verdicts_as_json(each) for name, each in self.others.items()}
        if self.second:
            data |= {"rechecked": len(self.scripts), "unconfirmed": list(self.unconfirmed)}
        return data


def _report(found: _Found, params: dict[str, object], export: Path | None) -> None:
    if found.verdicts and found.all_readings:
        report_readings(found.spec, found.verdicts, found.others)
    elif found.verdicts:
        report_verdicts(found.spec, found.verdicts, params)
    if found.is_interrupted:
        say("Interrupted. Only what had been settled is shown.", Status.UNDECIDED)
    elif export:
        say(f"Wrote {len(found.scripts):,} queries to {export}.")
    if second := found.second:
        confirmed = len(found.scripts) - len(found.unconfirmed)
        say(f"{second.name} {second.version} confirms {confirmed:,} of {len(found.scripts):,} queries.")
        for name, answer in found.unconfirmed.items():
            say(f"not confirmed: {name}: {answer.why or answer.answer}", Status.UNDECIDED, depth=1)
