"""Findings and coverage, as `check`, `test`, `vectors` and `verify` report them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rulewright.cli.output import Status, counted, save_unasked, say
from rulewright.support.files import FINDINGS

if TYPE_CHECKING:
    from rulewright.conform.check import CheckReport
    from rulewright.conform.judging.findings import Finding
    from rulewright.search.coverage import Coverage

_UNREACHED_SHOWN = 30


def with_saved_findings(report: "CheckReport") -> "CheckReport":
    return replace(report, findings=saved(report.findings, FINDINGS / "check" / report.game))


def status_of_check(report: "CheckReport") -> Status:
    return Status.FINDING if report.findings else Status.UNDECIDED if report.reason else Status.HOLDS


def saved(findings: Sequence["Finding"], folder: Path) -> list["Finding"]:
    return [
        replace(each, file=save_unasked(folder / f"{each.id}.json", each.record.dumps())) for each in findings
    ]


def print_findings(findings: Sequence["Finding"]) -> None:
    for finding in findings:
        headline, _, details = finding.describe().partition("\n")
        if finding.is_known:
            say(f"Known: {headline}\n", Status.UNDECIDED)
        else:
            say(f"{headline} (seen {counted(finding.times, 'time')})", Status.FINDING)
            say(f"{details}\n")


def print_coverage(coverage: "Coverage", limit: int = _UNREACHED_SHOWN) -> None:
    say(f"Reached: {coverage}", depth=1)
    for line in coverage.unreached[:limit]:
        say(line, depth=2)
    if (more := len(coverage.unreached) - limit) > 0:
        say(f"and {more} more, which --json lists", depth=2)
