"""The `for` clauses of comprehensions and loops. Each becomes one fold."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

from rulewright.frontend.conversions import coerce, items_of, narrowed, unify
from rulewright.frontend.inference import condition, finite, infer
from rulewright.frontend.scope import Scope
from rulewright.ir.nodes import Expr, Fold, FoldKind, Let, Literal, Local, Op, op
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.types import (
    BOOL,
    INT,
    EnumType,
    GridType,
    IndexType,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    Type,
    tuple_of,
)


@dataclass(frozen=True)
class Clause:
    """One `for item in source if where`."""

    item: Local
    source: Expr
    where: Expr
    #: If it runs through the keys of a dict of numbers, without saying `.keys()`: the number of the key.
    numbers: Expr | None = None
    #: For a list: the name and the value of the whole. The item is then a place in it.
    whole: tuple[str, Expr] | None = None

    @property
    def takes_all(self) -> bool:
        return isinstance(self.where, Literal) and bool(self.where.value)

    @property
    def is_whole_type(self) -> bool:
        return self.takes_all and isinstance(self.source, Op) and self.source.operator == "every"

    @property
    def has_an_item(self) -> bool:
        return self.is_whole_type or (self.takes_all and isinstance(self.source.type, RecordType))

    def only_if(self, test: Expr) -> "Clause":
        return replace(
            self, where=test if self.takes_all else op(self.where.span, BOOL, "and", self.where, test)
        )

    def fold(
        self,
        span: Span,
        type: Type,
        kind: FoldKind,
        body: Expr,
        default: Expr | None = None,
        carried: Local | None = None,
    ) -> Expr:
        fold = Fold(span, type, kind, self.item, self.source, self.where, body, default, carried)
        return Let(span, type, *self.whole, fold) if self.whole else fold


def whole_type(scope: Scope, node: ast.expr) -> Expr | None:
    """The set of all values of the type that a node names, if it names one."""
    meaning = scope.meaning(node)
    if isinstance(meaning, EnumType | IndexType | GridType | RecordType):
        return op(scope.span(node), SetType(finite(scope, node, meaning)), "every")
    return None


def clauses_in(
    scope: Scope, node: ast.expr, element: Callable[[Scope, ast.expr], Expr]
) -> tuple[list[Clause], Expr]:
    if isinstance(node, ast.GeneratorExp | ast.ListComp):
        inner, clauses = generated(scope, node.generators)
        return clauses, element(inner, node.elt)
    clause, item = clause_of(scope, node, node)
    return [clause], item


def generated(scope: Scope, generators: list[ast.comprehension]) -> tuple[Scope, list[Clause]]:
    clauses = []
    for generator in generators:
        clause, item = clause_of(scope, generator.iter, generator.target)
        scope = scope.inner().given(clause.where)
        scope.define(generator.target, item, may_hide=True)
        for test in generator.ifs:
            clause = clause.only_if(condition(scope, test))
            scope = scope.given(clause.where)
        clauses.append(clause)
    return scope, clauses


def clause_of(
    scope: Scope, node: ast.expr, target: ast.expr, source: Expr | None = None
) -> tuple[Clause, Expr]:
    """What a `for` runs through, and the item that it yields. The source is the node's value, unless it is given."""

    view: str | None

    def through(source: Expr, type: Type) -> Clause:
        item = scope.new_local(target, target.id if isinstance(target, ast.Name) else "item", type)
        return Clause(item, source, Literal(item.span, BOOL, True))

    match node:
        case _ if source:
            view = None
        case ast.Call(ast.Attribute(owner, "keys" | "values" | "items" as view), [], []):
            source = infer(scope, owner)
            if not isinstance(source.type, MapType):
                raise scope.mistake(node, f"{source.type} has no {view}", "Only a dict has.")
        case _:
            source, view = whole_type(scope, node) or infer(scope, node), None
    assert source is not None
    span, source = scope.span(node), _alike(source) if scope.is_second else source
    match source.type:
        case ListType(item=item, entries=entries):
            whole, clause = (
                scope.new_local(node, "the list", source.type),
                through(op(span.start, SetType(entries.key), "every"), entries.key),
            )
            length, values = items_of(whole)
            is_taken = op(span.start, BOOL, "lt", op(span.start, INT, "as_int", clause.item), length)
            clause = replace(clause, where=is_taken, whole=(whole.name, source))
            return clause, op(span, item, "get", values, clause.item)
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
            clause = replace(clause, numbers=value if view is None and value.type == INT else None)
            entry = op(span, tuple_of(span, key, value.type), "record", clause.item, value)
            return clause, {"keys": clause.item, "values": value, "items": entry}[view or "keys"]
        case OptionType(item):
            coerce(source, item)
    advice = (
        "Run through a finite type, a list, a set, a multiset, a dict, or a tuple whose items have one type."
    )
    raise scope.mistake(node, f"cannot run through {source.type}", advice)


def _alike(source: Expr) -> Expr:
    """A tuple with its items taken for values of one type, if they have one. Anything else stays."""
    if not isinstance(source.type, RecordType) or source.type.name or len(set(source.type.items)) == 1:
        return source
    widest = reduce(lambda one, other: unify(one, other)[0], items := items_of(source)).type
    return op(
        source.span,
        tuple_of(source.span, *[widest] * len(items)),
        "record",
        *(coerce(it, widest) for it in items),
    )


def nested(span: Span, kind: FoldKind, clauses: list[Clause], body: Expr) -> Expr:
    for clause in reversed(clauses):
        body = clause.fold(span, body.type, kind, body)
    return body


def distinct(scope: Scope, node: ast.expr, clause: Clause) -> Clause:
    """Of a multiset, it takes each item once."""
    if not isinstance(clause.source.type, MultisetType):
        return clause
    span, item, whole = (
        clause.source.span.start,
        clause.item,
        scope.new_local(node, "the multiset", clause.source.type),
    )
    is_there = op(span, BOOL, "lt", Literal(span, INT, 0), op(span, INT, "count", whole, item))
    every = op(span, SetType(item.type), "every")
    where = is_there if clause.takes_all else op(span, BOOL, "and", is_there, clause.where)
    return Clause(item, every, where, whole=(whole.name, clause.source))


def carrying(
    scope: Scope, node: ast.expr, clauses: list[Clause], start: Expr, following: Callable[[Local], Expr]
) -> Expr:
    """The last of the values that begin with `start`, and of which each item gives the next."""
    clause, *inner = clauses
    if isinstance(clause.source.type, MultisetType):
        hint = "Run through `set(...)` and use `count`, or through the first few, as in `sorted(...)[:5]`."
        raise Diagnostic(
            clause.source.span,
            "a multiset may have any number of items, and this takes them one by one",
            hint,
        )
    so_far = scope.new_local(node, "the value so far", start.type)
    body = carrying(scope, node, inner, so_far, following) if inner else coerce(following(so_far), start.type)
    return clause.fold(scope.span(node).start, start.type, "reduce", body, start, so_far)
