"""What a proof may know about a board of any size: that it is a finite graph, and a few lemmas.

The functions of the language are unknown functions here, held only by their definitions below. No proof about
a game sees those definitions, for solvers get lost in them. It sees instances of the lemmas, and the lemmas are
proved from the definitions on every run.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import permutations
from typing import TypeAlias

from rulewright.prove.terms import (
    BOOL,
    INT,
    Formula,
    Symbol,
    Term,
    and_,
    bind,
    eq,
    exists,
    forall,
    implies,
    member,
    not_,
    or_,
    set_sort,
    term,
)

_CELL = "grid.Cell"

Predicate: TypeAlias = Callable[[Term], Formula]


def cell_sort(cells: Term) -> str:
    return cells.sort.removeprefix(set_sort(""))


def beside(one: Term, other: Term) -> Term:
    return term("beside", BOOL, one, other)


def connected(cells: Term) -> Term:
    return term("connected", BOOL, cells)


def reachable(sources: Term, through: Term) -> Term:
    return term("reachable", through.sort, sources, through)


def has_route(start: Term, end: Term, through: Term) -> Term:
    return term("has_route", BOOL, start, end, through)


def route_length(start: Term, end: Term, through: Term) -> Term:
    """The distance where there is a route, and 1 where there is none."""
    return term("route_length", INT, start, end, through)


def _in(cells: Term) -> Predicate:
    return lambda cell: member(cells, cell)


def _touches(cell: Term, cells: Term) -> Formula:
    return exists(cell.sort, lambda other: and_(beside(cell, other), member(cells, other)))


def _within(part: Term, whole: Predicate) -> Formula:
    return forall(cell_sort(part), lambda cell: implies(member(part, cell), whole(cell)))


# The definitions, which are trusted. Tests hold them against the interpreter on small boards.


def is_closed(cells: Term, side: Predicate) -> Formula:
    """No step within `cells` leaves `side`."""
    sort = cell_sort(cells)
    return forall(
        sort,
        lambda a: forall(
            sort, lambda b: implies(and_(member(cells, a), side(a), beside(a, b), member(cells, b)), side(b))
        ),
    )


def splits(cells: Term, side: Predicate) -> Formula:
    """A set is connected exactly if no `side` splits it."""
    some_inside = exists(cell_sort(cells), lambda cell: and_(member(cells, cell), side(cell)))
    return and_(some_inside, not_(_within(cells, side)), is_closed(cells, side))


def covers(sources: Term, through: Term, side: Predicate) -> Formula:
    """What is reachable is the least part of `through` that covers."""
    return and_(
        _within(sources, lambda cell: implies(member(through, cell), side(cell))), is_closed(through, side)
    )


def reachable_covers(sources: Term, through: Term) -> Formula:
    reached = reachable(sources, through)
    return and_(_within(reached, _in(through)), covers(sources, through, _in(reached)))


def reachable_is_least(sources: Term, through: Term, side: Predicate) -> Formula:
    return implies(covers(sources, through, side), _within(reachable(sources, through), side))


def around(cell: Term) -> Term:
    return bind("set_of", cell.sort, lambda other: beside(cell, other))


def route_is_defined(start: Term, end: Term, through: Term) -> Formula:
    return eq(has_route(start, end, through), _touches(end, reachable(around(start), through)))


# The lemmas


def no_cell_is_alone(cells: Term) -> Formula:
    """In a connected set of two cells or more, each has a neighbour."""
    return implies(connected(cells), _within(cells, lambda cell: _has_company(cell, cells)))


def _has_company(cell: Term, cells: Term) -> Formula:
    return or_(_within(cells, lambda other: eq(cell, other)), _touches(cell, cells))


def few_cells_are_connected(cells: Term) -> Formula:
    return implies(_within(cells, lambda a: _within(cells, lambda b: eq(a, b))), connected(cells))


def growth_stays_connected(old: Term, new: Term) -> Formula:
    """A connected set stays so when it gains cells beside it."""
    is_near = _within(new, lambda cell: or_(member(old, cell), _touches(cell, old)))
    return implies(and_(connected(old), _within(old, _in(new)), is_near), connected(new))


def connected_sets_have_routes(start: Term, end: Term, through: Term) -> Formula:
    ends = and_(_touches(start, through), _touches(end, through))
    route = has_route(start, end, through)
    return and_(implies(and_(connected(through), ends), route), implies(route, ends))


def reach_needs_a_source(sources: Term, through: Term) -> Formula:
    has_source = exists(cell_sort(through), lambda cell: and_(member(sources, cell), member(through, cell)))
    return _within(reachable(sources, through), lambda _: has_source)


def reach_grows(sources: Term, through: Term, more_sources: Term, more_through: Term) -> Formula:
    more = and_(_within(sources, _in(more_sources)), _within(through, _in(more_through)))
    return implies(more, _within(reachable(sources, through), _in(reachable(more_sources, more_through))))


def lemma_instances(terms: Mapping[Term, bool]) -> Iterator[Formula]:
    """Every lemma about these uses of the board's functions. The flag marks those in the goal."""
    for each, is_wanted in terms.items():
        if each.op == "has_route":
            yield connected_sets_have_routes(*each.args)
        elif each.op == "reachable":
            yield from (reachable_covers(*each.args), reach_needs_a_source(*each.args))
        else:
            yield few_cells_are_connected(*each.args) if is_wanted else no_cell_is_alone(*each.args)
    for one, other in permutations(terms, 2):
        if one.op == other.op and one.args[0].sort == other.args[0].sort:
            if one.op == "connected" and terms[other]:
                yield growth_stays_connected(one.args[0], other.args[0])
            elif one.op == "reachable" and (terms[one] or terms[other]):
                yield reach_grows(*one.args, *other.args)


def lemmas() -> Iterator[tuple[str, list[Formula], Formula]]:
    """Each lemma about arbitrary sets and cells, with the instances of the definitions that prove it."""
    a, b = (term(Symbol(name), _CELL) for name in "ab")
    s, t, u, v, cut = (term(Symbol(name), set_sort(_CELL)) for name in ("s", "t", "u", "v", "cut"))

    def is_whole(cells: Term, side: Predicate) -> Formula:
        return implies(connected(cells), not_(splits(cells, side)))

    def is_cut(cells: Term) -> Formula:
        return or_(connected(cells), splits(cells, _in(cut)))

    in_company = implies(and_(connected(s), member(s, a)), _has_company(a, s))
    yield "no-cell-is-alone", [is_whole(s, lambda cell: eq(cell, a))], in_company
    yield "few-cells-are-connected", [is_cut(s)], few_cells_are_connected(s)
    yield "growth-stays-connected", [is_cut(t), is_whole(s, _in(cut))], growth_stays_connected(s, t)
    reach = [
        route_is_defined(a, b, s),
        reachable_covers(around(a), s),
        is_whole(s, _in(reachable(around(a), s))),
    ]
    nothing = reachable_is_least(around(a), s, lambda _: False)
    yield "connected-sets-have-routes", [*reach, nothing], connected_sets_have_routes(a, b, s)
    yield "reach-needs-a-source", [reachable_is_least(s, t, lambda _: False)], reach_needs_a_source(s, t)
    least = reachable_is_least(s, t, _in(reachable(u, v)))
    yield "reach-grows", [reachable_covers(u, v), least], reach_grows(s, t, u, v)
