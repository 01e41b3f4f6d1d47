"""A second opinion on each query of a proof."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from rulewright.prove.solvers import Answer, Solver
from rulewright.prove.verdicts import Verdict
from rulewright.workers.pool import Workers


def recheck(scripts: Mapping[str, str], solver: Solver, workers: Workers) -> dict[str, Answer]:
    """The queries that this solver does not find unsatisfiable, by name."""
    distinct = list(dict.fromkeys(scripts.values()))
    answers = dict(zip(distinct, workers.map(partial(Solver.ask, solver), distinct), strict=True))
    return {name: answers[script] for name, script in scripts.items() if answers[script].answer != "unsat"}


def without_disputed(
    verdicts: list[Verdict], unconfirmed: Mapping[str, Answer], solver: Solver
) -> list[Verdict]:
    """If the second solver finds a model where the first found none, one of them is wrong, and no proof stands."""
    disputed = [name for name, answer in unconfirmed.items() if answer.answer == "sat"]
    if not disputed:
        return verdicts
    reason = f"{solver.name} contradicts the first solver on {', '.join(disputed[:3])}"
    return [
        replace(each, outcome="undecided", reason=reason) if each.outcome == "proved" else each
        for each in verdicts
    ]
