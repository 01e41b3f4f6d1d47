"""Played positions that show a proof's hypotheses to be possible, and the setups in which helpers are sought."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random

from rulewright.ir.spec import Spec
from rulewright.search.finding import Effort, find
from rulewright.search.parameters import bulk, first_setup, small_setup, smallest_setup
from rulewright.search.reducer import Goal
from rulewright.search.rollouts import varied_games
from rulewright.semantics.codec import Json
from rulewright.semantics.interpreter import Values
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

_SETUPS, _DRAWN, _LONGEST = 6, 12, 500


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


def setups_to_sample(
    spec: Spec, cases: Sequence[Mapping[str, Json]], readings: Mapping[str, str], random: Random
) -> list[Setup]:
    """Of the first, the second and the last case: a few, whose types are alike so that they share their code."""
    found: list[Setup] = []
    for params in (cases[at] for at in sorted({0, min(1, len(cases) - 1), len(cases) - 1})):
        with suppress(RulewrightError):
            drawn = [
                first_setup(spec, params, readings),
                *filter(None, [smallest_setup(spec, params, readings)]),
            ]
            drawn += [small_setup(spec, params, readings, random) for _ in range(_DRAWN)]
            sizes = (
                min(drawn, key=bulk).sizes
                if not found
                else min(drawn, key=lambda it: (bulk(it) <= bulk(found[-1]) + 1, bulk(it))).sizes
            )
            found += [*dict.fromkeys(each for each in drawn if each.sizes == sizes)][:_SETUPS]
    return found


def _plays(action: str) -> Goal:
    return lambda trace: next(
        (trace.prefix(at + 1) for at, move in enumerate(trace.moves) if move.action == action), None
    )


def _witness(trace: Trace) -> Witness:
    state, move = trace.turn(-1)[:2] if trace.moves else (trace.state, None)
    return Witness(trace.rules.setup.params, trace.rules.values(state), move)
