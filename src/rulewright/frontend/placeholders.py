"""What the placeholders in a spec's texts stand for."""

from collections.abc import Iterator

from rulewright.frontend.checker import Checker
from rulewright.frontend.formulas import NO_EXPRESSION, lone_formula, unambiguous
from rulewright.frontend.modules import reporting
from rulewright.ir.analysis import reach
from rulewright.ir.nodes import Expr, Variable
from rulewright.ir.prose import has_stray_brace, quoted
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.spec import Ruling, Spec
from rulewright.support.errors import nearest

_LITERAL = "For a brace itself, write `{{` or `}}`."


def placeholders_of(checker: Checker, spec: Spec, game: Span) -> dict[str, Expr | str]:
    """What each placeholder stands for. It may name what any file declares, unless two declare the name."""
    known: dict[str, Expr | str] = {}
    quotable = (each for each, meaning in checker.meanings.items() if isinstance(meaning, Expr | Ruling))
    for name, declaration in unambiguous(quotable).items():
        meaning = checker.meanings[declaration]
        assert isinstance(meaning, Expr | Ruling)
        known[name] = meaning.id if isinstance(meaning, Ruling) else meaning
    formulas: dict[str, Expr | str] = {}
    for text, span, is_in_a_ruling in _texts(spec, game):
        allowed = [name for name, each in known.items() if isinstance(each, Expr) or not is_in_a_ruling]
        if has_stray_brace(text):
            hint = f"A placeholder holds no braces of its own. {_LITERAL}"
            checker.mistakes.append(Diagnostic(span, "the text has a brace that marks no placeholder", hint))
        for name in quoted(text):
            with reporting(checker.mistakes):
                if not name.isidentifier():
                    formulas[name] = _formula(checker, spec, name, span)
                elif name not in allowed:
                    message = f"the text quotes {{{name}}}, which is not the name of one constant, parameter or ruling"
                    raise Diagnostic(span, message, f"{nearest(name, allowed)} {_LITERAL}")
    return known | formulas


def _texts(spec: Spec, game: Span) -> Iterator[tuple[str, Span, bool]]:
    """Each text, its place, and whether it is part of a ruling, which cannot quote a ruling in its turn."""
    described = [getattr(each, "text", "") for each in (*spec.chapters.values(), *spec.types.values())]
    for text in (spec.text, spec.credits, *spec.clauses.values(), *spec.glossary.values(), *described):
        yield text, game, False
    for group in (spec.definitions, spec.effects, spec.parameters, spec.variables):
        yield from ((each.text, each.span, False) for each in group.values())
    yield from ((each.title, each.span, False) for each in spec.theorems.values())
    for ruling in spec.rulings.values():
        yield ruling.question, ruling.span, True
        yield from ((f"{each.text} {each.because}", each.span, True) for each in ruling.readings.values())


def _formula(checker: Checker, spec: Spec, text: str, span: Span) -> Expr:
    def mistake(problem: str, hint: str) -> Diagnostic:
        return Diagnostic(span, f"the text quotes {{{text}}}, {problem}", hint)

    try:
        value = lone_formula(checker, spec, text, span.source.path)
    except Diagnostic as inner:
        if inner.message == NO_EXPRESSION:
            raise mistake("which is not an expression", _LITERAL) from None
        raise mistake(f"which has no value: {inner.message}", f"{inner.hint} {_LITERAL}") from None
    if any(isinstance(node, Variable) for node in reach(spec, value)):
        raise mistake(
            "which reads the state", "A text is the same all through a game. Quote constants and parameters."
        )
    return value
