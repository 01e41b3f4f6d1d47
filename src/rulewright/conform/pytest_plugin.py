"""Fixtures that run Rulewright's checks under pytest.

pytest loads this file in every project where Rulewright is installed, so the work is imported only when asked for.
"""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from rulewright.semantics.limits import long_numbers

if TYPE_CHECKING:
    from rulewright.conform.check import CheckReport
    from rulewright.conform.report import TestReport

_Path = str | PathLike[str]


@pytest.fixture
def rulewright_check() -> Callable[..., "CheckReport"]:
    """`rulewright_check(game)` fails if the spec and its reference engine differ, or a theorem does not hold."""
    return _check


@pytest.fixture
def rulewright_test() -> Callable[..., "TestReport"]:
    """`rulewright_test(game, engine)` fails unless a Python class, or a command given as a list, conforms."""
    return _test


@long_numbers()
def _check(
    game: str,
    *,
    params: Mapping[str, Any] | None = None,
    readings: Mapping[str, str] | None = None,
    seed: int = 0,
    scenarios: int | None = None,
    project: _Path | None = None,
) -> "CheckReport":
    from rulewright.conform.check import SCENARIOS, check
    from rulewright.projects.lookup import find_spec

    spec = find_spec(game, None if project is None else Path(project))
    report = check(spec, params, readings, seed=seed, count=scenarios or SCENARIOS)
    if report.is_interrupted:
        raise KeyboardInterrupt
    if report.findings:
        pytest.fail("\n\n".join(each.describe() for each in report.findings), pytrace=False)
    if report.reason:
        pytest.fail(f"{game}: undecided, for {report.reason}", pytrace=False)
    return report


@long_numbers()
def _test(
    game: str,
    engine: Callable[[dict[str, Any]], Any] | Sequence[_Path],
    *,
    params: Mapping[str, Any] | None = None,
    readings: Mapping[str, str] | None = None,
    seed: int = 0,
    games: int | None = None,
    budget: float | None = None,
    timeout: float = 10,
    ignore: Sequence[str] = (),
    opponents: Sequence[str | int] = (),
    known: _Path | None = None,
    project: _Path | None = None,
) -> "TestReport":
    from rulewright.conform.options import Options
    from rulewright.conform.protocol.engine import GameEngine
    from rulewright.conform.protocol.process import Process
    from rulewright.conform.stored import read_known
    from rulewright.conform.tester import Tester
    from rulewright.projects.lookup import find_spec

    if isinstance(engine, str) or not engine:
        raise TypeError('the engine must be a class, or a command as a list, such as ["node", "adapter.js"]')
    spec = find_spec(game, None if project is None else Path(project))
    params, readings = params or {}, readings or {}
    failures = [] if known is None else [script for _, script in read_known(spec, Path(known), readings)]
    chosen = GameEngine(engine) if callable(engine) else Process(list(map(str, engine)), timeout)
    options = Options(params, readings, seed, budget, games, ignore, failures, opponents=opponents)
    report = Tester(spec, chosen, options).run()
    if report.is_interrupted:
        raise KeyboardInterrupt
    if report.has_failed or report.verdict == "undecided":
        parts = [each.describe() for each in report.findings if not each.is_known]
        parts += [f"Known failure {index} now passes. Take it out of {known}." for index in report.mended]
        parts += [f"To accept its readings: readings={report.readings}"] if report.readings else []
        verdict = report.verdict + (f", for {report.reason}" if report.reason else "")
        pytest.fail("\n\n".join([f"{game}: {verdict}", *parts, "\n".join(report.extent())]), pytrace=False)
    return report
