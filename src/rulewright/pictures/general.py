"""The picture of a game that has no view of its own: what lies on a grid goes on a board, the rest in a table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulewright.ir import types
from rulewright.ir.analysis import hides_or_shows
from rulewright.ir.types import GridType, Type
from rulewright.pictures.colours import called_after, pale
from rulewright.pictures.listing import in_rows, listing
from rulewright.pictures.shapes import Board, Cell, Piece, Shape, Space, Table
from rulewright.semantics.codec import Json
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.words import Words, capitalised, initials

#: What an Enum's member is called that stands for no piece.
_EMPTY = {"empty", "none", "nothing", "blank", "free", "vacant"}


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
    if (
        len(facts) > 1
        or spec.views
        or hides_or_shows(spec)
        or any(each.kept_in for each in spec.theorems.values())
    ):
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


def fixed_facts(rules: Rules, state: State) -> Iterator[Fact]:
    """The parameters and constants that give each cell of a grid its terrain."""
    spec = rules.spec
    for name, parameter in spec.parameters.items():
        if _is_terrain(parameter.type):
            yield Fact(name, parameter.type, rules.setup.params[name])
    for name in spec.constants:
        if _is_terrain(type := spec.definitions[name].body.type) and not name.startswith("proofs."):
            yield Fact(name, type, rules.evaluate(name, state))


def general_view(rules: Rules, state: State, words: Words, player: int | None = None) -> Shape:
    """Given a player, it has the private views of no other."""
    facts = public_facts(rules, state)
    on_a_board = [(fact, grid) for fact in facts if (grid := _grid_in(fact.type))]
    boards = {grid: _empty_board(rules, grid) for _, grid in on_a_board}
    listed = [
        fact for fact in facts if not _grid_in(fact.type) and (fact.name, fact.data) != ("winners", None)
    ]
    terrains: dict[GridType, Fact] = {}
    for fact in (*facts, *fixed_facts(rules, state)):
        if _is_terrain(fact.type) and (grid := _grid_in(fact.type)) in boards and grid not in terrains:
            terrains[grid], boards[grid] = fact, dict(_terrain(fact, words))
    with_pieces = [(fact, grid) for fact, grid in on_a_board if fact is not terrains.get(grid)]
    apart: list[Shape] = []
    for tone, (fact, grid) in enumerate(with_pieces):
        # The players' own pieces come first as a rule, and need no caption.
        is_plain = len(with_pieces) == 1 or (tone == 0 and rules.spec.players in types.types_in(fact.type))
        start = Piece(caption="" if is_plain else words.term(fact.name), tone=tone)
        placed = list(_placed(fact.type, fact.data, start, words))
        # A space shows one piece. What would hide another goes on a board for each owner, or is spelt out.
        if _fits(placed, boards[grid]):
            boards[grid] = _holding(boards[grid], placed)
        elif own := _own_boards(fact.name, placed, _empty_board(rules, grid), words):
            apart += own
        else:
            listed.append(fact)
    if apart:
        boards = {grid: spaces for grid, spaces in boards.items() if set(spaces.values()) != {Space()}}
    for fact in private_facts(rules, state):
        listed.append(
            fact if player is None else Fact(fact.name, types.parts_of(fact.type)[1], fact.data[player])
        )
    table = Table(
        [[capitalised(words.term(each.name)), listing(each.type, each.data, words)] for each in listed]
    )
    return Table([*([_board(grid, spaces)] for grid, spaces in boards.items()), [in_rows(apart, 2)], [table]])


def _empty_board(rules: Rules, grid: GridType) -> dict[Cell, Space]:
    rows, columns = rules.setup.interpreter.shape(grid)
    return {(row, column): Space() for row in range(rows) for column in range(columns)}


def _fits(placed: list[Placed], spaces: dict[Cell, Space]) -> bool:
    cells = {each.cell for each in placed}
    return len(cells) == len(placed) and not any(spaces[cell].content for cell in cells)


def _holding(spaces: dict[Cell, Space], placed: list[Placed]) -> dict[Cell, Space]:
    return spaces | {cell: replace(spaces[cell], content=piece) for _, cell, piece in placed}


def _own_boards(name: str, placed: list[Placed], empty: dict[Cell, Space], words: Words) -> list[Shape]:
    """If players have pieces on the same cell, the grid is one that each has for themselves."""
    shares = {player: [each for each in placed if each.piece.owner == player] for player in words.players}
    if _fits(placed, empty) or sum(map(len, shares.values())) < len(placed):
        return []
    if not all(_fits(share, empty) for share in shares.values()):
        return []
    title = capitalised(words.term(name))
    return [
        Table([[_board(placed[0].grid, _holding(empty, share))]], title=f"{title}: {words.player(player)}")
        for player, share in shares.items()
    ]


def _is_terrain(type: Type) -> bool:
    match type:
        case types.MapType(GridType(), types.EnumType(labels=labels)):
            return not _EMPTY.intersection(map(str.lower, labels))
    return False


def _terrain(fact: Fact, words: Words) -> Iterator[tuple[Cell, Space]]:
    match fact.type:
        case types.MapType(item=types.EnumType(labels=labels)) as type:
            for cell, each in words.entries(type, fact.data):
                colour = called_after(each) or pale(labels.index(each))
                yield tuple(cell), Space(caption=words.value(type.item, each), colour=colour)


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
                if each is None or str(each).lower() in _EMPTY:
                    continue
                if each not in (False, []) or (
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
        tone, short = type.labels.index(data), initials([words.term(each) for each in type.labels])
        piece = replace(piece, label=short[tone] if short else "", tone=tone, colour=called_after(data))
    return replace(piece, label=text) if len(text) <= 2 else replace(piece, caption=text)
