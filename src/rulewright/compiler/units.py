"""Units, the pieces of work that are compiled on their own, and the effects of a spec as units."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, assert_never

from rulewright.compiler import algebra as a
from rulewright.compiler import memory
from rulewright.compiler.layout import Shape
from rulewright.compiler.lowering import Lowering, Scope
from rulewright.compiler.terms import FALSE, TRUE, Term, node, number, stored
from rulewright.ir import nodes as ir


class Write(NamedTuple):
    condition: Term
    #: An input, or an entry of one.
    target: Term
    value: Term


class Later(NamedTuple):
    condition: Term
    unit: "Unit"
    args: Term


class Unit(NamedTuple):
    """First all its terms are worked out. Then it writes, and then it runs the further units in turn."""

    writes: tuple[Write, ...]
    further: tuple[Later, ...] = ()


def answering(result: Term) -> Unit:
    return Unit((Write(TRUE, stored(memory.RESULT, Shape(result.width)), result),))


def wanted(bit: int) -> Term:
    return a.has(stored(memory.WANTED, Shape()), number(bit))


class Steps:
    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self._effects = lowering, lowering.spec.effects
        #: For an effect, the unit that changes the state by it and by the further steps that it sets off.
        self.of = cache(self._step)

    def _step(self, effect: str) -> Unit:
        scope = self.lowering.scope(effect, self.lowering.arguments(self._effects[effect].parameters))
        found = list(self._perform(self._effects[effect].body, scope, TRUE))
        return Unit(
            tuple(each for each in found if isinstance(each, Write)),
            tuple(each for each in found if isinstance(each, Later)),
        )

    def _perform(
        self, statements: Iterable[ir.Statement], scope: Scope, path: Term
    ) -> Iterator[Write | Later]:
        lowering = self.lowering
        for statement in statements if path is not FALSE else ():
            match statement:
                case ir.Assign(variable=name, value=value):
                    yield from _changes(path, _bare(lowering.variable(name)), lowering.value(value, scope))
                case ir.Bind(name=name, value=value):
                    scope.names[name] = lowering.value(value, scope)
                case ir.When(test=test, yes=yes, no=no):
                    condition = lowering.value(test, scope)
                    yield from self._perform(yes, scope, a.all_of(path, condition))
                    yield from self._perform(no, scope, a.all_of(path, a.negated(condition)))
                case ir.Do(effect=effect, args=exprs, later=is_later):
                    args = [lowering.value(expr, scope) for expr in exprs]
                    if is_later:
                        yield Later(path, self.of(effect), a.join(*args))
                    else:
                        yield from self._perform(
                            self._effects[effect].body, lowering.scope(effect, args), path
                        )
                case _:
                    assert_never(statement)


def _bare(term: Term) -> Term:
    """Without its limits, so that two terms for one place in memory are the same."""
    if term.op not in ("input", "field", "get"):
        return term
    args = term.args and (_bare(term.args[0]), *term.args[1:])
    return node(term.op, args, Shape(term.width), term.value)


def _changes(condition: Term, target: Term, value: Term) -> Iterator[Write]:
    """Only what differs is written, so that a move costs no more on a large board than on a small one."""
    if _bare(value) is target:
        return
    if value.op == "put":
        whole, key, entry = value.args
        yield from _changes(condition, target, whole)
        place = node("get", (target, key), Shape(entry.width))
        yield from (
            _changes(condition, place, entry) if _bare(whole) is target else [Write(condition, place, entry)]
        )
    elif value.op == "join":
        offset = 0
        for piece in value.args:
            yield from _changes(condition, a.field(target, offset, Shape(piece.width)), piece)
            offset += piece.width
    else:
        yield Write(condition, target, value)
