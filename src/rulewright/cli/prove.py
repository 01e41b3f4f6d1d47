"""`rulewright prove`"""

import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import Status, finish, print_json, say, worst
from rulewright.cli.progress import progress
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
    write_helpers: Annotated[
        bool, typer.Option("--write-helpers", help="Keep the inferred helpers and ranking in proofs/.")
    ] = False,
    effort: Annotated[
        float,
        typer.Option(metavar="N", min=0.01, max=100, help="So many times the usual work before giving up."),
    ] = 1,
    time_limit: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            min=0,
            help="What is open by then is undecided. [default: 290 times the effort]",
        ),
    ] = None,
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Prove the theorems, or refute them with a game."""
    began = time.time()
    from rulewright.infer import writing
    from rulewright.prove import exporting, prover, solvers
    from rulewright.prove import recheck as second_opinion
    from rulewright.semantics.setup import other_readings
    from rulewright.workers.pool import Workers

    spec, params, readings = options.chosen(game, project, param, reading)
    if all_readings and (export or recheck or write_helpers):
        raise RulewrightError(
            "--export, --recheck and --write-helpers take one set of readings, so drop --all-readings"
        )
    if write_helpers:
        writing.check(spec)
    if export:
        exporting.outlet_for(export).check()
    found = _Found(spec, all_readings, solvers.cvc5() if recheck else None)
    try:
        with Workers(jobs, cluster) as workers, progress(in_logs=True) as show:

            def tell(label: str, verdict: "Verdict") -> None:
                if verdict.is_headline:
                    show.note(f"{label}{verdict.theorem.id}: {verdict.outcome}")

            def verdicts_under(other: dict[str, str]) -> "list[Verdict]":
                label = "".join(f"{ruling}={id}: " for ruling, id in other.items())
                return prover.prove(
                    spec, params, readings | other, only=theorem, seed=seed, workers=workers,
                    effort=effort, seconds=None if time_limit is None else began + time_limit - time.time(),
                    progress=lambda text: show(label + text), settled=partial(tell, label),
                    keep_scripts=bool(export or recheck), prefers_induction=write_helpers,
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
        exporting.outlet_for(export).add(exporting.files_of(found.scripts, found.undecided))
    if write_helpers and not found.is_interrupted:
        used = [each.theorem for each in found.verdicts if each.outcome == "proved"]
        is_all = not (theorem or params or readings) and all(
            each.outcome != "undecided" for each in found.verdicts
        )
        found.written = writing.write(spec, used, drops_others=is_all)
    if as_json:
        print_json(found.to_json())
    else:
        _report(found, params, export, write_helpers)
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
    #: The file with the inferred helpers, if it has been changed.
    written: Path | None = None

    @property
    def undecided(self) -> dict[str, str]:
        """The queries at which proofs have failed."""
        return {
            name: it
            for each in self.verdicts
            if each.outcome == "undecided"
            for name, it in each.scripts.items()
            if name.endswith(".undecided")
        }

    @property
    def status(self) -> Status:
        rows = (self.verdicts, *self.others.values())
        statuses = [status_of(each, as_declared=self.all_readings) for each in rows]
        return worst([*statuses, Status.UNDECIDED if self.unconfirmed else Status.HOLDS])

    def to_json(self) -> dict[str, object]:
        data = {"game": self.spec.name, **verdicts_as_json(self.verdicts), "interrupted": self.is_interrupted}
        if self.all_readings:
            data["readings"] = {name: verdicts_as_json(each) for name, each in self.others.items()}
        if self.written:
            data["written"] = str(self.written)
        if self.second:
            data |= {"rechecked": len(self.scripts), "unconfirmed": list(self.unconfirmed)}
        return data


def _report(found: _Found, params: dict[str, object], export: Path | None, write_helpers: bool) -> None:
    if found.verdicts and found.all_readings:
        report_readings(found.spec, found.verdicts, found.others)
    elif found.verdicts:
        report_verdicts(found.spec, found.verdicts, params)
    if found.is_interrupted:
        say("Interrupted. Only what had been settled is shown.", Status.UNDECIDED)
    elif export:
        failed = f", and {len(found.undecided):,} that were not proved," if found.undecided else ""
        say(f"Wrote {len(found.scripts):,} queries{failed} to {export}.")
    if found.written:
        say(f"Wrote what was inferred to {found.written}.")
    elif write_helpers and not found.is_interrupted:
        say("Nothing new was inferred, so no file has changed.")
    elif any(each.inferred and each.outcome == "proved" for each in found.verdicts):
        say("--write-helpers keeps what was inferred in proofs/, which makes later runs quicker.")
    if second := found.second:
        confirmed = len(found.scripts) - len(found.unconfirmed)
        say(f"{second.name} {second.version} confirms {confirmed:,} of {len(found.scripts):,} queries.")
        for name, answer in found.unconfirmed.items():
            say(f"not confirmed: {name}: {answer.why or answer.answer}", Status.UNDECIDED, depth=1)
