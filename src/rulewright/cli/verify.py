"""`rulewright verify`"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewright.cli import options
from rulewright.cli.findings import print_findings, status_of_check, with_saved_findings
from rulewright.cli.output import Cell, Status, counted, finish, print_json, say, table, worst
from rulewright.cli.progress import progress
from rulewright.cli.verdicts import report_problems, status_of, tally, verdicts_as_json
from rulewright.support.errors import RulewrightError, unknown

if TYPE_CHECKING:
    from rulewright.conform.check import CheckReport
    from rulewright.ir.spec import Spec
    from rulewright.prove import Verdict
    from rulewright.workers.pool import Workers


@dataclass
class _Result:
    spec: "Spec"
    check: "CheckReport"
    verdicts: "list[Verdict]" = field(default_factory=list)
    book: Path | None = None
    #: Why there is no book, or else what it lacks.
    book_notes: list[str] = field(default_factory=list)

    @property
    def status(self) -> Status:
        return worst([status_of_check(self.check), status_of(self.verdicts)]) if self.book else Status.FINDING


def verify(
    games: Annotated[
        list[str] | None, typer.Argument(metavar="GAME", help="All of the project, if none is named.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the rulebooks go.")] = Path("rulebooks"),
    reading: options.Readings = None,
    param: options.Params = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    project: options.Project = None,
    as_json: options.AsJson = False,
) -> None:
    """Check, prove, and write the rulebooks."""
    from rulewright.book.building import outlet_for
    from rulewright.projects.lookup import find_project, find_spec, games_in
    from rulewright.semantics.setup import Setup
    from rulewright.workers.pool import Workers

    specs = [find_spec(game, project) for game in dict.fromkeys(games or games_in(find_project(project)))]
    params, readings = options.parse_params(param), options.parse_readings(reading)
    # A flag goes to the games that know its name. It is a mistake only if none does.
    for what, given, known in (
        ("parameter", params, {name for spec in specs for name in spec.parameters}),
        ("ruling", readings, {name for spec in specs for name in spec.rulings}),
    ):
        for name in given.keys() - known:
            raise unknown(what, name, known)
    choices = [
        (
            spec,
            {name: params[name] for name in params if name in spec.parameters},
            {id: readings[id] for id in readings if id in spec.rulings},
        )
        for spec in specs
    ]
    # A bad value or folder is refused before any work is done.
    for choice in choices:
        Setup(*choice)
        outlet_for(out / choice[0].name).check()

    results: list[_Result] = []
    try:
        with Workers(jobs, cluster) as workers, progress() as show:
            for choice in choices:
                _check_and_prove(*choice, seed, workers, show, results)
            show("writing the rulebooks")
            books = [
                (out, *choice, each.verdicts)
                for choice, each in zip(choices, results, strict=True)
                if each.check.is_model_loadable
            ]
            # Each takes one core. A cluster's machines would write them to their own disks.
            written = (Workers(1) if cluster else workers).map(_write_book, books)
            for result in results:
                unloadable = None, ["the rulebook takes its pictures from model/, which cannot be loaded"]
                result.book, result.book_notes = (
                    next(written) if result.check.is_model_loadable else unloadable
                )
    except (KeyboardInterrupt, RulewrightError) as cause:
        # What has been found so far is not lost, even if a rulebook cannot be written.
        if as_json and results:
            is_interrupted = isinstance(cause, KeyboardInterrupt)
            print_json({"games": list(map(_as_json, results)), "interrupted": is_interrupted})
        else:
            for result in results:
                print_findings(result.check.findings)
                report_problems(result.spec, result.verdicts)
        raise
    if as_json:
        print_json({"games": list(map(_as_json, results)), "interrupted": False})
    else:
        _report(results)
    finish(worst(result.status for result in results))


def _check_and_prove(
    spec: "Spec",
    params: dict[str, object],
    readings: dict[str, str],
    seed: int,
    workers: "Workers",
    show: Callable[[str], None],
    results: list[_Result],
) -> None:
    """The result joins the list as soon as it has findings, so that Ctrl-C does not lose them."""
    from rulewright.conform.check import check
    from rulewright.prove.prover import Interrupted, prove

    report = check(spec, params, readings, seed=seed, workers=workers, progress=show)
    results.append(result := _Result(spec, with_saved_findings(report)))
    if report.is_interrupted:
        raise KeyboardInterrupt
    try:
        result.verdicts = prove(spec, params, readings, seed=seed, workers=workers, progress=show)
    except Interrupted as interruption:
        result.verdicts = interruption.verdicts
        raise


def _write_book(
    order: "tuple[Path, Spec, dict[str, object], dict[str, str], list[Verdict]]",
) -> tuple[Path | None, list[str]]:
    """Where it is, and what it lacks or why there is none."""
    from rulewright.book import BookFault, build

    (out, spec, params, readings, verdicts), notes = order, list[str]()
    try:
        return build(
            spec, out / spec.name, params=params, readings=readings, verdicts=verdicts, report=notes.append
        ), notes
    except BookFault as fault:
        return None, [*notes, str(fault)]


def _as_json(result: _Result) -> dict[str, object]:
    book = {"path": result.book and str(result.book), "notes": result.book_notes}
    return {
        "game": result.spec.name,
        "check": result.check.to_json(),
        **verdicts_as_json(result.verdicts),
        "book": book,
    }


def _report(results: list[_Result]) -> None:
    for result in results:
        if result.status != Status.HOLDS:
            say(f"{result.spec.title}\n")
            print_findings(result.check.findings)
            report_problems(result.spec, result.verdicts)
            say()
    table(["game", "check", "prove", "rulebook"], map(_row, results))
    say()
    for result in results:
        name, unreached = result.spec.name, result.check.coverage.unreached
        if not result.check.has_engine:
            say(f"{name}: there is no engine in model/, so the spec was played alone")
        if result.check.reason:
            say(f"{name}: the check is undecided, for {result.check.reason}", Status.UNDECIDED)
        if result.check.note:
            say(f"{name}: {result.check.note}")
        if unreached:
            say(f"{name}: `rulewright check {name}` names the rules and branches never reached")
        for note in result.book_notes:
            say(f"{name}: {note}", None if result.book else Status.FINDING)
    for result in results:
        if result.book:
            say(f"Rulebook: {result.book}")


def _row(result: _Result) -> list[Cell]:
    check = result.check
    if check.findings:
        checked = counted(len(check.findings), "finding"), Status.FINDING
    elif check.reason:
        checked = f"undecided after {counted(check.games, 'game')}", Status.UNDECIDED
    else:
        checked = f"no finding in {counted(check.games, 'game')}", Status.HOLDS
    written = ("written", Status.HOLDS) if result.book else ("failed", Status.FINDING)
    return [result.spec.name, checked, (tally(result.verdicts), status_of(result.verdicts)), written]
