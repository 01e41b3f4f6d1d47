"""Testing a condition on all members of a set at once, by arithmetic on its bits."""

from rulewright.compiler import algebra as a
from rulewright.compiler.loops import Loop, gather, rebuilt, substitute
from rulewright.compiler.terms import FALSE, ONE, TRUE, ZERO, Term, constant, number, parts

#: A condition of this size is worth skipping when no candidate is left.
_WORTH_SKIPPING = 24
#: A condition is taken apart as a tree, so a larger one could take for ever.
_LARGEST = 2000
#: A loop over a constant is written out if that folds it to this many parts a round, as a table of lines does.
_MOST_ITEMS, _MOST_PARTS, _FOLDED = 32, 1500, 14


def narrowed(term: Term, done: dict[Term, Term]) -> Term:
    """The term with each loop's source cut down to the items that meet its condition, where that is quicker.

    Outer loops go first, for a condition is easier to see through while the loops inside it are still loops.
    """
    if not term.is_costly:
        return term
    if term not in done:
        if term.op == "loop" and (
            better := _patched(loop := Loop.of(term)) or _narrowed_loop(loop) or _folded(loop)
        ):
            done[term] = narrowed(better, done)
        else:
            args = [narrowed(arg, done) for arg in term.args]
            done[term] = term if tuple(args) == term.args else rebuilt(term, args)
    return done[term]


def _patched(loop: Loop) -> Term | None:
    """A set of the keys of a map with one entry changed is that of the old map, but for that key.

    A rule may suppose each of many moves, and the old map's set is then found once for all.
    """
    item, width = loop.item, loop.body.width
    if (
        loop.kind != "union"
        or loop.body is not a.bit(item, width)
        or not (entry := _changed_entry(loop.where, item))
    ):
        return None
    old, key, new = entry.args[0].args
    if new.width != entry.width or key.high > item.high:
        return None
    others = loop._replace(
        where=substitute(loop.where, item, {entry: a.get(old, item, entry.shape)})
    ).simplified()
    is_in = a.all_of(a.has(loop.source, key), substitute(loop.where, item, {entry: new, item: key}))
    return a.union(
        a.without(others, a.bit(key, width)), a.choice(is_in, a.bit(key, width), constant(0, width))
    )


def _changed_entry(condition: Term, item: Term) -> Term | None:
    pending, seen = [condition], set[Term]()
    while pending:
        if (term := pending.pop()) not in seen and term.depends_on(item):
            if (
                term.op == "get"
                and term.args[0].op == "put"
                and term.args[1] is item
                and not term.args[0].depends_on(item)
            ):
                return term
            seen.add(term)
            pending += () if term.bound else term.args
    return None


def _narrowed_loop(loop: Loop) -> Term | None:
    if loop.kind == "until":
        return None
    source, rest = loop.source, []
    # The cheap conditions leave fewer candidates for the dear ones.
    for condition in sorted(parts("and", loop.where), key=lambda each: each.size):
        if selected := _select(source, loop.item, condition):
            source = selected
        else:
            rest.append(condition)
    if len(rest) == len(parts("and", loop.where)):
        return None
    return loop._replace(source=source, where=a.all_of(*rest)).simplified()


def _folded(loop: Loop) -> Term | None:
    unrolled = loop.unrolled(_MOST_ITEMS, _MOST_PARTS)
    return unrolled if unrolled and unrolled.size <= _FOLDED * loop.source.value.bit_count() else None


def _select(among: Term, item: Term, condition: Term) -> Term | None:
    """The members of a set that meet a condition, or None if they would have to be tried one by one."""
    selected = _selected(among, item, condition) if condition.size <= _LARGEST else None
    if selected and (condition.is_costly or condition.size >= _WORTH_SKIPPING):
        return a.choice(a.nonempty(among), selected, constant(0, among.width))
    return selected


def _selected(among: Term, item: Term, condition: Term) -> Term | None:
    op, args = condition.op, condition.args
    if not condition.depends_on(item):
        return a.choice(condition, among, constant(0, among.width))
    if op == "not":
        selected = _selected(among, item, args[0])
        return selected and a.without(among, selected)
    if op in ("and", "or"):
        undecided = among
        for part in args:
            if not (selected := _select(undecided, item, part)):
                return None
            undecided = selected if op == "and" else a.without(undecided, selected)
        return undecided if op == "and" else a.without(among, undecided)
    if op == "loop":
        loop = Loop.of(condition)
        is_any = loop.kind == "first" and loop.body is TRUE and loop.default is FALSE
        if is_any and not loop.source.depends_on(item) and (selected := _selected(among, item, loop.where)):
            return gather("union", loop.item, loop.source, TRUE, selected)
        return None
    meeting = _meeting(item, condition, among.width)
    return meeting and a.both(among, a.resized(meeting, among.width))


def _meeting(item: Term, condition: Term, width: int) -> Term | None:
    """The set of all items that meet a simple condition. It may have bits beyond the item's values."""
    if condition.op not in ("has", "equal", "less"):
        return None
    left, right = condition.args
    if item in condition.args and not (other := right if left is item else left).depends_on(item):
        if condition.op == "has":
            return other if right is item else None
        if condition.op == "equal":
            return _only(other, item.number, width)
        return a.below(other, width) if left is item else _beyond(a.below(a.add(other, ONE), width))
    if condition.op == "less" and left is ZERO and right.op == "count" and right.args[1] is item:
        return None if right.args[0].depends_on(item) else a.support(right.args[0])
    if condition.op == "equal" and right.is_zero and (nonempty := _making_nonempty(item, left)):
        return _beyond(nonempty)
    return None


def _only(value: Term, high: int, width: int) -> Term:
    """The set of just this number, if it is from 0 to `high`."""
    fits = a.all_of(a.less(number(-1), value), a.less(value, number(high + 1)))
    return a.choice(fits, a.bit(a.choice(fits, value, ZERO), width), constant(0, width))


def _beyond(items: Term) -> Term:
    return a.without(constant(-1, items.width), items)


def _making_nonempty(item: Term, items: Term) -> Term | None:
    single = a.bit(item, items.width)
    if items.op == "both":
        for near, cells in (items.args, items.args[::-1]):
            # A cell is beside its neighbours just as they are beside it.
            if near.op == "spread" and near.args[0] is single and not cells.depends_on(item):
                return a.spread(cells, near.value)

    known: dict[Term, bool] = {single: True}

    def is_algebra(term: Term) -> bool:
        if term not in known:
            is_operation = term.op in ("union", "both", "without")
            known[term] = not term.depends_on(item) or (is_operation and all(map(is_algebra, term.args)))
        return known[term]

    if not is_algebra(items):
        return None
    # One set that it equals away from the item, and one that it equals at it.
    away, at = (substitute(items, item, {single: constant(bits, items.width)}) for bits in (0, -1))
    others = a.choice(a.nonempty(away), _beyond(away), constant(0, items.width))
    return a.union(a.choice(a.less(ONE, a.size(away)), constant(-1, items.width), others), at)
