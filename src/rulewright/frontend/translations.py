"""Defining a construct by a formula of the language itself, so that no back end has to know it."""

import ast
from dataclasses import dataclass, replace
from functools import cache

from rulewright.frontend.conversions import coerce, items_of
from rulewright.frontend.inference import condition, expect, infer
from rulewright.frontend.modules import VOCABULARY, Inline, Meaning, Module, Signature
from rulewright.frontend.scope import Binding, Scope
from rulewright.ir import nodes as ir
from rulewright.ir.source import Source, Span
from rulewright.ir.types import SetType, Type


@dataclass(frozen=True)
class _Unwritten(Source):
    """All of a translation stands where the construct begins."""

    at: Span

    def span(self, node: ast.AST) -> Span:
        return self.at


class Translation:
    """Its formulas know the language's words and the names that it is given, and nothing of the spec's."""

    def __init__(self, scope: Scope, span: Span, **names: Meaning) -> None:
        self._written, self.span, self._lets = span, span.start, list[tuple[str, ir.Expr]]()
        source = _Unwritten(span.source.path, span.source.lines, self.span)
        module = Module("", source, ast.Module([], []), scope.module.meaning_of, imports=dict(VOCABULARY))
        self.scope = replace(scope, module=module, names={}, present=frozenset(), assigned=frozenset())
        self.let(**names)

    def let(self, **names: Meaning | str) -> "Translation":
        """A text is a formula, which may use the names before it. Each value is worked out once."""
        for name, given in names.items():
            meaning = self.formula(given) if isinstance(given, str) else given
            if isinstance(meaning, ir.Expr) and not _is_plain(meaning):
                meaning = self.named(name, meaning)
            self.scope.names[name] = Binding(meaning)
        return self

    def named(self, name: str, value: ir.Expr) -> ir.Local:
        local = self.local(name, value.type)
        self._lets.append((local.name, value))
        self.scope.values[local.name] = value
        return local

    def local(self, name: str, type: Type) -> ir.Local:
        return self.scope.new_local(_parsed("0"), f"the {name}", type)

    def formula(self, text: str, type: Type | None = None) -> ir.Expr:
        return expect(self.scope, _parsed(text), type) if type else infer(self.scope, _parsed(text))

    def repeated(self, rounds: Type, goes_on: str, following: str, **carried: ir.Expr) -> "Translation":
        """A loop with at most a round for each value of a type. Then the carried names have their last values."""
        start = self.let(**carried).formula(f"({', '.join(carried)},)")
        so_far = self.local("values so far", start.type)
        self.scope.names.update(zip(carried, map(Binding, items_of(so_far)), strict=True))
        where = condition(self.scope, _parsed(goes_on))
        body = expect(self.scope.given(where), _parsed(following), start.type)
        source = ir.op(self.span, SetType(rounds), "every")
        loop = ir.Fold(
            self.span, start.type, "repeat", self.local("round", rounds), source, where, body, start, so_far
        )
        return self.let(**dict(zip(carried, items_of(self.let(last=loop).formula("last")), strict=True)))

    def giving(self, body: ir.Expr | str, type: Type | None = None) -> ir.Expr:
        value = self.formula(body, type) if isinstance(body, str) else body
        if not self._lets:
            return value if value.span.is_written else replace(value, span=self._written)
        for name, named in reversed(self._lets):
            value = ir.Let(self._written, value.type, name, named, value)
        return value


@cache
def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _is_plain(expr: ir.Expr) -> bool:
    """Whether it costs next to nothing to repeat. Without a name, it is the same formula wherever it is written."""
    if isinstance(expr, ir.Field) or (
        isinstance(expr, ir.Op) and expr.operator in ("get", "record", "as_int")
    ):
        return len(parts := list(ir.children(expr))) <= 2 and all(
            isinstance(it, ir.Expr) and _is_plain(it) for it in parts
        )
    return isinstance(expr, ir.Local | ir.Literal | ir.Variable | ir.ParameterValue)


def function(scope: Scope, node: ast.expr, arity: int) -> Inline:
    """A `lambda`, or the name of a definition."""

    def call(hint: Type | None, *args: ir.Expr) -> ir.Expr:
        match node, scope.meaning(node):
            case _, Signature(name, parameters, result) if result and len(parameters) == arity:
                given = tuple(coerce(arg, each.type) for arg, each in zip(args, parameters, strict=True))
                return ir.Call(scope.span(node), result, name, given)
            case _, Inline() as inline:
                return inline.call(hint, *args)
            case ast.Lambda(ast.arguments([], names, None, [], [], None, []), body), _ if len(names) == arity:
                inner, lets = (
                    scope.inner(),
                    [scope.new_local(it, it.arg, arg.type) for it, arg in zip(names, args, strict=True)],
                )
                inner.names.update((it.arg, Binding(local)) for it, local in zip(names, lets, strict=True))
                value = infer(inner, body, hint)
                for local, arg in zip(lets, args, strict=True):
                    value = ir.Let(scope.span(node).start, value.type, local.name, arg, value)
                return value
        takes = "one argument" if arity == 1 else f"{arity} arguments"
        raise scope.mistake(
            node, f"expected a function of {takes}", "Name a definition, or write a `lambda`."
        )

    return Inline(call)
