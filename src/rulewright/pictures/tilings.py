"""The boards of the general picture for what lies on `Places`, and on their `Corners` and `Edges`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rulewright.ir import types
from rulewright.ir.geometry import Geometry, Layer
from rulewright.ir.types import PlaceType
from rulewright.pictures.facts import Fact, is_terrain
from rulewright.pictures.labels import label_of
from rulewright.pictures.listing import in_rows
from rulewright.pictures.places import sites, slant_of
from rulewright.pictures.placing import board_in, placed, terrain
from rulewright.pictures.shapes import Board, Form, Piece, Shape, Space, Table
from rulewright.semantics.words import Words, capitalised

#: They tell apart the kinds of piece in one layer. Between spaces there is no room for a caption.
_FORMS: dict[Layer, list[Form]] = {
    "spaces": ["disc", "tile", "house"],
    "corners": ["house", "tile", "disc"],
    "edges": ["tile"],
}
_KEYS_IN_A_ROW = 4


def on_tilings(facts: Sequence[Fact], fixed: Sequence[Fact], words: Words) -> tuple[list[Shape], list[Fact]]:
    """The boards, each with its key, and those facts about places that have found no room on them."""
    boards: dict[Geometry, list[tuple[Fact, PlaceType]]] = {}
    for fact in facts:
        if isinstance(type := board_in(fact.type), PlaceType):
            boards.setdefault(type.board, []).append((fact, type))
    shapes: list[Shape] = []
    left: list[Fact] = []
    for board, own in boards.items():
        layout = _Layout(board, words)
        ground = next((each for each in (*facts, *fixed) if layout.is_ground(each)), None)
        if ground:
            layout.fill(ground)
        for fact, type in own:
            if fact is not ground and not layout.number(fact) and not layout.put(fact, type):
                left.append(fact)
        shapes += layout.shapes()
    return shapes, left


class _Layout:
    def __init__(self, board: Geometry, words: Words) -> None:
        self._board, self._words = board, words
        self._type = next(
            each
            for each in words.setup.spec.types.values()
            if isinstance(each, PlaceType) and each.board is board and each.layer == "spaces"
        )
        self._cells = sites(self._type)
        self._spaces = {cell: Space(name=words.value(self._type, at)) for at, cell in self._cells.items()}
        self._pieces: dict[Layer, dict[Any, Piece]] = {layer: {} for layer in _FORMS}
        self._kinds = dict.fromkeys(_FORMS, 0)
        self._key: list[Shape] = []
        self._has_numbers = False

    def is_ground(self, fact: Fact) -> bool:
        return is_terrain(fact.type) and board_in(fact.type) == self._type

    def fill(self, fact: Fact) -> None:
        for at, space in terrain(fact, self._words):
            self._spaces[self._cells[at]] = replace(space, name=self._words.value(self._type, at))

    def number(self, fact: Fact) -> bool:
        """The first fact that gives the spaces numbers is printed on them, and leaves room for a piece."""
        type = fact.type
        if self._has_numbers or not isinstance(type, types.MapType):
            return False
        if (type.key, types.required(type.item)) != (self._type, types.INT):
            return False
        for at, each in self._words.entries(type, fact.data):
            if each is not None:
                cell = self._cells[at]
                self._spaces[cell] = replace(self._spaces[cell], content=self._words.value(type.item, each))
        self._has_numbers = True
        self._key.append(Table([["#", self._words.term(fact.name)]]))
        return True

    def put(self, fact: Fact, type: PlaceType) -> bool:
        """False if one piece would hide another."""
        words, forms, taken = self._words, _FORMS[type.layer], self._pieces[type.layer]
        kind, name = self._kinds[type.layer], words.term(fact.name)
        self._kinds[type.layer] += 1
        is_owned = words.setup.spec.players in types.types_in(fact.type)
        initial = capitalised(name[:1]) if kind >= len(forms) or not is_owned else ""
        plain, where = Piece(form=forms[kind % len(forms)], tone=kind), sites(type)
        pieces = [(where[at], piece) for at, piece in placed(fact.type, fact.data, plain, words)]
        if len(taken | dict(pieces)) < len(taken) + len(pieces):
            return False
        for site, piece in pieces:
            label = label_of(piece, words)
            taken[site] = replace(piece, label=initial + label if kind >= len(forms) else label or initial)
        sample = Piece(initial, form=plain.form, tone=None if is_owned else kind)
        self._key.append(Table([[f"={initial or '='}=" if type.layer == "edges" else sample, name]]))
        return True

    def shapes(self) -> list[Shape]:
        spaces: dict[Any, Space] = dict(self._spaces)
        for cell, piece in self._pieces["spaces"].items():
            beneath = f"{spaces[cell].content} {spaces[cell].caption}".strip()
            spaces[cell] = replace(spaces[cell], content=piece, caption=beneath)
        edges, corners = self._pieces["edges"], self._pieces["corners"]
        board = Board(spaces, edges=edges, corners=corners, slant=slant_of(self._board))
        return [board, in_rows(self._key, _KEYS_IN_A_ROW)]
