"""Checking a part of an expression, in each of the ways that the whole may need it."""

import ast

from rulewright.frontend.conversions import coerce, narrowed, unify
from rulewright.frontend.scope import Scope
from rulewright.frontend.syntax import is_none
from rulewright.ir.nodes import Expr, Field, If, Literal, list_of, op
from rulewright.ir.types import (
    BOOL,
    INT,
    ListType,
    MultisetType,
    OptionType,
    SetType,
    Type,
    is_finite,
    optional,
    required,
    unbounded,
)


def expect(scope: Scope, node: ast.expr, type: Type) -> Expr:
    return coerce(infer(scope, node, type), type)


def fitted(scope: Scope, node: ast.expr, type: Type) -> Expr:
    """Like `expect`, but a list keeps the room that it needs, and takes no more."""
    expr = infer(scope, node, type)
    if isinstance(type, ListType) and isinstance(expr.type, ListType):
        type = list_of(type.span, type.item, expr.type.capacity)
    return coerce(expr, unbounded(type))


def infer(scope: Scope, node: ast.expr, hint: Type | None = None) -> Expr:
    """The typed form of an expression. The hint gives a type to what has none of its own, such as `None`."""
    expr = declared(scope, node, hint)
    return narrowed(expr) if isinstance(expr.type, OptionType) and expr in scope.present else expr


def declared(scope: Scope, node: ast.expr, hint: Type | None) -> Expr:
    """Like `infer`, but an option stays one, whatever the tests around it have shown."""
    expr = scope.check(scope, node, hint)
    scope.meter.admit(expr)
    return expr


def matching(
    first: tuple[Scope, ast.expr], second: tuple[Scope, ast.expr], hint: Type | None
) -> tuple[Expr, Expr]:
    """Two expressions of one type. If one has no type of its own, it takes the other's."""
    match first[1], second[1]:
        case ast.Constant(None) | ast.Call(ast.Name("set" | "Multiset" | "History"), []) | ast.Dict(
            []
        ) | ast.List([]), _:
            other = infer(*second, hint)
            one = _beside(other, *first, hint)
        case _:
            one = infer(*first, hint)
            other = _beside(one, *second, hint)
    return unify(one, other)


def _beside(other: Expr, scope: Scope, node: ast.expr, hint: Type | None) -> Expr:
    return infer(scope, node, optional(other.type) if is_none(node) else hint or other.type)


def condition(scope: Scope, node: ast.expr) -> Expr:
    """An expression used as a test. As in Python, a collection is true when it has an item."""
    expr = logic(scope, node, is_test=True) if isinstance(node, ast.BoolOp) else infer(scope, node, BOOL)
    expr = as_test(expr)
    if expr.type != BOOL:
        hint = (
            "Write `... is not None`." if isinstance(expr.type, OptionType) else "Compare it with something."
        )
        raise scope.mistake(node, f"{expr.type} is not a condition", hint)
    return expr


def as_test(expr: Expr) -> Expr:
    if isinstance(expr.type, ListType):
        return op(expr.span, BOOL, "ne", Field(expr.span, INT, expr, 0), Literal(expr.span.start, INT, 0))
    return op(expr.span, BOOL, "nonempty", expr) if isinstance(expr.type, SetType | MultisetType) else expr


def finite(scope: Scope, node: ast.AST, type: Type) -> Type:
    if not is_finite(type):
        hint = "Use an Enum, an Index, a Grid, bool, or a Record of these."
        if type == INT:
            hint += (
                " For the numbers from 0, declare `class Round(Index)` with a `count`, and write `Round(0)`."
            )
        raise scope.mistake(node, f"items and keys must come from a finite type, which {type} is not", hint)
    return type


def wanted(hint: Type | None) -> Type | None:
    """The hint for a value that is plainly not None."""
    return hint and required(hint)


def as_number(expr: Expr) -> Expr:
    if expr.type == BOOL:
        return If(expr.span, INT, expr, Literal(expr.span, INT, 1), Literal(expr.span, INT, 0))
    return coerce(expr, INT)


def logic(scope: Scope, node: ast.BoolOp, *, is_test: bool) -> Expr:
    """Python's `a or b` is one of the two. That is a truth value only in a test, or if both are."""
    is_and = isinstance(node.op, ast.And)
    parts: list[Expr] = []
    for value in node.values:
        parts.append(condition(scope, value) if is_test else _truth(scope, value))
        scope = scope.given(parts[-1], is_and)
    return op(scope.span(node), BOOL, "and" if is_and else "or", *parts)


def _truth(scope: Scope, node: ast.expr) -> Expr:
    expr = infer(scope, node, BOOL)
    if isinstance(expr.type, OptionType):
        hint = "Write `... is not None` for a test, or `a if a is not None else b` for a fallback."
        raise scope.mistake(node, f"`and` and `or` join truth values, and this is {expr.type}", hint)
    return coerce(expr, BOOL)
