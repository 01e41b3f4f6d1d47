"""Units, the pieces of work that are compiled on their own, and the effects of a spec as units."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rulewright.compiler import algebra as a
from rulewright.compiler import memory
from rulewright.compiler.layout import Shape
from rulewright.compiler.lowering import Change, Lowering
from rulewright.compiler.terms import TRUE, Term, node, number, stored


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
        lowering, writes, further = self.lowering, list[Write](), list[Later]()
        for each in lowering.step(effect, lowering.arguments(self._effects[effect].parameters)):
            if isinstance(each, Change):
                writes += _changes(each.condition, _bare(lowering.variable(each.variable)), each.value)
            else:
                further.append(Later(each.condition, self.of(each.effect), a.join(*each.args)))
        return Unit(tuple(writes), tuple(further))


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
