"""The type checker for `==`, `<`, `in` and the like."""

import ast
from dataclasses import replace
from itertools import pairwise

from rulewright.frontend.conversions import coerce, items_of, narrowed, unify
from rulewright.frontend.inference import declared, expect, infer, matching
from rulewright.frontend.modules import Builtin
from rulewright.frontend.ordering import in_order
from rulewright.frontend.scope import Scope
from rulewright.frontend.syntax import has_stars, is_none
from rulewright.frontend.translations import Translation
from rulewright.ir.nodes import Expr, Literal, Operator, op
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.types import (
    BOOL,
    INT,
    EnumType,
    HistoryType,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    required,
)

_ORDER: dict[type[ast.AST], Operator] = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


def comparison(scope: Scope, node: ast.Compare) -> Expr:
    parts = []
    for operator, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
        end = scope.span(right)
        span = replace(scope.span(left), end_line=end.end_line, end_column=end.end_column)
        parts.append(_pair(scope, span, operator, left, right))
        # The middle of `a < b < c` is read twice, and a `:=` in it names its value again.
        for part in ast.walk(right) if right is not node.comparators[-1] else ():
            if isinstance(part, ast.NamedExpr):
                scope.names.pop(part.target.id, None)
    span = scope.span(node)
    return replace(parts[0], span=span) if len(parts) == 1 else op(span, BOOL, "and", *parts)


def _pair(scope: Scope, span: Span, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> Expr:
    if isinstance(operator, ast.In | ast.NotIn):
        found = _membership(scope, span, left, right)
        return found if isinstance(operator, ast.In) else op(span, BOOL, "not", found)
    if type(operator) in _ORDER:
        return _order(scope, span, _ORDER[type(operator)], left, right)
    is_equal = isinstance(operator, ast.Eq | ast.Is)
    if is_none(left) or is_none(right):
        option = declared(scope, right if is_none(left) else left, None)
        if not isinstance(option.type, OptionType):
            raise Diagnostic(
                option.span, f"{option.type} is never None", "Drop the test, or declare `T | None`."
            )
        present = op(span, BOOL, "is_some", option)
        return op(span, BOOL, "not", present) if is_equal else present
    first, second = matching((scope, left), (scope, right), None)
    if isinstance(operator, ast.Is | ast.IsNot) and not isinstance(required(first.type), EnumType):
        raise scope.mistake(
            right, "`is` compares with None and an Enum's members only", "Write `==` or `!=`."
        )
    return op(span, BOOL, "eq" if is_equal else "ne", first, second)


def _order(scope: Scope, span: Span, relation: Operator, left: ast.expr, right: ast.expr) -> Expr:
    first = infer(scope, left)
    match first.type:
        case SetType() | MultisetType():
            second = expect(scope, right, first.type)
            part, whole = (first, second) if relation in ("lt", "le") else (second, first)
            if isinstance(first.type, SetType):
                within = op(span, BOOL, "subset", part, whole)
            else:
                within = op(
                    span, BOOL, "not", op(span, BOOL, "nonempty", op(span, first.type, "remove", part, whole))
                )
            is_strict = relation in ("lt", "gt")
            return op(span, BOOL, "and", within, op(span, BOOL, "ne", part, whole)) if is_strict else within
    return in_order(
        scope,
        span,
        relation,
        first,
        infer(scope, right, first.type if isinstance(first.type, ListType) else None),
    )


def _membership(scope: Scope, span: Span, left: ast.expr, right: ast.expr) -> Expr:
    def any_of(sought: Expr, candidates: list[Expr]) -> Expr:
        return op(span, BOOL, "or", *(op(span, BOOL, "eq", *unify(sought, each)) for each in candidates))

    match right:
        case ast.Tuple([_, *_] as nodes) | ast.List([_, *_] as nodes) | ast.Set(nodes) if not has_stars(
            nodes
        ):
            sought = infer(scope, left)
            return any_of(sought, [infer(scope, each, sought.type) for each in nodes])
        case ast.Call(name, [_] | [_, _] as nodes, []) if scope.meaning(name) == Builtin("range"):
            number, *limits = (expect(scope, each, INT) for each in (left, *nodes))
            start, stop = [Literal(span, INT, 0), *limits][-2:]
            return op(
                span, BOOL, "and", op(span, BOOL, "le", start, number), op(span, BOOL, "lt", number, stop)
            )

    if is_none(left) and isinstance(holding := infer(scope.inner(), right).type, ListType):
        sought = infer(scope, left, holding.item)
    else:
        sought = infer(scope, left)
    collection = infer(scope, right)
    item = narrowed(sought) if isinstance(sought.type, OptionType) else sought
    match collection.type:
        case RecordType(name=""):
            return any_of(sought, items_of(collection))
        case ListType():
            return Translation(scope, span, items=collection, sought=sought).giving(
                "any(each == sought for each in items)"
            )
        case HistoryType(type):
            times = op(span, INT, "occurrences", collection, coerce(sought, type))
            return op(span, BOOL, "ne", times, Literal(span.start, INT, 0))
        case SetType(type):
            found = op(span, BOOL, "contains", collection, coerce(item, type))
        case MultisetType(type):
            copies = op(span, INT, "count", collection, coerce(item, type))
            found = op(span, BOOL, "gt", copies, Literal(span, INT, 0))
        case MapType(key, option, partial=True):
            found = op(span, BOOL, "is_some", op(span, option, "get", collection, coerce(item, key)))
        case MapType():
            hint = "Look at the key's value instead, as in `board[cell] is not None`."
            raise scope.mistake(right, "a dict has every key, so this is always the same", hint)
        case _:
            hint = "It takes a list, a set, a multiset, a tuple, a range or a Partial."
            raise scope.mistake(right, f"`in` cannot look into {collection.type}", hint)
    return found if item is sought else op(span, BOOL, "and", op(span, BOOL, "is_some", sought), found)
