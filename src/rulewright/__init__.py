"""Rulewright makes board-game rules exact. `docs/api.md` lists what programs may rely on."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from rulewright.support.errors import IllegalMove, RulewrightError, unknown

if TYPE_CHECKING:
    from fractions import Fraction

__all__ = ["Game", "IllegalMove", "RulewrightError", "StartedGame", "start"]


class Game(Protocol):
    """One game in progress. Moves and observables are JSON values, as in a record."""

    def legal_moves(self) -> list[dict[str, Any]]: ...

    def apply(self, move: dict[str, Any]) -> None:
        """Plays a move, or raises `IllegalMove` and changes nothing."""

    def observe(self) -> dict[str, Any]: ...


class StartedGame(Game, Protocol):
    """A game that Rulewright has started. It can do more than is asked of an engine."""

    def copy(self) -> "StartedGame":
        """A game at the same position, which goes its own way from here."""

    def odds(self) -> list[tuple[dict[str, Any], "Fraction"]]:
        """Each move that chance can make now, with its probability."""

    def view(self, player: int | str) -> dict[str, Any]:
        """What one player sees: all that `observe` gives, and their own private views."""

    def seen_by_players(self) -> Any:
        """What each player has seen of the last move. None if there is none, or the rules conceal and show nothing."""


def start(
    game: str,
    *,
    params: Mapping[str, Any] | None = None,
    readings: Mapping[str, str] | None = None,
    engine: Literal["spec", "model"] = "spec",
    project: str | Path | None = None,
) -> StartedGame:
    """A game at its opening position, played by the spec or by the reference engine."""
    # Every command and every reference engine imports this package, so it loads the rest only on demand.
    from rulewright.compiler import rules_for
    from rulewright.conform.protocol.games import ModelGame, SpecGame
    from rulewright.projects.lookup import find_spec, no_reference_game, reference_game
    from rulewright.semantics.setup import Setup
    from rulewright.semantics.traces import Trace

    if engine not in ("spec", "model"):
        raise unknown("engine", engine, ["spec", "model"])
    setup = Setup(find_spec(game, None if project is None else Path(project)), params, readings)
    if engine == "spec":
        return SpecGame(Trace(rules_for(setup)))
    if (new_game := reference_game(setup.spec)) is None:
        raise no_reference_game(setup.spec)
    return ModelGame(setup, new_game(setup.params, setup.readings))
