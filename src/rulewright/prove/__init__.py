"""From a spec to SMT-LIB, and from a solver's answers to verdicts."""

from rulewright.prove.prover import prove
from rulewright.prove.verdicts import Verdict

__all__ = ["Verdict", "prove"]
