"""Measures Rulewright beside its peers. Run `python -m benchmarks` in the root of the repository."""
