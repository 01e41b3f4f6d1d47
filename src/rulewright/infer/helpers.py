"""Guesses as theorems."""

from dataclasses import dataclass, field, replace

from rulewright.frontend.formulas import Names
from rulewright.ir.spec import Theorem
from rulewright.support.cache import digest


@dataclass(frozen=True)
class Helper(Theorem):
    #: The one phase for which it was needed, if it claims more. It is then not worth helpers of its own for the others.
    origin: int = field(default=-1, compare=False)


def id_of(text: str) -> str:
    return f"inferred-{digest(text)[:8]}"


def helper_from(names: Names, text: str, origin: int = -1) -> Helper:
    formula = names.formula(text)
    return Helper(
        id_of(text),
        "invariant",
        text,
        formula.span,
        is_helper=True,
        is_inferred=True,
        formula=formula,
        origin=origin,
    )


def with_ranking(game_ends: Theorem, names: Names, text: str) -> Theorem:
    return replace(game_ends, formula=names.formula(text))
