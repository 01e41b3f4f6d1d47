"""Pure Python expressions as a graph, which is simplified as it is built.

Equal terms are one object. Most operators are templates, whose gaps Python evaluates from left to right.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

from rulewright.compiler.runtime import NAMESPACE
from rulewright.semantics.interpreter import Value

CONSTANT, VARIABLE, LOOP, IF = "constant", "variable", "loop", "if"
# These take any number of operands.
AND, OR, SUM, UNION, CONCAT, TUPLE, CALL = "and", "or", "sum", "union", "concat", "tuple", "call"
#: As `CONCAT`, but in any order, and a loop stops when it has more items than a multiset may hold.
MERGE = "merge"

NOT = "(not {})"
NONEMPTY = "(not not {})"
EQUAL = "({} == {})"
#: Equality of two values of one finite type, so that either can stand for the other in a loop over the type.
SAME = "same"
AT_MOST = "({} <= {})"
LESS = "({} < {})"
TIMES = "({} * {})"
IS_NONE = "({} is None)"
OR_ZERO = "({} or 0)"
GET = "{}[{}]"
PUT = "put({}, {}, {})"
COUNT = "{}.count({})"
IN = "({} in {})"
SORTED = "tuple(sorted({}))"
BIT = "(1 << {})"
HAS = "({} >> {} & 1)"
BOTH = "({} & {})"
WITHOUT = "({} & ~{})"
SIZE = "({}).bit_count()"
NEIGHBOURS = "{}.neighbours[{}]"
CONNECTED = "{}.connected({})"
SPARE = "{}.spare({})"

_TESTS = frozenset([AND, OR, NOT, NONEMPTY, EQUAL, SAME, AT_MOST, LESS, IS_NONE, IN, HAS, CONNECTED])

#: Python nests a chain of `+` or `|` one level for each operand.
_MAX_OPERANDS = 16
_INFIXES = {SAME: " == ", AND: " and ", OR: " or ", SUM: " + ", UNION: " | ", CONCAT: " + ", MERGE: " + "}


class Term:
    __slots__ = ("__weakref__", "args", "free", "has_loop", "is_truth", "op", "size", "value")

    def __init__(self, op: str, args: tuple["Term", ...], value: Any) -> None:
        self.op, self.args, self.value = op, args, value
        #: The names of the variables that it depends on.
        self.free: frozenset[str] = frozenset([value] if op == VARIABLE else ())
        #: The number of its parts, with shared ones counted each time.
        self.size: int = 1
        self.has_loop: bool = op == LOOP
        #: Whether it is known to be true or false. A choice and a loop give one of their last two parts.
        self.is_truth: bool = (
            args[-2].is_truth and args[-1].is_truth
            if op in (IF, LOOP)
            else op in _TESTS or type(value) is bool
        )
        for arg in args:
            if not arg.free <= self.free:
                self.free = self.free | arg.free if self.free else arg.free
            self.size += arg.size
            self.has_loop |= arg.has_loop
        if op == LOOP:
            self.free -= args[0].free

    def depends_on(self, variable: "Term") -> bool:
        return variable.value in self.free


_terms: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()


def node(op: str, args: tuple[Term, ...], value: Any = None) -> Term:
    """The term just as it is given."""
    key = op, args, value, value.__class__
    return _terms.get(key) or _terms.setdefault(key, Term(op, args, value))


def constant(value: Value) -> Term:
    return node(CONSTANT, (), value)


def variable(name: str) -> Term:
    return node(VARIABLE, (), name)


TRUE, FALSE, NONE, ZERO, ONE, EVERYTHING, EMPTY = map(constant, (True, False, None, 0, 1, -1, ()))
NEUTRAL = {AND: TRUE, OR: FALSE, SUM: ZERO, UNION: ZERO, CONCAT: EMPTY, MERGE: EMPTY}


def template(op: str, arity: int) -> str:
    gaps = ["{}"] * arity
    if op == TUPLE:
        return f"({'{}, ' * arity})"
    if op == CALL:
        return f"{{}}({', '.join(gaps[1:])})"
    return f"({_INFIXES[op].join(gaps)})" if op in _INFIXES else op


@cache
def _evaluator(op: str, arity: int) -> Callable[..., Value]:
    names = [f"x{position}" for position in range(arity)]
    function: Callable[..., Value] = eval(
        f"lambda {', '.join(names)}: {template(op, arity).format(*names)}", dict(NAMESPACE)
    )
    return function


def _evaluated(op: str, args: Iterable[Term]) -> Term:
    # Python finds (True,) and (1,) equal, so no truth value may get inside a constant.
    values = [int(arg.value) if arg.value.__class__ is bool else arg.value for arg in args]
    return constant(_evaluator(op, len(values))(*values))


def make(op: str, *args: Term) -> Term:
    """The simplest term known for an operator other than a loop."""
    if op == IF:
        return choice(*args)
    if op in (AND, OR):
        return _logic(op, args)
    if op in NEUTRAL:
        return _gathered(op, args)
    for arg in args:
        if arg.op != CONSTANT:
            return (op in _RULES and _RULES[op](*args)) or node(op, args)
    return _evaluated(op, args)


def call(function: Callable[..., Value], *args: Term) -> Term:
    return make(CALL, constant(function), *args)


def entry(entries: Term, position: int) -> Term:
    return make(GET, entries, constant(position))


def choice(test: Term, yes: Term, no: Term) -> Term:
    if test.op == CONSTANT:
        return yes if test.value else no
    if yes is no:
        return yes
    if test.op == NOT:
        return choice(test.args[0], no, yes)
    # A truth value may also be what an option holds, or a record's position. So both sides must be one.
    if yes.is_truth and no.is_truth:
        if yes is TRUE or no is FALSE:
            return make(OR, test, no) if yes is TRUE else make(AND, test, yes)
        if yes is FALSE or no is TRUE:
            return make(AND, make(NOT, test), no) if yes is FALSE else make(OR, make(NOT, test), yes)
    if yes.op == IF and yes.args[2] is no:
        return choice(make(AND, test, yes.args[0]), yes.args[1], no)
    return node(IF, (test, yes, no))


def parts(op: str, term: Term) -> tuple[Term, ...]:
    """The operands that give the term when the operator joins them."""
    if term is NEUTRAL[op]:
        return ()
    return term.args if term.op == op else (term,)


def _logic(op: str, args: tuple[Term, ...]) -> Term:
    kept: dict[Term, None] = {}
    for arg in args:
        if arg.op != CONSTANT:
            kept.update(dict.fromkeys(parts(op, arg)))
        elif bool(arg.value) == (op == OR):
            return constant(op == OR)
    return _joined(op, tuple(kept))


def _gathered(op: str, args: tuple[Term, ...]) -> Term:
    if len(args) > _MAX_OPERANDS:
        return _gathered(op, (_gathered(op, args[: len(args) // 2]), _gathered(op, args[len(args) // 2 :])))
    # Operands are not merged into their parent, where they could no longer be shared.
    kept = [arg for arg in args if arg is not NEUTRAL[op]]
    if op == CONCAT:
        if all(arg.op in (TUPLE, CONSTANT) for arg in kept):
            return make(TUPLE, *(item for arg in kept for item in items_of(arg) or ()))
    elif len(fixed := [arg for arg in kept if arg.op == CONSTANT]) > 1:
        return _gathered(op, (*(arg for arg in kept if arg.op != CONSTANT), _evaluated(op, fixed)))
    if op == UNION and EVERYTHING in kept:
        return EVERYTHING
    return _joined(op, tuple(dict.fromkeys(kept) if op == UNION else kept))


def _joined(op: str, args: tuple[Term, ...]) -> Term:
    if len(args) > 1:
        return node(op, args)
    return args[0] if args else NEUTRAL[op]


def items_of(term: Term) -> tuple[Term, ...] | None:
    """The items of a tuple, if they are known one by one."""
    if term.op == CONSTANT:
        return tuple(map(constant, term.value))
    return term.args if term.op == TUPLE else None


def _not(term: Term) -> Term | None:
    return term.args[0] if term.op == NOT else None


def _nonempty(term: Term) -> Term | None:
    return term if term.op in (AND, OR, NOT, NONEMPTY) else None


def _equal(left: Term, right: Term) -> Term | None:
    if NONE in (left, right):
        return make(IS_NONE, right if left is NONE else left)
    return TRUE if left is right else None


def _is_none(term: Term) -> Term | None:
    if term.op == IF and NONE in term.args:
        return choice(term.args[0], make(IS_NONE, term.args[1]), make(IS_NONE, term.args[2]))
    return FALSE if term.op in (SUM, UNION, TUPLE, BIT) else None


def _get(entries: Term, key: Term) -> Term | None:
    return entries.args[key.value] if entries.op == TUPLE and key.op == CONSTANT else None


def _less(left: Term, right: Term) -> Term | None:
    return make(IN, right.args[1], right.args[0]) if left is ZERO and right.op == COUNT else None


def _beside(neutral: Term, left: Term, right: Term) -> Term | None:
    """The other operand, if one of the two is the operator's neutral element."""
    if left is neutral:
        return right
    return left if right is neutral else None


def _both(left: Term, right: Term) -> Term | None:
    if ZERO in (left, right):
        return ZERO
    return left if left is right else _beside(EVERYTHING, left, right)


def _without(left: Term, right: Term) -> Term | None:
    if left is ZERO or right is EVERYTHING or left is right:
        return ZERO
    return left if right is ZERO else None


def _connected(board: Term, cells: Term) -> Term | None:
    # Where one cell is left out, the others soon will be, and one search answers for them all.
    if cells.op == WITHOUT and cells.args[1].op == BIT:
        return make(HAS, make(SPARE, board, cells.args[0]), cells.args[1].args[0])
    return None


def _sorted(items: Term) -> Term | None:
    return items if items.op == TUPLE and len(items.args) == 1 else None


_RULES: dict[str, Callable[..., Term | None]] = {
    NOT: _not,
    IS_NONE: _is_none,
    EQUAL: _equal,
    SAME: _equal,
    AT_MOST: lambda left, right: TRUE if left is right else None,
    LESS: _less,
    TIMES: lambda left, right: _beside(ONE, left, right),
    NONEMPTY: _nonempty,
    GET: _get,
    BOTH: _both,
    WITHOUT: _without,
    SORTED: _sorted,
    CONNECTED: _connected,
}
