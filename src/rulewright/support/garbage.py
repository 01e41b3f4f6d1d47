"""Python's collector of cycles, in processes that are Rulewright's own."""

import gc


def collect_seldom() -> None:
    """Specs and traces are many small objects that stay. By default, going through them takes a fifth of the time."""
    gc.set_threshold(30_000)
