"""Neighbours, connectivity and distances, with a set of cells as a bit mask."""

from collections.abc import Iterator
from functools import lru_cache

from rulewright.run.compiler.runtime import Lazy, mask_of, members


class Board:
    def __init__(self, rows: int, columns: int, steps: tuple[tuple[int, int], ...]) -> None:
        #: For each step forward: how far it shifts a cell, and the cells from which it stays on the board.
        self._shifts = [
            (
                down * columns + across,
                mask_of(
                    row * columns + column
                    for row in range(rows - down)
                    for column in range(max(0, -across), min(columns, columns - across))
                ),
            )
            for down, across in steps
            if (down, across) > (0, 0) and abs(across) < columns and down < rows
        ]
        self.neighbours = [self.spread(1 << cell) for cell in range(rows * columns)]
        self._surroundings = Lazy(self._surroundings_of)
        self._can_be_bypassed = lru_cache(maxsize=1 << 15)(self._joins)
        self.connected = lru_cache(maxsize=64)(self._connected)

    def spread(self, cells: int) -> int:
        """The cells beside any of these."""
        beside = 0
        for shift, origins in self._shifts:
            beside |= (cells & origins) << shift | cells >> shift & origins
        return beside

    def reachable(self, sources: int, through: int) -> int:
        ring = sources & through
        rest = through ^ ring
        while ring:
            ring = self.spread(ring) & rest
            rest ^= ring
        return through ^ rest

    def _connected(self, cells: int) -> bool:
        return self.reachable(cells & -cells, cells) == cells

    def distance(self, start: int, end: int, through: int) -> int | None:
        rings = enumerate(self._rings(self.neighbours[start], through), start=1)
        return next((length for length, ring in rings if ring & self.neighbours[end]), None)

    def spare(self, cells: int, candidates: int) -> int:
        """The candidates without any one of which the cells are connected."""
        if not self.connected(cells):
            return mask_of(each for each in members(candidates) if self._connected(cells & ~(1 << each)))
        # A connected set stays so if the lost cell's neighbours still reach each other, as they mostly do close by.
        spare = candidates
        for cell in members(candidates & cells):
            if not self._can_be_bypassed(cell, cells & self._surroundings[cell]) and not self._joins(
                cell, cells
            ):
                spare ^= 1 << cell
        return spare

    def _joins(self, cell: int, through: int) -> bool:
        """Whether a cell's neighbours among these cells reach each other without it."""
        apart = self.neighbours[cell] & through
        for ring in self._rings(apart & -apart, through & ~(1 << cell)):
            if not (apart := apart & ~ring):
                break
        return not apart

    def _surroundings_of(self, cell: int) -> int:
        """A cell's neighbours, and the cells beside two of them."""
        once = twice = 0
        for neighbour in members(self.neighbours[cell]):
            twice |= once & self.neighbours[neighbour]
            once |= self.neighbours[neighbour]
        return self.neighbours[cell] | twice

    def _rings(self, sources: int, through: int) -> Iterator[int]:
        ring = sources & through
        while ring:
            yield ring
            through ^= ring
            ring = self.spread(ring) & through


board = lru_cache(maxsize=16)(Board)
