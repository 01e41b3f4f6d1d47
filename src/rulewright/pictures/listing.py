"""Any value as a table, for the general picture."""

from collections.abc import Sequence
from textwrap import wrap

from rulewright.ir import types
from rulewright.ir.types import Type
from rulewright.pictures.colours import called_after
from rulewright.pictures.shapes import Piece, Shape, Table
from rulewright.semantics.codec import Json
from rulewright.semantics.words import Words

_LINE, _TILES_IN_A_ROW = 40, 5
#: A map with more keys than this may not get a line for each.
_MANY_KEYS = 10


def in_rows(shapes: Sequence[Shape], length: int) -> Table:
    return Table([shapes[at : at + length] for at in range(0, len(shapes), length)])


def listing(type: Type, data: Json, words: Words) -> Shape:
    """A map gets a line for each key, colours get tiles, and anything else a few lines of text."""
    match None if data is None else types.required(type):
        case types.ListType(item=item) if data and _is_colours(item, words):
            return in_rows([_tile("", each, words) for each in data], _TILES_IN_A_ROW)
        case types.ListType(item=item) if data and not _is_brief(item):
            return Table([[words.ordinal(at), listing(item, each, words)] for at, each in enumerate(data)])
        case types.ListType():
            pass
        # The rules can only ask how often a value has occurred, and whole positions would fill pages.
        case types.HistoryType(item) if _is_brief(item):
            return listing(types.MultisetType(item), data, words)
        case types.HistoryType():
            return words.say("{count} so far", count=len(data))
        case types.MapType() as mapping:
            return Table(_lines_of(mapping, data, words) or [[words.say("none")]])
        case types.RecordType(names=names, items=items) as record if names and not types.is_finite(record):
            fields = zip(names, items, strict=True)
            return Table([[words.term(name), listing(item, data[name], words)] for name, item in fields])
        case types.RecordType(items=items) if any(isinstance(each, types.MapType) for each in items):
            return Table([[listing(item, each, words)] for item, each in zip(items, data, strict=True)])
        case types.EnumType() as item if _is_colours(item, words):
            return _tile("", data, words)
        case types.SetType(item) if data and _is_colours(item, words):
            return in_rows([_tile("", each, words) for each in data], _TILES_IN_A_ROW)
        case types.MultisetType(item) if data and _is_colours(item, words):
            tiles = [_tile(f"{data.count(each)}×", each, words) for each in dict.fromkeys(data)]
            return in_rows(tiles, _TILES_IN_A_ROW)
    return Table([[line] for line in wrap(words.value(type, data, in_full=True), _LINE)])


def _lines_of(type: types.MapType, data: Json, words: Words) -> list[list[Shape]]:
    """A large map leaves out its blanks and, where that is shorter, lists the keys that have each value."""
    entries = words.entries(type, data)
    if len(entries) > _MANY_KEYS:
        entries = [(at, each) for at, each in entries if each not in (None, [])]
        keys: dict[str, list[Json]] = {}
        for at, each in entries:
            keys.setdefault(words.value(type.item, each), []).append(at)
        if types.is_finite(types.required(type.item)) and len(keys) < len(entries):
            return [
                [value, listing(types.SetType(type.key), keys[value], words)]
                for value in sorted(keys, key=lambda text: (len(text), text))
            ]
    return [[words.value(type.key, at), listing(type.item, each, words)] for at, each in entries]


def _is_brief(type: Type) -> bool:
    return types.is_finite(types.required(type)) or types.required(type) == types.INT


def _is_colours(type: Type, words: Words) -> bool:
    """Whether a type's values are best shown as coloured tiles. A terminal has the words alone."""
    return (
        isinstance(type, types.EnumType)
        and type != words.setup.spec.players
        and all(map(called_after, type.labels))
        and not words.as_in_records
    )


def _tile(label: str, member: str, words: Words) -> Piece:
    return Piece(label, form="tile", caption=words.term(member), colour=called_after(member))
