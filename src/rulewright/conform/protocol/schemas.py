"""JSON Schemas of the protocol, of records, and of each game's parameters, moves and observables.

A schema cannot know a game's parameters, so a cell or a seat that it admits may still be off the board.
"""

from typing import assert_never

from rulewright.conform.protocol.engine import PROTOCOL
from rulewright.formats.observations import type_of
from rulewright.formats.records import RECORD_FORMAT
from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import hides_or_shows
from rulewright.ir.spec import Action, Spec
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import MAX_INTEGER

Schema = dict[str, Json]

_STRING: Schema = {"type": "string"}
_INTEGER: Schema = {"type": "integer"}
_OBJECT: Schema = {"type": "object"}


def schemas(spec: Spec | None = None, *, has_additions: bool = True) -> dict[str, Schema]:
    """By the names of their files. Each stands alone. Without a spec, they fit every game."""
    if spec is None:
        game = _STRING
        params = state = expect = _OBJECT
        readings = _OBJECT | {"additionalProperties": _STRING}
        move = listed = _object(
            {"by": {"type": ["string", "integer"]}, "action": _STRING, "args": _OBJECT}, "by", "action"
        )
    else:
        game = {"const": spec.name}
        params = _closed(
            {name: _of(each.type, each.text, ranges=True) for name, each in spec.parameters.items()}
        )
        readings = _closed({id: {"enum": list(each.readings)} for id, each in spec.rulings.items()})
        state, expect = _observables(spec, is_open=True), _observables(spec, is_open=False)
        move, listed = (
            {"oneOf": [_move(spec, each, ranges=it) for each in spec.actions.values()]}
            for it in (False, True)
        )
    start = {
        "op": {"const": "start"},
        "protocol": {"const": PROTOCOL},
        "game": game,
        "params": params,
        "seed": _INTEGER,
    }
    entry = {"allOf": [move, _object({"illegal": {"type": "boolean"}, "expect": expect})]}
    record = {"format": {"const": RECORD_FORMAT}, "game": game, "params": params, "readings": readings}
    record |= {"note": _STRING, "seed": _INTEGER, "expect": expect, "loop": {"type": "integer", "minimum": 0}}
    names = dict.fromkeys(("lacks", "with_luck", "early", "late"), _list(_STRING))
    extras = {"announce": _object(names | {"params": params, "positions": {"type": "boolean"}})}
    starting, applying = {"start": _OBJECT}, {"luck": _list(move)}
    if not has_additions:  # As release 0.1 wrote them.
        extras, starting, applying = {}, {}, {}
    extras |= {"seen": {"type": ["array", "object"]}} if spec and hides_or_shows(spec) else {}
    found = {
        "request": {
            "oneOf": [
                _object(start | starting, *start),
                _object({"op": {"const": "apply"}, "move": move, **applying}, "op", "move"),
            ]
        },
        "reply": {
            "anyOf": [
                _object({"state": state, "legal": _list(listed), "then": _list(move), **extras}, "state"),
                _object({"illegal": _STRING}, "illegal"),
                _object({"unsupported": _STRING}, "unsupported"),
            ]
        },
        "record": _object(record | {"moves": _list(entry)}, "format", "game", "moves"),
        **({} if spec is None else {"params": params, "move": move, "observables": state}),
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.schema.json": dialect | {"title": f"{spec.title if spec else 'Rulewright'}: {name}"} | schema
        for name, schema in found.items()
    }


def _observables(spec: Spec, *, is_open: bool) -> Schema:
    definitions = {name: spec.definitions[function] for name, function in spec.observables.items()}
    fields = {name: _of(each.body.type, each.text, is_open=is_open) for name, each in definitions.items()}
    fields["to_move"] = _list(_actor(spec)) | {"uniqueItems": True}
    if is_open:
        fields |= {name: _of(type, is_open=True) for name in spec.views if (type := type_of(spec, name))}
    return _object(fields) if is_open else _closed(fields)


def _actor(spec: Spec) -> Schema:
    return {"anyOf": [_of(spec.players), {"const": "chance"}]}


def _move(spec: Spec, action: Action, *, ranges: bool) -> Schema:
    number = _INTEGER | {"minimum": -MAX_INTEGER, "maximum": MAX_INTEGER}
    if ranges:
        number = {
            "anyOf": [_INTEGER, _closed({key: {"type": ["integer", "null"]} for key in ("min", "max")})]
        }
    args = {each.name: number if each.type == types.INT else _of(each.type) for each in action.arguments}
    # Any actor may attempt any action. That is illegal, but well formed.
    needed = [each.name for each in action.arguments if not isinstance(each.type, types.OptionType)]
    fields = {"by": _actor(spec), "action": {"const": action.name}, "args": _closed(args, *needed)}
    return _object(fields, "by", "action", *(["args"] if needed else []))


def _of(type: types.Type, text: str = "", *, ranges: bool = False, is_open: bool = False) -> Schema:
    """`is_open` admits unknown keys, as a reply may have them."""

    def part(type: types.Type) -> Schema:
        return _of(type, ranges=ranges, is_open=is_open)

    if text:
        return {"description": text} | part(type)
    keyed = _object if is_open else _closed
    match type:
        case types.BoolType():
            return {"type": "boolean"}
        case types.IntType(low, high):
            limits = {"minimum": low, "maximum": high} if ranges else {}
            return {**_INTEGER, **{key: it.value for key, it in limits.items() if isinstance(it, ir.Literal)}}
        case types.IndexType(count=count):
            return {
                **_INTEGER,
                "minimum": 0,
                **({"maximum": count.value - 1} if isinstance(count, ir.Literal) else {}),
            }
        case types.EnumType(labels=labels):
            return {"enum": list(labels)}
        case types.GridType():
            return _list({"type": "integer", "minimum": 0}, 2)
        case types.OptionType(item):
            return {"anyOf": [part(item), {"type": "null"}]}
        case types.SetType(item):
            return _list(part(item)) | {"uniqueItems": True}
        case types.MultisetType(item) | types.HistoryType(item) | types.ListType(item=item):
            return _list(part(item))
        case types.RecordType(names=(), items=items):
            return _list({}, len(items)) | {"prefixItems": list(map(part, items))}
        case types.RecordType(names=names, items=items):
            return keyed(dict(zip(names, map(part, items), strict=True)), *names)
        case types.MapType(types.EnumType(labels=labels), item, partial):
            return keyed(dict.fromkeys(labels, part(item)), *(() if partial else labels))
        case types.MapType(types.GridType(), item):
            return _list(_list(part(item)))
        case types.MapType(key, item):
            size = key.count if isinstance(key, types.IndexType) else None
            return _list(part(item), size.value if isinstance(size, ir.Literal) else None)
    assert_never(type)


def _object(fields: dict[str, Json], *required: str) -> Schema:
    return {"type": "object", "properties": fields} | ({"required": list(required)} if required else {})


def _closed(fields: dict[str, Json], *required: str) -> Schema:
    return _object(fields, *required) | {"additionalProperties": False}


def _list(item: Schema, length: int | None = None) -> Schema:
    return {"type": "array", "items": item} | (
        {} if length is None else {"minItems": length, "maxItems": length}
    )
