"""From annotations to types."""

import ast
import builtins
import typing

from rulewright.frontend.extremes import limits_of
from rulewright.frontend.inference import expect, finite
from rulewright.frontend.limits import MAX_LIST, check_type
from rulewright.frontend.modules import Builtin
from rulewright.frontend.scope import Scope
from rulewright.frontend.syntax import is_none
from rulewright.ir.nodes import Expr, list_of
from rulewright.ir.types import (
    BOOL,
    INT,
    HistoryType,
    IntType,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    SetType,
    Type,
    optional,
    tuple_of,
    types_in,
    unbounded,
)

_TYPES = "A type is bool, int, a class of the spec, T | None, list[T], set[T], Multiset[T], dict[K, V] or tuple[A, B]."
#: For a function's argument that is a list, and states no bound.
USUAL_ROOM = 64


def annotation(scope: Scope, node: ast.expr, *, ranges: bool = False) -> Type:
    """The type that an annotation names. Only the state and the parameters may declare `ranges`."""
    check_type(scope.span(node), type := _annotation(scope, node, ranges))
    return type


def stored(scope: Scope, node: ast.expr, *, ranges: bool) -> Type:
    """The type of a field or a parameter."""
    type = annotation(scope, node, ranges=ranges)
    past = {id(each) for part in types_in(type) if isinstance(part, HistoryType) for each in types_in(part)}
    for part in types_in(type):
        if isinstance(part, ListType) and part.bound is None and id(part) not in past:
            raise scope.mistake(
                node, "a list that is kept needs a bound", f"Write `Annotated[{part}, AtMost(10)]`, say."
            )
    return type


def _annotation(scope: Scope, node: ast.expr, ranges: bool) -> Type:
    def inner(node: ast.expr) -> Type:
        return annotation(scope, node, ranges=ranges)

    def key(node: ast.expr) -> Type:
        return finite(scope, node, inner(node))

    match node:
        case ast.BinOp(item, ast.BitOr(), ast.Constant(None)) | ast.BinOp(
            ast.Constant(None), ast.BitOr(), item
        ):
            return optional(inner(item))
        case ast.Name():
            meaning = scope.lookup(node)
            if isinstance(meaning, typing.get_args(Type)):
                return typing.cast(Type, meaning)
            if meaning in (Builtin("int"), Builtin("bool")):
                return INT if meaning == Builtin("int") else BOOL
            if meaning == Builtin("Direction"):
                return tuple_of(scope.span(node), INT, INT)
        case ast.Subscript(ast.Name() as name, index):
            scope.lookup(name)
            match scope.module.builtin(name), index.elts if isinstance(index, ast.Tuple) else [index]:
                case "set", [item]:
                    return SetType(key(item))
                case "Multiset", [item]:
                    return MultisetType(key(item))
                case "list", [item]:
                    return list_of(scope.span(node), inner(item), USUAL_ROOM)
                case "History", [item]:
                    kept = unbounded(annotation(scope, item))
                    if any(isinstance(part, HistoryType) for part in types_in(kept)):
                        raise scope.mistake(
                            item, "a history cannot hold another", "Leave it out of the position."
                        )
                    return HistoryType(kept)
                case "Annotated", [item, ast.Call(word) as call] if scope.module.builtin(call) == "AtMost":
                    scope.meaning(word)
                    return _bounded(scope, call, inner(item))
                case "dict", [keys, item]:
                    return MapType(key(keys), inner(item))
                case "Partial", [keys, item]:
                    if isinstance(value := inner(item), OptionType):
                        hint = "Leave the key out instead, or declare a dict."
                        raise scope.mistake(item, "a dict that lacks keys cannot hold None", hint)
                    return MapType(key(keys), optional(value), partial=True)
                case "tuple", [_, ast.Constant(builtins.Ellipsis)]:
                    hint = "List the type of each item. For a constant, plain `Final` needs no type."
                    raise scope.mistake(node, "a tuple has a fixed length", hint)
                case "tuple", [_, *_] as items:
                    return tuple_of(scope.span(node), *map(inner, items))
                case "Annotated", [item, ast.Call() as call] if scope.module.builtin(call) == "Between":
                    if ranges and inner(item) == INT:
                        return _between(scope, call)
                    hint = "Bound an action's argument with `require(0 <= amount <= limit)`."
                    raise scope.mistake(call, "only an int of the state or of a parameter has a range", hint)
                case "Annotated", [_, ast.Call(ast.Name() as unknown)]:
                    scope.lookup(unknown)
    raise scope.mistake(node, "this is not a type of the spec language", _TYPES)


def _between(scope: Scope, call: ast.Call) -> IntType:
    def bound(node: ast.expr) -> Expr | None:
        return None if is_none(node) else expect(scope, node, INT)

    given = scope.module.arguments(call, ["low", "high"])
    low, high = bound(given["low"]), bound(given["high"])
    least, most = (scope.constant(each) if each else None for each in (low, high))
    if least is not None and most is not None and least > most:
        raise scope.mistake(call, "no number lies in this range", "Write the lower limit first.")
    return IntType(low, high)


def _bounded(scope: Scope, call: ast.Call, type: Type) -> Type:
    if not isinstance(type, ListType):
        raise scope.mistake(call, "only a list has a bound", "For a number, write `Between(low, high)`.")
    bound = expect(scope, scope.module.arguments(call, ["count"])["count"], INT)
    if not 0 <= (most := limits_of(scope, bound)[1]) <= MAX_LIST:
        hint = "Write a number, or a formula of constants and of parameters that have an upper limit."
        raise scope.mistake(call, f"nothing shows that this bound is from 0 to {MAX_LIST:,}", hint)
    return list_of(type.span, type.item, int(most) + 1, bound)
