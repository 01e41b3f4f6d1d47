"""Guesses as theorems."""

from dataclasses import dataclass, field, replace

from rulewright.frontend.formulas import Names
from rulewright.ir.spec import Theorem
from rulewright.support.cache import digest


@dataclass(frozen=True)
class Helper(Theorem):
    #: Whether there is a weaker one to fall back on, so that a far-fetched proof is not worth it.
    is_bold: bool = field(default=False, compare=False)


def id_of(text: str) -> str:
    return f"inferred-{digest(text)[:8]}"


def helper_from(names: Names, text: str, *, is_bold: bool = False) -> Helper:
    formula = names.formula(text)
    return Helper(
        id_of(text),
        "invariant",
        text,
        formula.span,
        is_helper=True,
        is_inferred=True,
        formula=formula,
        is_bold=is_bold,
    )


def with_ranking(game_ends: Theorem, names: Names, text: str) -> Theorem:
    return replace(game_ends, formula=names.formula(text))
