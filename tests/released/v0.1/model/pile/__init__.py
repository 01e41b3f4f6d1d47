"""An engine in ordinary Python. `rulewright check` compares it with the rules in spec/, move by move."""

from collections.abc import Mapping
from typing import Any

from rulewright import IllegalMove

Json = dict[str, Any]

RIVAL = {"first": "second", "second": "first"}


class Game:
    """One game. Parameters, readings, moves and observables are written as in records."""

    def __init__(self, params: Mapping[str, Any], readings: Mapping[str, str]) -> None:
        self.last_stone_wins = readings.get("last-stone", "wins") == "wins"
        self.pile = params["stones"]
        self.taken = {"first": 0, "second": 0}
        self.player = "first"
        self.winner: str | None = None

    def legal_moves(self) -> list[Json]:
        amounts = range(1, min(3, self.pile) + 1)
        return [{"by": self.player, "action": "take", "args": {"stones": each}} for each in amounts]

    def apply(self, move: Json) -> None:
        if move not in self.legal_moves():
            raise IllegalMove("this is not one of the legal moves")
        self.pile -= move["args"]["stones"]
        self.taken[self.player] += move["args"]["stones"]
        if self.pile == 0:
            self.winner = self.player if self.last_stone_wins else RIVAL[self.player]
        self.player = RIVAL[self.player]

    def observe(self) -> Json:
        return {
            "pile": self.pile,
            "taken": dict(self.taken),
            "to_move": [] if self.winner else [self.player],
            "winners": [self.winner] if self.winner else None,
        }
