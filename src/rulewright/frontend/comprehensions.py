"""The type checker for comprehensions and quantifiers. Each `for` becomes one fold."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

from rulewright.frontend.inference import as_number, condition, expect, finite, infer, wanted
from rulewright.frontend.limits import check_type
from rulewright.frontend.modules import Signature
from rulewright.frontend.scope import Scope, coerce, narrowed, unify
from rulewright.frontend.syntax import is_none
from rulewright.ir.nodes import Call, Expr, Fold, FoldKind, Let, Literal, Local, Op, op
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.types import (
    BOOL,
    INT,
    EnumType,
    GridType,
    IndexType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    Type,
    optional,
    required,
    tuple_of,
)
from rulewright.support.errors import warn

_OPTIONS = {"next": ["default"], "min": ["default", "key"], "max": ["default", "key"]}


@dataclass(frozen=True)
class _Clause:
    """One `for item in source if where`."""

    item: Local
    source: Expr
    where: Expr
    #: Whether it runs through the keys of a dict of numbers, without saying `.keys()`.
    drops_numbers: bool = False

    @property
    def takes_all(self) -> bool:
        return isinstance(self.where, Literal) and bool(self.where.value)

    @property
    def is_whole_type(self) -> bool:
        return self.takes_all and isinstance(self.source, Op) and self.source.operator == "every"

    @property
    def has_an_item(self) -> bool:
        return self.is_whole_type or (self.takes_all and isinstance(self.source.type, RecordType))

    def only_if(self, test: Expr) -> "_Clause":
        return replace(
            self, where=test if self.takes_all else op(self.where.span, BOOL, "and", self.where, test)
        )

    def fold(self, span: Span, type: Type, kind: FoldKind, body: Expr, default: Expr | None = None) -> Fold:
        return Fold(span, type, kind, self.item, self.source, self.where, body, default)


def aggregate(scope: Scope, node: ast.Call, name: str, hint: Type | None) -> Expr:
    """`all`, `any`, `sum`, `min`, `max` or `next`."""
    span = scope.span(node)
    given = scope.module.arguments(node, ["items"], _OPTIONS.get(name, []))

    def element(inner: Scope, node: ast.expr) -> Expr:
        if name in ("all", "any"):
            return condition(inner, node)
        return infer(inner, node, hint if name == "next" else None)

    clauses, body = _parts(scope, given["items"], element)
    if name in ("all", "any"):
        return _nested(span, cast(FoldKind, name), clauses, coerce(body, BOOL))
    if name == "sum":
        return _nested(span, "sum", clauses, as_number(body))

    clause, fallback = _single(scope, node, clauses), given.get("default")
    if fallback is None and not clause.has_an_item:
        example = "next((...), None)" if name == "next" else f"{name}(..., default=0)"
        raise scope.mistake(node, f"`{name}` has no value when there is no item", f"Write `{example}`, say.")
    if name == "next":
        return _first(scope, span, clause, body, fallback)
    kind = cast(FoldKind, name)
    wants_the_item = isinstance(body.type, IndexType) and wanted(hint) == body.type
    if "key" not in given and not wants_the_item and not (fallback and is_none(fallback)):
        default = expect(scope, fallback, INT) if fallback else op(span, INT, "blank")
        return clause.fold(span, INT, kind, coerce(body, INT), default)
    # As in Python, the first of the items that do equally well.
    score = coerce(_keyed(scope, given["key"], body) if "key" in given else body, INT)
    best = scope.new_local(node, "best", INT)
    found = _first(scope, span, clause.only_if(op(span, BOOL, "eq", score, best)), body, fallback)
    return Let(
        span, found.type, best.name, clause.fold(span, INT, kind, score, op(span, INT, "blank")), found
    )


def _first(scope: Scope, span: Span, clause: _Clause, body: Expr, fallback: ast.expr | None) -> Expr:
    default: Expr = op(span, body.type, "blank")
    if fallback:
        hint = optional(body.type) if is_none(fallback) else body.type
        body, default = unify(body, infer(scope, fallback, hint))
    return clause.fold(span, body.type, "first", body, default)


def _keyed(scope: Scope, key: ast.expr, item: Expr) -> Expr:
    match scope.meaning(key):
        case Signature(name, [parameter], result) if result:
            return Call(scope.span(key), result, name, (coerce(item, parameter.type),))
    hint = "Name a function that takes an item and returns an int."
    raise scope.mistake(key, "this cannot be the key", hint)


def length(scope: Scope, node: ast.ListComp) -> Expr:
    clauses, body = _parts(scope, node, infer)
    return _nested(scope.span(node), "sum", clauses, Literal(body.span, INT, 1))


def whole_type(scope: Scope, node: ast.expr) -> Expr | None:
    """The set of all values of the type that a node names, if it names one."""
    meaning = scope.meaning(node)
    if isinstance(meaning, EnumType | IndexType | GridType | RecordType):
        return op(scope.span(node), SetType(finite(scope, node, meaning)), "every")
    return None


def collection(scope: Scope, node: ast.expr, kind: type[SetType | MultisetType], hint: Type | None) -> Expr:
    """A set or a multiset, from a comprehension or from the items of another collection."""
    span = scope.span(node)
    item_hint = hint.item if isinstance(hint, kind) else None
    clauses, body = _parts(scope, node, lambda inner, node: infer(inner, node, item_hint))
    type = kind(finite(scope, node, body.type))
    last = clauses[-1]
    if kind is MultisetType and last.drops_numbers and not isinstance(node, ast.GeneratorExp | ast.ListComp):
        message = "a multiset made from a dict has each key once, whatever its number"
        advice = "For copies, write `Multiset(key for key, n in d.items() for i in range(9) if i < n)`, say."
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
    return _nested(span, "union" if kind is SetType else "merge", clauses, items)


def mapping(scope: Scope, node: ast.DictComp, hint: Type | None) -> Expr:
    """A dict. It is partial unless the comprehension runs through the whole type of its keys."""
    inner, clauses = _clauses(scope, node.generators)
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


def _parts(
    scope: Scope, node: ast.expr, element: Callable[[Scope, ast.expr], Expr]
) -> tuple[list[_Clause], Expr]:
    if isinstance(node, ast.GeneratorExp | ast.ListComp):
        inner, clauses = _clauses(scope, node.generators)
        return clauses, element(inner, node.elt)
    clause, item = _source(scope, node, node)
    return [clause], item


def _clauses(scope: Scope, generators: list[ast.comprehension]) -> tuple[Scope, list[_Clause]]:
    clauses = []
    for generator in generators:
        clause, item = _source(scope, generator.iter, generator.target)
        scope = scope.inner().given(clause.where)
        scope.define(generator.target, item, may_hide=True)
        for test in generator.ifs:
            clause = clause.only_if(condition(scope, test))
            scope = scope.given(clause.where)
        clauses.append(clause)
    return scope, clauses


def _source(scope: Scope, node: ast.expr, target: ast.expr) -> tuple[_Clause, Expr]:
    """What a `for` runs through, and the item that it yields."""

    view: str | None

    def through(source: Expr, type: Type) -> _Clause:
        item = scope.new_local(target, target.id if isinstance(target, ast.Name) else "item", type)
        return _Clause(item, source, Literal(item.span, BOOL, True))

    match node:
        case ast.Call(ast.Attribute(owner, "keys" | "values" | "items" as view), [], []):
            source = infer(scope, owner)
            if not isinstance(source.type, MapType):
                raise scope.mistake(node, f"{source.type} has no {view}", "Only a dict has.")
        case _:
            source, view = whole_type(scope, node) or infer(scope, node), None
    span = scope.span(node)
    match source.type:
        case SetType(item) | MultisetType(item):
            clause = through(source, item)
            return clause, clause.item
        case RecordType(name="", items=items) if len(set(items)) == 1:
            clause = through(source, items[0])
            return clause, clause.item
        case MapType(key, item, partial):
            clause = through(op(span, SetType(key), "every"), key)
            value: Expr = op(span, item, "get", source, clause.item)
            if partial:
                clause, value = clause.only_if(op(span, BOOL, "is_some", value)), narrowed(value)
            clause = replace(clause, drops_numbers=view is None and value.type == INT)
            entry = op(span, tuple_of(span, key, value.type), "record", clause.item, value)
            return clause, {"keys": clause.item, "values": value, "items": entry}[view or "keys"]
        case OptionType(item):
            coerce(source, item)
    advice = "Run through a finite type, a set, a multiset, a dict, or a tuple whose items have one type."
    raise scope.mistake(node, f"cannot run through {source.type}", advice)


def _single(scope: Scope, node: ast.expr, clauses: list[_Clause]) -> _Clause:
    if len(clauses) > 1:
        raise scope.mistake(node, "this takes a single `for`", "Nest one inside the other.")
    return clauses[0]


def _nested(span: Span, kind: FoldKind, clauses: list[_Clause], body: Expr) -> Expr:
    for clause in reversed(clauses):
        body = clause.fold(span, body.type, kind, body)
    return body
