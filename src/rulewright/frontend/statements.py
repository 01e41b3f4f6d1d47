"""The type checker for the bodies of definitions, effects and actions."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from rulewright.frontend import calls
from rulewright.frontend.annotations import annotation
from rulewright.frontend.inference import condition, expect, infer
from rulewright.frontend.modules import Moment, Signature, reporting
from rulewright.frontend.scope import Scope, items_of
from rulewright.frontend.syntax import assigned_names, without_text
from rulewright.ir.nodes import Assign, Bind, Do, Expr, If, Let, Statement, Variable, When, op
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.types import INT, MapType, RecordType, Type
from rulewright.support.errors import nearest


def value_body(scope: Scope, owner: ast.AST, statements: Sequence[ast.stmt], result: Type) -> Expr:
    """The body of a definition as one expression: names, `if`s, and a `return` on every path."""
    if not (statements := without_text(statements)):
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
            return expect(scope, value, result)
        case ast.If(test, body, orelse):
            holds = condition(scope, test)
            yes, no = (
                value_body(
                    scope.given(holds, branch is body).inner(),
                    owner,
                    branch if _returns(branch) else [*branch, *rest],
                    result,
                )
                for branch in (body, orelse)
            )
            return If(holds.span, result, holds, yes, no)
    if binding := _binding(scope, first):
        return Let(binding.span, result, binding.name, binding.value, value_body(scope, owner, rest, result))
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
                case _:
                    body.append(_binding(scope, statement) or _effect(scope, statement, mistakes))
    return tuple(body)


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
    guards: list[tuple[Expr, Span]] = field(default_factory=list)
    odds: Expr | None = None
    effect: tuple[Statement, ...] = ()


def action_body(scope: Scope, statements: Sequence[ast.stmt], mistakes: list[Diagnostic]) -> ActionBody:
    """The guards and odds with which an action begins, and the effect that follows them."""
    words = [scope.module.builtin(each.value) if isinstance(each, ast.Expr) else None for each in statements]
    head = max(
        (position + 1 for position, word in enumerate(words) if word in ("require", "odds")), default=0
    )
    body = ActionBody()
    for statement, word in zip(statements[:head], words, strict=False):
        with _going_on_after(scope, statement, mistakes):
            match statement:
                case ast.Expr(ast.Call() as call) if word == "require":
                    guard = condition(scope, scope.module.arguments(call, ["condition"])["condition"])
                    body.guards.append((guard, scope.span(statement)))
                    scope = scope.given(guard)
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
            return target, expect(scope, node, annotation(scope, declared))
        case ast.Assign([_, _, *_]) | ast.AnnAssign():
            raise scope.mistake(statement, "expected one name and its value", "Write `name = value`.")
    return None


def _binding(scope: Scope, statement: ast.stmt) -> Bind | None:
    if (named := _named_value(scope, statement)) is None:
        return None
    target, value = named
    local = scope.new_local(target, target.id if isinstance(target, ast.Name) else "items", value.type)
    scope.define(target, local)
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
            if word in ("require", "odds"):
                hint = "For a conditional guard, write `require(not condition or ...)`."
                raise scope.mistake(
                    call, f"`{word}` stands at the start of an action, outside any `if`", hint
                )
            node = scope.module.arguments(call, ["effect"])["effect"] if word == "then" else call
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                signature = scope.lookup(node.func)
                if isinstance(signature, Signature) and signature.result is None:
                    return Do(
                        span, signature.name, calls.arguments(scope, node, signature), later=word == "then"
                    )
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
            case ast.Attribute(attr=field_name), RecordType(attributes=names) if field_name in names:
                parts = items_of(present)
                parts[names.index(field_name)] = changed(parts[names.index(field_name)], steps[1:])
                return op(span, present.type, "record", *parts)
        raise scope.mistake(steps[0], f"{present.type} has no such part", "Give the whole of it a new value.")

    start: Expr = Variable(scope.span(path[0]), moment.variables[written].type, name)
    match body[-1:]:
        case [Assign(variable=variable) as earlier] if variable == name and path[1:]:
            body.pop()
            start, span = earlier.value, replace(span, line=earlier.span.line, column=earlier.span.column)
    assign = Assign(span, name, changed(start, path[1:]))
    scope.meter.admit(assign)
    body.append(assign)
