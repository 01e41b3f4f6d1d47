"""A question about a game, as a number that a search makes as great as it can."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from rulewright.ir import nodes as ir
from rulewright.ir.analysis import reach
from rulewright.ir.source import Diagnostic, SpecError
from rulewright.ir.spec import Definition, Spec, Theorem
from rulewright.ir.types import BOOL, INT, IndexType, OptionType, required

Aim: TypeAlias = Literal["true", "max", "min"]

#: No name in a spec's text holds a space.
MERIT, CEILING = "the merit", "the ceiling"


@dataclass(frozen=True)
class Question:
    """Its spec has the definition `MERIT`, which is None where the formula is.

    The merit of a number is that number or its negative. That of a condition is 0 where it holds, and else the
    lower the further it is from holding.
    """

    spec: Spec
    formula: ir.Expr
    aim: Aim

    @classmethod
    def of(cls, spec: Spec, formula: ir.Expr, aim: Aim) -> "Question":
        _check_type(formula, aim)
        merit = _negated(_distance(formula, True)) if aim == "true" else _merit(formula, aim)
        definition = Definition(MERIT, "", formula.span, (), None, merit)
        return cls(replace(spec, definitions=spec.definitions | {MERIT: definition}), formula, aim)

    @property
    def is_about_a_move(self) -> bool:
        return any(isinstance(node, ir.After) for node in reach(self.spec, self.formula))

    def value(self, merit: int) -> int:
        return -merit if self.aim == "min" else merit

    def with_ceiling(self, ceiling: int | None) -> Spec:
        """The spec with the theorem `CEILING`: that no merit is above this one or, given None, that none counts."""
        span, merit = self.formula.span, self.spec.definitions[MERIT].body
        counts = self.formula if self.aim == "true" else ir.op(span, BOOL, "is_some", merit)
        if ceiling is not None:
            counts = ir.op(span, BOOL, "gt", _or_else(merit, ceiling), ir.Literal(span, INT, ceiling))
        claim = Definition(CEILING, "", span, (), None, ir.op(span, BOOL, "not", counts))
        theorem = Theorem(CEILING, "transition" if self.is_about_a_move else "invariant", "", span, CEILING)
        definitions, theorems = (
            self.spec.definitions | {CEILING: claim},
            self.spec.theorems | {CEILING: theorem},
        )
        return replace(self.spec, definitions=definitions, theorems=theorems)


def _check_type(formula: ir.Expr, aim: Aim) -> None:
    is_number = required(formula.type) == INT or isinstance(required(formula.type), IndexType)
    if aim == "true" and formula.type != BOOL:
        hint = "Compare it with something" + (", or give --max or --min." if is_number else ".")
        raise SpecError([Diagnostic(formula.span, f"{formula.type} is not a condition", hint)])
    if aim != "true" and not is_number:
        hint = "Drop the option to look for a condition." if formula.type == BOOL else "Use `len` or `sum`."
        raise SpecError(
            [Diagnostic(formula.span, f"--{aim} takes a number, and this is {formula.type}", hint)]
        )


def _merit(formula: ir.Expr, aim: Aim) -> ir.Expr:
    span, type = formula.span, OptionType(INT)
    if not isinstance(formula.type, OptionType):
        formula = ir.op(span, OptionType(formula.type), "some", formula)
    number = _or_else(formula, 0)
    some = ir.op(span, type, "some", number if aim == "max" else _negated(number))
    return ir.If(span, type, ir.op(span, BOOL, "is_some", formula), some, ir.op(span, type, "blank"))


def _or_else(option: ir.Expr, default: int) -> ir.Expr:
    return ir.op(option.span, INT, "or_else", option, ir.Literal(option.span, INT, default))


def _negated(number: ir.Expr) -> ir.Expr:
    return ir.op(number.span, INT, "sub", ir.Literal(number.span, INT, 0), number)


def _distance(condition: ir.Expr, truth: bool) -> ir.Expr:
    """The branch distance: 0 if the condition has this truth value, and else how far its numbers are from that."""
    span = condition.span
    zero, one = ir.Literal(span, INT, 0), ir.Literal(span, INT, 1)
    miss: ir.Expr = one
    match condition:
        case ir.Op(operator="not", args=(inner,)):
            return _distance(inner, not truth)
        case ir.Op(operator="and" | "or" as operator, args=(first, *others)):
            distance = _distance(first, truth)
            for other in others:
                gathering: ir.Operator = "add" if (operator == "and") == truth else "min"
                distance = ir.op(span, INT, gathering, distance, _distance(other, truth))
            return distance
        case ir.Fold(kind="all" | "any" as kind, body=body):
            if (kind == "all") == truth:
                return replace(condition, type=INT, kind="sum", body=_distance(body, truth))
            return replace(condition, type=INT, kind="min", body=_distance(body, truth), default=one)
        case ir.Op(operator="eq" | "ne" | "lt" | "le" | "gt" | "ge", args=(left, right)) if left.type == INT:
            gap = ir.op(span, INT, "sub", left, right)
            miss = ir.op(span, INT, "add", ir.op(span, INT, "max", gap, _negated(gap)), one)
    return ir.If(span, INT, condition, *((zero, miss) if truth else (miss, zero)))
