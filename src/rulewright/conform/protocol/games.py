"""A game in progress as programs see it, where moves and observables are JSON values."""

from copy import deepcopy
from fractions import Fraction
from typing import Any

from rulewright.formats.observations import by_player
from rulewright.formats.replay import explain
from rulewright.ir.analysis import hides_or_shows
from rulewright.semantics.codec import Json
from rulewright.semantics.families import Family, listed
from rulewright.semantics.limits import long_numbers
from rulewright.semantics.moves import CHANCE, decode_move, encode_move
from rulewright.semantics.setup import Setup
from rulewright.semantics.sights import sights_of
from rulewright.semantics.traces import Trace
from rulewright.support.errors import IllegalMove, RulewrightError


class SpecGame:
    """Played by the spec."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._rules, self._setup = trace, trace.rules, trace.rules.setup

    def __repr__(self) -> str:
        """All that is needed to come here again, since Hypothesis shows this of a failing example."""
        moves = [encode_move(self._setup, move) for move in self._trace.moves]
        return f"<{self._setup.spec.name} with params={self._setup.params} after moves={moves}>"

    def legal_moves(self) -> list[Json]:
        legal = listed(self._rules.legal_moves(self._trace.state))
        return [
            encode_move(self._setup, move.example()) | {"more": True}
            if isinstance(move, Family)
            else encode_move(self._setup, move)
            for move in legal
        ]

    def seen_by_players(self) -> Json:
        if not self._trace.moves or not hides_or_shows(self._setup.spec):
            return None
        sights = sights_of(self._rules, *self._trace.turn(-1)[:2])
        return by_player(self._setup.spec, [each._asdict() for each in sights])

    @long_numbers()
    def apply(self, move: dict[str, Json]) -> None:
        decoded = decode_move(self._setup, move)
        if self._rules.refusal(self._trace.state, decoded):
            raise IllegalMove(explain(self._rules, self._trace.state, decoded))
        self._trace.play_legal(decoded)

    def observe(self) -> dict[str, Json]:
        return self._rules.observe(self._trace.state)

    def copy(self) -> "SpecGame":
        return SpecGame(self._trace.prefix(len(self._trace.moves)))

    __copy__ = copy

    def odds(self) -> list[tuple[dict[str, Json], Fraction]]:
        rules, state = self._rules, self._trace.state
        legal = [move for move in rules.legal_moves(state) if move.by == CHANCE]
        actions, odds = dict.fromkeys(move.action for move in legal), []
        for action in actions:
            weights = rules.outcomes(state, (move for move in legal if move.action == action))
            if not (total := sum(weights.values()) * len(actions)):
                raise RulewrightError(f"chance cannot draw `{action}`: none of its outcomes has odds above 0")
            odds += [
                (encode_move(self._setup, move), Fraction(each, total)) for move, each in weights.items()
            ]
        return odds

    def view(self, player: int | str) -> dict[str, Json]:
        return self._rules.view(self._trace.state, _position_of(self._setup, player))


class ModelGame:
    """Played by a reference engine, which gives every answer: none is filled in from the spec."""

    def __init__(self, setup: Setup, engine: Any) -> None:
        self._setup, self._engine = setup, engine

    def __getattr__(self, name: str) -> Any:
        """Whatever else the engine's author gave it. While it is being unpickled there is no engine yet."""
        return getattr(vars(self).get("_engine"), name)

    def copy(self) -> "ModelGame":
        return ModelGame(self._setup, deepcopy(self._engine))

    def odds(self) -> list[tuple[dict[str, Json], Fraction]]:
        raise RulewrightError('a reference engine knows no odds. Start the game with engine="spec".')

    def seen_by_players(self) -> Json:
        return self._engine.seen_by_players() if hasattr(self._engine, "seen_by_players") else None

    def view(self, player: int | str) -> dict[str, Json]:
        spec, position = self._setup.spec, _position_of(self._setup, player)
        key = self._setup.codec.encode(spec.players, position)
        # An engine reports a private view for all the players at once.
        return {
            name: seen[key] if name in spec.views else seen for name, seen in self._engine.observe().items()
        }


def _position_of(setup: Setup, player: int | str) -> int:
    return int(setup.codec.decode(setup.spec.players, player, "the player"))
