"""Making a list of the items of any collection, as they come or sorted."""

import ast
from math import inf, prod

from rulewright.frontend import lists
from rulewright.frontend.clauses import Clause, carrying, clauses_in, distinct
from rulewright.frontend.conversions import coerce
from rulewright.frontend.extremes import limits_of, most_values
from rulewright.frontend.inference import expect, infer
from rulewright.frontend.modules import Inline
from rulewright.frontend.ordering import in_order
from rulewright.frontend.scope import Scope
from rulewright.frontend.translations import Translation, function
from rulewright.ir.nodes import Expr, Literal, Local, op, ordinals
from rulewright.ir.types import BOOL, INT, ListType, MultisetType, RecordType, SetType, Type, unbounded


def listed(
    scope: Scope, node: ast.expr, hint: Type | None, most: float = inf, goes_before: Inline | None = None
) -> Expr:
    """Of the items, only the first `most` need be there."""
    span, item_hint = scope.span(node), hint.item if isinstance(hint, ListType) else None
    clauses, item = clauses_in(scope, node, lambda inner, node: infer(inner, node, item_hint))
    if clauses[0].whole and not goes_before and not isinstance(node, ast.GeneratorExp | ast.ListComp):
        return clauses[0].whole[1]
    type = lists.list_type(
        span, unbounded(item.type), min(most, prod(_most_items(scope, each) for each in clauses))
    )
    clauses = [part for clause in clauses for part in _one_by_one(scope, node, clause, type.capacity)]
    start = op(span.start, type, "blank")
    found = carrying(
        scope,
        node,
        clauses,
        start,
        lambda so_far: lists.with_item(scope, span.start, so_far, item, goes_before),
    )
    return Translation(scope, span, found=found).giving("found")


def _most_items(scope: Scope, clause: Clause) -> float:
    if isinstance(clause.source.type, RecordType):
        return len(clause.source.type.items)
    return most_values(scope, clause.item.type) if isinstance(clause.source.type, SetType) else inf


def _one_by_one(scope: Scope, node: ast.expr, clause: Clause, most: int) -> list[Clause]:
    """For a multiset: its different items, and as many copies of each as can matter."""
    if not isinstance(clause.source.type, MultisetType):
        return [clause]
    kinds, span = distinct(scope, node, clause), clause.source.span.start
    assert kinds.whole is not None
    copy, whole = (
        scope.new_local(node, "the copy", ordinals(span, most)),
        Local(span, clause.source.type, kinds.whole[0]),
    )
    is_there = op(span, BOOL, "lt", coerce(copy, INT), op(span, INT, "count", whole, clause.item))
    return [kinds, Clause(copy, op(span, SetType(copy.type), "every"), is_there)]


def call(scope: Scope, node: ast.Call, name: str, hint: Type | None, most: float = inf) -> Expr:
    """`list`, `sorted`, `reversed`, `enumerate` or `zip`."""
    span = scope.span(node)
    if name == "zip" and node.args and all(each.arg == "strict" for each in node.keywords):
        return lists.zipped(scope, span, [listed(scope, each, None) for each in node.args])
    given = scope.module.arguments(
        node, ["items"], {"sorted": ["key", "reverse"], "enumerate": ["start"]}.get(name, [])
    )
    if name == "sorted":
        return listed(scope, given["items"], hint, most, _order(scope, node, given))
    if name == "list":
        return listed(scope, given["items"], hint, most)
    items = listed(scope, given["items"], None)
    if name == "reversed":
        return lists.backwards(scope, span, items)
    t = Translation(
        scope,
        span,
        items=items,
        start=expect(scope, given["start"], INT) if "start" in given else Literal(span.start, INT, 0),
    )
    return lists.built(
        t,
        t.formula("(start, items[0])").type,
        lists.type_of(items).capacity,
        "len(items)",
        "(start + place, items[place])",
    )


def _order(scope: Scope, node: ast.Call, given: dict[str, ast.expr]) -> Inline:
    span, key = scope.span(node).start, function(scope, given["key"], 1) if "key" in given else None
    is_reversed = scope.module.literal(given.get("reverse"), False, "True or False")

    def goes_before(_: Type | None, *pair: Expr) -> Expr:
        one, other = (key.call(None, each) if key else each for each in pair)
        t = Translation(scope, span, one=one, other=other)
        return t.giving(
            in_order(t.scope, span, "gt" if is_reversed else "lt", t.formula("one"), t.formula("other"))
        )

    return Inline(goes_before)


def start_of(scope: Scope, node: ast.Subscript) -> Expr | None:
    """The list that a subscript looks into, if it is made on the spot, with no more items than are looked at."""
    word = scope.module.builtin(node.value) if isinstance(node.value, ast.Call) else None
    last = node.slice.upper if isinstance(node.slice, ast.Slice) else node.slice
    if (
        not scope.is_second
        or last is None
        or not (word in ("list", "sorted") or isinstance(node.value, ast.ListComp))
    ):
        return None
    first = node.slice.lower if isinstance(node.slice, ast.Slice) else None
    # The numbers are checked here for their limits alone, so the names that they make are not kept.
    limits = [limits_of(scope, expect(scope.inner(), each, INT)) for each in (first, last) if each]
    most = limits[-1][1] + (last is node.slice) if all(low >= 0 for low, _ in limits) else inf
    return (
        call(scope, node.value, word, None, most)
        if word and isinstance(node.value, ast.Call)
        else listed(scope, node.value, None, most)
    )
