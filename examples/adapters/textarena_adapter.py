"""TextArena 0.7.4 as an implementation of `tic-tac-toe` or `ultimate-tic-tac-toe`, whichever the argument names.

A move is legal unless TextArena marks it as invalid. Its first player writes O, and stands here for x.
"""

import math
import sys
from typing import Any

from textarena.envs.TicTacToe.env import TicTacToeEnv
from textarena.envs.UltimateTicTacToe.env import UltimateTicTacToeEnv

from rulewright.adapter import Adapter, IllegalMove, serve

PLAYERS = ("x", "o")


def marks(grid: list[list[str]]) -> list[list[str | None]]:
    return [[{"O": "x", "X": "o"}.get(mark) for mark in row] for row in grid]


class TicTacToe(Adapter):
    environment, shown_as, observable = TicTacToeEnv, "board", "board"

    def begin(self) -> None:
        self.env = self.environment()
        self.env.reset(num_players=2, seed=self.seed)
        self.state = self.env.state
        # Otherwise a second invalid move loses the game.
        self.state.error_allowance = math.inf

    def apply(self, sent: dict[str, Any], /) -> None:
        if self.state.done or sent["by"] != PLAYERS[self.state.current_player_id]:
            raise IllegalMove("TextArena moves only for its current player")
        places = [sent["args"][name] for name in ("board", "cell") if name in sent["args"]]
        self.env.step(str([3 * row + column for row, column in places]))
        if self.state.error_count:
            raise IllegalMove("TextArena calls this move invalid")

    def observe(self) -> dict[str, Any]:
        state = self.state
        return {
            self.observable: marks(state.game_state[self.shown_as]),
            "to_move": [] if state.done else [PLAYERS[state.current_player_id]],
            "winners": [PLAYERS[it] for it in (0, 1) if state.rewards[it] > 0] if state.done else None,
        }


class UltimateTicTacToe(TicTacToe):
    # It paints a won board over with the winner's mark, so only the owners are reported.
    environment, shown_as, observable = UltimateTicTacToeEnv, "macro_board", "owners"


if __name__ == "__main__":
    serve({"tic-tac-toe": TicTacToe, "ultimate-tic-tac-toe": UltimateTicTacToe}[sys.argv[1]])
