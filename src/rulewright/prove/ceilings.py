"""Proving that what a search has not found is not there."""

from collections.abc import Callable
from math import inf

from rulewright.ir.questions import CEILING
from rulewright.prove import solvers
from rulewright.prove.prover import Corollaries
from rulewright.search.answers import Answer
from rulewright.semantics.setup import Setup
from rulewright.workers.pool import Workers

#: Many claims are tried here, and most are false. So each gets this share of the solver's usual effort.
_SHARE = 0.1
#: How often the distance to the best merit is widened until a ceiling holds, and then narrowed again.
_WIDENINGS, _NARROWINGS = 4, 8


def prove_a_ceiling(answer: Answer, setup: Setup, workers: Workers, progress: Callable[[str], None]) -> None:
    """Lowers the answer's ceiling, as far as an induction from the spec's invariants can."""
    solver = solvers.z3()
    corollaries = Corollaries(setup, solver.scaled(_SHARE), workers, progress)

    def holds(ceiling: int | None) -> bool:
        if is_proved := corollaries.follows(answer.question.with_ceiling(ceiling), CEILING):
            answer.ceiling, answer.method = -inf if ceiling is None else ceiling, "proved"
        return is_proved

    if answer.merit is None:
        holds(None)
        return
    failed, step = answer.merit - 1, max(abs(answer.merit), 4)
    for ceiling in (answer.merit, *(answer.merit + step * 4**power for power in range(_WIDENINGS))):
        if holds(ceiling):
            break
        failed = ceiling
    for _ in range(_NARROWINGS):
        if failed + 1 < answer.ceiling < inf and not holds(middle := int(failed + answer.ceiling) // 2):
            failed = middle
