"""Neighbours, connectivity and distances, with a set of cells as a bit mask."""

from functools import lru_cache

from rulewright.compiler.runtime import mask_of, members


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
        # Guards, effects and invariants tend to ask about the same cells, one after the other.
        self.spare = lru_cache(maxsize=64)(self._spare)
        self.reachable = lru_cache(maxsize=64)(self._reachable)
        self.connected = lru_cache(maxsize=64)(self._connected)

    def spread(self, cells: int) -> int:
        """The cells beside any of these."""
        beside = 0
        for shift, origins in self._shifts:
            beside |= (cells & origins) << shift | cells >> shift & origins
        return beside

    def _reachable(self, sources: int, through: int) -> int:
        ring = sources & through
        rest = through ^ ring
        while ring:
            ring = self.spread(ring) & rest
            rest ^= ring
        return through ^ rest

    def _connected(self, cells: int) -> bool:
        return self._reachable(cells & -cells, cells) == cells

    def distance(self, start: int, end: int, through: int) -> int | None:
        ring, length = self.neighbours[start] & through, 1
        while ring and not ring & self.neighbours[end]:
            through ^= ring
            ring, length = self.spread(ring) & through, length + 1
        return length if ring else None

    def _spare(self, cells: int) -> int:
        """Each cell without which these cells are connected, as a mask of any width."""
        if (cuts := self._cuts(cells)) is not None:
            return ~cuts
        # Cells that are apart are mended only by the loss of one that lies alone.
        alone = members(cells & ~self.spread(cells))
        return mask_of(each for each in alone if self._connected(cells ^ 1 << each))

    def _cuts(self, cells: int) -> int | None:
        """The cells that hold the others together, by one depth-first search. None if they are apart already."""
        if not cells:
            return 0
        neighbours = self.neighbours
        position = cells.bit_length() - 1
        cell = 1 << position
        # `touched` is all that lies beside the cell, or beside one that was reached by way of it.
        beside = touched = neighbours[position]
        unseen, path, cuts = cells ^ cell, 0, 0
        stack: list[tuple[int, int, int]] = []
        while True:
            if onward := beside & unseen:
                stack.append((cell, beside, touched))
                path ^= cell
                position = onward.bit_length() - 1
                cell = 1 << position
                unseen ^= cell
                beside = touched = neighbours[position]
            elif stack:
                branch = touched
                cell, beside, touched = stack.pop()
                path ^= cell
                touched |= branch
                # The branch has no way round this cell. The first cell matters only if it has a second branch.
                if not branch & path and (path or unseen):
                    cuts |= cell
            else:
                return None if unseen else cuts


board = lru_cache(maxsize=16)(Board)
