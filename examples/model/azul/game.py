"""The course of play: fill the factories, draft their tiles, tile the walls."""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import Any

from rulewright import IllegalMove

from .board import Board
from .options import Params, Readings
from .wall import COLOURS

Json = dict[str, Any]

TILES_PER_COLOUR = 20
TILES_PER_FACTORY = 4


class Phase(Enum):
    FILLING = auto()
    DRAFTING = auto()
    STUCK = auto()
    OVER = auto()


class Game:
    """One game of Azul. Parameters, readings, moves and observations are JSON values."""

    def __init__(
        self, params: Mapping[str, Any] | None = None, readings: Mapping[str, str] | None = None
    ) -> None:
        self.params = Params.from_json(params or {})
        self.readings = Readings.from_json(readings or {})
        self.boards = [Board() for _ in range(self.params.players)]
        self.factories: list[list[str]] = [[] for _ in range(2 * self.params.players + 1)]
        self.centre: list[str] = []
        self.bag = Counter(dict.fromkeys(COLOURS, TILES_PER_COLOUR))
        self.lid: list[str] = []
        self.starter = 0
        self.turn = 0
        self.phase = Phase.FILLING

    def legal_moves(self) -> list[Json]:
        return [
            {"by": actor, "action": action, "args": args}
            for actor in self._to_move()
            for action, args in self._choices()
        ]

    def apply(self, move: Mapping[str, Any]) -> None:
        """Play a move, or raise IllegalMove and leave the game as it was."""
        require(move["by"] in self._to_move(), f"{move['by']} is not to move")
        args = move.get("args", {})
        match self.phase, move["action"]:
            case Phase.FILLING, "fill":
                self._fill(args["colour"])
            case Phase.DRAFTING, "take":
                self._take(args.get("factory"), args["colour"], args.get("row"))
            case _:
                raise IllegalMove(f"{move['by']} cannot {move['action']}")

    def observe(self) -> Json:
        return {
            "to_move": self._to_move(),
            "winners": self._winners() if self.phase is Phase.OVER else None,
            "scores": [board.score for board in self.boards],
            "walls": [[list(cell) for cell in sorted(board.wall.cells)] for board in self.boards],
            "lines": [[list(line) for line in board.lines] for board in self.boards],
            "floors": [sorted(board.floor) for board in self.boards],
            "marker": self._marker_holder(),
            "factories": [sorted(factory) for factory in self.factories],
            "centre": sorted(self.centre),
            "lid": sorted(self.lid),
            "bag_size": self.bag.total(),
        }

    # Who may do what

    def _to_move(self) -> list[int | str]:
        if self.phase is Phase.FILLING:
            return ["chance"]
        return [self.turn] if self.phase is Phase.DRAFTING else []

    def _choices(self) -> Iterator[tuple[str, Json]]:
        if self.phase is Phase.FILLING:
            for colour in COLOURS:
                if self.bag[colour]:
                    yield "fill", {"colour": colour}
            return
        for factory, tiles in self._sources().items():
            for colour in sorted(set(tiles)):
                for row in self._destinations(colour):
                    yield "take", {"factory": factory, "colour": colour, "row": row}

    def _sources(self) -> dict[int | None, list[str]]:
        sources: dict[int | None, list[str]] = dict(enumerate(self.factories))
        sources[None] = self.centre
        return sources

    def _destinations(self, colour: str) -> list[int | None]:
        rows: list[int | None] = [*self.boards[self.turn].rows_for(colour)]
        if not rows or self.readings.floor_by_choice == "allowed":
            rows.append(None)
        return rows

    def _unfilled_factory(self) -> list[str] | None:
        return next((factory for factory in self.factories if len(factory) < TILES_PER_FACTORY), None)

    def _marker_holder(self) -> int | None:
        return next((seat for seat, board in enumerate(self.boards) if board.has_marker), None)

    def _seat_after(self, seat: int) -> int:
        return (seat + 1) % len(self.boards)

    def _winners(self) -> list[int]:
        results = [(board.score, board.wall.complete_rows()) for board in self.boards]
        return [seat for seat, result in enumerate(results) if result == max(results)]

    # The moves. Each makes all of its checks before it changes anything.

    def _fill(self, colour: str) -> None:
        require(self.bag[colour] > 0, f"the bag holds no {colour} tile")
        factory = self._unfilled_factory()
        assert factory is not None
        self.bag[colour] -= 1
        factory.append(colour)
        if self._unfilled_factory() is None or not self._ready_the_bag():
            self.phase = Phase.DRAFTING

    def _take(self, factory: int | None, colour: str, row: int | None) -> None:
        source = self._sources().get(factory, [])
        require(colour in source, f"there is no {colour} tile to take there")
        place = "the floor" if row is None else f"line {row}"
        require(row in self._destinations(colour), f"{colour} may not go to {place}")

        board = self.boards[self.turn]
        if factory is None and self._marker_holder() is None:
            board.has_marker = True
        taken = [tile for tile in source if tile == colour]
        left = [tile for tile in source if tile != colour]
        source.clear()
        self.centre += left
        self.lid += board.receive(taken, row)

        if self.centre or any(self.factories):
            self.turn = self._seat_after(self.turn)
        else:
            self._end_round()

    # What follows by itself

    def _ready_the_bag(self) -> bool:
        """Pour the lid into the bag if the bag is empty, and say whether there is a tile to draw."""
        if not self.bag.total():
            self.bag.update(self.lid)
            self.lid = []
        return self.bag.total() > 0

    def _end_round(self) -> None:
        holder = self._marker_holder()
        if holder is not None:
            self.starter = holder
        elif self.readings.marker_untaken == "next-player":
            self.starter = self._seat_after(self.starter)
        for board in self.boards:
            self.lid += board.settle()

        if any(board.wall.complete_rows() for board in self.boards):
            self._end_game()
        elif self._ready_the_bag():
            self.turn = self.starter
            self.phase = Phase.FILLING
        elif self.readings.no_tiles == "game-ends":
            self._end_game()
        else:
            self.phase = Phase.STUCK

    def _end_game(self) -> None:
        for board in self.boards:
            board.score += board.wall.bonus()
        self.phase = Phase.OVER


def require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise IllegalMove(otherwise)
