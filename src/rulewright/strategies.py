"""Hypothesis strategies for the parameters, the games and the positions of a spec. See `docs/api.md`."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from rulewright import StartedGame
from rulewright.conform.protocol.games import SpecGame
from rulewright.formats.records import Record
from rulewright.projects.lookup import find_spec
from rulewright.search.drawing import setups, traces
from rulewright.search.parameters import first_setup
from rulewright.semantics.moves import encode_move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

__all__ = ["games", "parameters", "positions"]

#: Hypothesis allows one example only so many draws.
_MAX_MOVES = 500


def parameters(
    game: str, *, params: Mapping[str, Any] | None = None, project: str | Path | None = None
) -> st.SearchStrategy[dict[str, Any]]:
    """Complete parameters that the spec allows. Those in `params` are fixed, and the rest shrink to defaults."""
    return _setups(game, params, None, project).map(lambda setup: deepcopy(setup.params))


def games(
    game: str,
    *,
    params: Mapping[str, Any] | None = None,
    readings: Mapping[str, str] | None = None,
    to_the_end: bool = True,
    max_moves: int = _MAX_MOVES,
    project: str | Path | None = None,
) -> st.SearchStrategy[dict[str, Any]]:
    """Records of legal games. Without `to_the_end` they may stop at any move, and so shrink further."""
    return traces(_setups(game, params, readings, project), max_moves, to_the_end=to_the_end).map(_record)


def positions(
    game: str,
    *,
    params: Mapping[str, Any] | None = None,
    readings: Mapping[str, str] | None = None,
    max_moves: int = _MAX_MOVES,
    project: str | Path | None = None,
) -> st.SearchStrategy[StartedGame]:
    """Games at any position that play reaches, from the opening to the end. They shrink towards the opening."""
    return traces(_setups(game, params, readings, project), max_moves, to_the_end=False).map(SpecGame)


def _setups(
    game: str,
    params: Mapping[str, Any] | None,
    readings: Mapping[str, str] | None,
    project: str | Path | None,
) -> st.SearchStrategy[Setup]:
    """Bad input is refused here and now, where Hypothesis cannot take it for a failure of the test."""
    spec, params = find_spec(game, None if project is None else Path(project)), dict(params or {})
    return setups(first_setup(spec, params, readings or {}), params)


def _record(trace: Trace) -> dict[str, Any]:
    setup = trace.rules.setup
    moves = [encode_move(setup, move) for move in trace.moves]
    # Examples share their setups, and a test may change what it is given.
    return deepcopy(Record(setup.spec.name, setup.params, setup.readings, moves).to_json())
