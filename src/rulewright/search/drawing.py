"""Letting Hypothesis make the choices that a random generator would, so that it can vary and shrink them."""

from bisect import bisect
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import accumulate
from random import Random
from typing import Any, TypeVar

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import Flaky, Unsatisfiable

from rulewright.compiler import rules_for
from rulewright.search.parameters import random_setup
from rulewright.search.policies import random_policy
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError
from rulewright.support.files import cache_folder

_Example = TypeVar("_Example")
_Result = TypeVar("_Result")

#: Hypothesis mixes numbers of 100 or more from whatever code is loaded into its draws. Smaller ones always repeat.
_BASE = 100
_DIGITS = {limit: st.integers(0, limit - 1) for limit in range(1, _BASE + 1)}
#: The mean lengths of games that may stop at any move.
_LENGTHS = (3, 10, 30, 100, 100)
#: Parameters that the spec disallows are drawn again. Hypothesis objects to an example that takes very many draws.
_ATTEMPTS = 5


class DrawnRandom(Random):
    """Any function that takes a `Random` becomes a strategy with this. Its draws shrink towards 0."""

    def __init__(self, draw: st.DrawFn) -> None:
        super().__init__(0)
        self._draw = draw

    def random(self) -> float:
        return self._randbelow(_BASE) / _BASE

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        """The steps of `random` would pass over what is rare, so here each weight takes one step at least."""
        assert cum_weights is None
        weights = weights or [1] * len(population)
        total = sum(weights)
        ends = list(accumulate(max(1, int(each * _BASE / total)) if each else 0 for each in weights))
        return [population[bisect(ends, self._randbelow(ends[-1]))] for _ in range(k)]

    def _randbelow(self, limit: int) -> int:
        """What `choice`, `randint` and `sample` call."""
        if limit <= _BASE:
            return self._draw(_DIGITS[limit])
        return (self._randbelow(limit // _BASE + 1) * _BASE + self._randbelow(_BASE)) % limit


@st.composite
def setups(draw: st.DrawFn, first: Setup, params: Mapping[str, Json]) -> Setup:
    """With the given parameters and the readings of `first`. The other parameters shrink to their defaults."""
    try:
        return random_setup(first.spec, params, first.readings, DrawnRandom(draw), _ATTEMPTS)
    except RulewrightError:
        return first


@st.composite
def traces(draw: st.DrawFn, setups: st.SearchStrategy[Setup], cap: int, *, to_the_end: bool) -> Trace:
    """Games by a random policy. They shrink to fewer moves, and to those that come first among the legal ones."""
    rules, random = rules_for(draw(setups)), DrawnRandom(draw)
    trace, policy = Trace(rules), random_policy(rules.spec, random)
    mean_length = None if to_the_end else random.choice(_LENGTHS)

    # Each move is an example of its own, which Hypothesis can take out of a game as it would out of a list.
    @st.composite
    def goes_on(draw: st.DrawFn) -> bool:
        random, length = DrawnRandom(draw), len(trace.moves)
        if (mean_length is None or random.randrange(mean_length)) and (
            legal := rules.legal_moves(trace.state)
        ):
            trace.play_legal(policy.choose(rules, trace.state, legal, random))
        return len(trace.moves) > length

    one_more_move = goes_on()
    while len(trace.moves) < cap and draw(one_more_move):
        pass
    return trace


def for_each(
    strategy: st.SearchStrategy[_Example], act: Callable[[_Example], None], count: int, seed: int
) -> None:
    """Runs a function on about this many examples, the same for the same seed."""
    _run(strategy, act, count, seed, [hypothesis.Phase.generate])


class _Found(Exception):
    pass


class _Spent(BaseException):
    """Hypothesis would take an `Exception` for one more failure to shrink."""


def while_shrinking(
    strategy: st.SearchStrategy[_Example],
    look: Callable[[_Example], _Result | None],
    count: int,
    seed: int,
    attempts: int,
) -> list[_Result]:
    """What `look` finds in the first example of `for_each` in which it finds anything, and as that is shrunk.

    The effort is counted in attempts rather than seconds, so that the result repeats.
    """
    results, left = list[_Result](), iter(range(count + attempts))

    def act(example: _Example) -> None:
        if next(left, None) is None:
            raise _Spent
        if (result := look(example)) is not None:
            results.append(result)
            raise _Found

    # An engine need not do the same twice, and what it has done once counts all the same.
    with suppress(_Found, _Spent, Flaky):
        _run(strategy, act, count, seed, [hypothesis.Phase.generate, hypothesis.Phase.shrink])
    return results


def _run(
    strategy: st.SearchStrategy[_Example],
    act: Callable[[_Example], None],
    count: int,
    seed: int,
    phases: list[hypothesis.Phase],
) -> None:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=phases,
        report_multiple_bugs=False,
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
