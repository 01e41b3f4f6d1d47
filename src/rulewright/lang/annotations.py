"""From annotations to types."""

import ast
import typing

from rulewright.lang.expressions import expect, finite
from rulewright.lang.ir import Expr
from rulewright.lang.modules import Builtin
from rulewright.lang.scope import Scope
from rulewright.lang.types import (
    BOOL,
    INT,
    IntType,
    MapType,
    MultisetType,
    SetType,
    Type,
    optional,
    tuple_of,
)

_TYPES = "A type is bool, int, a class of the spec, T | None, set[T], Multiset[T], dict[K, V] or tuple[A, B]."


def annotation(scope: Scope, node: ast.expr, *, ranges: bool = False) -> Type:
    """The type that an annotation names. Only the state and the parameters may declare `ranges`."""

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
                    return MapType(key(keys), optional(inner(item)), partial=True)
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
        return None if isinstance(node, ast.Constant) and node.value is None else expect(scope, node, INT)

    given = scope.module.arguments(call, ["low", "high"])
    return IntType(bound(given["low"]), bound(given["high"]))
