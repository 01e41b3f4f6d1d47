"""The pieces that a value puts on a board."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulewright.ir import types
from rulewright.ir.types import GridType, PlaceType, Type
from rulewright.pictures.colours import called_after, pale
from rulewright.pictures.facts import EMPTY, Fact
from rulewright.pictures.shapes import Piece, Space
from rulewright.semantics.codec import Json
from rulewright.semantics.words import Words, initials


class Placed(NamedTuple):
    #: A cell, or the name of a place.
    at: Json
    piece: Piece


def board_in(type: Type) -> GridType | PlaceType | None:
    """The type of the cells or places that a value puts something on. A network cannot be drawn."""
    match type:
        case GridType():
            return type
        case PlaceType():
            return type if type.board.tiling else None
        case types.MapType(key, item):
            return board_in(key) if _is_board(key) else board_in(item)
        case types.OptionType(item) | types.SetType(item) | types.MultisetType(item):
            return board_in(item)
    return None


def _is_board(type: Type) -> bool:
    return board_in(type) is type


def _key(data: Json) -> Json:
    return tuple(data) if isinstance(data, list) else data


def terrain(fact: Fact, words: Words) -> Iterator[tuple[Json, Space]]:
    match fact.type:
        case types.MapType(item=types.EnumType(labels=labels)) as type:
            for at, each in words.entries(type, fact.data):
                colour = called_after(each) or pale(labels.index(each))
                yield _key(at), Space(caption=words.value(type.item, each), colour=colour)


def placed(type: Type, data: Json, piece: Piece, words: Words) -> Iterator[Placed]:
    if data is None:
        return
    match type:
        case GridType() | PlaceType():
            yield Placed(_key(data), piece)
        case types.MapType(key, item) if _is_board(key):
            for at, each in words.entries(type, data):
                if each is None or str(each).lower() in EMPTY:
                    continue
                if each not in (False, []) or (
                    isinstance(item, types.OptionType | types.IndexType) and each == 0
                ):
                    yield Placed(_key(at), _with(piece, item, each, words))
        case types.MapType(key, item):
            for at, each in words.entries(type, data):
                yield from placed(item, each, _with(piece, key, at, words), words)
        case types.OptionType(item):
            yield from placed(item, data, piece, words)
        case types.SetType(item) | types.MultisetType(item):
            for each in data:
                yield from placed(item, each, piece, words)


def _with(piece: Piece, type: Type, data: Json, words: Words) -> Piece:
    """The piece, told apart by one more value: its owner, a number, or a word."""
    if data is None:
        return piece
    type = type.item if isinstance(type, types.OptionType) else type
    if type == (players := words.setup.spec.players):
        return replace(piece, owner=data)
    if type == types.BOOL:
        return piece
    if isinstance(type, types.RecordType) and len(type.items) == 2 and players in type.items:
        # A piece that is an owner and a kind, as in chess.
        fields = zip(type.items, data.values() if isinstance(data, dict) else data, strict=True)
        (_, owner), (kind, other) = sorted(fields, key=lambda field: field[0] != players)
        if kind != players:
            return _with(replace(piece, owner=owner), kind, other, words)
    text = words.value(type, data)
    if isinstance(type, types.EnumType) and piece.owner is None:
        tone, short = type.labels.index(data), initials([words.term(each) for each in type.labels])
        piece = replace(piece, label=short[tone] if short else "", tone=tone, colour=called_after(data))
    return replace(piece, label=text) if len(text) <= 2 else replace(piece, caption=text)
