"""From annotations to types."""

import ast
import builtins
import typing

from rulewright.frontend.inference import expect, finite
from rulewright.frontend.limits import check_type
from rulewright.frontend.modules import Builtin
from rulewright.frontend.scope import Scope
from rulewright.frontend.syntax import is_none
from rulewright.ir.nodes import Expr
from rulewright.ir.types import (
    BOOL,
    INT,
    IntType,
    MapType,
    MultisetType,
    OptionType,
    SetType,
    Type,
    optional,
    tuple_of,
)

_TYPES = "A type is bool, int, a class of the spec, T | None, set[T], Multiset[T], dict[K, V] or tuple[A, B]."


def annotation(scope: Scope, node: ast.expr, *, ranges: bool = False) -> Type:
    """The type that an annotation names. Only the state and the parameters may declare `ranges`."""
    check_type(scope.span(node), type := _annotation(scope, node, ranges))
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
        case ast.Subscript(ast.Name() as name, index):
            scope.lookup(name)
            match scope.module.builtin(name), index.elts if isinstance(index, ast.Tuple) else [index]:
                case "set", [item]:
                    return SetType(key(item))
                case "Multiset", [item]:
                    return MultisetType(key(item))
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
