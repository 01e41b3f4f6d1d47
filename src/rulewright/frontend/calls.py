"""The type checker for calls: of definitions, of types, and of the language's own functions."""

import ast

from rulewright.frontend import comprehensions, displays
from rulewright.frontend.inference import as_number, condition, expect, infer, wanted
from rulewright.frontend.modules import Builtin, Signature
from rulewright.frontend.scope import Scope, coerce, narrowed
from rulewright.frontend.syntax import is_none
from rulewright.ir.nodes import After, Call, Expr, If, Literal, op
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
    required,
    tuple_of,
)

MAX_RANGE = 1000


def call(scope: Scope, node: ast.Call, hint: Type | None) -> Expr:
    span = scope.span(node)
    if isinstance(node.func, ast.Attribute):
        return _method(scope, node, node.func)
    match scope.meaning(node.func):
        case Signature(name, _, result) as signature:
            if result is None:
                advice = "Call an effect as a statement of another effect, or inside `then(...)`."
                raise scope.mistake(node, "an effect has no value", advice)
            return Call(span, result, name, arguments(scope, node, signature))
        case IndexType() as index:
            (number,) = _expect(scope, node, number=INT)
            count = scope.constant(index.count)
            if isinstance(number, Literal) and count:
                if not 0 <= number.value < count:
                    raise scope.mistake(node, f"there is no such {index}", f"They run from 0 to {count - 1}.")
                return Literal(span, index, number.value)
            return op(span, index, "wrap", number)
        case GridType() as grid:
            place = _expect(scope, node, row=INT, column=INT)
            for number, side, word in zip(place, (grid.rows, grid.columns), ("row", "column"), strict=True):
                count = scope.constant(side)
                if isinstance(number, Literal) and count and not 0 <= number.value < count:
                    raise scope.mistake(node, f"there is no such {word}", f"They run from 0 to {count - 1}.")
            return op(span, grid, "cell", *place)
        case EnumType(name, members=members):
            raise scope.mistake(
                node, "an Enum cannot be called", f"Name a member, as in `{name}.{members[0]}`."
            )
        case RecordType(attributes=names, items=items) as record if names:
            return op(span, record, "record", *_expect(scope, node, **dict(zip(names, items, strict=True))))
        case Builtin(name):
            return _builtin(scope, node, name, hint)
    raise scope.mistake(
        node.func, "this cannot be called", "Only functions, Index, Grid and Record types can."
    )


def arguments(scope: Scope, node: ast.Call, signature: Signature) -> tuple[Expr, ...]:
    return _expect(scope, node, **{each.name: each.type for each in signature.parameters})


def _expect(scope: Scope, node: ast.Call, /, **types: Type) -> tuple[Expr, ...]:
    given = scope.module.arguments(node, list(types))
    return tuple(expect(scope, given[name], type) for name, type in types.items())


def _only(scope: Scope, node: ast.Call) -> ast.expr:
    return scope.module.arguments(node, ["value"])["value"]


def _method(scope: Scope, node: ast.Call, method: ast.Attribute) -> Expr:
    owner = infer(scope, method.value)
    match owner.type, method.attr:
        case MultisetType(item), "count":
            return op(scope.span(node), INT, "count", owner, *_expect(scope, node, item=item))
        case MapType(key, option, partial=True), "get":
            given = scope.module.arguments(node, ["key"], ["default"])
            entry = op(scope.span(node), option, "get", owner, expect(scope, given["key"], key))
            if "default" not in given or is_none(given["default"]):
                return entry
            default = expect(scope, given["default"], required(option))
            is_there = op(entry.span, BOOL, "is_some", entry)
            return If(entry.span, default.type, is_there, narrowed(entry), default)
        case MapType(), "get":
            advice = "A dict has every key, so write `[key]`."
        case MapType(), "keys" | "values" | "items":
            advice = (
                f"Run through it, as in `sum(money.values())` or `... for each in money.{method.attr}()`."
            )
        case OptionType(), _:
            advice = "It may be None here. Test it with `is not None` first."
        case SetType(), "union" | "intersection" | "difference" | "issubset" | "issuperset" | "isdisjoint":
            advice = "Sets have |, &, - and <=."
        case _:
            advice = "Values never change. Make a new one, as in `after.cells = now.cells | {cell}`."
    raise scope.mistake(method, f"{owner.type} has no method '{method.attr}' in the spec language", advice)


def _builtin(scope: Scope, node: ast.Call, name: str, hint: Type | None) -> Expr:
    span = scope.span(node)
    match name:
        case "min" | "max" if len(node.args) > 1 and not node.keywords:
            result, *others = (expect(scope, each, INT) for each in node.args)
            for other in others:
                result = op(span, INT, "min" if name == "min" else "max", result, other)
            return result
        case "all" | "any" | "sum" | "min" | "max" | "next":
            return comprehensions.aggregate(scope, node, name, hint)
        case "set" | "Multiset":
            return _collection(scope, node, SetType if name == "set" else MultisetType, wanted(hint))
        case "len":
            return _length(scope, node, _only(scope, node))
        case "bool":
            return condition(scope, _only(scope, node))
        case "int":
            return as_number(infer(scope, _only(scope, node)))
        case "abs":
            (number,) = _expect(scope, node, number=INT)
            return op(span, INT, "max", number, op(span, INT, "sub", Literal(span, INT, 0), number))
        case "range":
            return _range(scope, node)
        case "afterwards":
            value = infer(scope.in_another_state(node), _only(scope, node), hint)
            return After(span, value.type, value)
        case "neighbours" | "connected" | "reachable" | "distance":
            return _on_a_board(scope, node, name)
        case "dict" | "tuple":
            advice = "Write `{key: value for key in Type}` for a dict, and `(a, b)` for a tuple."
            raise scope.mistake(node, f"`{name}` names a type, and cannot be called", advice)
    advice = "`require`, `odds` and `then` are statements, and the other words declare things at the top of a file."
    raise scope.mistake(node, f"'{name}' has no value here", advice)


def _length(scope: Scope, node: ast.Call, argument: ast.expr) -> Expr:
    span = scope.span(node)
    if isinstance(argument, ast.ListComp):
        return comprehensions.length(scope, argument)
    collection = comprehensions.whole_type(scope, argument) or infer(scope, argument)
    match collection.type:
        case SetType() | MultisetType():
            return op(span, INT, "size", collection)
        case RecordType(name="", items=items):
            return Literal(span, INT, len(items))
    advice = "`len` takes a set, a multiset, a tuple or a finite type."
    raise scope.mistake(node, f"{collection.type} has no length", advice)


def _collection(scope: Scope, node: ast.Call, kind: type[SetType | MultisetType], hint: Type | None) -> Expr:
    match scope.module.arguments(node, [], ["items"]).get("items"):
        case None:
            return displays.collection_display(scope, node, [], kind, hint)
        case ast.List(nodes) | ast.Tuple(nodes):
            return displays.collection_display(scope, node, nodes, kind, hint)
        case items:
            return comprehensions.collection(scope, items, kind, hint)


def _range(scope: Scope, node: ast.Call) -> Expr:
    given = scope.module.arguments(node, ["start"], ["stop"])
    bounds = [
        scope.constant(expect(scope, each, INT)) for each in (given["start"], given.get("stop")) if each
    ]
    numbers = range(0) if None in bounds else range(*(bound or 0 for bound in bounds))
    if not numbers or numbers[MAX_RANGE:]:
        advice = "Run through an Index instead, or through a constant range with an `if`."
        raise scope.mistake(node, f"a range needs constant bounds, and 1 to {MAX_RANGE} numbers", advice)
    span = scope.span(node)
    return op(
        span, tuple_of(span, *[INT] * len(numbers)), "record", *(Literal(span, INT, each) for each in numbers)
    )


def _on_a_board(scope: Scope, node: ast.Call, name: str) -> Expr:
    names = {
        "neighbours": ["cell"],
        "connected": ["cells"],
        "reachable": ["sources", "through"],
        "distance": ["start", "end", "through"],
    }[name]
    given = scope.module.arguments(node, names)
    args = [infer(scope, given[each]) for each in names]
    grid = args[0].type.item if isinstance(args[0].type, SetType | OptionType) else args[0].type
    if not isinstance(grid, GridType):
        raise scope.mistake(node, f"`{name}` works on the cells of a board", "Declare the board as a Grid.")
    cells, span = SetType(grid), scope.span(node)
    args = [
        coerce(arg, grid if each in ("cell", "start", "end") else cells)
        for each, arg in zip(names, args, strict=True)
    ]
    if name == "connected":
        return op(span, BOOL, "connected", *args)
    if name == "distance":
        return op(span, OptionType(INT), "distance", *args)
    return op(span, cells, "neighbours" if name == "neighbours" else "reachable", *args)
