"""Played positions that show a proof's hypotheses to be possible."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random

from rulewright.ir.spec import Spec
from rulewright.search.finding import Effort, find
from rulewright.search.parameters import small_setup
from rulewright.search.reducer import Goal
from rulewright.search.rollouts import varied_games
from rulewright.semantics.codec import Json
from rulewright.semantics.interpreter import Values
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

_SETUPS, _LONGEST = 6, 500


@dataclass(frozen=True)
class Witness:
    params: dict[str, Json]
    state: Values
    move: Move | None


def witnesses(
    spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str], random: Random
) -> dict[str | None, Witness]:
    """A position for each action that random play reaches, and under None one without a move."""

    def setups() -> Iterator[Setup]:
        with suppress(RulewrightError):  # The spec's assumptions may rule out a whole case.
            yield from (small_setup(spec, params, readings, random) for _ in range(_SETUPS))

    goals: dict[str | None, Goal] = {None: lambda trace: trace.prefix(0)}
    goals |= {action: _plays(action) for action in spec.actions}
    found = find(goals, varied_games(setups(), random, _LONGEST), Effort(inf))
    return {action: _witness(trace) for action, trace in found.items()}


def _plays(action: str) -> Goal:
    return lambda trace: next(
        (trace.prefix(at + 1) for at, move in enumerate(trace.moves) if move.action == action), None
    )


def _witness(trace: Trace) -> Witness:
    state, move = trace.turn(-1)[:2] if trace.moves else (trace.state, None)
    return Witness(trace.rules.setup.params, trace.rules.values(state), move)
