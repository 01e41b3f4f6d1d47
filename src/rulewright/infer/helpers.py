"""Guesses as theorems."""

from dataclasses import replace

from rulewright.frontend.formulas import Names
from rulewright.ir.spec import Theorem
from rulewright.support.cache import digest


def id_of(text: str) -> str:
    return f"inferred-{digest(text)[:8]}"


def helper_from(names: Names, text: str) -> Theorem:
    formula = names.formula(text)
    return Theorem(
        id_of(text), "invariant", text, formula.span, is_helper=True, is_inferred=True, formula=formula
    )


def with_ranking(game_ends: Theorem, names: Names, text: str) -> Theorem:
    return replace(game_ends, formula=names.formula(text))
