"""The coloured wall, and the points that it earns."""

from dataclasses import dataclass, field

COLOURS = ("blue", "yellow", "red", "black", "white")
SIZE = len(COLOURS)

ROW_BONUS = 2
COLUMN_BONUS = 7
COLOUR_BONUS = 10


def column_of(colour: str, row: int) -> int:
    return (COLOURS.index(colour) + row) % SIZE


@dataclass
class Wall:
    cells: set[tuple[int, int]] = field(default_factory=set)

    def has(self, colour: str, row: int) -> bool:
        return (row, column_of(colour, row)) in self.cells

    def place(self, colour: str, row: int) -> int:
        """Add a tile, and return what it scores."""
        column = column_of(colour, row)
        self.cells.add((row, column))
        runs = self._run(row, column, 0, 1), self._run(row, column, 1, 0)
        return sum(length for length in runs if length > 1) or 1

    def complete_rows(self) -> int:
        return sum(all(self.has(colour, row) for colour in COLOURS) for row in range(SIZE))

    def bonus(self) -> int:
        columns = sum(all((row, column) in self.cells for row in range(SIZE)) for column in range(SIZE))
        colours = sum(all(self.has(colour, row) for row in range(SIZE)) for colour in COLOURS)
        return ROW_BONUS * self.complete_rows() + COLUMN_BONUS * columns + COLOUR_BONUS * colours

    def _run(self, row: int, column: int, down: int, across: int) -> int:
        """The length of the unbroken stretch of tiles through a cell, along one axis."""
        length = 1
        for sign in (1, -1):
            step = sign
            while (row + step * down, column + step * across) in self.cells:
                length += 1
                step += sign
        return length
