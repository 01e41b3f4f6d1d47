"""Pgx 2.6.0 as an implementation of `hex` or `tic-tac-toe`, whichever the argument names.

A move is legal if it is in the mask of legal actions, and the game has not terminated.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from types import MappingProxyType
from typing import Any

import jax
import pgx

from rulewright.adapter import Adapter, move, serve


@cache
def compiled(name: str) -> tuple[Any, Any, Any]:
    env = pgx.make(name)
    return jax.jit(env.init), jax.jit(env.step), jax.jit(env.observe)


class TicTacToe(Adapter):
    name, size, action = "tic_tac_toe", 3, "mark"
    players = pieces = ("x", "o")

    def begin(self) -> None:
        init, self.step, self.view = compiled(self.name)
        self.state = init(jax.random.PRNGKey(self.seed % 2**31))
        # Pgx draws lots for who begins.
        first = int(self.state.current_player)
        self.ids = (first, 1 - first)

    def moves(self) -> Iterator[tuple[dict[str, Any], Callable[[], object]]]:
        by = self.players[self.ids.index(int(self.state.current_player))]
        for number, is_legal in enumerate(
            [] if self.state.terminated else self.state.legal_action_mask.tolist()
        ):
            if is_legal:
                placing = move(by, self.action, {"cell": list(divmod(number, self.size))})
                yield placing if number < self.size**2 else move(by, "swap"), partial(self._play, number)

    def _play(self, number: int) -> None:
        self.state = self.step(self.state, number)

    def observe(self) -> dict[str, Any]:
        rows, rewards = self.view(self.state, self.ids[0]).tolist(), self.state.rewards.tolist()
        winners = [name for name, it in zip(self.players, self.ids, strict=True) if rewards[it] > 0]
        return {
            "board": [[self.pieces[at.index(1)] if any(at[:2]) else None for at in row] for row in rows],
            "winners": winners if self.state.terminated else None,
        }


class Hex(TicTacToe):
    name, size, action = "hex", 11, "place"
    players, pieces = ("first", "second"), ("black", "white")
    announce = MappingProxyType({"params": {"rows": size, "columns": size, "swap": True}})


if __name__ == "__main__":
    serve({"tic-tac-toe": TicTacToe, "hex": Hex}[sys.argv[1]])
