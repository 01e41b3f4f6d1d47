"""The type checker for comprehensions and quantifiers."""

import ast
from dataclasses import replace
from typing import cast

from rulewright.frontend.clauses import Clause, carrying, clauses_in, distinct, generated, nested
from rulewright.frontend.conversions import coerce, convert, unify
from rulewright.frontend.inference import as_number, as_test, condition, expect, finite, infer, wanted
from rulewright.frontend.limits import check_type
from rulewright.frontend.modules import Signature
from rulewright.frontend.ordering import is_sequence
from rulewright.frontend.scope import Scope
from rulewright.frontend.syntax import is_none
from rulewright.frontend.translations import Translation, function
from rulewright.ir.nodes import Expr, FoldKind, Let, Literal, Local, op
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.types import (
    BOOL,
    INT,
    IndexType,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    SetType,
    Type,
    is_ranked,
    optional,
    required,
    tuple_of,
    unbounded,
)
from rulewright.support.errors import warn

_OPTIONS = {"sum": ["start"], "next": ["default"], "min": ["default", "key"], "max": ["default", "key"]}


def aggregate(scope: Scope, node: ast.Call, name: str, hint: Type | None) -> Expr:
    """`all`, `any`, `sum`, `min`, `max` or `next`."""
    span = scope.span(node)
    given = scope.module.arguments(node, ["items"], _OPTIONS.get(name, []))
    match given["items"]:
        case ast.List([_, *_] as items) if name in ("min", "max") and "default" not in given:
            # Unlike a list, a tuple is known to have an item.
            given["items"] = ast.copy_location(ast.Tuple(items), given["items"])

    def element(inner: Scope, node: ast.expr) -> Expr:
        if name in ("all", "any"):
            return condition(inner, node)
        return infer(inner, node, hint if name == "next" else None)

    clauses, body = clauses_in(scope, given["items"], element)
    if name in ("all", "any"):
        return nested(span, cast(FoldKind, name), clauses, coerce(as_test(body), BOOL))
    if name == "sum":
        return _sum(scope, node, clauses, body, given.get("start"))
    if scope.is_second and name != "next":
        body_key = function(scope, given["key"], 1).call(None, body) if "key" in given else body
        if len(clauses) > 1 or is_sequence(body_key.type) or body_key.type == BOOL:
            return _best(scope, node, name, clauses, (body_key, body), given.get("default"))

    clause, fallback = _single(scope, node, clauses), given.get("default")
    if fallback is None and not clause.has_an_item:
        raise _may_be_empty(scope, node, name)
    if name == "next":
        return _first(scope, span, clause, body, fallback)
    kind = cast(FoldKind, name)
    wants_the_item = is_ranked(body.type) or (isinstance(body.type, IndexType) and wanted(hint) == body.type)
    if "key" not in given and not wants_the_item and not (fallback and is_none(fallback)):
        default = expect(scope, fallback, INT) if fallback else op(span, INT, "blank")
        return clause.fold(span, INT, kind, coerce(body, INT), default)
    # As in Python, the first of the items that do equally well.
    score = coerce(function(scope, given["key"], 1).call(None, body) if "key" in given else body, INT)
    best = scope.new_local(node, "best", INT)
    found = _first(scope, span, clause.only_if(op(span, BOOL, "eq", score, best)), body, fallback)
    return Let(
        span, found.type, best.name, clause.fold(span, INT, kind, score, op(span, INT, "blank")), found
    )


def _first(scope: Scope, span: Span, clause: Clause, body: Expr, fallback: ast.expr | None) -> Expr:
    default: Expr = op(span, body.type, "blank")
    if fallback:
        hint = optional(body.type) if is_none(fallback) else body.type
        body, default = unify(body, infer(scope, fallback, hint))
    return clause.fold(span, body.type, "first", body, default)


def _may_be_empty(scope: Scope, node: ast.expr, name: str) -> Diagnostic:
    example = "next((...), None)" if name == "next" else f"{name}(..., default=0)"
    return scope.mistake(node, f"`{name}` has no value when there is no item", f"Write `{example}`, say.")


def _sum(scope: Scope, node: ast.expr, clauses: list[Clause], body: Expr, start: ast.expr | None) -> Expr:
    span, are_multisets = scope.span(node), isinstance(body.type, MultisetType)
    if start or are_multisets:
        scope.module.needs_second(node, "a sum with a start, or of multisets,")
    total = (
        nested(span, "merge", clauses, body)
        if are_multisets
        else nested(span, "sum", clauses, as_number(body))
    )
    if start is None:
        return total
    return op(span, total.type, "merge" if are_multisets else "add", expect(scope, start, total.type), total)


def _best(
    scope: Scope,
    node: ast.expr,
    name: str,
    clauses: list[Clause],
    keyed: tuple[Expr, Expr],
    fallback: ast.expr | None,
) -> Expr:
    """`min` or `max` by any order. `keyed` has an item's key, and the item."""
    span = scope.span(node)
    if fallback is None and not all(each.has_an_item for each in clauses):
        raise _may_be_empty(scope, node, name)
    clauses = [distinct(scope, node, each) for each in clauses]
    new = op(span.start, tuple_of(span, *(each.type for each in keyed)), "record", *keyed)

    def following(best: Local) -> Expr:
        t = Translation(scope, span.start, best=best, new=new)
        return t.giving(
            f"new if best is None or new[0] {'>' if name == 'max' else '<'} best[0] else best", best.type
        )

    t = Translation(
        scope,
        span,
        best=carrying(scope, node, clauses, op(span.start, optional(new.type), "blank"), following),
    )
    item = keyed[1].type
    default = (
        infer(scope, fallback, optional(item) if is_none(fallback) else item)
        if fallback
        else op(span.start, item, "blank")
    )
    return t.let(default=default).giving("default if best is None else best[1]")


def reduced(scope: Scope, node: ast.Call, hint: Type | None) -> Expr:
    given = scope.module.arguments(node, ["function", "items", "start"])
    if isinstance(named := scope.meaning(given["function"]), Signature) and named.parameters:
        start = expect(scope, given["start"], named.parameters[0].type)
    else:
        start = infer(scope, given["start"], hint)
        start = (convert(start, unbounded(hint)) if isinstance(hint, ListType) else None) or start
    following, (clauses, item) = (
        function(scope, given["function"], 2),
        clauses_in(scope, given["items"], infer),
    )
    found = carrying(scope, node, clauses, start, lambda so_far: following.call(start.type, so_far, item))
    return replace(found, span=scope.span(node))


def length(scope: Scope, node: ast.ListComp) -> Expr:
    clauses, body = clauses_in(scope, node, infer)
    return nested(scope.span(node), "sum", clauses, Literal(body.span, INT, 1))


def collection(scope: Scope, node: ast.expr, kind: type[SetType | MultisetType], hint: Type | None) -> Expr:
    """A set or a multiset, from a comprehension or from the items of another collection."""
    span = scope.span(node)
    item_hint = hint.item if isinstance(hint, kind) else None
    clauses, body = clauses_in(scope, node, lambda inner, node: infer(inner, node, item_hint))
    type = kind(finite(scope, node, body.type))
    last = clauses[-1]
    if kind is MultisetType and last.numbers and not isinstance(node, ast.GeneratorExp | ast.ListComp):
        if scope.is_second:
            return last.fold(
                span, type, "merge", op(span, type, "scale", op(span, type, "multiset", body), last.numbers)
            )
        message = "a multiset made from a dict has each key once, whatever its number"
        advice = "In language 2 the number is that of its copies."
        warn(str(Diagnostic(span, message, f"{advice} For the keys alone, write `.keys()`.")))
    if body == last.item and last.source.type == type:
        clauses = clauses[:-1]
        if last.takes_all:
            items = last.source
        elif kind is SetType:
            items = last.fold(span, type, "filter", body)
        else:
            items = last.fold(span, type, "merge", op(body.span, type, "multiset", body))
    else:
        items = op(body.span, type, "set" if kind is SetType else "multiset", body)
    return nested(span, "union" if kind is SetType else "merge", clauses, items)


def mapping(scope: Scope, node: ast.DictComp, hint: Type | None) -> Expr:
    """A dict. It is partial unless the comprehension runs through the whole type of its keys."""
    inner, clauses = generated(scope, node.generators)
    clause = _single(scope, node, clauses)
    if infer(inner, node.key) != clause.item or not isinstance(clause.source.type, SetType):
        advice = "Write `{key: ... for key in Type}`."
        raise scope.mistake(node.key, "the key must be the loop variable, taken from a type or a set", advice)
    known = hint if isinstance(hint, MapType) else None
    partial = not clause.is_whole_type or bool(known and known.partial)
    if known:
        value = expect(inner, node.value, required(known.item) if known.partial else known.item)
    else:
        value = infer(inner, node.value)
    if partial:
        if isinstance(value.type, OptionType) and not known:
            hint_text = "Leave such keys out with an `if`, or run through the whole type."
            raise scope.mistake(node.value, "a dict that lacks keys cannot hold None", hint_text)
        value = coerce(value, optional(value.type))
    check_type(scope.span(node), type := MapType(clause.item.type, value.type, partial))
    return clause.fold(scope.span(node), type, "map", value)


def _single(scope: Scope, node: ast.expr, clauses: list[Clause]) -> Clause:
    if len(clauses) > 1:
        raise scope.mistake(node, "this takes a single `for`", "Nest one inside the other.")
    return clauses[0]
