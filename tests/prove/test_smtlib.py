"""An exported query means what the query does, and names a logic that allows it."""

import re

import pytest

from rulewright.prove import smtlib, solvers
from rulewright.prove.linear import linearised
from rulewright.prove.terms import INT, Symbol, divided, eq, forall, le, minus, not_, term, times, total

X, Y = (term(Symbol(name), INT) for name in ("größe", "y"))


@pytest.mark.parametrize(
    ("number", "value", "logic"),
    [
        (times(-3, X), 21, "QF_UFLIA"),
        (minus(X, total([Y, 1])), -10, "QF_UFLIA"),
        (times(3, total([X, Y])), -15, "QF_UFLIA"),
        (divided("div", X, 2), -4, "QF_UFLIA"),
        (divided("mod", X, 7), 0, "QF_UFLIA"),
        (times(2, divided("mod", divided("div", X, 3), 4)), 2, "QF_UFLIA"),
        (times(X, Y), -14, "QF_UFNIA"),
    ],
)
def test_a_strict_parser_finds_the_one_value(number, value, logic):
    for claim, answer in ((eq(number, value), "sat"), (not_(eq(number, value)), "unsat")):
        script = smtlib.script(linearised([eq(X, -7), eq(Y, 2), claim]))
        assert script.startswith(f"(set-logic {logic})")
        assert script.isascii()
        assert not re.search(r"\((div|mod) |\(\* \d+ \(", script)
        assert solvers.cvc5().ask(script).answer == answer


def test_a_remainder_under_a_quantifier_needs_a_wider_logic():
    script = smtlib.script(linearised([forall(INT, lambda each: le(divided("mod", each, 3), X)), le(X, 1)]))
    assert script.startswith("(set-logic UFNIA)")
    assert solvers.z3().ask(script).answer == "unsat"
