"""A `match` as a chain of `if`s."""

import ast
from copy import deepcopy
from typing import TypeVar

from rulewright.frontend.inference import infer
from rulewright.frontend.scope import Scope
from rulewright.ir.nodes import Literal
from rulewright.ir.types import BOOL, INT, EnumType, OptionType, RecordType, Type, required

_Node = TypeVar("_Node", bound=ast.AST)


def as_ifs(scope: Scope, match: ast.Match) -> list[ast.stmt]:
    """Or else, if the subject is worth a name, as that name and the same `match` of it."""
    if not isinstance(match.subject, ast.Tuple) and any(
        isinstance(each, ast.Call) for each in ast.walk(match.subject)
    ):
        name = _at(match.subject, ast.Name(f"the subject at line {match.lineno}", ast.Store()))
        return [
            _at(match.subject, ast.Assign([name], match.subject)),
            _at(match, ast.Match(name, match.cases)),
        ]
    chain: list[ast.stmt] = []
    is_complete = _names_every_value(scope, match)
    for case in reversed(match.cases):
        captured: dict[str, ast.expr] = {}
        tests = _tests(scope, case.pattern, match.subject, captured)
        if taken := captured.keys() & {*scope.names, *_bound_within(case)}:
            raise scope.mistake(
                case.pattern,
                f"'{min(taken)}' already has a value",
                "Choose a new name. To compare, write `case _ if ...`.",
            )
        renamed = _Substitution(captured).visit(deepcopy(case)) if captured else case
        tests += [renamed.guard] if renamed.guard else []
        if not tests and case is not match.cases[-1]:
            raise scope.mistake(
                case.pattern, "this takes every value, so no later case is reached", "Put it last."
            )
        if not tests or (is_complete and case is match.cases[-1]):
            chain = renamed.body
        else:
            chain = [_at(case.pattern, ast.If(_joined(case.pattern, ast.And(), tests), renamed.body, chain))]
    return chain


def _tests(
    scope: Scope, pattern: ast.pattern, subject: ast.expr, captured: dict[str, ast.expr]
) -> list[ast.expr]:
    def compared(operator: ast.cmpop, value: ast.expr) -> list[ast.expr]:
        return [_at(pattern, ast.Compare(_at(pattern, deepcopy(subject)), [operator], [value]))]

    def of_parts(patterns: list[ast.pattern], parts: list[ast.expr]) -> list[ast.expr]:
        is_there = compared(ast.IsNot(), _at(pattern, ast.Constant(None))) if is_optional else []
        return is_there + [
            test for pair in zip(patterns, parts, strict=True) for test in _tests(scope, *pair, captured)
        ]

    match pattern:
        case ast.MatchValue(value):
            return compared(ast.Eq(), value)
        case ast.MatchSingleton(value):
            return compared(ast.Is() if value is None else ast.Eq(), _at(pattern, ast.Constant(value)))
        case ast.MatchAs(inner, name):
            captured |= {name: subject} if name else {}
            return _tests(scope, inner, subject, captured) if inner else []
        case ast.MatchOr(patterns):
            own: dict[str, ast.expr] = {}
            cases = [
                _tests(scope, each, subject, own) or [_at(each, ast.Constant(True))] for each in patterns
            ]
            if own:
                raise scope.mistake(pattern, "a pattern with `|` cannot give names", "Write a case for each.")
            return [_joined(pattern, ast.Or(), [_joined(pattern, ast.And(), each) for each in cases])]
    type = _type_of(scope, subject)
    is_optional = isinstance(type, OptionType)
    match pattern, required(type):
        case ast.MatchSequence(patterns), RecordType(name="", items=items) if len(patterns) == len(items):
            if isinstance(subject, ast.Tuple):
                return of_parts(patterns, subject.elts)
            indexes = (_at(pattern, ast.Constant(at)) for at in range(len(items)))
            return of_parts(patterns, [_at(pattern, ast.Subscript(subject, each)) for each in indexes])
        case ast.MatchClass(cls, patterns, names, named), RecordType(attributes=fields) as record if (
            scope.meaning(cls) == record and len(patterns) <= len(fields)
        ):
            parts = [
                _at(pattern, ast.Attribute(subject, name)) for name in (*fields[: len(patterns)], *names)
            ]
            return of_parts([*patterns, *named], list(parts))
    hint = "A pattern is a member, a number, None, a name, `_`, a tuple or a Record of patterns, or several with `|`."
    raise scope.mistake(pattern, f"this is no pattern for {type}", hint)


def _type_of(scope: Scope, subject: ast.expr) -> Type:
    """A part of a value that may be None is reached only once that has been tested."""
    match subject:
        case ast.Attribute(whole, name) if not isinstance(whole, ast.Name) or whole.id in scope.names:
            if (
                isinstance(record := required(_type_of(scope, whole)), RecordType)
                and name in record.attributes
            ):
                return record.items[record.attributes.index(name)]
        case ast.Subscript(whole, ast.Constant(int(position))):
            if isinstance(record := required(_type_of(scope, whole)), RecordType) and not record.name:
                return record.items[position % len(record.items)]
    return infer(scope.inner(), subject).type


def _names_every_value(scope: Scope, match: ast.Match) -> bool:
    """Then the last case needs no test, and a definition no `return` after it."""
    type = _type_of(scope, match.subject)
    item, named = required(type), set[int | None]()
    count = len(item.members) if isinstance(item, EnumType) else 2 if item == BOOL else 1
    for pattern in (case.pattern for case in match.cases if not case.guard):
        for each in pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]:
            if isinstance(each, ast.MatchSingleton):
                named.add(each.value)
            elif _takes_all(each):
                named.update(range(count))
            elif (
                isinstance(each, ast.MatchValue)
                and isinstance(value := infer(scope, each.value), Literal)
                and value.type == item != INT
            ):
                named.add(value.value)
    return not match.cases[-1].guard and named == {*range(count), *([None] if item != type else [])}


def _takes_all(pattern: ast.pattern) -> bool:
    """Of a tuple or a record: whether it only gives names to the parts."""
    parts = [*getattr(pattern, "patterns", ()), *getattr(pattern, "kwd_patterns", ())]
    is_taken_apart = isinstance(pattern, ast.MatchClass | ast.MatchSequence)
    return is_taken_apart and all(isinstance(each, ast.MatchAs) and not each.pattern for each in parts)


def _bound_within(case: ast.match_case) -> set[str]:
    nodes = [node for part in (case.guard, *case.body) if part for node in ast.walk(part)]
    stored = {
        node.id
        for node in nodes
        if isinstance(node, ast.Name) and isinstance(getattr(node, "ctx", None), ast.Store)
    }
    return (
        stored
        | {node.arg for node in nodes if isinstance(node, ast.arg)}
        | {node.name for node in nodes if isinstance(node, ast.MatchAs) and node.name}
    )


class _Substitution(ast.NodeTransformer):
    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return _at(node, deepcopy(self._values[node.id])) if node.id in self._values else node


def _joined(pattern: ast.pattern, operator: ast.boolop, tests: list[ast.expr]) -> ast.expr:
    return tests[0] if len(tests) == 1 else _at(pattern, ast.BoolOp(operator, tests))


def _at(place: ast.AST, node: _Node) -> _Node:
    return ast.copy_location(node, place)
