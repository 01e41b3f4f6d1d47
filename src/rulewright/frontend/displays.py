"""The type checker for tuples, lists, sets and dicts that are written out."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import cast

from rulewright.frontend import lists, sequences
from rulewright.frontend.conversions import coerce, items_of, unify
from rulewright.frontend.inference import expect, finite, infer
from rulewright.frontend.limits import check_type
from rulewright.frontend.scope import Scope
from rulewright.frontend.syntax import has_stars
from rulewright.ir.nodes import Expr, Literal, op
from rulewright.ir.types import (
    INT,
    EnumType,
    IndexType,
    ListType,
    MapType,
    MultisetType,
    RecordType,
    SetType,
    Type,
    required,
    tuple_of,
)


def tuple_display(scope: Scope, node: ast.Tuple | ast.List, hint: Type | None) -> Expr:
    wants_a_tuple = isinstance(hint, RecordType) and not hint.name
    if isinstance(node, ast.List) and scope.is_second and not wants_a_tuple:
        return _list_display(scope, node, hint.item if isinstance(hint, ListType) else None)
    if has_stars(node.elts):
        return _joined_tuples(scope, node)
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


def _joined_tuples(scope: Scope, node: ast.Tuple | ast.List) -> Expr:
    items: list[Expr] = []
    for each in node.elts:
        part = infer(scope, each.value if isinstance(each, ast.Starred) else each)
        if isinstance(each, ast.Starred) and not (isinstance(part.type, RecordType) and not part.type.name):
            raise scope.mistake(each, "a tuple has a fixed length", "For a list, write square brackets.")
        items += items_of(part) if isinstance(each, ast.Starred) else [part]
    check_type(span := scope.span(node), type := tuple_of(span, *(item.type for item in items)))
    return op(span, type, "record", *items)


def _list_display(scope: Scope, node: ast.List, item: Type | None) -> Expr:
    span, parts = scope.span(node), list[Expr]()
    if not node.elts and item is None:
        raise scope.mistake(
            node, "nothing tells what this empty list is of", "Declare its type: `none: list[Card] = []`."
        )
    for is_starred, group in groupby(node.elts, lambda each: isinstance(each, ast.Starred)):
        if is_starred:
            parts += (sequences.listed(scope, cast(ast.Starred, each).value, None) for each in group)
        else:
            items = _alike(scope, list(group), item)
            parts.append(lists.written_out(span, items[0].type, items))
    return lists.joined(scope, span, *parts) if parts else lists.written_out(span, cast(Type, item), [])


def counts_display(scope: Scope, node: ast.Dict, hint: Type | None) -> Expr:
    """`Multiset({item: copies})`, which need not name each item."""
    span = scope.span(node)
    items = _alike(
        scope, [key for key in node.keys if key], hint.item if isinstance(hint, MultisetType) else None
    )
    type = MultisetType(finite(scope, node, items[0].type))
    parts = [
        op(item.span, type, "scale", op(item.span, type, "multiset", item), expect(scope, copies, INT))
        for item, copies in zip(items, node.values, strict=True)
    ]
    while len(parts) > 1:  # In pairs, so that a long list makes no deep formula.
        parts = [
            *(op(span.start, type, "merge", *pair) for pair in zip(parts[::2], parts[1::2], strict=False)),
            *parts[len(parts) // 2 * 2 :],
        ]
    return replace(parts[0], span=span)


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
        if isinstance(key_type, EnumType) and (lacking := sorted(set(range(size)) - by_position.keys())):
            advice = f"It lacks {key_type}.{key_type.members[lacking[0]]}. For some keys only, declare a `Partial`."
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
