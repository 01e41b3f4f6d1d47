"""The whole game: round after round, until somebody has enough tokens."""

from collections.abc import Mapping
from typing import Any

from .options import Params, Readings
from .round import Json, Round, require


class Game:
    """One game of Love Letter. Parameters, readings, moves and observations are JSON values."""

    def __init__(
        self, params: Mapping[str, Any] | None = None, readings: Mapping[str, str] | None = None
    ) -> None:
        self.params = Params.from_json(params or {})
        self.readings = Readings.from_json(readings or {})
        self.tokens = [0] * self.params.players
        self.round = Round(self.params.players, 0, self.readings)

    def legal_moves(self) -> list[Json]:
        if self._winners():
            return []
        actor = self.round.actor
        return [{"by": actor, "action": action, "args": args} for action, args in self.round.choices()]

    def apply(self, move: Mapping[str, Any]) -> None:
        """Play a move, or raise IllegalMove and leave the game as it was."""
        require(not self._winners(), "the game is over")
        require(move["by"] == self.round.actor, f"{move['by']} is not to move")
        self.round.apply(move["action"], move.get("args", {}))
        if self.round.over:
            self._end_round()

    def observe(self) -> Json:
        players = self.round.players
        winners = self._winners()
        return {
            "to_move": [] if winners else [self.round.actor],
            "winners": winners or None,
            "tokens": list(self.tokens),
            "discards": [list(player.discards) for player in players],
            "out": [player.seat for player in players if player.out],
            "protected": [player.seat for player in players if player.protected],
            "face_up": sorted(self.round.face_up),
            "deck_size": self.round.deck.total(),
            "own_hand": [sorted(player.hand) for player in players],
        }

    def _winners(self) -> list[int]:
        return [seat for seat, tokens in enumerate(self.tokens) if tokens >= self.params.goal]

    def _end_round(self) -> None:
        round_winners = self.round.winners()
        for seat in round_winners:
            self.tokens[seat] += 1
        if not self._winners():
            starter = min(round_winners, default=self.round.active.seat)
            self.round = Round(self.params.players, starter, self.readings)
