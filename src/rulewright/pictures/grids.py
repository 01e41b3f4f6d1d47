"""The boards of the general picture for what lies on a `Grid`."""

from collections.abc import Sequence
from dataclasses import replace

from rulewright.ir import types
from rulewright.ir.types import GridType
from rulewright.pictures.facts import Fact, is_terrain
from rulewright.pictures.listing import in_rows
from rulewright.pictures.placing import Placed, board_in, placed, terrain
from rulewright.pictures.shapes import Board, Cell, Piece, Shape, Space, Table
from rulewright.semantics.words import Words, capitalised


def on_grids(facts: Sequence[Fact], fixed: Sequence[Fact], words: Words) -> tuple[list[Shape], list[Fact]]:
    """The boards, and those facts about grids that have found no room on them."""
    on_a_board = [(fact, grid) for fact in facts if isinstance(grid := board_in(fact.type), GridType)]
    boards = {grid: _empty_board(words, grid) for _, grid in on_a_board}
    terrains: dict[GridType, Fact] = {}
    for fact in filter(lambda each: is_terrain(each.type), (*facts, *fixed)):
        if isinstance(grid := board_in(fact.type), GridType) and grid in boards and grid not in terrains:
            terrains[grid], boards[grid] = fact, dict(terrain(fact, words))
    with_pieces = [(fact, grid) for fact, grid in on_a_board if fact is not terrains.get(grid)]
    apart: list[Shape] = []
    left: list[Fact] = []
    for tone, (fact, grid) in enumerate(with_pieces):
        # The players' own pieces come first as a rule, and need no caption.
        is_owned = words.setup.spec.players in types.types_in(fact.type)
        is_plain = len(with_pieces) == 1 or (tone == 0 and is_owned)
        start = Piece(caption="" if is_plain else words.term(fact.name), tone=tone)
        pieces = list(placed(fact.type, fact.data, start, words))
        # A space shows one piece. What would hide another goes on a board for each owner, or is spelt out.
        if _fits(pieces, boards[grid]):
            boards[grid] = _holding(boards[grid], pieces)
        elif own := _own_boards(fact.name, pieces, grid, words):
            apart += own
        else:
            left.append(fact)
    if apart:
        boards = {grid: spaces for grid, spaces in boards.items() if set(spaces.values()) != {Space()}}
    return [*(_board(grid, spaces) for grid, spaces in boards.items()), in_rows(apart, 2)], left


def _empty_board(words: Words, grid: GridType) -> dict[Cell, Space]:
    rows, columns = words.setup.interpreter.shape(grid)
    return {(row, column): Space() for row in range(rows) for column in range(columns)}


def _fits(pieces: list[Placed], spaces: dict[Cell, Space]) -> bool:
    cells = {each.at for each in pieces}
    return len(cells) == len(pieces) and not any(spaces[cell].content for cell in cells)


def _holding(spaces: dict[Cell, Space], pieces: list[Placed]) -> dict[Cell, Space]:
    return spaces | {cell: replace(spaces[cell], content=piece) for cell, piece in pieces}


def _own_boards(name: str, pieces: list[Placed], grid: GridType, words: Words) -> list[Shape]:
    """If players have pieces on the same cell, the grid is one that each has for themselves."""
    empty = _empty_board(words, grid)
    shares = {player: [each for each in pieces if each.piece.owner == player] for player in words.players}
    if _fits(pieces, empty) or sum(map(len, shares.values())) < len(pieces):
        return []
    if not all(_fits(share, empty) for share in shares.values()):
        return []
    title = capitalised(words.term(name))
    return [
        Table([[_board(grid, _holding(empty, share))]], title=f"{title}: {words.player(player)}")
        for player, share in shares.items()
    ]


def _board(grid: GridType, spaces: dict[Cell, Space]) -> Board:
    hexagonal = set(grid.steps) == {(0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)}
    mirrored = set(grid.steps) == {(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1)}
    return Board(spaces, coordinates=True, slant=hexagonal - mirrored)
