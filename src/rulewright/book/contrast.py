"""Playing one game under two readings at once, until they part."""

from functools import lru_cache

from rulewright.lang.ir import InForce
from rulewright.lang.spec import Spec
from rulewright.run.compiler import rules_for
from rulewright.run.lock_step import Edit, first_divergence
from rulewright.run.reducer import Goal
from rulewright.run.rules import Rules
from rulewright.run.setup import Setup
from rulewright.run.traces import Trace


def parts_from(ruling: str, reading: str) -> Goal:
    """That this reading takes a game's last move differently."""

    def goal(trace: Trace) -> Trace | None:
        found = first_divergence(
            trace, under(trace.rules.setup, ruling, reading), _edit(trace.rules.spec, ruling)
        )
        return found if found and not found.probes else None

    return goal


@lru_cache(maxsize=64)
def under(setup: Setup, ruling: str, reading: str) -> Rules:
    return rules_for(Setup(setup.spec, setup.params, setup.readings | {ruling: reading}))


@lru_cache(maxsize=64)
def _edit(spec: Spec, ruling: str) -> Edit:
    return Edit.of(spec, lambda node: isinstance(node, InForce) and node.ruling == ruling)
