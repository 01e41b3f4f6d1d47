"""Refuting theorems by play. A solver's model may be unreachable; a game from the opening position never is."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import takewhile
from math import inf
from random import Random

from rulewright.formats.records import Record
from rulewright.ir.spec import Spec, Theorem
from rulewright.search.finding import Effort, find
from rulewright.search.leaks import leak_between
from rulewright.search.monitor import Monitor, breaks, counterexample
from rulewright.search.parameters import setups_to_search
from rulewright.search.reducer import Goal
from rulewright.search.rollouts import varied_games
from rulewright.semantics.codec import Json
from rulewright.semantics.rules import Rules
from rulewright.semantics.traces import Trace

SEARCH_MOVES = 200_000
#: A secret is tried on twins of the start of a game. Each move of that counts as several, and as more if what the
#: moves show must be worked out.
_FORKED, _COST_OF_A_TWIN, _COST_OF_SIGHTS = 200, 10, 100


def refute(
    spec: Spec,
    params: Mapping[str, Json],
    readings: Mapping[str, str],
    theorems: Sequence[Theorem],
    *,
    seed: int = 0,
    moves: int = SEARCH_MOVES,
    deadline: float = inf,
) -> dict[str, tuple[Record, ...]]:
    """For each theorem that random play breaks, a shrunk game that shows it; for a secret, two."""
    random = Random(seed)
    games = varied_games(setups_to_search(spec, params, readings, random), random)
    screen = _Screen([each for each in theorems if each.kind != "secret"])
    found = find(
        {each.id: screen.goal(each) for each in theorems},
        screen.watching(takewhile(lambda _: time.time() < deadline, games)),
        Effort(moves, patience=20_000, shrinking=40_000),
        given=params,
        costs={each.id: partial(_cost, each) for each in theorems if each.kind == "secret"},
    )
    return {id: confirmed(spec.theorems[id], trace) for id, trace in found.items()}


def _cost(secret: Theorem, game: Trace) -> int:
    return min(len(game.states), _FORKED) * (_COST_OF_SIGHTS if secret.is_exact else _COST_OF_A_TWIN)


class _Screen:
    """Watches each game for all theorems at once, which takes hardly longer than for one."""

    def __init__(self, theorems: Sequence[Theorem]) -> None:
        self._theorems, self._monitor = theorems, cache(lambda rules: Monitor(rules, theorems))
        self._game: Trace | None = None
        self._broken: dict[str, Trace] = {}

    def watching(self, games: Iterable[Trace]) -> Iterator[Trace]:
        for game in games:
            self._game = game
            self._broken = {each.theorem.id: each.trace for each in self._monitor(game.rules).watch(game)}
            yield game

    def goal(self, theorem: Theorem) -> Goal:
        alone, is_watched = breaks(theorem), theorem in self._theorems
        return lambda game: self._broken.get(theorem.id) if is_watched and game is self._game else alone(game)


def confirmed(theorem: Theorem, trace: Trace) -> tuple[Record, ...]:
    """The last word is the interpreter's, so that no fault of the compiler can refute a theorem."""
    referee = Rules(trace.rules.setup)
    if theorem.kind != "secret":
        found = counterexample(theorem, Trace(referee, trace.moves))
    elif (found := counterexample(theorem, trace)) and found.twin:
        referee.legal_moves = cache(referee.legal_moves)  # type: ignore[method-assign]
        found = leak_between(theorem, Trace(referee, found.trace.moves), Trace(referee, found.twin.moves))
    assert found is not None, f"the compiled rules break {theorem.id}, but the interpreter does not"
    return replace(found, trace=Trace(trace.rules, found.trace.moves)).records
