"""Terms to Python functions.

The source holds templates, numbers and numbered names alone. No name or text of a spec ever gets into it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from types import CodeType
from typing import Any, TypeAlias

from rulewright.compiler import terms as t
from rulewright.compiler.loops import FIRST, UNTIL, Loop
from rulewright.compiler.masks import narrowed
from rulewright.compiler.runtime import NAMESPACE
from rulewright.compiler.terms import Term
from rulewright.semantics.interpreter import Value
from rulewright.semantics.limits import MAX_ITEMS

Function: TypeAlias = Callable[..., Value]

#: Python's parser gives up on deep nesting, so deeper parts become functions of their own.
_MAX_DEPTH = 40
#: So does a part of this size that is needed in several branches.
_MAX_REPEATED_SIZE = 200

_LOOPS = {
    FIRST: "for item in {source}:\n  if {where}: return {body}\n return total",
    UNTIL: "for item in {source}:\n  total |= {body}\n  if {where}: break\n return total",
    t.SUM: "for item in {source}:\n  if {where}: total += {body}\n return total",
    t.UNION: "for item in {source}:\n  if {where}: total |= {body}\n return total",
    t.CONCAT: "total = []\n for item in {source}:\n  if {where}: total += {body}\n return tuple(total)",
    t.MERGE: "total = []\n for item in {source}:\n  if {where}: total += {body}\n"
    f"  if len(total) > {MAX_ITEMS}: break\n return tuple(total)",
}


@lru_cache(maxsize=1024)
def compiled(term: Term, *parameters: Term) -> Function:
    """The function of these variables that gives the term's value."""
    return _function(narrowed(term, {}), parameters)


@lru_cache(maxsize=1024)
def _function(term: Term, parameters: tuple[Term, ...]) -> Function:
    names = {parameter: f"p{position}" for position, parameter in enumerate(parameters)}
    writer = _Writer(names, [term])
    return writer.define(names.values(), f"return {writer.write(term, set())}")


@lru_cache(maxsize=1024)
def _loop_function(term: Term) -> tuple[Function, tuple[Term, ...]]:
    """A loop as a function, and its arguments: all that stays the same from one item to the next."""
    loop = Loop.of(term)
    steady = _outermost([loop.body, loop.where], lambda part: not part.depends_on(loop.item))
    names = {part: f"p{position}" for position, part in enumerate(steady)}
    writer, known = _Writer(names | {loop.item: "item"}, [loop.where, loop.body]), set[Term]()
    if loop.kind == UNTIL:
        body, where = writer.write(loop.body, known), writer.write(loop.where, known)
    else:
        where, body = writer.write(loop.where, known), writer.write(loop.body, known)
    source = "members(source)" if loop.over_set else "source"
    text = _LOOPS[loop.kind].format(source=source, where=where, body=body)
    return writer.define(["source", "total", *names.values()], text), (loop.source, loop.default, *names)


def _outermost(roots: list[Term], is_sought: Callable[[Term], bool]) -> tuple[Term, ...]:
    """The parts sought that lie within no other such part, constants aside."""
    found, seen = [], set()
    while roots:
        if (term := roots.pop()) in seen or term.op == t.CONSTANT:
            continue
        seen.add(term)
        if is_sought(term):
            found.append(term)
        else:
            roots += _operands(term)
    return tuple(found)


def _operands(term: Term) -> tuple[Term, ...]:
    return _loop_function(term)[1] if term.op == t.LOOP else term.args


class _Writer:
    """Writes the expressions of one function. A term that is used twice gets a name where it is first needed."""

    def __init__(self, given: dict[Term, str], roots: list[Term]) -> None:
        self._given = given
        self._names: dict[Term, str] = {}
        self._constants: dict[Term, str] = {}
        self._uses: Counter[Term] = Counter()
        while roots:
            term = roots.pop()
            self._uses[term] += 1
            if self._uses[term] == 1 and term not in given:
                roots += _operands(term)

    def define(self, parameters: Iterable[str], body: str) -> Function:
        namespace: dict[str, Any] = NAMESPACE | {name: term.value for term, name in self._constants.items()}
        exec(_code(f"def function({', '.join(parameters)}):\n {body}"), namespace)
        function: Function = namespace.pop("function")
        return function

    def write(self, term: Term, known: set[Term], depth: int = 0) -> str:
        """`known` holds the named terms that have surely been evaluated by this point, and is kept so."""
        if term.op == t.CONSTANT:
            return self._constant(term)
        if term in self._given:
            return self._given[term]
        if term in known:
            return self._names[term]
        if depth > _MAX_DEPTH or (term in self._names and term.size > _MAX_REPEATED_SIZE):
            inputs = _outermost([term], lambda part: part in self._given or part in known)
            text = self._call(_function(term, inputs), [self.write(each, known) for each in inputs])
        else:
            text = self._operation(term, known, depth + 1)
        if self._uses[term] == 1:
            return text
        known.add(term)
        return f"({self._names.setdefault(term, f't{len(self._names)}')} := {text})"

    def _operation(self, term: Term, known: set[Term], depth: int) -> str:
        if term.op == t.IF:
            test, yes, no = term.args
            if test.op == t.AND and self._uses[test] == 1 and test not in self._given:
                condition, if_true = self._short_circuit(test, known, depth)
            else:
                condition, if_true = self.write(test, known, depth), set(known)
            if_false = set(known)
            text = (
                f"({self.write(yes, if_true, depth)} if {condition} else {self.write(no, if_false, depth)})"
            )
            known |= if_true & if_false
            return text
        if term.op in (t.AND, t.OR):
            return self._short_circuit(term, known, depth)[0]
        operands = [self.write(each, known, depth) for each in _operands(term)]
        if term.op == t.LOOP:
            return self._call(_loop_function(term)[0], operands)
        return t.template(term.op, len(operands)).format(*operands)

    def _short_circuit(self, term: Term, known: set[Term], depth: int) -> tuple[str, set[Term]]:
        """The text, and what is known if it is evaluated to its end."""
        first = self.write(term.args[0], known, depth)
        at_the_end = set(known)
        rest = [self.write(each, at_the_end, depth) for each in term.args[1:]]
        return t.template(term.op, len(term.args)).format(first, *rest), at_the_end

    def _call(self, function: Function, operands: list[str]) -> str:
        return f"{self._constant(t.constant(function))}({', '.join(operands)})"

    def _constant(self, term: Term) -> str:
        if term.value is None or term is t.EMPTY or (isinstance(term.value, int) and 0 <= term.value < 2**30):
            return repr(term.value)
        return self._constants.setdefault(term, f"c{len(self._constants)}")


@lru_cache(maxsize=2048)
def _code(source: str) -> CodeType:
    return compile(source, "<compiled rules>", "exec")
