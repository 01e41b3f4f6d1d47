"""The two operations on a history, as terms."""

from rulewright.compiler import algebra as a
from rulewright.compiler.layout import Archive, Digit, Shape
from rulewright.compiler.loops import every, gather
from rulewright.compiler.terms import ONE, ZERO, Term, number, overflow


def extended(archive: Archive, history: Term, value: Term) -> Term:
    length, entries = _parts(archive, history)
    place = a.choice(a.less(length, number(archive.room)), a.modulo(length, number(archive.room)), overflow())
    return a.join(a.add(length, ONE), a.put(entries, place, _packed(archive, value)))


def occurrences(archive: Archive, history: Term, value: Term, position: Term) -> Term:
    """`position` is the variable for its loop."""
    length, entries = _parts(archive, history)
    is_same = a.equal(a.get(entries, position, Shape(len(archive.words))), _packed(archive, value))
    return gather("add", position, a.below(length, every(position).width), is_same, ONE)


def _parts(archive: Archive, history: Term) -> tuple[Term, Term]:
    return a.field(history, 0, Shape(1, 0, archive.room)), a.field(history, 1, Shape(history.width - 1))


def _packed(archive: Archive, value: Term) -> Term:
    def word(digits: list[Digit]) -> Term:
        terms = []
        for offset, weight, size, may_be_none in digits:
            if not size:
                return a.field(value, offset, Shape())
            digit = a.field(value, offset, Shape(high=size - 2) if may_be_none else Shape(1, 0, size - 1))
            digit = a.add(a.or_else(digit, number(-1), Shape(1, -1, size - 2)), ONE) if may_be_none else digit
            terms.append(a.multiply(digit, number(weight)))
        return a.add(ZERO, *terms)

    return a.join(*map(word, archive.words))
