"""What the guards of an action say of an argument that is a set or a multiset."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from rulewright.ir.analysis import Bounds, bounds_on, conjuncts, mentions, open_arguments
from rulewright.ir.nodes import Expr, Fold, Literal, Local, Op, op, with_children
from rulewright.ir.spec import Action
from rulewright.ir.types import BOOL, INT, MultisetType, SetType

#: Where a near miss has broken the guard that names a pool, the pool has this many of each item.
_SPARE_COPIES = 4


@dataclass(frozen=True)
class Selection:
    """The argument is a part of the pool, and the bounds are on its number of items."""

    pool: Expr
    sizes: Bounds
    #: Whether a guard names the pool. That of a set is otherwise its whole type.
    is_pooled: bool


def selection(action: Action, argument: Local) -> Selection:
    """In a trade of one for one, the limits on either side hold for both."""
    own = _alone(action, argument)
    lows, highs = own.sizes.lows, own.sizes.highs
    for part in (part for guard in action.guards for part in conjuncts(guard.condition)):
        match part:
            case Op(
                operator="eq", args=(Op(operator="size", args=(one,)), Op(operator="size", args=(other,)))
            ):
                for twin in open_arguments(action):
                    if (one, other) in ((argument, twin), (twin, argument)):
                        theirs = _alone(action, twin)
                        # Without a guard for it, the pool of a multiset is a mere sample.
                        if theirs.is_pooled or isinstance(twin.type, SetType):
                            lows, highs = (*lows, *theirs.sizes.lows), (*highs, *theirs.sizes.highs)
    return replace(own, sizes=replace(own.sizes, lows=lows, highs=highs))


def _alone(action: Action, argument: Local) -> Selection:
    span, size = argument.span.start, Local(argument.span, INT, "its size")

    def is_known(expr: Expr) -> bool:
        return not mentions(expr, size, *open_arguments(action))

    def sized(node: Any) -> Any:
        is_size = isinstance(node, Op) and node.operator == "size" and node.args[0] == argument
        return size if is_size else with_children(node, sized)

    pools, others, on_size = list[Expr](), list[Expr](), list[Expr]()
    for part in (part for guard in action.guards for part in conjuncts(guard.condition)):
        match part:
            case (
                Op(operator="subset", args=(some, pool))
                | Op(
                    operator="not",
                    args=(Op(operator="nonempty", args=(Op(operator="remove", args=(some, pool)),)),),
                )
            ) if some == argument and is_known(pool):
                pools.append(pool)
            case Op(operator="nonempty", args=(some,)) if some == argument:
                on_size.append(op(span, BOOL, "ge", size, Literal(span, INT, 1)))
            case _ if mentions(part, argument):
                (others if mentions(counted := sized(part), argument) else on_size).append(counted)
    sizes = bounds_on(size, on_size, is_known)
    pool = reduce(_common, pools) if pools else _everything(argument)
    lows, highs = (Literal(span, INT, 0), *sizes.lows), (op(span, INT, "size", pool), *sizes.highs)
    return Selection(
        pool, replace(sizes, lows=lows, highs=highs, others=(*sizes.others, *others)), bool(pools)
    )


def closed_conditions(action: Action) -> list[Expr]:
    """The parts of its guards that speak of no open argument."""
    parts = (part for guard in action.guards for part in conjuncts(guard.condition))
    return [part for part in parts if not mentions(part, *open_arguments(action))]


def _common(one: Expr, other: Expr) -> Expr:
    span = one.span.start
    if isinstance(one.type, SetType):
        return op(span, one.type, "intersection", one, other)
    return op(span, one.type, "remove", one, op(span, one.type, "remove", one, other))


def _everything(argument: Local) -> Expr:
    span, type = argument.span.start, argument.type
    assert isinstance(type, SetType | MultisetType)
    every, item = op(span, SetType(type.item), "every"), Local(span, type.item, "its item")
    copies = op(span, type, "multiset", *[item] * _SPARE_COPIES)
    return (
        every
        if type == every.type
        else Fold(span, type, "merge", item, every, Literal(span, BOOL, True), copies)
    )
