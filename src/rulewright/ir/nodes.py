"""The typed form of expressions and effects, which every back end reads.

Every expression is pure and total: it has a value in every state. `rulewright.semantics.interpreter` defines which.
"""

from __future__ import annotations

import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias, TypeVar

from rulewright.ir.source import Node as Node
from rulewright.ir.source import Span
from rulewright.ir.types import INT, ListType, MapType, OrdinalType, Type
from rulewright.ir.types import Expr as Expr

Operator: TypeAlias = typing.Literal[
    "not", "and", "or", "eq", "ne",
    "lt", "le", "gt", "ge", "add", "sub", "mul", "div", "mod", "min", "max", "as_int", "wrap",
    "blank", "some", "is_some", "or_else", "record", "map", "get", "put",
    "every", "set", "union", "intersection", "difference", "subset", "contains", "size", "nonempty",
    "multiset", "merge", "remove", "count", "scale", "extended", "occurrences",
    "cell", "row", "column", "neighbours", "connected", "reachable", "distance", "touching", "trail",
]  # fmt: skip

FoldKind: TypeAlias = typing.Literal[
    "all", "any", "sum", "min", "max", "first", "filter", "union", "merge", "map", "until", "reduce", "repeat"
]  # fmt: skip


@dataclass(frozen=True)
class Literal(Expr):
    """A truth value, a number, or the position of an enum's member."""

    value: int


@dataclass(frozen=True)
class Local(Expr):
    """An argument or a bound name. No two in one function have the same name."""

    name: str


@dataclass(frozen=True)
class Variable(Expr):
    name: str


@dataclass(frozen=True)
class ParameterValue(Expr):
    name: str


@dataclass(frozen=True)
class InForce(Expr):
    ruling: str
    reading: str


@dataclass(frozen=True)
class Call(Expr):
    """The value of a definition. A constant is a definition without arguments."""

    function: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Op(Expr):
    operator: Operator
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Field(Expr):
    record: Expr
    position: int


@dataclass(frozen=True)
class If(Expr):
    test: Expr
    yes: Expr
    no: Expr


@dataclass(frozen=True)
class Let(Expr):
    name: str
    value: Expr
    body: Expr


@dataclass(frozen=True)
class Fold(Expr):
    """`body` for each `item` of `source` that meets `where`, gathered as `kind` says.

    The source is a set, a multiset or a tuple. `default` is the value of an empty `min`, `max` or `first`.
    The body of a `filter` is its item, and the body of a partial `map` is an option. `until` is the union of the
    body at every item, up to and with the first that meets `where`; only instrumenting makes it.

    A `reduce` begins with the default, and the body gives the next value from the `carried` one. So does a `repeat`,
    but it ends at the first item that fails `where`. Neither has a multiset for its source.
    """

    kind: FoldKind
    item: Local
    source: Expr
    where: Expr
    body: Expr
    default: Expr | None = None
    carried: Local | None = None


@dataclass(frozen=True)
class After(Expr):
    value: Expr


@dataclass(frozen=True)
class Supposing(Expr):
    """The value in the state that an effect would lead to, with its further steps."""

    effect: str
    args: tuple[Expr, ...]
    value: Expr


@dataclass(frozen=True)
class Assign(Node):
    """The value of a variable after this step. No path through a step gives a variable two."""

    variable: str
    value: Expr


@dataclass(frozen=True)
class Bind(Node):
    name: str
    value: Expr


@dataclass(frozen=True)
class When(Node):
    test: Expr
    yes: tuple[Statement, ...]
    no: tuple[Statement, ...]


@dataclass(frozen=True)
class Do(Node):
    """Another effect: as part of this step or, if `later`, as a step of its own after it."""

    effect: str
    args: tuple[Expr, ...]
    later: bool


@dataclass(frozen=True)
class Each(Node):
    """The body for each item of a set, in ascending order. It sets no variable, but in further steps."""

    item: Local
    source: Expr
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class Show(Node):
    """A set of players learns a value. No state changes by it."""

    name: str
    value: Expr
    audience: Expr


Variant: TypeAlias = (
    Literal
    | Local
    | Variable
    | ParameterValue
    | InForce
    | Call
    | Op
    | Field
    | If
    | Let
    | Fold
    | After
    | Supposing
)
Statement: TypeAlias = Assign | Bind | When | Do | Each | Show

_Node = TypeVar("_Node", bound=Node)


def variant(expr: Expr) -> Variant:
    """The same expression, typed so that mypy can tell whether a `match` covers every kind."""
    return typing.cast(Variant, expr)


def op(span: Span, type: Type, operator: Operator, *args: Expr) -> Op:
    return Op(span, type, operator, args)


def ordinals(span: Span, count: int) -> OrdinalType:
    return OrdinalType(f"place of {count}", "", Literal(span.start, INT, count))


def list_of(span: Span, item: Type, capacity: int, bound: Expr | None = None) -> ListType:
    place = ordinals(span, capacity)
    return ListType("list", "", ("length", "items"), (INT, MapType(place, item)), span, (), bound, capacity)


def children(node: Node) -> Iterator[Node]:
    for value in vars(node).values():
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            yield from value


def walk(*nodes: Node) -> Iterator[Node]:
    """The nodes and all within them, in the order of the text. Calls are not followed."""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(list(children(node))))


def with_children(node: _Node, change: Callable[[Any], Any]) -> _Node:
    """A copy of the node with `change` applied to each child."""
    changes: dict[str, Any] = {}
    for each in fields(node):
        value = getattr(node, each.name)
        if isinstance(value, Node):
            changes[each.name] = change(value)
        elif isinstance(value, tuple):
            changes[each.name] = tuple(map(change, value))
    return replace(node, **changes)
