"""python-chess as an implementation of `chess`: `rulewright test chess -- python adapters/python_chess_adapter.py`."""

import json
import sys
from typing import Any

import chess

SIDES = {chess.WHITE: "white", chess.BLACK: "black"}


def cell_of(square: int) -> list[int]:
    return [7 - chess.square_rank(square), chess.square_file(square)]


def written(board: chess.Board, move: chess.Move) -> dict[str, Any]:
    promotion = chess.piece_name(move.promotion) if move.promotion else None
    args = {"from": cell_of(move.from_square), "to": cell_of(move.to_square), "promotion": promotion}
    return {"by": SIDES[board.turn], "action": "move", "args": args}


def legal_moves(board: chess.Board) -> list[chess.Move]:
    return [] if board.outcome() else list(board.legal_moves)


def reply(board: chess.Board) -> dict[str, Any]:
    def piece_at(square: int) -> dict[str, str] | None:
        piece = board.piece_at(square)
        return {"side": SIDES[piece.color], "kind": chess.piece_name(piece.piece_type)} if piece else None

    outcome = board.outcome()
    state = {
        "board": [[piece_at(chess.square(file, 7 - row)) for file in range(8)] for row in range(8)],
        "to_move": [] if outcome else [SIDES[board.turn]],
        "winners": outcome and ([] if outcome.winner is None else [SIDES[outcome.winner]]),
    }
    return {"state": state, "legal": [written(board, move) for move in legal_moves(board)]}


def apply(board: chess.Board, sent: dict[str, Any]) -> dict[str, Any]:
    wanted = {"by": sent["by"], "action": sent["action"], "args": {"promotion": None} | sent["args"]}
    # `is_legal` would also take the king's capture of its own rook as a way to write castling.
    for move in legal_moves(board):
        if written(board, move) == wanted:
            board.push(move)
            return reply(board)
    return {"illegal": "python-chess does not list this move"}


def main() -> None:
    board = chess.Board()
    for request in map(json.loads, sys.stdin):
        if request["op"] == "start":
            board.reset()
        print(
            json.dumps(apply(board, request["move"]) if request["op"] == "apply" else reply(board)),
            flush=True,
        )


if __name__ == "__main__":
    main()
