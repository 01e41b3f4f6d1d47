"""Three Python libraries as implementations of `chess`. Name one as the argument; only that one need be installed.

A move is legal if the library lists it, and has not declared the game over.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

from rulewright.adapter import Adapter, move, serve

KINDS = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
OTHER = {"white": "black", "black": "white"}

#: Each move in coordinates, such as `e7e8q`, with a function that plays it.
Options = Iterator[tuple[str, Callable[[], object]]]
Piece = dict[str, str] | None


def cell_of(square: str) -> list[int]:
    return [8 - int(square[1]), "abcdefgh".index(square[0])]


def piece_of(letter: str) -> Piece:
    """From its letter in FEN."""
    kind = KINDS.get(letter.lower())
    return {"side": "white" if letter.isupper() else "black", "kind": kind} if kind else None


class Library(Adapter):
    _offered: list[tuple[dict[str, Any], Callable[[], object]]] | None = None

    def turn(self) -> str:
        raise NotImplementedError

    def options(self) -> Options:
        raise NotImplementedError

    def piece(self, row: int, column: int) -> Piece:
        raise NotImplementedError

    def winners(self) -> list[str] | None:
        raise NotImplementedError

    def moves(self) -> list[tuple[dict[str, Any], Callable[[], object]]]:
        # These libraries take long to list their moves, so they are asked once in each position.
        if self._offered is None:
            self._offered = []
            for text, play in self.options() if self.winners() is None else ():
                args = {"from": cell_of(text), "to": cell_of(text[2:]), "promotion": KINDS.get(text[4:])}
                self._offered.append((move(self.turn(), "move", args), play))
        return self._offered

    def apply(self, sent: dict[str, Any], /) -> None:
        super().apply(sent)
        self._offered = None

    def observe(self) -> dict[str, Any]:
        board = [[self.piece(row, column) for column in range(8)] for row in range(8)]
        return {"board": board, "winners": self.winners()}


class Chessnut(Library):
    def begin(self) -> None:
        self.game = import_module("Chessnut").Game()

    def turn(self) -> str:
        return "white" if self.game.state.player == "w" else "black"

    def options(self) -> Options:
        return ((it, partial(self.game.apply_move, it)) for it in self.game.get_moves())

    def piece(self, row: int, column: int) -> Piece:
        return piece_of(self.game.board.get_piece(8 * row + column))

    def winners(self) -> list[str] | None:
        return {self.game.CHECKMATE: [OTHER[self.turn()]], self.game.STALEMATE: []}.get(self.game.status)


class ChessPy(Library):
    """Its `Game.play` asks players for their moves, so the turns are taken here."""

    def begin(self) -> None:
        self.library = import_module("chess_py")
        self.game, self.side = self.library.Game(None, None), self.library.color.white

    def turn(self) -> str:
        return str(self.side)

    def options(self) -> Options:
        for it in self.game.all_possible_moves(self.side):
            new = it.promoted_to_piece and it.promoted_to_piece(self.side, it.end_loc)
            yield f"{it.start_loc}{it.end_loc}{str(new or '').lower()}", partial(self._play, it)

    def _play(self, chosen: Any) -> None:
        self.game.position.update(chosen)
        self.side = -self.side

    def piece(self, row: int, column: int) -> Piece:
        piece = self.game.position.position[7 - row][column]
        return {"side": str(piece.color), "kind": type(piece).__name__.lower()} if piece else None

    def winners(self) -> list[str] | None:
        if not self.library.game_state.no_moves(self.game.position):
            return None
        return {0: ["white"], 0.5: [], 1: ["black"]}[self.game.play()]


class EnPyssant(Library):
    def begin(self) -> None:
        self.rules = import_module("en_pyssant.rules")
        self.now = import_module("en_pyssant").Position()

    def turn(self) -> str:
        return str(self.now.side_to_play.name.lower())

    def options(self) -> Options:
        for it in self.rules.moves(self.now):
            new = it.promotion.value if it.promotion else ""
            yield f"{it.origin}{it.destination}{new}", partial(self._play, it)

    def _play(self, chosen: Any) -> None:
        self.now = self.rules.do_move(self.now, chosen)

    def piece(self, row: int, column: int) -> Piece:
        piece = self.now.board[f"{'abcdefgh'[column]}{8 - row}"]
        return {"side": piece.side.name.lower(), "kind": piece.type.name.lower()} if piece else None

    def winners(self) -> list[str] | None:
        if not self.rules.is_gameover(self.now):
            return None
        winner = self.rules.winner(self.now)
        return [] if winner is None else [winner.name.lower()]


LIBRARIES = {"chessnut": Chessnut, "chess-py": ChessPy, "en-pyssant": EnPyssant}

if __name__ == "__main__":
    serve(LIBRARIES[sys.argv[1]])
