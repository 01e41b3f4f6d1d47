"""The version of the language that a game declares, and the words that only the second has."""

import ast
from typing import NamedTuple

from rulewright.ir.source import Diagnostic, Source, Span
from rulewright.ir.spec import LANGUAGES

SECOND_WORDS = frozenset([
    "DIAGONAL", "ORTHOGONAL", "AtMost", "Corners", "Direction", "Edges", "History", "IntEnum", "Places",
    "between", "closure", "conceal", "fewest_steps", "fixpoint", "line", "longest_trail", "ray", "show", "step",
    "supposing", "touching", "enumerate", "list", "reduce", "reversed", "sorted", "zip",
])  # fmt: skip


class Language(NamedTuple):
    version: int
    #: Where the game says so.
    place: str = "__init__.py"

    def needs_second(self, span: Span, what: str) -> Diagnostic:
        hint = f"Change `language=1` to `language=2` at {self.place}."
        return Diagnostic(span, f"{what} needs language 2", hint)


NEWEST = Language(LANGUAGES[-1])


def language_of(source: Source, tree: ast.Module) -> Language:
    """It decides how all else is read, and so is looked for first. A declaration that is amiss is reported later."""
    for statement in tree.body:
        match statement:
            case ast.Expr(ast.Call(args=args, keywords=keywords)):
                for node in (*(each.value for each in keywords if each.arg == "language"), *args[:1]):
                    if isinstance(node, ast.Constant) and type(node.value) is int:
                        if node.value not in LANGUAGES:
                            hint = f"A spec newer than version {NEWEST.version} needs a newer Rulewright."
                            raise Diagnostic(source.span(node), "unknown language version", hint)
                        return Language(node.value, source.span(node).place)
    return NEWEST
