"""Neighbours, connectivity and distances, by shifts of the words that hold a set of cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add, or_

from rulewright.compiler.layout import NONE, mask_of, mask_width
from rulewright.compiler.memory import STACK
from rulewright.compiler.vectors import Stored, Vectors, words_of
from rulewright.compiler.wasm import Word, at, select, word

#: A table of each cell's neighbours is kept if it has no more words than this.
_LARGEST_TABLE = 4096


@dataclass(frozen=True)
class Board:
    rows: int
    columns: int
    steps: tuple[tuple[int, int], ...]

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @cached_property
    def shifts(self) -> list[tuple[int, int]]:
        """For each step forward: how far it shifts a cell, and the cells from which it stays on the board."""
        rows, columns = self.rows, self.columns
        return [
            (
                down * columns + across,
                mask_of(
                    row * columns + column
                    for row in range(rows - down)
                    for column in range(max(0, -across), min(columns, columns - across))
                ),
            )
            for down, across in self.steps
            if (down, across) > (0, 0) and abs(across) < columns and down < rows
        ]

    def spread(self, cells: int) -> int:
        """The cells beside any of these."""
        beside = 0
        for shift, origins in self.shifts:
            beside |= (cells & origins) << shift | cells >> shift & origins
        return beside


def _any(cells: Sequence[Word]) -> Word:
    return reduce(or_, cells)


def _both(left: Sequence[Word], right: Sequence[Word]) -> list[Word]:
    return [one & other for one, other in zip(left, right, strict=True)]


def _without(left: Sequence[Word], right: Sequence[Word]) -> list[Word]:
    return _both(left, [~each for each in right])


def _shifted(cells: Sequence[Word], distance: int) -> list[Word]:
    """Towards the higher cells, if the distance is positive."""
    whole, rest = divmod(distance, 64)

    def word_at(index: int) -> Word:
        return cells[index] if 0 <= index < len(cells) else word(0)

    return [
        word_at(index - whole) << rest | (word_at(index - whole - 1) >> 64 - rest if rest else 0)
        for index in range(len(cells))
    ]


class BoardCode:
    """Writes the operations on one board."""

    def __init__(self, vectors: Vectors, board: Board) -> None:
        self._vectors, self._code, self._board = vectors, vectors.code, board
        self._width = mask_width(board.cells)

    def _variable(self, cells: Sequence[Word]) -> list[Word]:
        return list(map(self._code.local, cells))

    def _kept(self, cells: Sequence[Word]) -> list[Word]:
        return list(map(self._code.let, cells))

    def _set(self, variable: list[Word], cells: Sequence[Word]) -> None:
        self._vectors.assign(variable, self._kept(cells))

    def _drop(self, variable: list[Word], cells: Sequence[Word]) -> None:
        self._vectors.assign(variable, _without(variable, cells))

    def _single(self, cell: Word) -> list[Word]:
        cell = self._code.let(cell)
        return [select((cell >> 6).equals(index), word(1) << cell, 0) for index in range(self._width)]

    def _lowest(self, cells: Sequence[Word]) -> Word:
        """Of a set that is not empty."""
        found = cells[-1].lowest_bit + 64 * (len(cells) - 1)
        for index in reversed(range(len(cells) - 1)):
            self._code.set(rest := self._code.local(), found)
            found = select(cells[index], cells[index].lowest_bit + 64 * index, rest)
        return found

    def spread(self, cells: Sequence[Word]) -> list[Word]:
        cells, beside = self._kept(cells), [word(0)] * self._width
        for shift, mask in self._board.shifts:
            origins = [word(mask >> 64 * index) for index in range(self._width)]
            forward = _shifted(self._kept(_both(cells, origins)), shift)
            back = _both(_shifted(cells, -shift), origins)
            beside = [_any(each) for each in zip(beside, forward, back, strict=True)]
        return beside

    def beside(self, cell: Word) -> list[Word]:
        board, width = self._board, self._width
        if board.cells * width > _LARGEST_TABLE:
            return self.spread(self._single(cell))
        data = b"".join(board.spread(1 << each).to_bytes(8 * width, "little") for each in range(board.cells))
        return words_of(Stored(self._code.pin(self._code.module.table(data)[cell * width]), width))

    def reachable(self, sources: Sequence[Word], through: Sequence[Word]) -> list[Word]:
        """If the sets have only grown since the last time, as stones on a board do, it goes on from there."""
        code, width = self._code, self._width
        sources, through, last = self._kept(sources), self._kept(through), code.module.room(3 * width)
        were_sources, was_through, found = (
            words_of(Stored(last[index * width], width)) for index in range(3)
        )
        has_shrunk = code.let(_any(_without([*were_sources, *was_through], [*sources, *through])))
        seeds = [one | select(has_shrunk, 0, other) for one, other in zip(sources, found, strict=True)]
        found = self._flood(seeds, through)
        self._vectors.assign(Stored(last, 3 * width), [*sources, *through, *found])
        return found

    def _flood(self, sources: Sequence[Word], through: list[Word]) -> list[Word]:
        ring = self._variable(_both(sources, through))
        rest = self._variable(through)
        with self._code.repeat() as end:
            self._code.leave(end, _any(ring).is_zero)
            self._drop(rest, ring)
            self._set(ring, _both(self.spread(ring), rest))
        return self._kept(_without(through, rest))

    def distance(self, start: Word, end: Word, through: Sequence[Word]) -> Word:
        code, rest, goal = self._code, self._variable(through), self._kept(self.beside(end))
        ring, length = self._variable(_both(self.beside(start), rest)), code.local(1)
        with code.repeat() as done:
            code.leave(done, _any(ring).is_zero | _any(_both(ring, goal)).is_set)
            self._drop(rest, ring)
            self._set(ring, _both(self.spread(ring), rest))
            code.set(length, length + 1)
        return select(_any(ring), length, NONE)

    def connected(self, cells: Sequence[Word]) -> Word:
        cells = self._kept(cells)
        return _any(_without(cells, self._flood(self._single(self._lowest(cells)), cells))).is_zero

    def spare(self, cells: Sequence[Word]) -> list[Word]:
        """Each cell without which these cells are connected, by one depth-first search."""
        code, cells = self._code, self._kept(cells)
        spare = self._variable([word(-1)] * self._width)
        with code.when(_any(cells)):
            unseen = self._variable(cells)
            self._drop(spare, self._cuts(unseen))
            # Cells that are apart are mended only by the loss of one that lies alone.
            with code.when(_any(unseen)):
                seen = self._kept(_without(cells, unseen))
                first, last = (
                    reduce(add, (each.bit_count for each in it)).equals(1) for it in (seen, unseen)
                )
                first, last = code.let(first & self.connected(unseen)), code.let(last)
                self._set(
                    spare,
                    [select(first, a, 0) | select(last, b, 0) for a, b in zip(seen, unseen, strict=True)],
                )
        return spare

    def _cuts(self, unseen: list[Word]) -> list[Word]:
        """The cells that hold together those joined to the lowest. All of these are taken out of `unseen`."""
        code, width, nothing = self._code, self._width, [word(0)] * self._width
        stack, depth = at(STACK), code.local(0)
        cell, path, cuts = code.local(self._lowest(unseen)), self._variable(nothing), self._variable(nothing)
        self._drop(unseen, self._single(cell))
        # All that lies beside the cell, or beside one that was reached by way of it.
        touched = self._variable(self.beside(cell))
        with code.repeat() as end:
            onward, top = self._kept(_both(self.beside(cell), unseen)), stack[depth * (1 + width)]
            with code.when(_any(onward)):
                self._vectors.assign(Stored(code.pin(top), 1 + width), [cell, *touched])
                self._vectors.gather(path, or_, self._single(cell))
                code.set(depth, depth + 1)
                code.set(cell, self._lowest(onward))
                self._drop(unseen, self._single(cell))
                self._set(touched, self.beside(cell))
            with code.otherwise():
                code.leave(end, depth.is_zero)
                code.set(depth, depth - 1)
                before, *its_touched = words_of(Stored(code.pin(top), 1 + width))
                code.set(cell, before)
                self._drop(path, single := self._kept(self._single(cell)))
                # The branch has no way round this cell. The first cell matters only if it has a second branch.
                has_more = depth | _any(_both(self.beside(cell), unseen))
                is_cut = code.let(_any(_both(touched, path)).is_zero & has_more.is_set)
                self._vectors.gather(cuts, or_, [select(is_cut, each, 0) for each in single])
                self._vectors.gather(touched, or_, its_touched)
        return cuts
