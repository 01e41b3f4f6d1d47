"""Logical terms, as a graph in which equal terms are one object.

Truth values and numbers stay Python's own, and the constructors fold them away. Besides the operators of
SMT-LIB there are binders over the cells of a board: whether `every` cell meets a condition, the `set_of` those
that do, its `size`, the same as a `region` of a Venn diagram, and a `choice` of one. A solver sees these as
unknowns, about which `instances` says what is known.
"""

from __future__ import annotations

import hashlib
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from math import inf
from typing import Any, NamedTuple, TypeAlias

BOOL, INT = "Bool", "Int"
OVER_CELLS = ("every", "set_of", "size", "region", "choice")
BINDERS = ("forall", *OVER_CELLS)
#: The terms whose insides a solver sees only in the facts about them.
OPAQUE = ("count", *OVER_CELLS)
_FEW_DIVISORS = 20


class Symbol(NamedTuple):
    """An unknown constant or function. The limits of an integer one come from its type."""

    name: str
    low: int | None = None
    high: int | None = None


class Term:
    __slots__ = ("args", "digest", "free", "height", "op", "open_parts", "sort")
    #: An operator, a symbol, or the name of a bound variable, which begins with "?".
    op: str | Symbol
    sort: str
    args: tuple[Any, ...]
    #: The bound variables that occur here without their binder.
    free: frozenset[Term]
    #: How deeply binders nest in it.
    height: int
    #: A hash of the whole term, once `digest_of` has been asked for it.
    digest: bytes
    #: For a binder that has been instantiated: the terms of its body in which its variable occurs.
    open_parts: list[Term] | None


Formula: TypeAlias = Term | bool
Number: TypeAlias = Term | int

_terms: dict[tuple[Any, ...], Term] = {}
_CLOSED: frozenset[Term] = frozenset()
_depth = ContextVar("depth", default=0)


def term(op: str | Symbol, sort: str, *args: Number) -> Term:
    key = (op, sort, args)
    if (found := _terms.get(key)) is None:
        found = Term()
        found.op, found.sort, found.args = op, sort, args
        found.free, found.height, found.open_parts, found.digest = _CLOSED, 0, None, b""
        for arg in args:
            if type(arg) is Term:
                if arg.free:
                    found.free = found.free | arg.free if found.free else arg.free
                if arg.height > found.height:
                    found.height = arg.height
        if op in BINDERS:
            found.free -= {args[0]}
            found.height += 1
        elif isinstance(op, str) and op[0] == "?":
            found.free = frozenset([found])
        _terms[key] = found
    return found


def made() -> int:
    return len(_terms)


def forget_terms() -> None:
    """Frees the memory, if there is much. An earlier term stays valid, but is no longer one with its equals."""
    if len(_terms) > 200_000:
        _terms.clear()


def sort_of(value: Number) -> str:
    if isinstance(value, Term):
        return value.sort
    return BOOL if isinstance(value, bool) else INT


def subterms(roots: Iterable[Number], enter: Callable[[Term], bool] = lambda _: True) -> Iterator[Term]:
    """Each term once, after its arguments. The arguments of a term that `enter` refuses are left out."""
    seen: set[Term] = set()
    path: list[Term] = []
    pending = [iter(roots)]
    while pending:
        for each in pending[-1]:
            if type(each) is Term and each not in seen:
                seen.add(each)
                if each.args and enter(each):
                    path.append(each)
                    pending.append(iter(each.args))
                    break
                yield each
        else:
            pending.pop()
            if path:
                yield path.pop()


def digest_of(value: Number) -> bytes:
    """The same for equal terms in every process."""
    if not isinstance(value, Term):
        return hashlib.sha256(repr(value).encode()).digest()
    for each in () if value.digest else subterms([value], lambda each: not each.digest):
        if not each.digest:
            head = repr((each.op, each.sort)).encode()
            each.digest = hashlib.sha256(head + b"".join(map(digest_of, each.args))).digest()
    return value.digest


# Logic


def not_(formula: Formula) -> Formula:
    if not isinstance(formula, Term):
        return not formula
    return formula.args[0] if formula.op == "not" else term("not", BOOL, formula)


def _junction(op: str, neutral: bool, formulas: Iterable[Formula]) -> Formula:
    parts: dict[Term, None] = {}
    for formula in formulas:
        if isinstance(formula, Term):
            parts[formula] = None
        elif formula != neutral:
            return not neutral
    return term(op, BOOL, *parts) if len(parts) > 1 else next(iter(parts), neutral)


def all_of(formulas: Iterable[Formula]) -> Formula:
    return _junction("and", True, formulas)


def any_of(formulas: Iterable[Formula]) -> Formula:
    return _junction("or", False, formulas)


def and_(*formulas: Formula) -> Formula:
    return all_of(formulas)


def or_(*formulas: Formula) -> Formula:
    return any_of(formulas)


def implies(premise: Formula, conclusion: Formula) -> Formula:
    return or_(not_(premise), conclusion)


def ite(test: Formula, yes: Any, no: Any) -> Any:
    if not isinstance(test, Term):
        return yes if test else no
    if yes == no:
        return yes
    if isinstance(yes, bool):
        return or_(test, no) if yes else and_(not_(test), no)
    if isinstance(no, bool):
        return implies(test, yes) if no else and_(test, yes)
    return term("ite", sort_of(yes), test, yes, no)


def eq(left: Number, right: Number) -> Formula:
    if left == right or not (isinstance(left, Term) or isinstance(right, Term)):
        return left == right
    if not isinstance(left, Term):
        return eq(right, left)
    if isinstance(right, bool):
        return left if right else not_(left)
    if isinstance(right, int) and _chooses_a_constant(left):
        return ite(left.args[0], eq(left.args[1], right), eq(left.args[2], right))  # type: ignore[no-any-return]
    return term("=", BOOL, left, right)


def _chooses_a_constant(value: Term) -> bool:
    return value.op == "ite" and all(isinstance(arg, int) for arg in value.args[1:])


# Arithmetic


def le(left: Number, right: Number) -> Formula:
    if isinstance(left, int) and isinstance(right, int):
        return left <= right
    return left is right or term("<=", BOOL, left, right)


def lt(left: Number, right: Number) -> Formula:
    return not_(le(right, left))


def total(numbers: Iterable[Number]) -> Number:
    numbers = list(numbers)
    constant = sum(each for each in numbers if isinstance(each, int))
    parts: list[Number] = [each for each in numbers if isinstance(each, Term)]
    parts += [constant] if constant or not parts else []
    return term("+", INT, *parts) if len(parts) > 1 else parts[0]


def count(formulas: Sequence[Formula]) -> Number:
    """How many are true. A long count stays a term of its own, for `counting` to relate it to others."""
    unknown = [each for each in formulas if isinstance(each, Term)]
    if len(unknown) > 6 and not any(each.free for each in unknown):
        return term("count", INT, *formulas)
    return added_up(formulas)


def as_test(number: Number) -> Formula | None:
    """Whether it is 1, if it can only be 0 or 1."""
    if isinstance(number, Term):
        return number.args[0] if number.op == "ite" and number.args[1:] == (1, 0) else None
    return bool(number) if number in (0, 1) else None


def as_exceeding(formula: Number) -> tuple[Number, int] | None:
    """A number and a constant, if it says that the one is above the other."""
    if isinstance(formula, Term) and formula.op == "not" and formula.args[0].op == "<=":
        number, constant = formula.args[0].args
        return (number, constant) if isinstance(constant, int) else None
    return None


def added_up(formulas: Iterable[Formula]) -> Number:
    return total(ite(each, 1, 0) for each in formulas)


def minus(left: Number, right: Number) -> Number:
    return total([left, times(-1, right)])


def times(left: Number, right: Number) -> Number:
    if isinstance(right, int):
        left, right = right, left
    if isinstance(left, int):
        if isinstance(right, int) or left == 0:
            return left and left * right  # type: ignore[operator]
        return right if left == 1 else term("*", INT, left, right)
    # A product of two unknowns is beyond linear arithmetic, but a choice of constants need not be one.
    for choice, other in ((left, right), (right, left)):
        if isinstance(choice, Term) and _chooses_a_constant(choice):
            return ite(choice.args[0], times(choice.args[1], other), times(choice.args[2], other))  # type: ignore[no-any-return]
    return term("*", INT, left, right)


def divided(op: str, number: Number, divisor: Number) -> Number:
    """`div` or `mod`. For a positive divisor, SMT-LIB rounds down as Python does."""
    if isinstance(divisor, Term):
        # A few cases keep the arithmetic linear.
        if (most := _highest(divisor, {})) > _FEW_DIVISORS:
            return term(op, INT, number, divisor)
        result = divided(op, number, 1)
        for each in range(2, int(most) + 1):
            result = ite(eq(divisor, each), divided(op, number, each), result)
        return result
    assert divisor > 0
    if isinstance(number, Term):
        return term(op, INT, number, divisor)
    return int((operator.floordiv if op == "div" else operator.mod)(number, divisor))


def is_never_negative(number: Term) -> bool:
    """By its form alone: it is made by sums, products and choices of parts that are not."""
    seen, pending = set[Number](), list[Number]([number])
    while pending:
        if (each := pending.pop()) in seen:
            continue
        seen.add(each)
        if isinstance(each, int) or isinstance(each.op, Symbol):
            low = each if isinstance(each, int) else each.op.low  # type: ignore[union-attr]
            if low is None or low < 0:
                return False
        elif each.op in ("+", "*", "ite"):
            pending += each.args[each.op == "ite" :]
        elif each.op != "count":
            return False
    return True


def _highest(number: Number, known: dict[Term, float], depth: int = 20) -> float:
    if not isinstance(number, Term):
        return number
    if isinstance(number.op, Symbol):
        return inf if number.op.high is None else number.op.high
    if number.op == "count":
        return len(number.args)
    if number.op not in ("ite", "+") or not depth:
        return inf
    if number not in known:
        gather, parts = (max, number.args[1:]) if number.op == "ite" else (sum, number.args)
        known[number] = gather(_highest(each, known, depth - 1) for each in parts)
    return known[number]


# Binders


def bind(op: str, sort: str, body_of: Callable[[Term], Formula]) -> Term:
    """A binder over a sort.

    The body is built on a variable named after its depth, which no variable around it has. Then the variable is
    named after the body's height, which no binder inside has, so that equal formulas are one term at any depth.
    """
    placeholder = term(f"?depth{_depth.get()}", sort)
    token = _depth.set(_depth.get() + 1)
    try:
        body = body_of(placeholder)
    finally:
        _depth.reset(token)
    variable = term(f"?x{getattr(body, 'height', 0)}", sort)
    result = {"set_of": set_sort(sort), "size": INT, "region": INT, "choice": sort}.get(op, BOOL)
    return term(
        op, result, variable, _substituted(body, _open_parts(body, placeholder), placeholder, variable)
    )


def is_under_a_binder() -> bool:
    return _depth.get() > 0


def forall(sort: str, body_of: Callable[[Term], Formula]) -> Formula:
    quantifier = bind("forall" if sort == INT else "every", sort, body_of)
    variable, body = quantifier.args
    # No sort is empty, so a quantifier over nothing that its body mentions can go.
    return quantifier if isinstance(body, Term) and variable in body.free else body


def exists(sort: str, body_of: Callable[[Term], Formula]) -> Formula:
    return not_(forall(sort, lambda each: not_(body_of(each))))


def body_at(binder: Term, value: Term) -> Formula:
    """A binder's body for one value, which must have no variable that a binder inside the body binds."""
    variable, body = binder.args
    if binder.open_parts is None:
        binder.open_parts = _open_parts(body, variable)
    return _substituted(body, binder.open_parts, variable, value)


def _open_parts(formula: Formula, variable: Term) -> list[Term]:
    parts = subterms([formula], lambda each: variable in each.free)
    return [each for each in parts if variable in each.free and each is not variable]


def _substituted(formula: Formula, parts: list[Term], variable: Term, value: Term) -> Formula:
    new: dict[Number, Any] = {variable: value}
    for each in parts:
        new[each] = term(each.op, each.sort, *[new.get(arg, arg) for arg in each.args])
    result: Formula = new.get(formula, formula)
    return result


def visible(roots: Iterable[Number]) -> Iterator[Term]:
    """The terms that a solver sees."""
    return subterms(roots, lambda each: each.op not in OPAQUE)


def set_sort(sort: str) -> str:
    return f"sets.{sort}"


def is_cell(value: Number) -> bool:
    return isinstance(value, Term) and value.sort.startswith("grid.")


def member(cells: Term, cell: Term) -> Term:
    return term("member", BOOL, cells, cell)
