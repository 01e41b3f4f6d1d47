"""A formula that stands outside the spec's files: in a placeholder, on the command line, or in a proof."""

import ast
import re
from collections.abc import Iterable
from pathlib import Path

from rulewright.frontend.checker import Checker
from rulewright.frontend.expressions import scope_in
from rulewright.frontend.inference import infer
from rulewright.frontend.modules import VOCABULARY, Declaration, Meaning, Module, Moment, Signature
from rulewright.frontend.syntax import foreign_constructs
from rulewright.ir.nodes import Call, Expr, ParameterValue
from rulewright.ir.source import Diagnostic, Source, Span
from rulewright.ir.spec import Spec
from rulewright.ir.types import unbounded

NO_EXPRESSION = "this is not an expression"
_NEEDED = ("all", "bool", "int", "len", "sum", "helper", "ranking")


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


def declared_name(span: Span) -> str:
    """Of a parameter or a variable, as the text has it."""
    return re.split(r"[\s:=]", span.text, maxsplit=1)[0]


class Names:
    """What a checked spec's rules declare, for formulas that the toolkit writes. Its files are not read again."""

    def __init__(self, spec: Spec) -> None:
        self._definitions = spec.definitions
        found: list[tuple[str, Meaning]] = [*spec.types.items()]
        for name, parameter in spec.parameters.items():
            value = ParameterValue(parameter.span, unbounded(parameter.type), name)
            found.append((declared_name(parameter.span), value))
        for name, each in spec.definitions.items():
            if name.count(".") == 1:  # Those of the proofs, and the declared ranges, have more.
                call = Call(each.span, each.body.type, name, ())
                function = Signature(name, each.parameters, each.body.type)
                found.append((name.partition(".")[2], call if name in spec.constants else function))
        names = [name for name, _ in found]
        #: Without the names that two files declare, or that would hide a word of the language.
        self.meanings = {
            name: meaning for name, meaning in found if names.count(name) == 1 and name not in _NEEDED
        }
        variables = {declared_name(each.span): each for each in spec.variables.values()}
        self.meanings["now"] = Moment(variables, is_after=False)

    def formula(self, text: str) -> Expr:
        """Raises `Diagnostic` if it is none."""
        tree = ast.parse(text)
        (statement,) = tree.body
        assert isinstance(statement, ast.Expr)
        module = Module("", Source(Path("inferred"), (text,)), tree, lambda it, *_: self.meanings[it.name])
        node = ast.Assign([], statement.value)
        module.declarations = {name: Declaration(module, name, node, "") for name in self.meanings}
        return infer(scope_in(module, self._definitions), statement.value)
