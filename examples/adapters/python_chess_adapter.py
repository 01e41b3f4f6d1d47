"""python-chess as an implementation of `chess`: `rulewright test chess -- python adapters/python_chess_adapter.py`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import chess

from rulewright.adapter import Adapter, move, serve

SIDES = {chess.WHITE: "white", chess.BLACK: "black"}


def cell_of(square: int) -> list[int]:
    return [7 - chess.square_rank(square), chess.square_file(square)]


class PythonChess(Adapter):
    def begin(self) -> None:
        self.board = chess.Board()

    def moves(self) -> Iterator[tuple[dict[str, Any], Callable[[], object]]]:
        board = self.board
        for each in [] if board.outcome() else list(board.legal_moves):
            promotion = chess.piece_name(each.promotion) if each.promotion else None
            args = {"from": cell_of(each.from_square), "to": cell_of(each.to_square), "promotion": promotion}
            yield move(SIDES[board.turn], "move", args), partial(board.push, each)

    def observe(self) -> dict[str, Any]:
        outcome = self.board.outcome()
        return {
            "board": [[self._piece_at(chess.square(file, 7 - row)) for file in range(8)] for row in range(8)],
            "to_move": [] if outcome else [SIDES[self.board.turn]],
            "winners": outcome and ([] if outcome.winner is None else [SIDES[outcome.winner]]),
        }

    def _piece_at(self, square: int) -> dict[str, str] | None:
        piece = self.board.piece_at(square)
        return {"side": SIDES[piece.color], "kind": chess.piece_name(piece.piece_type)} if piece else None


if __name__ == "__main__":
    serve(PythonChess)
