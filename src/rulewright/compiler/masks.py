"""Testing a condition on all members of a set at once, by arithmetic on its bit mask."""

from rulewright.compiler import terms as t
from rulewright.compiler.loops import FIRST, UNTIL, Loop, gather, rebuilt, substitute
from rulewright.compiler.terms import Term, choice, make

#: A condition of this size is worth skipping when no candidate is left.
_COSTLY = 12


def narrowed(term: Term, done: dict[Term, Term]) -> Term:
    """The term with each loop's source cut down to the items that meet its condition, where that is quicker.

    Outer loops go first, for a condition is easier to see through while the loops inside it are still loops.
    """
    if not term.has_loop:
        return term
    if term not in done:
        if term.op == t.LOOP and (better := _narrowed_loop(Loop.of(term))):
            done[term] = narrowed(better, done)
        else:
            args = [narrowed(arg, done) for arg in term.args]
            done[term] = term if tuple(args) == term.args else rebuilt(term, args)
    return done[term]


def _narrowed_loop(loop: Loop) -> Term | None:
    if not loop.over_set or loop.kind == UNTIL:
        return None
    source, rest = loop.source, []
    # The cheap conditions leave fewer candidates for the dear ones.
    for condition in sorted(t.parts(t.AND, loop.where), key=lambda each: each.size):
        if selected := select(source, loop.item, condition):
            source = selected
        else:
            rest.append(condition)
    if len(rest) == len(t.parts(t.AND, loop.where)):
        return None
    return loop._replace(source=source, where=make(t.AND, *rest)).simplified()


def select(among: Term, item: Term, condition: Term) -> Term | None:
    """The members of a set that meet a condition, or None if they would have to be tried one by one."""
    selected = _select(among, item, condition)
    if selected and condition.size >= _COSTLY:
        return choice(make(t.NONEMPTY, among), selected, t.ZERO)
    return selected


def _select(among: Term, item: Term, condition: Term) -> Term | None:
    op, args = condition.op, condition.args
    if not condition.depends_on(item):
        return choice(condition, among, t.ZERO)
    if op == t.NOT:
        selected = _select(among, item, args[0])
        return selected and make(t.WITHOUT, among, selected)
    if op in (t.AND, t.OR):
        undecided = among
        for part in args:
            if not (selected := select(undecided, item, part)):
                return None
            undecided = selected if op == t.AND else make(t.WITHOUT, undecided, selected)
        return undecided if op == t.AND else make(t.WITHOUT, among, undecided)
    if op == t.LOOP:
        loop = Loop.of(condition)
        is_any = loop.kind == FIRST and loop.body is t.TRUE and loop.default is t.FALSE
        if is_any and not loop.source.depends_on(item) and (selected := _select(among, item, loop.where)):
            return gather(t.UNION, loop.item, loop.source, t.TRUE, selected, over_set=loop.over_set)
        return None
    meeting = _meeting(item, condition)
    return meeting and make(t.BOTH, among, meeting)


def _meeting(item: Term, condition: Term) -> Term | None:
    """The mask of all items that meet a simple condition. It may have bits beyond the item's type."""
    op, args = condition.op, condition.args
    if op in (t.HAS, t.SAME, t.IN) and item in args:
        other = args[args[0] is item]
        if other.depends_on(item) or (op == t.HAS and args[0] is item):
            return None
        return other if op == t.HAS else make(t.BIT if op == t.SAME else "mask_of({})", other)
    if op == t.CONNECTED:
        sides = _by_membership(args[1], item)
        return make(t.SPARE, args[0], sides[0]) if sides and sides[1] is t.ZERO else None
    if op != t.NONEMPTY:
        return None
    if args[0].op == t.BOTH:
        for near, cells in (args[0].args, args[0].args[::-1]):
            # A cell is beside its neighbours just as they are beside it.
            if near.op == t.NEIGHBOURS and near.args[1] is item and not cells.depends_on(item):
                return make("{}.spread({})", near.args[0], cells)
    sides = _by_membership(args[0], item)
    return sides and make(t.UNION, make("dispensable({})", sides[0]), sides[1])


def _by_membership(mask: Term, item: Term) -> tuple[Term, Term] | None:
    """For set algebra on `{item}`: one set that it equals away from the item, and one that it equals at it."""
    single = make(t.BIT, item)

    def is_algebra(term: Term) -> bool:
        if term is single or not term.depends_on(item):
            return True
        return term.op in (t.UNION, t.BOTH, t.WITHOUT) and all(map(is_algebra, term.args))

    if not is_algebra(mask):
        return None
    return substitute(mask, item, {single: t.ZERO}), substitute(mask, item, {single: t.EVERYTHING})
