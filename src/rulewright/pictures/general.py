"""The picture of a game that has no view of its own: what lies on a grid goes on a board, the rest in a table."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import wrap
from typing import NamedTuple

from rulewright.lang import types
from rulewright.lang.types import GridType, Type
from rulewright.pictures.shapes import Board, Cell, Piece, Shape, Space, Table
from rulewright.run.codec import Json
from rulewright.run.rules import Rules, State
from rulewright.run.words import Words, capitalised

_LINE = 40


class Fact(NamedTuple):
    name: str
    type: Type
    data: Json


class Placed(NamedTuple):
    grid: GridType
    cell: Cell
    piece: Piece


def public_facts(rules: Rules, state: State) -> list[Fact]:
    """The observables or, if a spec declares none and keeps no secret, its variables."""
    spec = rules.spec
    facts = [
        Fact(name, spec.definitions[function].body.type, rules.evaluate(function, state))
        for name, function in spec.observables.items()
    ]
    if len(facts) > 1 or spec.views or any(each.kept_in for each in spec.theorems.values()):
        return facts
    variables = zip(spec.variables.values(), rules.values(state), strict=True)
    encode = rules.setup.codec.encode
    return [*(Fact(each.name, each.type, encode(each.type, value)) for each, value in variables), *facts]


def private_facts(rules: Rules, state: State) -> list[Fact]:
    """Each view, as a map from the players to what they alone see."""
    spec = rules.spec
    return [
        Fact(
            name,
            types.MapType(spec.players, spec.definitions[function].body.type),
            [rules.evaluate(function, state, player) for player in rules.players],
        )
        for name, function in spec.views.items()
    ]


def general_view(rules: Rules, state: State, words: Words) -> Shape:
    facts = public_facts(rules, state)
    on_a_board = [fact for fact in facts if _grid_in(fact.type)]
    boards = {grid: _empty_board(rules, grid) for fact in on_a_board if (grid := _grid_in(fact.type))}
    listed = [
        fact for fact in facts if fact not in on_a_board and (fact.name, fact.data) != ("winners", None)
    ]
    for tone, fact in enumerate(on_a_board):
        start = Piece(caption=words.term(fact.name) if len(on_a_board) > 1 else "", tone=tone)
        placed = list(_placed(fact.type, fact.data, start, words))
        cells = {each.cell for each in placed}
        # A space shows one piece. What would hide another is spelt out instead.
        if len(cells) < len(placed) or any(boards[each.grid][each.cell].content for each in placed):
            listed.append(fact)
            continue
        for grid, cell, piece in placed:
            boards[grid][cell] = Space(piece)
    listed += private_facts(rules, state)
    rows: list[list[Shape]] = [[_board(grid, spaces)] for grid, spaces in boards.items()]
    return Table(
        [*rows, [Table([[capitalised(words.term(each.name)), _listing(each, words)] for each in listed])]]
    )


def _empty_board(rules: Rules, grid: GridType) -> dict[Cell, Space]:
    rows, columns = rules.setup.interpreter.shape(grid)
    return {(row, column): Space() for row in range(rows) for column in range(columns)}


def _board(grid: GridType, spaces: dict[Cell, Space]) -> Board:
    hexagonal = set(grid.steps) == {(0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)}
    mirrored = set(grid.steps) == {(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1)}
    return Board(spaces, coordinates=True, slant=hexagonal - mirrored)


def _grid_in(type: Type) -> GridType | None:
    match type:
        case GridType():
            return type
        case types.MapType(GridType() as grid):
            return grid
        case (
            types.OptionType(item) | types.SetType(item) | types.MultisetType(item) | types.MapType(item=item)
        ):
            return _grid_in(item)
    return None


def _placed(type: Type, data: Json, piece: Piece, words: Words) -> Iterator[Placed]:
    if data is None:
        return
    match type:
        case GridType():
            yield Placed(type, tuple(data), piece)
        case types.MapType(GridType() as grid, item):
            for cell, each in words.entries(type, data):
                if each not in (None, False, []) or (
                    isinstance(item, types.OptionType | types.IndexType) and each == 0
                ):
                    yield Placed(grid, tuple(cell), _with(piece, item, each, words))
        case types.MapType(key, item):
            for at, each in words.entries(type, data):
                yield from _placed(item, each, _with(piece, key, at, words), words)
        case types.OptionType(item):
            yield from _placed(item, data, piece, words)
        case types.SetType(item) | types.MultisetType(item):
            for each in data:
                yield from _placed(item, each, piece, words)


def _with(piece: Piece, type: Type, data: Json, words: Words) -> Piece:
    """The piece, told apart by one more value: its owner, a number, or a word."""
    type = type.item if isinstance(type, types.OptionType) else type
    if type == words.setup.spec.players:
        return replace(piece, owner=data)
    if type == types.BOOL:
        return piece
    text = words.value(type, data)
    if isinstance(type, types.EnumType) and piece.owner is None:
        piece = replace(piece, label=text[0].upper(), tone=type.labels.index(data))
    return replace(piece, label=text) if len(text) <= 2 else replace(piece, caption=text)


def _listing(fact: Fact, words: Words) -> Shape:
    """A map gets a line for each key, and anything else a few lines of text."""
    type = fact.type.item if isinstance(fact.type, types.OptionType) else fact.type
    if isinstance(type, types.MapType) and fact.data is not None:
        parts = [
            Fact(words.value(type.key, at), type.item, each) for at, each in words.entries(type, fact.data)
        ]
        return Table([[each.name, _listing(each, words)] for each in parts])
    if (
        isinstance(type, types.RecordType)
        and type.names
        and not types.is_finite(type)
        and fact.data is not None
    ):
        parts = [Fact(name, item, fact.data[name]) for name, item in zip(type.names, type.items, strict=True)]
        return Table([[words.term(each.name), _listing(each, words)] for each in parts])
    return Table([[line] for line in wrap(words.value(type, fact.data, in_full=True), _LINE)])
