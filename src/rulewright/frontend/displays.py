"""The type checker for tuples, sets and dicts that are written out."""

import ast
from collections.abc import Sequence

from rulewright.frontend.inference import expect, finite, infer
from rulewright.frontend.limits import check_type
from rulewright.frontend.scope import Scope, coerce, unify
from rulewright.ir.nodes import Expr, Literal, op
from rulewright.ir.types import (
    EnumType,
    IndexType,
    MapType,
    MultisetType,
    RecordType,
    SetType,
    Type,
    required,
    tuple_of,
)


def tuple_display(scope: Scope, node: ast.Tuple | ast.List, hint: Type | None) -> Expr:
    if not node.elts:
        advice = "For an empty collection write `set()` or `Multiset()`."
        raise scope.mistake(node, "a tuple needs an item", advice)
    if isinstance(hint, RecordType) and not hint.name and len(hint.items) == len(node.elts):
        pairs = zip(node.elts, hint.items, strict=True)
        items = [expect(scope, each, type) for each, type in pairs]
    else:
        items = [infer(scope, each) for each in node.elts]
    span = scope.span(node)
    check_type(span, type := tuple_of(span, *(item.type for item in items)))
    return op(span, type, "record", *items)


def collection_display(
    scope: Scope,
    node: ast.expr,
    nodes: Sequence[ast.expr],
    kind: type[SetType | MultisetType],
    hint: Type | None,
) -> Expr:
    if nodes:
        items = _alike(scope, nodes, hint.item if isinstance(hint, kind) else None)
        hint = kind(finite(scope, node, items[0].type))
    elif isinstance(hint, kind):
        items = []
    else:
        advice = "Declare its type, as in `nobody: set[Seat] = set()`."
        raise scope.mistake(node, "nothing tells what this empty collection is of", advice)
    return op(scope.span(node), hint, "set" if kind is SetType else "multiset", *items)


def dict_display(scope: Scope, node: ast.Dict, hint: Type | None) -> Expr:
    span, nodes = scope.span(node), [key for key in node.keys if key is not None]
    if isinstance(hint, MapType) and hint.partial:
        entries = op(span, hint, "blank")
        for key, value in zip(nodes, node.values, strict=True):
            item = coerce(expect(scope, value, required(hint.item)), hint.item)
            entries = op(span, hint, "put", entries, expect(scope, key, hint.key), item)
        return entries
    advice = "Write a comprehension, as in `{seat: 0 for seat in Seat}`."
    if not nodes:
        if isinstance(hint, SetType):
            raise scope.mistake(node, "`{}` is a dict", "The empty set is `set()`.")
        raise scope.mistake(node, "a dict has a value for every key of its type", advice)
    known = hint if isinstance(hint, MapType) else None
    keys = _alike(scope, nodes, known and known.key)
    values = _alike(scope, node.values, known and known.item)
    match key_type := finite(scope, nodes[0], keys[0].type):
        case EnumType(members=members):
            size: int | None = len(members)
        case IndexType(count=count):
            size = scope.constant(count)
        case _:
            size = None
    if size is None:
        raise scope.mistake(node, f"a dict over {key_type} cannot be written out", advice)
    by_position = {
        key.value: value for key, value in zip(keys, values, strict=True) if isinstance(key, Literal)
    }
    if not size == len(keys) == len(by_position):
        raise scope.mistake(node, f"a dict written out must name each value of {key_type} once", advice)
    check_type(span, type := MapType(key_type, values[0].type))
    return op(span, type, "map", *(by_position[position] for position in sorted(by_position)))


def _alike(scope: Scope, nodes: Sequence[ast.expr], type: Type | None) -> list[Expr]:
    """Expressions that all have the given type or, failing that, the smallest that includes theirs."""
    if type:
        return [expect(scope, node, type) for node in nodes]
    widest = infer(scope, nodes[0])
    items = [widest, *(infer(scope, node, widest.type) for node in nodes[1:])]
    for item in items:
        widest, _ = unify(widest, item)
    return [coerce(item, widest.type) for item in items]
