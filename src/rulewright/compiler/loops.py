"""Loops as terms, and the ways to do without one: by solving for its item, or by writing it out."""

from typing import NamedTuple

from rulewright.compiler import terms as t
from rulewright.compiler.runtime import members
from rulewright.compiler.terms import Term, choice, constant, make

#: The body at the first item that meets the condition. The kinds in `NEUTRAL` gather it at all that do.
FIRST = "first"
#: The union of the body at every item, up to and with the first that meets the condition.
UNTIL = "until"

#: A loop over a larger set is left for `masks`, which may do better.
_MAX_COPIES_FOR_A_SET = 6
_MAX_COPIES = 10
_MAX_UNROLLED_SIZE = 400


class Loop(NamedTuple):
    kind: str
    #: Whether the source is a bit mask. If not, it is a sequence.
    over_set: bool
    item: Term
    source: Term
    where: Term
    body: Term
    #: The value if no item counts.
    default: Term

    @classmethod
    def of(cls, term: Term) -> "Loop":
        return cls(*term.value, *term.args)

    def as_it_is(self) -> Term:
        return t.node(t.LOOP, self[2:], self[:2])

    def simplified(self) -> Term:
        kind, over_set, item, source, where, body, default = self
        if kind in t.NEUTRAL and body.op == t.IF and body.args[2] is default:
            return self._replace(where=make(t.AND, where, body.args[0]), body=body.args[1]).simplified()
        if body is default or source is (t.ZERO if over_set else t.EMPTY):
            return default
        if kind != UNTIL:
            conditions = t.parts(t.AND, where)
            if fixed := [each for each in conditions if not each.depends_on(item)]:
                rest = make(t.AND, *(each for each in conditions if each.depends_on(item)))
                return choice(make(t.AND, *fixed), self._replace(where=rest).simplified(), default)
            if over_set and (only := solution(item, where)):
                return choice(contains(source, only), self._unrolled((only,)), default)
        if over_set and where is t.TRUE and (whole := self._on_the_whole_set()):
            return whole
        items = self._few_items()
        if items and len(items) * (where.size + body.size) <= _MAX_UNROLLED_SIZE:
            return self._unrolled(items)
        return self.as_it_is()

    def _few_items(self) -> tuple[Term, ...] | None:
        source = self.source
        if not self.over_set:
            is_long = len(source.value if source.op == t.CONSTANT else source.args) > _MAX_COPIES
            return None if is_long else t.items_of(source)
        if source.op == t.CONSTANT and source.value.bit_count() <= _MAX_COPIES_FOR_A_SET:
            return tuple(map(constant, members(source.value)))
        return None

    def _on_the_whole_set(self) -> Term | None:
        if self.kind == t.UNION and self.body is make(t.BIT, self.item):
            return self.source
        if self.body.depends_on(self.item):
            return None
        if self.kind == t.SUM:
            return make(t.TIMES, make(t.SIZE, self.source), self.body)
        if self.kind in (t.CONCAT, t.MERGE):
            return None
        return choice(make(t.NONEMPTY, self.source), self.body, self.default)

    def _unrolled(self, items: tuple[Term, ...]) -> Term:
        rounds = []
        for each in items:
            done = {self.item: each}
            where = substitute(self.where, self.item, done)
            is_skipped = where is t.FALSE and self.kind != UNTIL
            rounds.append((where, self.default if is_skipped else substitute(self.body, self.item, done)))
        if self.kind in t.NEUTRAL:
            return make(self.kind, *(choice(where, body, self.default) for where, body in rounds))
        rest = self.default
        for where, body in reversed(rounds):
            rest = (
                choice(where, body, rest)
                if self.kind == FIRST
                else make(t.UNION, body, choice(where, t.ZERO, rest))
            )
        return rest


def gather(kind: str, item: Term, source: Term, where: Term, body: Term, *, over_set: bool = True) -> Term:
    return Loop(kind, over_set, item, source, where, body, t.NEUTRAL.get(kind, t.ZERO)).simplified()


def contains(mask: Term, item: Term) -> Term:
    return make(t.HAS, mask, item)


def solution(item: Term, condition: Term) -> Term | None:
    """The one value of the item that can meet the condition, if the condition names it."""
    for part in t.parts(t.AND, condition):
        if part.op == t.SAME and item in part.args:
            other = part.args[part.args[0] is item]
            if not other.depends_on(item):
                return other
    return None


def substitute(term: Term, variable: Term, done: dict[Term, Term]) -> Term:
    """The term with some of its parts replaced. `done` starts with those, which all depend on the variable."""
    if variable.value not in term.free:
        return term
    if term not in done:
        done[term] = (
            rebuilt(term, [substitute(arg, variable, done) for arg in term.args]) if term.args else term
        )
    return done[term]


def rebuilt(term: Term, args: list[Term]) -> Term:
    return Loop(*term.value, *args).simplified() if term.op == t.LOOP else make(term.op, *args)
