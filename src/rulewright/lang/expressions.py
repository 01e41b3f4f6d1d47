"""The type checker for expressions. Calls and comprehensions have files of their own."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from rulewright.errors import nearest
from rulewright.lang import calls, comprehensions
from rulewright.lang.ir import After, Expr, Field, If, InForce, Literal, Local, Operator, Variable
from rulewright.lang.modules import Moment, Signature
from rulewright.lang.scope import Scope, coerce, op, unify
from rulewright.lang.spec import Ruling
from rulewright.lang.syntax import hyphenated
from rulewright.lang.types import (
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
    is_finite,
    optional,
    tuple_of,
)

MAX_NUMBER = 2**63

_ON_NUMBERS: dict[type[ast.AST], Operator] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "div", ast.Mod: "mod"
}  # fmt: skip
_ON_SETS: dict[type[ast.AST], Operator] = {
    ast.BitOr: "union",
    ast.BitAnd: "intersection",
    ast.Sub: "difference",
}
_ON_MULTISETS: dict[type[ast.AST], Operator] = {ast.Add: "merge", ast.Sub: "remove"}
_ORDER: dict[type[ast.AST], Operator] = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


def expect(scope: Scope, node: ast.expr, type: Type) -> Expr:
    return coerce(infer(scope, node, type), type)


def infer(scope: Scope, node: ast.expr, hint: Type | None = None) -> Expr:
    """The typed form of an expression. The hint gives a type to what has none of its own, such as `None`."""
    expr = _infer(scope, node, hint)
    if isinstance(expr.type, OptionType) and expr in scope.present:
        item = expr.type.item
        return op(expr.span, item, "or_else", expr, op(expr.span, item, "blank"))
    return expr


def condition(scope: Scope, node: ast.expr) -> Expr:
    """An expression used as a test. As in Python, a collection is true when it has an item."""
    expr = _logic(scope, node) if isinstance(node, ast.BoolOp) else infer(scope, node, BOOL)
    if isinstance(expr.type, SetType | MultisetType):
        return op(expr.span, BOOL, "nonempty", expr)
    if expr.type != BOOL:
        hint = (
            "Write `... is not None`." if isinstance(expr.type, OptionType) else "Compare it with something."
        )
        raise scope.mistake(node, f"{expr.type} is not a condition", hint)
    return expr


def finite(scope: Scope, node: ast.AST, type: Type) -> Type:
    if not is_finite(type):
        hint = "Use an Enum, an Index, a Grid, bool, or a Record of these."
        raise scope.mistake(node, f"items and keys must come from a finite type, which {type} is not", hint)
    return type


def wanted(hint: Type | None) -> Type | None:
    """The hint for a value that is plainly not None."""
    return hint.item if isinstance(hint, OptionType) else hint


def _infer(scope: Scope, node: ast.expr, hint: Type | None) -> Expr:
    span = scope.span(node)
    match node:
        case ast.Constant(bool(value)):
            return Literal(span, BOOL, value)
        case ast.Constant(int(value)):
            if value >= MAX_NUMBER:
                raise scope.mistake(node, "this number is too large", "Numbers in a spec stay below 2**63.")
            return Literal(span, INT, value)
        case ast.Constant(None):
            if isinstance(hint, OptionType):
                return op(span, hint, "blank")
            raise scope.mistake(node, "None does not fit here", "Declare the type as `T | None`.")
        case ast.Constant():
            raise scope.mistake(node, "a spec has no strings or fractions", "Use an Enum, or whole numbers.")
        case ast.Name():
            return _name(scope, node)
        case ast.NamedExpr(target, value):
            named = _infer(scope, value, None)
            scope.define(target, named)
            return named
        case ast.Attribute():
            return _attribute(scope, node)
        case ast.Subscript():
            return _subscript(scope, node)
        case ast.UnaryOp(ast.Not(), operand):
            return op(span, BOOL, "not", condition(scope, operand))
        case ast.UnaryOp(ast.USub(), operand):
            number = expect(scope, operand, INT)
            if isinstance(number, Literal):
                return Literal(span, INT, -number.value)
            return op(span, INT, "sub", Literal(span, INT, 0), number)
        case ast.BoolOp():
            return _logic(scope, node)
        case ast.BinOp():
            return _arithmetic(scope, node, wanted(hint))
        case ast.Compare(first, operators, others):
            pairs = zip(operators, pairwise([first, *others]), strict=True)
            parts = [_comparison(scope, operator, left, right) for operator, (left, right) in pairs]
            return replace(parts[0], span=span) if len(parts) == 1 else op(span, BOOL, "and", *parts)
        case ast.IfExp():
            return _choice(scope, node, hint)
        case ast.Tuple(items) | ast.List(items):
            return _tuple(scope, node, items, wanted(hint))
        case ast.Set(items):
            members = alike(scope, items, hint.item if isinstance(hint := wanted(hint), SetType) else None)
            return op(span, SetType(finite(scope, node, members[0].type)), "set", *members)
        case ast.Dict():
            return _dict(scope, node, wanted(hint))
        case ast.SetComp():
            generator = ast.copy_location(ast.GeneratorExp(node.elt, node.generators), node)
            return comprehensions.collection(scope, generator, SetType, wanted(hint))
        case ast.DictComp():
            return comprehensions.mapping(scope, node, wanted(hint))
        case ast.Call():
            return calls.call(scope, node, hint)
    hint_text = "Use a comprehension in braces, or inside any, all, sum, min, max, next or Multiset."
    raise scope.mistake(node, "this expression is not part of the spec language", hint_text)


def alike(scope: Scope, nodes: Sequence[ast.expr], type: Type | None) -> list[Expr]:
    """Expressions that all have the given type or, failing that, the first one's."""
    first = expect(scope, nodes[0], type) if type else infer(scope, nodes[0])
    return [first, *(expect(scope, node, first.type) for node in nodes[1:])]


def _name(scope: Scope, node: ast.Name) -> Expr:
    meaning = scope.lookup(node)
    if isinstance(meaning, Expr):
        # What `:=` names keeps its own place in the text, for it is one formula however often it is used.
        is_alias = node.id in scope.names and not isinstance(meaning, Local)
        return meaning if is_alias else replace(meaning, span=scope.span(node))
    if isinstance(meaning, Signature):
        hint = f"Call it: `{node.id}(...)`."
    elif isinstance(meaning, EnumType | IndexType | GridType):
        hint = f"For the set of all its values, write `set({node.id})`."
    else:
        hint = f"Name a part of it, as in `{node.id}.name`."
    raise scope.mistake(node, f"'{node.id}' is not a value", hint)


def _attribute(scope: Scope, node: ast.Attribute) -> Expr:
    span, name = scope.span(node), node.attr

    def missing(what: str, known: Sequence[str]) -> Exception:
        return scope.mistake(node, f"{what} has no '{name}'", nearest(name, known))

    match scope.lookup(node.value) if isinstance(node.value, ast.Name) else None:
        case Moment(variables, is_after):
            if name not in variables:
                raise missing("the state", list(variables))
            variable = Variable(span, variables[name].type, name)
            return After(span, variable.type, variable) if is_after else variable
        case EnumType() as enum:
            if name not in enum.members:
                raise missing(enum.name, enum.members)
            return Literal(span, enum, enum.members.index(name))
        case Ruling() as ruling:
            if hyphenated(name) not in ruling.readings:
                raise missing(f"the ruling {ruling.id}", [each.replace("-", "_") for each in ruling.readings])
            return InForce(span, BOOL, ruling.id, hyphenated(name))
    owner = infer(scope, node.value)
    match owner.type:
        case RecordType(names=names, items=items):
            if name not in names:
                raise missing(str(owner.type), names)
            return Field(span, items[names.index(name)], owner, names.index(name))
        case GridType():
            if name not in ("row", "column"):
                raise missing("a cell", ["row", "column"])
            return op(span, INT, "row" if name == "row" else "column", owner)
        case OptionType(item):
            coerce(owner, item)
    raise scope.mistake(node, f"{owner.type} has no '{name}'", "Only records and cells have fields.")


def _subscript(scope: Scope, node: ast.Subscript) -> Expr:
    owner = infer(scope, node.value)
    match owner.type:
        case MapType(key, item, partial=False):
            return op(scope.span(node), item, "get", owner, expect(scope, node.slice, key))
        case MapType():
            raise scope.mistake(node, "this dict may lack the key", "Write `.get(key)`, which may be None.")
        case RecordType(name="", items=items):
            position = scope.constant(expect(scope, node.slice, INT))
            if position is None or not 0 <= position < len(items):
                hint = "To look a value up by a key, use a dict."
                raise scope.mistake(node.slice, f"this must be a constant from 0 to {len(items) - 1}", hint)
            return Field(scope.span(node), items[position], owner, position)
        case OptionType(item):
            coerce(owner, item)
    raise scope.mistake(node, f"{owner.type} has no keys", "Only dicts and tuples take `[...]`.")


def _logic(scope: Scope, node: ast.BoolOp) -> Expr:
    is_and = isinstance(node.op, ast.And)
    parts: list[Expr] = []
    for value in node.values:
        parts.append(condition(scope, value))
        scope = scope.given(parts[-1], is_and)
    return op(scope.span(node), BOOL, "and" if is_and else "or", *parts)


def _arithmetic(scope: Scope, node: ast.BinOp, hint: Type | None) -> Expr:
    left = infer(scope, node.left, hint if isinstance(hint, SetType | MultisetType) else None)
    if isinstance(left.type, SetType):
        table, advice = _ON_SETS, "Sets have |, & and -."
    elif isinstance(left.type, MultisetType):
        table, advice = _ON_MULTISETS, "Multisets have + and -."
    else:
        table, advice, left = _ON_NUMBERS, "Numbers have +, -, *, // and %.", coerce(left, INT)
    if (operator := table.get(type(node.op))) is None:
        raise scope.mistake(node, f"this operator does not work on {left.type}", advice)
    right = expect(scope, node.right, left.type)
    if operator in ("div", "mod") and (scope.constant(right) or 0) <= 0:
        advice = "That rules out division by zero. To count round the table, write `Seat(number)`."
        raise scope.mistake(node.right, "the divisor must be a positive constant", advice)
    return op(scope.span(node), INT if left.type == INT else left.type, operator, left, right)


def _comparison(scope: Scope, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> Expr:
    end = scope.span(right)
    span = replace(scope.span(left), end_line=end.end_line, end_column=end.end_column)
    if isinstance(operator, ast.In | ast.NotIn):
        found = replace(_membership(scope, left, right), span=span)
        return found if isinstance(operator, ast.In) else op(span, BOOL, "not", found)
    if isinstance(right, ast.Constant) and right.value is None and type(operator) not in _ORDER:
        option = _infer(scope, left, None)
        if not isinstance(option.type, OptionType):
            raise scope.mistake(left, f"{option.type} is never None", "Drop the test, or declare `T | None`.")
        present = op(span, BOOL, "is_some", option)
        return present if isinstance(operator, ast.IsNot | ast.NotEq) else op(span, BOOL, "not", present)
    if isinstance(operator, ast.Is | ast.IsNot):
        raise scope.mistake(right, "`is` compares with None only", "Write `==` or `!=`.")
    first = infer(scope, left)
    if isinstance(operator, ast.Eq | ast.NotEq):
        sides = unify(first, infer(scope, right, first.type))
        return op(span, BOOL, "eq" if isinstance(operator, ast.Eq) else "ne", *sides)
    if isinstance(first.type, SetType):
        if not isinstance(operator, ast.LtE | ast.GtE):
            raise scope.mistake(
                right, "sets are compared with <=, >=, == and !=", "Write `a <= b and a != b`."
            )
        second = expect(scope, right, first.type)
        return op(
            span, BOOL, "subset", *((first, second) if isinstance(operator, ast.LtE) else (second, first))
        )
    return op(span, BOOL, _ORDER[type(operator)], coerce(first, INT), expect(scope, right, INT))


def _membership(scope: Scope, left: ast.expr, right: ast.expr) -> Expr:
    collection = infer(scope, right)
    span = collection.span
    match collection.type:
        case SetType(item):
            return op(span, BOOL, "contains", collection, expect(scope, left, item))
        case MultisetType(item):
            copies = op(span, INT, "count", collection, expect(scope, left, item))
            return op(span, BOOL, "gt", copies, Literal(span, INT, 0))
        case RecordType(name="", items=items):
            sought = infer(scope, left, items[0])
            fields = [Field(span, item, collection, position) for position, item in enumerate(items)]
            return op(span, BOOL, "or", *(op(span, BOOL, "eq", *unify(sought, each)) for each in fields))
    raise scope.mistake(
        right, f"`in` cannot look into {collection.type}", "It takes a set, multiset or tuple."
    )


def _choice(scope: Scope, node: ast.IfExp, hint: Type | None) -> Expr:
    test = condition(scope, node.test)
    branches = [(scope.given(test), node.body), (scope.given(test, False), node.orelse)]
    if hint is None:
        values = [
            each for each in branches if not (isinstance(each[1], ast.Constant) and each[1].value is None)
        ]
        if len(values) == 1:
            hint = optional(infer(values[0][0].inner(), values[0][1]).type)
    yes = infer(*branches[0], hint)
    yes, no = unify(yes, infer(*branches[1], hint or yes.type))
    return If(scope.span(node), yes.type, test, yes, no)


def _tuple(scope: Scope, node: ast.expr, nodes: list[ast.expr], hint: Type | None) -> Expr:
    if not nodes:
        raise scope.mistake(
            node, "a tuple needs an item", "For an empty collection write `set()` or `Multiset()`."
        )
    if isinstance(hint, RecordType) and not hint.name and len(hint.items) == len(nodes):
        items = [expect(scope, each, type) for each, type in zip(nodes, hint.items, strict=True)]
    else:
        items = [infer(scope, each) for each in nodes]
    span = scope.span(node)
    return op(span, tuple_of(span, *(item.type for item in items)), "record", *items)


def _dict(scope: Scope, node: ast.Dict, hint: Type | None) -> Expr:
    advice = "Write a comprehension, as in `{seat: 0 for seat in Seat}`."
    nodes = [key for key in node.keys if key is not None]
    if not nodes or len(nodes) < len(node.keys):
        raise scope.mistake(node, "a dict has a value for every key of its type", advice)
    known = hint if isinstance(hint, MapType) and not hint.partial else None
    keys = alike(scope, nodes, known and known.key)
    values = alike(scope, node.values, known and known.item)
    match key_type := keys[0].type:
        case EnumType(members=members):
            size: int | None = len(members)
        case IndexType(count=count):
            size = scope.constant(count)
        case _:
            size = None
    by_position = {
        key.value: value for key, value in zip(keys, values, strict=True) if isinstance(key, Literal)
    }
    if not size == len(keys) == len(by_position):
        raise scope.mistake(node, f"a dict written out must name each value of {key_type} once", advice)
    ordered = [by_position[position] for position in sorted(by_position)]
    return op(scope.span(node), MapType(key_type, values[0].type), "map", *ordered)
