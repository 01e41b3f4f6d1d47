"""Playing one game under two readings at once, until they part."""

from functools import lru_cache

from rulewright.compiler import rules_for
from rulewright.ir.nodes import InForce
from rulewright.ir.spec import Spec
from rulewright.search.lock_step import Edit, first_divergence
from rulewright.search.reducer import Goal
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace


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
