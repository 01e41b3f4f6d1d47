"""Keeping a query within linear arithmetic, as SMT-LIB defines it.

Its logics allow no `div` or `mod`, and `*` only between a numeral and a free constant. A query with more must name a
non-linear logic, in which a solver may fail to see even that an even number less two is even.
"""

from collections.abc import Sequence
from typing import cast

from rulewright.prove.terms import (
    INT,
    OPAQUE,
    Formula,
    Number,
    Symbol,
    Term,
    eq,
    le,
    lt,
    minus,
    term,
    times,
    visible,
)


def is_negation(each: Term) -> bool:
    return each.op == "*" and each.args[0] == -1


def is_linear(each: Term) -> bool:
    """Its arguments need not be."""
    if each.op != "*" or is_negation(each):
        return each.op not in ("div", "mod")
    coefficient, factor = each.args
    return isinstance(coefficient, int) and isinstance(factor.op, Symbol) and not factor.args


def linearised(assertions: Sequence[Formula]) -> list[Formula]:
    """Assertions that are satisfiable just if these are, with a new constant for each quotient and compound factor.

    A product of two unknowns stays, and so do a quotient by one and whatever depends on a bound variable.
    """
    new: dict[Term, Number] = {}
    meanings: list[Formula] = []

    def replaced(each: Term) -> Number:
        if each.free or is_linear(each) or isinstance(each.args[each.op != "*"], Term):
            return each
        constant = term(Symbol(f"linear.{len(meanings)}"), INT)
        if each.op == "*":
            meanings.append(eq(constant, each.args[1]))
            return times(each.args[0], constant)
        number, divisor = each.args
        remainder = minus(number, times(divisor, constant))
        meanings.extend([le(0, remainder), lt(remainder, divisor)])
        return constant if each.op == "div" else remainder

    for each in visible(assertions):
        args = tuple(new.get(arg, arg) for arg in each.args)
        is_kept = each.op in OPAQUE or args == each.args
        new[each] = replaced(each if is_kept else term(each.op, each.sort, *args))
    return [*meanings, *(cast(Formula, new[each]) if isinstance(each, Term) else each for each in assertions)]
