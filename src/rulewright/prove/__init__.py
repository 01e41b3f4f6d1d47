"""From a spec to SMT-LIB, and from a solver's answers to verdicts."""
