"""Letting Hypothesis make the choices that a random generator would, so that it can vary and shrink them."""

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import TypeVar

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import Unsatisfiable

from rulewright.support.files import cache_folder

_Example = TypeVar("_Example")

#: Hypothesis mixes numbers of 100 or more from whatever code is loaded into its draws. Smaller ones always repeat.
_BASE = 100


class DrawnRandom(Random):
    """Any function that takes a `Random` becomes a strategy with this. Its draws shrink towards 0."""

    def __init__(self, draw: st.DrawFn) -> None:
        super().__init__(0)
        self._draw = draw

    def random(self) -> float:
        return self._randbelow(_BASE) / _BASE

    def _randbelow(self, limit: int) -> int:
        """What `choice`, `randint` and `sample` call."""
        if limit <= _BASE:
            return self._draw(st.integers(0, limit - 1))
        return (self._randbelow(limit // _BASE + 1) * _BASE + self._randbelow(_BASE)) % limit


def for_each(
    strategy: st.SearchStrategy[_Example], act: Callable[[_Example], None], count: int, seed: int
) -> None:
    """Runs a function on about this many examples, the same for the same seed."""

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def run(example: _Example) -> None:
        act(example)

    # Hypothesis would otherwise leave a folder of its own wherever the command is run.
    home = storage_directory(intent_to_write=False).path
    set_hypothesis_home_dir(cache_folder() / "hypothesis")
    try:
        with suppress(Unsatisfiable):
            run()
    finally:
        set_hypothesis_home_dir(home)
