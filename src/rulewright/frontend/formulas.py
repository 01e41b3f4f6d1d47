"""A formula that stands outside the spec's files: in a placeholder, or on the command line."""

import ast
from collections.abc import Iterable
from pathlib import Path

from rulewright.frontend.checker import Checker
from rulewright.frontend.expressions import scope_in
from rulewright.frontend.inference import infer
from rulewright.frontend.modules import VOCABULARY, Declaration, Module
from rulewright.frontend.syntax import foreign_constructs
from rulewright.ir.nodes import Expr
from rulewright.ir.source import Diagnostic, Source, Span
from rulewright.ir.spec import Spec

NO_EXPRESSION = "this is not an expression"


def unambiguous(declarations: Iterable[Declaration]) -> dict[str, Declaration]:
    found: dict[str, list[Declaration]] = {}
    for each in declarations:
        found.setdefault(each.name, []).append(each)
    return {name: first for name, (first, *others) in found.items() if not others}


def lone_formula(checker: Checker, spec: Spec, text: str, path: Path) -> Expr:
    """It may name what any file declares, unless two declare the name. Then the rules' one is meant."""
    line = " ".join(text.split())
    source = Source(path, (line,))
    try:
        tree = ast.parse(line, mode="eval", feature_version=(3, 11))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        column = max((getattr(error, "offset", None) or len(line) + 1) - 1, 0)
        hint = "Write one expression of the spec language."
        raise Diagnostic(Span(source, 1, column, 1, column + 1), NO_EXPRESSION, hint) from None
    module = ast.Module([ast.copy_location(ast.Expr(tree.body), tree.body)], [])
    language = next(iter(checker.meanings)).module.language
    if foreign := next(foreign_constructs(source, module, language), None):
        raise foreign
    names = unambiguous(each for each in checker.meanings if not each.module.is_proof)
    names = unambiguous(checker.meanings) | names
    scope = scope_in(
        Module("", source, module, checker.meaning_of, names, dict(VOCABULARY), language=language),
        spec.definitions,
    )
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id not in names:
            files = [each.module.source.path.name for each in checker.meanings if each.name == node.id]
            if files:
                raise scope.mistake(node, f"'{node.id}' is declared in {' and '.join(files)}", "Rename one.")
    return infer(scope, tree.body)
