"""What the ranges and bounds in a declared type claim."""

from dataclasses import replace
from typing import Any, assert_never

from rulewright.frontend.conversions import narrowed
from rulewright.ir import types
from rulewright.ir.nodes import (
    Assign,
    Each,
    Expr,
    Field,
    Fold,
    If,
    Literal,
    Local,
    Variable,
    When,
    op,
    with_children,
)
from rulewright.ir.spec import Spec
from rulewright.ir.types import BOOL, INT, IntType, ListType, MapType, OptionType, RecordType, SetType, Type


def within_range(value: Expr, type: Type, *, lengths_only: bool = False) -> Expr | None:
    """The claim that a value respects the ranges declared in its type, or None if there are none."""
    span = value.span
    true = Literal(span, BOOL, True)

    def for_all(key: Local, claim: Expr | None) -> Expr | None:
        return claim and Fold(span, BOOL, "all", key, op(span, SetType(key.type), "every"), true, claim)

    def of(value: Expr, type: Type, depth: int) -> Expr | None:
        parts: list[Expr | None] = []
        match type:
            case IntType(low, high) if not lengths_only:
                parts = [low and op(span, BOOL, "le", low, value), high and op(span, BOOL, "le", value, high)]
            case OptionType(item):
                claim = of(narrowed(value), item, depth)
                parts = [claim and If(span, BOOL, op(span, BOOL, "is_some", value), claim, true)]
            case ListType(item=item, entries=entries, bound=bound):
                length, place = Field(span, INT, value, 0), Local(span, entries.key, f"place {depth}")
                entry = op(span, item, "get", Field(span, entries, value, 1), place)
                claim = of(entry, item, depth + 1)
                if not lengths_only:  # Play keeps a list in shape anyhow, but a proof must be told.
                    is_taken = op(span, BOOL, "lt", op(span, INT, "as_int", place), length)
                    claim = If(
                        span,
                        BOOL,
                        is_taken,
                        claim or true,
                        op(span, BOOL, "eq", entry, op(span, item, "blank")),
                    )
                    parts = [op(span, BOOL, "le", Literal(span, INT, 0), length)]
                parts += bound and op(span, BOOL, "le", length, bound), for_all(place, claim)
            case RecordType(items=items):
                parts = [of(Field(span, item, value, at), item, depth) for at, item in enumerate(items)]
            case MapType(key_type, item):
                key = Local(span, key_type, f"key {depth}" if lengths_only else f"key_{depth}")
                parts = [for_all(key, of(op(span, item, "get", value, key), item, depth + 1))]
            case (
                types.BoolType()
                | types.IntType()
                | types.EnumType()
                | types.IndexType()
                | types.GridType()
                | SetType()
                | types.MultisetType()
                | types.HistoryType()
            ):
                pass
            case _:
                assert_never(type)
        claims = [part for part in parts if part]
        return op(span, BOOL, "and", *claims) if claims else None

    return of(value, type, 0)


def with_bounds_kept(spec: Spec) -> Spec:
    """A variable in which a list has outgrown its bound changes no more.

    Else a later step of the same move could shorten the list again, and its lost items would go unnoticed.
    """

    def guarded(node: Any) -> Any:
        if not isinstance(node, Assign):
            return with_children(node, guarded) if isinstance(node, When | Each) else node
        span, type = node.span.start, spec.variables[node.variable].type
        fits = within_range(Variable(span, type, node.variable), type, lengths_only=True)
        return When(span, fits, (node,), ()) if fits else node

    if not any(types.has_lists(each.type) for each in spec.variables.values()):
        return spec
    effects = {
        name: replace(each, body=tuple(map(guarded, each.body))) for name, each in spec.effects.items()
    }
    return replace(spec, effects=effects)
