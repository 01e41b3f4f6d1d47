"""Serves four of OpenSpiel's games over Rulewright's protocol. It needs only `pip install open_spiel`.

    rulewright test hex --project examples -- python examples/adapters/open_spiel_adapter.py

This file translates, and knows no rule: a move is legal if OpenSpiel lists it, and each observable is read
from what OpenSpiel prints of its state.
"""

import json
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import pyspiel  # type: ignore[import-not-found]

Json = Any
#: A move's action and arguments, and the OpenSpiel actions that make it.
Option = tuple[str, dict[str, Json], list[int]]


class UnsupportedError(Exception):
    """OpenSpiel cannot play with these parameters."""


class Table(ABC):
    """One game in progress."""

    players: tuple[str, str]

    def __init__(self, name: str, **settings: Json) -> None:
        self.state = pyspiel.load_game(name, settings).new_initial_state()
        #: The legal moves as last reported, each with its OpenSpiel actions.
        self.listed: list[tuple[Json, list[int]]] = []

    @abstractmethod
    def options(self) -> Iterator[Option]: ...

    @abstractmethod
    def observables(self) -> dict[str, Json]: ...

    def apply(self, move: Json) -> Json:
        for listed, steps in self.listed:
            if all(move[key] == listed[key] for key in listed):
                for step in steps:
                    self.state.apply_action(step)
                return self.reply()
        return {"illegal": "OpenSpiel does not list this move"}

    def reply(self) -> Json:
        self.listed = [
            ({"by": self.players[self.state.current_player()], "action": action, "args": args}, steps)
            for action, args, steps in self.options()
        ]
        legal = [move for move, _ in self.listed]
        winners = None
        if self.state.is_terminal():
            winners = [
                name for name, score in zip(self.players, self.state.returns(), strict=True) if score > 0
            ]
        to_move = sorted({move["by"] for move in legal})
        return {"state": {**self.observables(), "to_move": to_move, "winners": winners}, "legal": legal}

    def drawing(self, height: int, names: dict[str, str]) -> list[list[str | None]]:
        """The pieces in the first rows of the printed state."""
        rows = [line for line in str(self.state).splitlines() if line.strip()][:height]
        return [[names.get(symbol) for symbol in re.findall(r"[.\w]", row)] for row in rows]


class TicTacToe(Table):
    players = ("x", "o")

    def __init__(self) -> None:
        super().__init__("tic_tac_toe")

    def options(self) -> Iterator[Option]:
        for action in self.state.legal_actions():
            yield "mark", {"cell": list(divmod(action, 3))}, [action]

    def observables(self) -> dict[str, Json]:
        return {"board": self.drawing(3, {"x": "x", "o": "o"})}


class UltimateTicTacToe(Table):
    players = ("x", "o")

    def __init__(self) -> None:
        super().__init__("ultimate_tic_tac_toe")

    def options(self) -> Iterator[Option]:
        return self._marks(self.state, [])

    def _marks(self, state: Any, steps: list[int]) -> Iterator[Option]:
        for action in state.legal_actions():
            if found := re.match(r"Local board (\d)", state.action_to_string(action)):
                args = {"board": list(divmod(int(found[1]), 3)), "cell": list(divmod(action, 3))}
                yield "mark", args, [*steps, action]
            else:
                # OpenSpiel makes the choice of a board an action of its own.
                yield from self._marks(state.child(action), [*steps, action])

    def observables(self) -> dict[str, Json]:
        rows, starts = self.drawing(9, {"x": "x", "o": "o"}), (0, 3, 6)
        return {
            "boards": [
                [[row[left : left + 3] for row in rows[top : top + 3]] for left in starts] for top in starts
            ]
        }


class NineMensMorris(Table):
    players = ("white", "black")
    #: In OpenSpiel's order, which is that of reading.
    points = re.findall("..", "a7d7g7b6d6f6c5d5e5a4b4c4e4f4g4c3d3e3b2d2f2a1d1g1")

    def __init__(self, turn_limit: int) -> None:
        if turn_limit != 200:
            raise UnsupportedError("OpenSpiel's limit is always 200 turns")
        super().__init__("nine_mens_morris")

    def options(self) -> Iterator[Option]:
        at_a_point = "remove" if "Capture time" in str(self.state) else "place"
        for action in self.state.legal_actions():
            named = [
                self.points[int(each)] for each in re.findall(r"\d+", self.state.action_to_string(action))
            ]
            if len(named) == 1:
                yield at_a_point, {"point": named[0]}, [action]
            else:
                yield "move", {"source": named[0], "target": named[1]}, [action]

    def observables(self) -> dict[str, Json]:
        owners = [owner for row in self.drawing(13, {"W": "white", "B": "black"}) for owner in row]
        (hands,) = re.findall(r"Men to deploy: (\d+) (\d+)", str(self.state))
        return {
            "men": {
                player: [point for point, owner in zip(self.points, owners, strict=True) if owner == player]
                for player in self.players
            },
            "hand": dict(zip(self.players, map(int, hands), strict=True)),
        }


class Hex(Table):
    players = ("first", "second")

    def __init__(self, rows: int, columns: int, swap: bool) -> None:
        super().__init__("hex", num_rows=rows, num_cols=columns, swap=swap)
        self.rows, self.columns = rows, columns

    def options(self) -> Iterator[Option]:
        for action in self.state.legal_actions():
            if action == self.rows * self.columns:
                yield "swap", {}, [action]
            else:
                yield "place", {"cell": list(divmod(action, self.columns))}, [action]

    def observables(self) -> dict[str, Json]:
        return {"board": self.drawing(self.rows, {"x": "black", "o": "white"})}


GAMES: dict[str, type[Table]] = {
    "tic-tac-toe": TicTacToe,
    "ultimate-tic-tac-toe": UltimateTicTacToe,
    "nine-mens-morris": NineMensMorris,
    "hex": Hex,
}


def main() -> None:
    for request in map(json.loads, sys.stdin):
        try:
            if request["op"] == "start":
                if request["game"] not in GAMES:
                    raise UnsupportedError(f"this adapter serves {', '.join(GAMES)}")
                table = GAMES[request["game"]](**request["params"])
                reply = table.reply()
            else:
                reply = table.apply(request["move"])
        except UnsupportedError as error:
            reply = {"unsupported": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
