"""The type checker for the bodies of definitions, effects and actions."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field

from rulewright.errors import nearest
from rulewright.lang import calls
from rulewright.lang.annotations import annotation
from rulewright.lang.expressions import condition, expect, infer
from rulewright.lang.ir import Assign, Bind, Do, Expr, Field, If, Let, Statement, Variable, When
from rulewright.lang.modules import Moment, Signature
from rulewright.lang.scope import Scope, op
from rulewright.lang.source import Span
from rulewright.lang.types import INT, MapType, RecordType, Type


def value_body(scope: Scope, owner: ast.AST, statements: Sequence[ast.stmt], result: Type) -> Expr:
    """The body of a definition as one expression: names, `if`s, and a `return` on every path."""
    if not statements:
        raise scope.mistake(
            owner, "a path through this has no `return`", f"End each path by returning {result}."
        )
    first, *rest = statements
    span = scope.span(first)
    match first:
        case ast.Return(ast.expr() as value):
            if rest:
                raise scope.mistake(
                    rest[0], "this can never be reached", "Remove it, or the `return` before it."
                )
            return expect(scope, value, result)
        case ast.If(test, body, orelse):
            holds = condition(scope, test)
            yes = value_body(scope.given(holds).inner(), first, body, result)
            no = value_body(scope.given(holds, False).inner(), owner, [*orelse, *rest], result)
            return If(holds.span, result, holds, yes, no)
    if binding := _binding(scope, first):
        return Let(span, result, binding.name, binding.value, value_body(scope, owner, rest, result))
    hint = "A definition holds `name = value`, `if` and `return`. A function that changes the state returns None."
    raise scope.mistake(first, "a function with a value can have no effect", hint)


def effect_body(scope: Scope, statements: Sequence[ast.stmt]) -> tuple[Statement, ...]:
    return tuple(_effect(scope, each) for each in statements if not isinstance(each, ast.Pass))


@dataclass
class ActionBody:
    guards: list[tuple[Expr, Span]] = field(default_factory=list)
    odds: Expr | None = None
    effect: tuple[Statement, ...] = ()


def action_body(scope: Scope, statements: Sequence[ast.stmt]) -> ActionBody:
    """The guards and odds with which an action begins, and the effect that follows them."""
    words = [scope.module.builtin(each.value) if isinstance(each, ast.Expr) else None for each in statements]
    head = max(
        (position + 1 for position, word in enumerate(words) if word in ("require", "odds")), default=0
    )
    body = ActionBody()
    for statement, word in zip(statements[:head], words, strict=False):
        match statement:
            case ast.Expr(ast.Call() as call) if word == "require":
                guard = condition(scope, scope.module.arguments(call, ["condition"])["condition"])
                body.guards.append((guard, scope.span(statement)))
                scope = scope.given(guard)
            case ast.Expr(ast.Call() as call) if word == "odds" and body.odds is None:
                body.odds = expect(scope, scope.module.arguments(call, ["weight"])["weight"], INT)
            case ast.Assign([ast.Name() as target], value):
                # Each guard stands alone, so here a name is a mere abbreviation.
                scope.define(target, infer(scope, value))
            case _:
                hint = "Begin an action with its `require`s and, for chance, one `odds`."
                raise scope.mistake(statement, "this cannot stand before a guard", hint)
    body.effect = effect_body(scope, statements[head:])
    return body


def _binding(scope: Scope, statement: ast.stmt) -> Bind | None:
    match statement:
        case ast.Assign([ast.Name() as target], node):
            value = infer(scope, node)
        case ast.AnnAssign(ast.Name() as target, declared, ast.expr() as node):
            value = expect(scope, node, annotation(scope, declared))
        case _:
            return None
    local = scope.new_local(target, target.id, value.type)
    scope.define(target, local)
    return Bind(scope.span(statement), local.name, value)


def _effect(scope: Scope, statement: ast.stmt) -> Statement:
    span = scope.span(statement)
    if binding := _binding(scope, statement):
        return binding
    match statement:
        case ast.Assign([target], value):
            return _next_value(scope, span, target, value)
        case ast.If(test, body, orelse):
            holds = condition(scope, test)
            yes = effect_body(scope.given(holds).inner(), body)
            return When(holds.span, holds, yes, effect_body(scope.given(holds, False).inner(), orelse))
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


def _next_value(scope: Scope, span: Span, target: ast.expr, value: ast.expr) -> Assign:
    """`after.x[key].field = value` says that x is as it is now, except in that one place."""
    path: list[ast.Subscript | ast.Attribute] = []
    while isinstance(target, ast.Subscript | ast.Attribute):
        path.insert(0, target)
        target = target.value
    moment = scope.lookup(target) if isinstance(target, ast.Name) else None
    if not (isinstance(moment, Moment) and moment.is_after and isinstance(path[0], ast.Attribute)):
        hint = "Say what holds after the step, as in `after.money[seat] = now.money[seat] + 1`."
        raise scope.mistake(path[-1] if path else target, "mutation is not part of the spec language", hint)
    name = path[0].attr
    if name not in moment.variables:
        raise scope.mistake(path[0], f"the state has no '{name}'", nearest(name, moment.variables))

    def changed(present: Expr, steps: Sequence[ast.Subscript | ast.Attribute]) -> Expr:
        if not steps:
            return expect(scope, value, present.type)
        match steps[0], present.type:
            case ast.Subscript(slice=index), MapType(key_type, item):
                key = expect(scope, index, key_type)
                part = changed(op(present.span, item, "get", present, key), steps[1:])
                return op(span, present.type, "put", present, key, part)
            case ast.Attribute(attr=field_name), RecordType(names=names, items=items) if field_name in names:
                parts: list[Expr] = [Field(present.span, item, present, at) for at, item in enumerate(items)]
                parts[names.index(field_name)] = changed(parts[names.index(field_name)], steps[1:])
                return op(span, present.type, "record", *parts)
        raise scope.mistake(steps[0], f"{present.type} has no such part", "Give the whole of it a new value.")

    return Assign(
        span, name, changed(Variable(scope.span(path[0]), moment.variables[name].type, name), path[1:])
    )
