"""The type checker for the bodies of definitions, effects and actions."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from rulewright.frontend import calls, lists, sequences
from rulewright.frontend.annotations import annotation
from rulewright.frontend.clauses import clause_of
from rulewright.frontend.conversions import coerce, items_of, unify
from rulewright.frontend.inference import condition, expect, fitted, infer
from rulewright.frontend.modules import Moment, reporting
from rulewright.frontend.patterns import as_ifs
from rulewright.frontend.scope import Scope
from rulewright.frontend.syntax import assigned_names, outside_name, without_text
from rulewright.ir.nodes import (
    Assign,
    Bind,
    Do,
    Each,
    Expr,
    If,
    Let,
    Local,
    Show,
    Statement,
    Variable,
    When,
    op,
)
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.spec import Guard
from rulewright.ir.types import INT, ListType, MapType, RecordType, SetType, Type
from rulewright.support.errors import nearest

_HEAD_WORDS = ("require", "odds", "conceal")


def value_body(
    scope: Scope, owner: ast.AST, statements: Sequence[ast.stmt], result: Type, *following: Sequence[ast.stmt]
) -> Expr:
    """The body of a definition as one expression: names, `if`s, and a `return` on every path.

    If no statement returns, it goes on with those that are `following`, the innermost first.
    """
    if not (statements := without_text(statements)):
        if following:
            return value_body(scope, owner, following[0], result, *following[1:])
        raise scope.mistake(
            owner, "a path through this has no `return`", f"End each path by returning {result}."
        )
    first, *rest = statements
    if rest and _returns([first]):
        raise scope.mistake(rest[0], "this can never be reached", "Remove it, or the `return` before it.")
    match first:
        case ast.Return(value):
            if value is None:
                raise scope.mistake(first, "this returns nothing", f"Return a value of type {result}.")
            return fitted(scope, value, result)
        case ast.Match():
            return value_body(scope, owner, as_ifs(scope, first), result, rest, *following)
        case ast.If(test, body, orelse):
            holds = condition(scope, test)
            yes, no = unify(
                *(
                    value_body(
                        scope.given(holds, branch is body).inner(), owner, branch, result, rest, *following
                    )
                    for branch in (body, orelse)
                )
            )
            return If(holds.span, yes.type, holds, yes, no)
        case ast.For():
            hint = "Write a comprehension, or `reduce` for a value that grows from item to item."
            raise scope.mistake(first, "only an effect has a `for` statement", hint)
    if binding := _binding(scope, first):
        then = value_body(scope, owner, rest, result, *following)
        return Let(binding.span, then.type, binding.name, binding.value, then)
    hint = "A definition holds `name = value`, `if` and `return`. A function that changes the state returns None."
    raise scope.mistake(first, "a function with a value can have no effect", hint)


def _returns(statements: Sequence[ast.stmt]) -> bool:
    """Whether every path through the statements meets a `return`."""
    return any(
        isinstance(each, ast.Return)
        or (isinstance(each, ast.If) and _returns(each.body) and _returns(each.orelse))
        for each in statements
    )


def effect_body(
    scope: Scope, statements: Sequence[ast.stmt], mistakes: list[Diagnostic]
) -> tuple[Statement, ...]:
    body: list[Statement] = []
    for statement in without_text(statements):
        with _going_on_after(scope, statement, mistakes):
            match statement:
                case ast.Assign([ast.Attribute() | ast.Subscript() as target], value):
                    _next_value(scope, scope.span(statement), target, value, body)
                case ast.Assign(targets, value) if scope.is_second and (pairs := _several(targets, value)):
                    for place, each in pairs:
                        _next_value(scope, scope.span(statement), place, each, body)
                case ast.Match():
                    body += effect_body(scope.inner(), as_ifs(scope, statement), mistakes)
                case ast.For():
                    body += _loop(scope, statement, mistakes)
                case ast.Expr(ast.Call() as call) if scope.module.builtin(call) == "show":
                    body += _shown(scope, call)
                case _:
                    body.append(_binding(scope, statement) or _effect(scope, statement, mistakes))
    return tuple(body)


def _several(targets: Sequence[ast.expr], value: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """`after.a = after.b = 0` and `after.a, after.b = 1, 2` as a pair for each target. Empty if names are made."""
    match targets, value:
        case [ast.Tuple(places)], ast.Tuple(values) if len(places) == len(values):
            pairs = list(zip(places, values, strict=True))
        case _:
            pairs = [(each, value) for each in targets]
    return pairs if all(isinstance(each, ast.Attribute | ast.Subscript) for each, _ in pairs) else []


def _loop(scope: Scope, loop: ast.For, mistakes: list[Diagnostic]) -> Iterator[Statement]:
    span = scope.span(loop.iter)
    clause, item = clause_of(scope.inner(), loop.iter, loop.target)
    if not isinstance(clause.source.type, SetType):
        clause, item = clause_of(
            scope, loop.iter, loop.target, sequences.listed(scope.inner(), loop.iter, None)
        )
    if clause.whole:
        yield Bind(span.start, *clause.whole)
    inner = scope.inner().given(clause.where)
    inner.define(loop.target, item)
    yield Each(
        span,
        clause.item,
        clause.source,
        (When(span.start, clause.where, effect_body(inner, loop.body, mistakes), ()),),
    )


def _shown(scope: Scope, call: ast.Call) -> Iterator[Show]:
    scope.meaning(call.func)
    span, things = scope.span(call), {each.arg: each.value for each in call.keywords if each.arg}
    to = things.pop("to", None)
    if call.args or not things:
        raise scope.mistake(
            call, "what is shown needs a name", "Write `show(card=now.hand[target], to=by)`, say."
        )
    players = scope.module.players()
    audience = infer(scope, to, SetType(players)) if to else op(span.start, SetType(players), "every")
    if not isinstance(audience.type, SetType):
        audience = op(span.start, SetType(players), "set", coerce(audience, players))
    for name, node in things.items():
        yield Show(span, outside_name(name), infer(scope, node), coerce(audience, SetType(players)))


@contextmanager
def _going_on_after(scope: Scope, statement: ast.stmt, mistakes: list[Diagnostic]) -> Iterator[None]:
    """Note a mistake in one statement, and blame nothing that uses a name which it should have made."""
    with reporting(mistakes):
        yield
        return
    for name in assigned_names(statement):
        scope.names.setdefault(name, None)


@dataclass
class ActionBody:
    #: They do not know their rules yet.
    guards: list[Guard] = field(default_factory=list)
    concealed: list[str] = field(default_factory=list)
    odds: Expr | None = None
    effect: tuple[Statement, ...] = ()


def action_body(
    scope: Scope, arguments: Sequence[Local], statements: Sequence[ast.stmt], mistakes: list[Diagnostic]
) -> ActionBody:
    """The guards and odds with which an action begins, and the effect that follows them."""
    words = [scope.module.builtin(each.value) if isinstance(each, ast.Expr) else None for each in statements]
    head = max((position + 1 for position, word in enumerate(words) if word in _HEAD_WORDS), default=0)
    body = ActionBody()
    for statement, word in zip(statements[:head], words, strict=False):
        with _going_on_after(scope, statement, mistakes):
            match statement:
                case ast.Expr(ast.Call() as call) if word == "require":
                    given = scope.module.arguments(call, ["condition"], ["openly"])
                    if "openly" in given:
                        scope.module.needs_second(given["openly"], "`openly`")
                    guard = condition(scope, given["condition"])
                    is_open = scope.module.literal(given.get("openly"), False, "True or False")
                    body.guards.append(Guard("", guard, scope.span(statement), is_open))
                    scope = scope.given(guard)
                case ast.Expr(ast.Call() as call) if word == "conceal":
                    scope.meaning(call.func)
                    named_arguments = list(map(scope.meaning, call.args))
                    if (
                        call.keywords
                        or not call.args
                        or not all(each in arguments for each in named_arguments)
                    ):
                        raise scope.mistake(
                            call, "only arguments of the move can be concealed", "Write `conceal(card)`, say."
                        )
                    body.concealed += (each.name for each in arguments if each in named_arguments)
                case ast.Expr(ast.Call() as call) if word == "odds" and body.odds is None:
                    body.odds = expect(scope, scope.module.arguments(call, ["weight"])["weight"], INT)
                case _ if named := _named_value(scope, statement):
                    # Each guard stands alone, so here a name is a mere abbreviation.
                    scope.define(*named)
                case ast.If():
                    hint = "For a conditional guard, write `require(not condition or ...)`."
                    raise scope.mistake(statement, "an `if` cannot stand before a guard", hint)
                case _:
                    hint = "Begin an action with its `require`s and, for chance, one `odds`."
                    raise scope.mistake(statement, "this cannot stand before a guard", hint)
    body.effect = effect_body(scope, statements[head:], mistakes)
    return body


def _named_value(scope: Scope, statement: ast.stmt) -> tuple[ast.expr, Expr] | None:
    match statement:
        case ast.Assign([ast.Name() | ast.Tuple() as target], node):
            return target, infer(scope, node)
        case ast.AnnAssign(ast.Name() as target, declared, ast.expr() as node):
            return target, fitted(scope, node, annotation(scope, declared))
        case ast.Assign([_, _, *_]) | ast.AnnAssign():
            raise scope.mistake(statement, "expected one name and its value", "Write `name = value`.")
    return None


def _binding(scope: Scope, statement: ast.stmt) -> Bind | None:
    if (named := _named_value(scope, statement)) is None:
        return None
    target, value = named
    local = scope.new_local(target, target.id if isinstance(target, ast.Name) else "items", value.type)
    scope.define(target, local)
    scope.values[local.name] = value
    return Bind(scope.span(statement), local.name, value)


def _effect(scope: Scope, statement: ast.stmt, mistakes: list[Diagnostic]) -> Statement:
    span = scope.span(statement)
    match statement:
        case ast.If(test, body, orelse):
            holds = condition(scope, test)
            yes = effect_body(scope.given(holds).inner(), body, mistakes)
            no = effect_body(scope.given(holds, False).inner(), orelse, mistakes)
            return When(holds.span, holds, yes, no)
        case ast.Return():
            hint = "Put what follows under `else`. To forbid a move, use `require(...)`."
            raise scope.mistake(statement, "an effect has no `return`", hint)
        case ast.Expr(ast.Call() as call):
            word = scope.module.builtin(call)
            if word in _HEAD_WORDS:
                hint = "For a conditional guard, write `require(not condition or ...)`."
                raise scope.mistake(
                    call, f"`{word}` stands at the start of an action, outside any `if`", hint
                )
            node = scope.module.arguments(call, ["effect"])["effect"] if word == "then" else call
            if called := calls.effect_called(scope, node):
                return Do(span, *called, later=word == "then")
            infer(scope, node)
    hint = (
        "An effect holds `after.x = value`, `name = value`, `if`, calls of effects, and `then(effect(...))`."
    )
    raise scope.mistake(statement, "this has no place in an effect", hint)


def _next_value(scope: Scope, span: Span, target: ast.expr, value: ast.expr, body: list[Statement]) -> None:
    """`after.x[key].field = value` says that x is as it is now, except in that one place.

    Such a line joins the one before it, if that is about the same variable.
    """
    path: list[ast.Subscript | ast.Attribute] = []
    while isinstance(target, ast.Subscript | ast.Attribute):
        path.insert(0, target)
        target = target.value
    moment = scope.meaning(target)
    if not (isinstance(moment, Moment) and moment.is_after and isinstance(path[0], ast.Attribute)):
        hint = "Say what holds after the step, as in `after.money[seat] = now.money[seat] + 1`."
        raise scope.mistake(path[-1], "mutation is not part of the spec language", hint)
    if (written := path[0].attr) not in moment.variables:
        raise scope.mistake(path[0], f"the state has no '{written}'", nearest(written, moment.variables))
    name = moment.variables[written].name

    def changed(present: Expr, steps: Sequence[ast.Subscript | ast.Attribute]) -> Expr:
        if not steps:
            return expect(scope, value, present.type)
        match steps[0], present.type:
            case ast.Subscript(slice=index), MapType(key_type, item):
                key = expect(scope, index, key_type)
                part = changed(op(present.span, item, "get", present, key), steps[1:])
                return op(span, present.type, "put", present, key, part)
            case ast.Subscript(slice=index), ListType(item=item) if not isinstance(index, ast.Slice):
                position = expect(scope, index, INT)
                part = changed(
                    replace(lists.item_at(scope, present.span, present, position), type=item), steps[1:]
                )
                return lists.replaced(scope, span, present, position, part)
            case ast.Attribute(attr=field_name), RecordType(attributes=names, items=items) if (
                field_name in names
            ):
                parts, at = items_of(present), names.index(field_name)
                parts[at] = changed(replace(parts[at], type=items[at]), steps[1:])
                return op(span, present.type, "record", *parts)
        raise scope.mistake(steps[0], f"{present.type} has no such part", "Give the whole of it a new value.")

    start: Expr = Variable(scope.span(path[0]), moment.variables[written].type, name)
    match body[-1:]:
        case [Assign(variable=variable) as earlier] if variable == name and path[1:]:
            body.pop()
            start, span = (
                replace(earlier.value, type=start.type),
                replace(span, line=earlier.span.line, column=earlier.span.column),
            )
    assign = Assign(span, name, changed(start, path[1:]))
    scope.meter.admit(assign)
    body.append(assign)
