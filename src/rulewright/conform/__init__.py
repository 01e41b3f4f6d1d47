"""Comparing a spec with an engine: checks, tests, vectors and mutants."""
