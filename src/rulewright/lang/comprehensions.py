"""The type checker for comprehensions and quantifiers. Each `for` becomes one fold."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from rulewright.lang import expressions
from rulewright.lang.ir import Expr, Field, Fold, FoldKind, If, Literal, Local, Op
from rulewright.lang.scope import Scope, coerce, op, unify
from rulewright.lang.source import Span
from rulewright.lang.types import (
    BOOL,
    INT,
    EnumType,
    GridType,
    IndexType,
    MapType,
    MultisetType,
    RecordType,
    SetType,
    Type,
    optional,
)


@dataclass(frozen=True)
class _Clause:
    """One `for item in source if where`."""

    item: Local
    source: Expr
    where: Expr

    @property
    def takes_all(self) -> bool:
        return isinstance(self.where, Literal) and bool(self.where.value)

    @property
    def is_whole_type(self) -> bool:
        return self.takes_all and isinstance(self.source, Op) and self.source.operator == "every"

    def fold(self, span: Span, type: Type, kind: FoldKind, body: Expr, default: Expr | None = None) -> Fold:
        return Fold(span, type, kind, self.item, self.source, self.where, body, default)


def aggregate(scope: Scope, node: ast.Call, name: str, hint: Type | None) -> Expr:
    """`all`, `any`, `sum`, `min`, `max` or `next`."""
    span = scope.span(node)
    given = scope.module.arguments(node, ["items"], [] if name in ("all", "any", "sum") else ["default"])

    def element(inner: Scope, node: ast.expr) -> Expr:
        if name in ("all", "any"):
            return expressions.condition(inner, node)
        return expressions.infer(inner, node, hint if name == "next" else None)

    clauses, body = _parts(scope, given["items"], element)
    if name in ("all", "any"):
        return _nested(span, cast(FoldKind, name), clauses, coerce(body, BOOL))
    if name == "sum":
        if body.type == BOOL:
            body = If(body.span, INT, body, Literal(body.span, INT, 1), Literal(body.span, INT, 0))
        return _nested(span, "sum", clauses, coerce(body, INT))

    clause = _single(scope, node, clauses)
    if name != "next":
        body = coerce(body, INT)
    if (fallback := given.get("default")) is None:
        if name == "next" or not (
            clause.is_whole_type or (clause.takes_all and _is_tuple(clause.source.type))
        ):
            advice = "Give a default, as in `min(..., default=0)` or `next((...), None)`."
            raise scope.mistake(node, f"`{name}` has no value when there is no item", advice)
        default: Expr = op(span, INT, "blank")
    elif name == "next":
        is_none = isinstance(fallback, ast.Constant) and fallback.value is None
        body, default = unify(
            body, expressions.infer(scope, fallback, optional(body.type) if is_none else body.type)
        )
    else:
        default = expressions.expect(scope, fallback, INT)
    return clause.fold(span, body.type, cast(FoldKind, "first" if name == "next" else name), body, default)


def collection(scope: Scope, node: ast.expr, kind: type[SetType | MultisetType], hint: Type | None) -> Expr:
    """A set or a multiset, from a comprehension or from the items of another collection."""
    span = scope.span(node)
    item_hint = hint.item if isinstance(hint, kind) else None
    clauses, body = _parts(scope, node, lambda inner, node: expressions.infer(inner, node, item_hint))
    type = kind(expressions.finite(scope, node, body.type))
    last = clauses[-1]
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
    if expressions.infer(inner, node.key) != clause.item or not isinstance(clause.source.type, SetType):
        advice = "Write `{key: ... for key in Type}`."
        raise scope.mistake(node.key, "the key must be the loop variable, taken from a type or a set", advice)
    if isinstance(hint, MapType):
        value = expressions.expect(inner, node.value, hint.item)
    else:
        value = expressions.infer(inner, node.value)
    partial = not clause.is_whole_type or (isinstance(hint, MapType) and hint.partial)
    if partial:
        value = coerce(value, optional(value.type))
    return clause.fold(scope.span(node), MapType(clause.item.type, value.type, partial), "map", value)


def _parts(
    scope: Scope, node: ast.expr, element: Callable[[Scope, ast.expr], Expr]
) -> tuple[list[_Clause], Expr]:
    if isinstance(node, ast.GeneratorExp | ast.ListComp):
        inner, clauses = _clauses(scope, node.generators)
        return clauses, element(inner, node.elt)
    source, type = _source(scope, node)
    item = scope.new_local(node, "item", type)
    return [_Clause(item, source, Literal(item.span, BOOL, True))], item


def _clauses(scope: Scope, generators: list[ast.comprehension]) -> tuple[Scope, list[_Clause]]:
    clauses = []
    for generator in generators:
        source, type = _source(scope, generator.iter)
        scope = scope.inner()
        item = scope.new_local(generator.target, getattr(generator.target, "id", "item"), type)
        _unpack(scope, generator.target, item)
        tests: list[Expr] = []
        for test in generator.ifs:
            tests.append(expressions.condition(scope, test))
            scope = scope.given(tests[-1])
        if len(tests) > 1:
            tests = [op(tests[0].span, BOOL, "and", *tests)]
        clauses.append(_Clause(item, source, tests[0] if tests else Literal(item.span, BOOL, True)))
    return scope, clauses


def _unpack(scope: Scope, target: ast.expr, value: Expr) -> None:
    match target, value.type:
        case ast.Name(name), _:
            scope.names[name] = value
        case ast.Tuple(targets), RecordType(name="", items=items) if len(targets) == len(items):
            for position, each in enumerate(targets):
                _unpack(scope, each, Field(scope.span(each), items[position], value, position))
        case _:
            raise scope.mistake(target, f"cannot unpack {value.type} into this", "Use one name for the item.")


def _source(scope: Scope, node: ast.expr) -> tuple[Expr, Type]:
    """What a `for` runs through, and the type of its items."""
    meaning = scope.lookup(node) if isinstance(node, ast.Name) else None
    if isinstance(meaning, EnumType | IndexType | GridType | RecordType):
        return op(scope.span(node), SetType(expressions.finite(scope, node, meaning)), "every"), meaning
    source = expressions.infer(scope, node)
    match source.type:
        case SetType(item) | MultisetType(item):
            return source, item
        case RecordType(name="", items=items) if len(set(items)) == 1:
            return source, items[0]
    advice = "Run through a finite type, a set, a multiset, or a tuple whose items have one type."
    raise scope.mistake(node, f"cannot run through {source.type}", advice)


def _is_tuple(type: Type) -> bool:
    return isinstance(type, RecordType)


def _single(scope: Scope, node: ast.expr, clauses: list[_Clause]) -> _Clause:
    if len(clauses) > 1:
        raise scope.mistake(node, "this takes a single `for`", "Nest one inside the other.")
    return clauses[0]


def _nested(span: Span, kind: FoldKind, clauses: list[_Clause], body: Expr) -> Expr:
    for clause in reversed(clauses):
        body = clause.fold(span, body.type, kind, body)
    return body
