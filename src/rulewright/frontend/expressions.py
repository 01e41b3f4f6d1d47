"""The type checker for expressions. Calls, comparisons, comprehensions and displays have files of their own."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from rulewright import spec as vocabulary
from rulewright.frontend import calls, comparisons, comprehensions, displays, lists, sequences
from rulewright.frontend.conversions import coerce, items_of, narrowed, unify
from rulewright.frontend.inference import condition, declared, expect, infer, logic, matching, wanted
from rulewright.frontend.modules import Builtin, Module, Moment, Signature, StateClass
from rulewright.frontend.scope import Scope
from rulewright.frontend.syntax import NUMBERING, hyphenated
from rulewright.frontend.translations import Translation
from rulewright.ir.nodes import After, Expr, Field, If, InForce, Literal, Local, Operator, Variable, op, walk
from rulewright.ir.spec import Definition, Ruling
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
    optional,
    unbounded,
)
from rulewright.support.errors import nearest

_ON_NUMBERS: dict[type[ast.AST], Operator] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "div", ast.Mod: "mod"
}  # fmt: skip
_ON_SETS: dict[type[ast.AST], Operator] = {
    ast.BitOr: "union",
    ast.BitAnd: "intersection",
    ast.Sub: "difference",
}
_ON_MULTISETS: dict[type[ast.AST], Operator] = {ast.Add: "merge", ast.Sub: "remove"}


def scope_in(module: Module, definitions: dict[str, Definition]) -> Scope:
    return Scope(module, definitions, _check)


def _check(scope: Scope, node: ast.expr, hint: Type | None) -> Expr:
    span = scope.span(node)
    match node:
        case ast.Constant(bool(value)):
            return Literal(span, BOOL, value)
        case ast.Constant(int(value)):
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
            named = declared(scope, value, None)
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
        case ast.UnaryOp(ast.UAdd(), operand):
            return expect(scope, operand, INT)
        case ast.UnaryOp():
            raise scope.mistake(
                node, "`~` is not part of the spec language", "Write `not`, or `set(Type) - ...`."
            )
        case ast.BoolOp():
            return _first_with_an_item(scope, node, hint) or logic(scope, node, is_test=False)
        case ast.BinOp():
            return _arithmetic(scope, node, wanted(hint))
        case ast.Compare():
            return comparisons.comparison(scope, node)
        case ast.IfExp(test, body, orelse):
            holds = condition(scope, test)
            yes, no = matching((scope.given(holds), body), (scope.given(holds, False), orelse), hint)
            return If(span, yes.type, holds, yes, no)
        case ast.Tuple() | ast.List():
            return displays.tuple_display(scope, node, wanted(hint))
        case ast.Set(items):
            return displays.collection_display(scope, node, items, SetType, wanted(hint))
        case ast.Dict():
            return displays.dict_display(scope, node, wanted(hint))
        case ast.SetComp():
            generator = ast.copy_location(ast.GeneratorExp(node.elt, node.generators), node)
            return comprehensions.collection(scope, generator, SetType, wanted(hint))
        case ast.DictComp():
            return comprehensions.mapping(scope, node, wanted(hint))
        case ast.Call():
            return calls.call(scope, node, hint)
        case ast.ListComp():
            scope.module.needs_second(node, "a list")
            return sequences.listed(scope, node, wanted(hint))
        case ast.Lambda():
            raise scope.mistake(
                node, "a function is not a value", "Give it to `key=`, `reduce`, `closure` or the like."
            )
    advice = "Put it inside any, all, sum, min, max, next or Multiset. In braces it makes a set."
    raise scope.mistake(node, "this is not a value", advice)


def _first_with_an_item(scope: Scope, node: ast.BoolOp, hint: Type | None) -> Expr | None:
    """`a or b` of collections, as in `winners or None`."""
    first, *rest = node.values
    if not (scope.is_second and isinstance(node.op, ast.Or) and hint != BOOL):
        return None
    value = infer(scope.inner(), first, wanted(hint))
    if not isinstance(value.type, SetType | MultisetType | ListType):
        return None
    t = Translation(scope, scope.span(node), items=value)
    other, items = (
        ast.copy_location(ast.BoolOp(node.op, rest), node) if rest[1:] else rest[0],
        t.formula("items"),
    )
    yes, no = unify(items, infer(scope.inner(), other, optional(items.type)))
    return t.giving(If(scope.span(node), yes.type, t.formula("bool(items)"), yes, no))


def _name(scope: Scope, node: ast.Name) -> Expr:
    meaning = scope.lookup(node)
    if isinstance(meaning, Expr):
        # What `:=` names keeps its own place in the text, for it is one formula however often it is used.
        is_alias = node.id in scope.names and not isinstance(meaning, Local)
        return meaning if is_alias else replace(meaning, span=scope.span(node))
    if isinstance(meaning, Builtin) and meaning.name in ("ORTHOGONAL", "DIAGONAL"):
        return Translation(scope, scope.span(node)).giving(repr(getattr(vocabulary, meaning.name)))
    if isinstance(meaning, Signature):
        hint = f"Call it: `{node.id}(...)`."
    elif isinstance(meaning, EnumType | IndexType | GridType):
        hint = f"For the set of all its values, write `set({node.id})`."
    elif meaning == Builtin("dict"):
        hint = "Write a comprehension, as in `{seat: 0 for seat in Seat}`."
    elif isinstance(meaning, Builtin):
        hint = "It is a word of the language. See how the reference uses it."
    else:
        hint = f"Name a part of it, as in `{node.id}.name`."
    raise scope.mistake(node, f"'{node.id}' is not a value", hint)


def _attribute(scope: Scope, node: ast.Attribute) -> Expr:
    span, name = scope.span(node), node.attr

    def missing(what: str, known: Sequence[str]) -> Exception:
        return scope.mistake(node, f"{what} has no '{name}'", nearest(name, known))

    match scope.meaning(node.value):
        case Moment(variables, is_after):
            if name not in variables:
                raise missing("the state", list(variables))
            variable = Variable(span, unbounded(variables[name].type), variables[name].name)
            return After(span, variable.type, variable) if is_after else variable
        case EnumType() as enum:
            if name not in enum.members:
                raise missing(enum.name, enum.members)
            return Literal(span, enum, enum.members.index(name))
        case IndexType(count=count) as index:
            if name != "count":
                raise missing(index.name, ["count"])
            return _size(scope, node, count)
        case GridType(rows=rows, columns=columns) as grid:
            if name not in ("rows", "columns"):
                raise missing(grid.name, ["rows", "columns"])
            return _size(scope, node, rows if name == "rows" else columns)
        case StateClass():
            hint = f"Declare `now = {ast.unparse(node.value)}.now()` at the top of a file, and read `now.{name}`."
            raise scope.mistake(node, "the state's class has no values", hint)
        case Ruling() as ruling:
            if hyphenated(name) not in ruling.readings:
                raise missing(f"the ruling {ruling.id}", [each.replace("-", "_") for each in ruling.readings])
            return InForce(span, BOOL, ruling.id, hyphenated(name))
    owner = infer(scope, node.value)
    match owner.type:
        case RecordType(attributes=names, items=items):
            if name not in names:
                raise missing(str(owner.type), names)
            return Field(span, unbounded(items[names.index(name)]), owner, names.index(name))
        case GridType():
            if name not in ("row", "column"):
                raise missing("a cell", ["row", "column"])
            return op(span, INT, "row" if name == "row" else "column", owner)
        case OptionType(item):
            coerce(owner, item)
        case EnumType(numbers=(_, *_)) if name == "value":
            return coerce(owner, INT)
        case EnumType():
            raise scope.mistake(node, f"a member of {owner.type} has no '{name}'", NUMBERING)
    raise scope.mistake(node, f"{owner.type} has no '{name}'", "Only records and cells have fields.")


def _size(scope: Scope, node: ast.expr, setting: Expr) -> Expr:
    """A setting of a type, such as `Seat.count`, as it stands in a function."""
    if any(isinstance(part, Local) for part in walk(setting)):
        hint = "Declare the number as a constant, and use that both here and in the class."
        raise scope.mistake(node, "this setting is a formula with names of its own", hint)
    return replace(setting, span=scope.span(node))


def _subscript(scope: Scope, node: ast.Subscript) -> Expr:
    owner = _as_a_list(scope, sequences.start_of(scope, node) or infer(scope, node.value), node.slice)
    if isinstance(node.slice, ast.Slice) and not isinstance(owner.type, ListType | OptionType):
        raise scope.mistake(
            node, f"{owner.type} has no slices", "Make a list of it, with `list` or `sorted`."
        )
    match owner.type:
        case ListType() if isinstance(node.slice, ast.Slice):
            return lists.sliced(scope, scope.span(node), owner, node.slice)
        case ListType():
            return lists.item_at(scope, scope.span(node), owner, infer(scope, node.slice))
        case MapType(key, item, partial=False):
            return op(scope.span(node), item, "get", owner, expect(scope, node.slice, key))
        case MapType(key, option):
            entry = op(scope.span(node), option, "get", owner, expect(scope, node.slice, key))
            if entry not in scope.present:
                hint = "Test it with `in` first, or write `.get(key)`, which may be None."
                raise scope.mistake(node, "this dict may lack the key", hint)
            return narrowed(entry)
        case RecordType(name="", items=items):
            position = scope.constant(expect(scope, node.slice, INT))
            if position is None or not -len(items) <= position < len(items):
                hint = (
                    "To look a value up, use a dict over an Enum or an Index, as in"
                    " `{Round.first: 2, Round.second: 4}`. Or write `a if condition else b`."
                    if position is None
                    else "A tuple's items count from 0."
                )
                raise scope.mistake(node.slice, f"this must be a constant from 0 to {len(items) - 1}", hint)
            return Field(scope.span(node), items[position], owner, position % len(items))
        case OptionType(item):
            coerce(owner, item)
    raise scope.mistake(node, f"{owner.type} has no keys", "Only dicts, lists and tuples take `[...]`.")


def _as_a_list(scope: Scope, owner: Expr, index: ast.expr) -> Expr:
    """A tuple whose items have one type, if it is sliced or its index is not constant. Anything else stays."""
    match owner.type:
        case RecordType(name="", items=items) if scope.is_second and len(set(items)) == 1:
            if isinstance(index, ast.Slice) or scope.constant(expect(scope.inner(), index, INT)) is None:
                t = Translation(scope, owner.span, items=owner)
                return t.giving(lists.written_out(t.span, items[0], items_of(t.formula("items"))))
    return owner


def _arithmetic(scope: Scope, node: ast.BinOp, hint: Type | None) -> Expr:
    span = scope.span(node)
    left = infer(scope, node.left, hint if isinstance(hint, SetType | MultisetType | ListType) else None)
    match left.type, node.op:
        case ListType(), ast.Add():
            if not isinstance((more := infer(scope, node.right, left.type)).type, ListType):
                raise scope.mistake(
                    node.right,
                    f"expected a list, but this is {more.type}",
                    "Put one item in square brackets.",
                )
            return lists.joined(scope, span, left, more)
        case RecordType(name=""), ast.Add() if scope.is_second:
            both = ast.Tuple([ast.copy_location(ast.Starred(each), each) for each in (node.left, node.right)])
            return displays.tuple_display(scope, ast.copy_location(both, node), None)
        case MultisetType() | ListType(), ast.Mult():
            return _scaled(scope, node, left, expect(scope, node.right, INT))
        case SetType(), _:
            table, advice = _ON_SETS, "Sets have |, & and -."
        case MultisetType(), _:
            table, advice = _ON_MULTISETS, "Multisets have +, - and *."
        case _:
            table, advice, left = _ON_NUMBERS, "Numbers have +, -, *, // and %.", coerce(left, INT)
    if (operator := table.get(type(node.op))) is None:
        raise scope.mistake(node, f"this operator does not work on {left.type}", advice)
    right = infer(scope, node.right, left.type)
    if operator == "mul" and isinstance(right.type, MultisetType | ListType):
        return _scaled(scope, node, right, left)
    right = coerce(right, left.type)
    if operator in ("div", "mod"):
        if (divisor := scope.constant(right)) is None:
            scope.module.needs_second(node.right, "a divisor that is not constant")
            right = op(right.span.start, INT, "max", right, Literal(right.span.start, INT, 1))
        elif divisor <= 0:
            raise scope.mistake(
                node.right, "the divisor must be positive", "That rules out division by zero."
            )
    return op(span, INT if left.type == INT else left.type, operator, left, right)


def _scaled(scope: Scope, node: ast.BinOp, items: Expr, times: Expr) -> Expr:
    if isinstance(items.type, ListType):
        t = Translation(scope, scope.span(node), items=items, times=times)
        return t.giving("[each for _ in range(times) for each in items]")
    scope.module.needs_second(node, "a multiset times a number")
    return op(scope.span(node), items.type, "scale", items, times)
