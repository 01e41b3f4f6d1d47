"""One player's board: pattern lines, floor, wall and score."""

from dataclasses import dataclass, field

from .wall import SIZE, Wall

FLOOR_PENALTIES = (1, 1, 2, 2, 2, 3, 3)


@dataclass
class Board:
    score: int = 0
    wall: Wall = field(default_factory=Wall)
    lines: list[list[str]] = field(default_factory=lambda: [[] for _ in range(SIZE)])
    floor: list[str] = field(default_factory=list)
    has_marker: bool = False

    def rows_for(self, colour: str) -> list[int]:
        """The pattern lines that could take a tile of this colour."""
        return [
            row
            for row, line in enumerate(self.lines)
            if self._room(row) and all(tile == colour for tile in line) and not self.wall.has(colour, row)
        ]

    def receive(self, tiles: list[str], row: int | None) -> list[str]:
        """Put tiles on a line, or on the floor. Returns those for which even the floor has no space."""
        if row is not None:
            room = self._room(row)
            self.lines[row] += tiles[:room]
            tiles = tiles[room:]
        room = len(FLOOR_PENALTIES) - self._floor_spaces_used()
        self.floor += tiles[:room]
        return tiles[room:]

    def settle(self) -> list[str]:
        """Tile the wall, pay for the floor and give up the marker. Returns the tiles that leave the board."""
        spare: list[str] = []
        for row, line in enumerate(self.lines):
            if not self._room(row):
                self.score += self.wall.place(line.pop(), row)
                spare += line
                line.clear()
        self.score = max(0, self.score - sum(FLOOR_PENALTIES[: self._floor_spaces_used()]))
        spare += self.floor
        self.floor = []
        self.has_marker = False
        return spare

    def _room(self, row: int) -> int:
        return row + 1 - len(self.lines[row])

    def _floor_spaces_used(self) -> int:
        # A marker that comes to a full floor takes no space.
        return min(len(self.floor) + self.has_marker, len(FLOOR_PENALTIES))
