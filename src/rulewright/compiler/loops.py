"""Loops as terms, and the ways to do without one: by solving for its item, by counting, or by writing it out."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from rulewright.compiler import algebra as a
from rulewright.compiler.layout import MOST_WORDS, Overflow, Shape, mask_width, members
from rulewright.compiler.terms import NONE, ONE, TRUE, ZERO, Term, constant, hull, node, number, parts

#: `first` is the body at the first item that meets the condition. `until` is the union of the body at every item up to
#: and with that one. `join` has the body at every item of a type. The others gather it at all that meet the condition.
Kind: TypeAlias = Literal["first", "until", "join", "add", "max", "union", "merge", "rows"]

_GATHERED: dict[Kind, Callable[..., Term]] = {
    "join": a.join,
    "add": a.add,
    "max": a.maximum,
    "union": a.union,
    "merge": a.merge,
    "rows": a.rows,
}
#: A longer loop is left for `masks`, which may do better.
_FEW_ITEMS = 6
_MOST_UNROLLED = 400


class Loop(NamedTuple):
    kind: Kind
    item: Term
    #: The set of the items, which are taken in ascending order.
    source: Term
    where: Term
    body: Term
    #: The value if no item counts.
    default: Term

    @classmethod
    def of(cls, term: Term) -> "Loop":
        return cls(term.value, *term.args)

    @property
    def shape(self) -> Shape:
        body, rounds = self.body, self.item.number + 1
        if self.kind == "add":
            return a.between(rounds * min(body.low, 0), rounds * max(body.high, 0))
        if self.kind == "join" and rounds * body.width > MOST_WORDS:
            raise Overflow
        if self.kind in ("first", "max"):
            return hull(body, self.default)
        return Shape(body.width * (rounds if self.kind == "join" else 1))

    def simplified(self) -> Term:
        kind, item, source, where, body, default = self
        if kind != "join":
            if body is default or source.is_zero:
                return default
            if kind in _GATHERED and body.op == "if" and body.args[2] is default:
                return self._replace(where=a.all_of(where, body.args[0]), body=body.args[1]).simplified()
            if kind == "add" and body.is_truth and body is not ONE:
                return self._replace(where=a.all_of(where, body), body=ONE).simplified()
        if kind not in ("join", "until"):
            conditions = parts("and", where)
            if fixed := [each for each in conditions if not each.depends_on(item)]:
                rest = a.all_of(*(each for each in conditions if each.depends_on(item)))
                return a.choice(a.all_of(*fixed), self._replace(where=rest).simplified(), default)
            if only := _solution(item, where):
                return a.choice(a.has(source, only), self._at(only), default)
            if whole := self._on_the_whole_set():
                return whole
        return self.unrolled(_FEW_ITEMS, _MOST_UNROLLED) or node("loop", self[1:], self.shape, kind)

    def _on_the_whole_set(self) -> Term | None:
        kind, item, source, where, body, default = self
        if kind == "union" and where is TRUE and body is a.bit(item, body.width):
            return a.resized(source, body.width)
        if body.depends_on(item) or kind == "rows":
            return None
        if kind == "add" and body is ONE:
            return a.size(source) if where is TRUE else None
        if kind in ("add", "merge"):
            rounds = gather("add", item, source, where, ONE)
            return a.multiply(rounds, body) if kind == "add" else a.scale(body, rounds)
        return a.choice(a.nonempty(source), body, default) if where is TRUE else None

    def unrolled(self, most_items: int, most_parts: int) -> Term | None:
        count = self.source.value.bit_count() if self.source.is_constant else None
        if (
            count is None
            or count > most_items
            or (count > 1 and count * (self.where.size + self.body.size) > most_parts)
        ):
            return None
        return self._at(*map(number, members(self.source.value)))

    def _at(self, *items: Term) -> Term:
        rounds = []
        for each in items:
            done = {self.item: each}
            where = substitute(self.where, self.item, done)
            is_skipped = where.is_zero and self.kind != "until"
            rounds.append((where, self.default if is_skipped else substitute(self.body, self.item, done)))
        if gathered := _GATHERED.get(self.kind):
            return gathered(*(a.choice(where, body, self.default) for where, body in rounds))
        rest = self.default
        for where, body in reversed(rounds):
            is_first = self.kind == "first"
            rest = (
                a.choice(where, body, rest)
                if is_first
                else a.union(body, a.choice(where, self.default, rest))
            )
        return rest


def gather(kind: Kind, item: Term, source: Term, where: Term, body: Term) -> Term:
    return Loop(
        kind, item, source, where, body, NONE if kind == "max" else constant(0, body.width)
    ).simplified()


def exists(item: Term, source: Term, condition: Term) -> Term:
    return Loop("first", item, source, condition, TRUE, ZERO).simplified()


def repeated(item: Term, carried: Term, source: Term, goes_on: Term, body: Term, start: Term) -> Term:
    """The body is the next value of what is carried. The loop ends before a round in which it does not go on."""
    if source.is_zero or body is carried:
        return start
    return node("repeat", (item, carried, source, goes_on, body, start), carried.shape)


def every(item: Term) -> Term:
    """The set of a variable's values."""
    return constant((1 << item.number + 1) - 1, mask_width(item.number + 1))


def _solution(item: Term, condition: Term) -> Term | None:
    """The one value of the item that can meet the condition, if the condition names it."""
    for part in parts("and", condition):
        if part.op == "equal" and item in part.args:
            other = part.args[part.args[0] is item]
            if not other.depends_on(item) and other.low >= 0 and other.high <= item.high:
                return other
    return None


def substitute(term: Term, variable: Term, done: dict[Term, Term]) -> Term:
    """The term with some of its parts replaced. `done` starts with those, which all depend on the variable."""
    if variable.value not in term.free:
        return term
    if term not in done:
        done[term] = rebuilt(term, [substitute(arg, variable, done) for arg in term.args])
    return done[term]


def rebuilt(term: Term, args: list[Term]) -> Term:
    return Loop(term.value, *args).simplified() if term.op == "loop" else a.with_operands(term, args)
