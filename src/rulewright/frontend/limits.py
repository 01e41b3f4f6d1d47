"""How large a formula or a type may grow. A few short lines can stand for one that no machine could write out."""

from collections.abc import Callable
from typing import NamedTuple

from rulewright.ir.nodes import Node, children
from rulewright.ir.source import Diagnostic, Span
from rulewright.ir.types import Type, parts_of

MAX_NUMBER = 2**63
MAX_PARTS = 200_000
#: The back ends recurse, and this keeps them within Python's stack.
MAX_DEPTH = 100
MAX_TYPE_PARTS = 2_000
MAX_TYPE_DEPTH = 20
MAX_LIST = 1_000
MAX_MOVE_CAP = 1_000_000
#: How many expressions one function may make the checker visit.
MAX_VISITS = 20_000

_FLATTEN = "Look values up in a dict, or gather them with a comprehension."


class Extent(NamedTuple):
    parts: int
    depth: int

    def check(self, span: Span) -> None:
        if self.parts > MAX_PARTS:
            message = f"with its names and calls written out, this has more than {MAX_PARTS:,} parts"
            raise Diagnostic(span, message, "In a function, give what is repeated a name, and use that.")
        if self.depth > MAX_DEPTH:
            raise too_deep(span)


def too_deep(span: Span, hint: str = _FLATTEN) -> Diagnostic:
    message = f"with its names and calls written out, this is nested more than {MAX_DEPTH} deep"
    return Diagnostic(span, message, hint)


def around(inner: list[Extent]) -> Extent:
    return Extent(1 + sum(each.parts for each in inner), 1 + max((each.depth for each in inner), default=0))


class Meter:
    """Measures formulas as trees, though it visits a shared part only once."""

    def __init__(self, called: Callable[[Node], list[Extent]] = lambda _: []) -> None:
        self._called = called
        self._visits = 0
        # Each node is kept, so that no other can take its id.
        self._known: dict[int, tuple[Node, Extent]] = {}

    def extent(self, root: Node) -> Extent:
        pending = [root]
        while pending:
            node = pending[-1]
            if unknown := [child for child in children(node) if id(child) not in self._known]:
                pending += unknown
            else:
                inner = [self._known[id(child)][1] for child in children(node)]
                self._known[id(pending.pop())] = node, around(inner + self._called(node))
        return self._known[id(root)][1]

    def admit(self, node: Node) -> None:
        self._visits += 1
        if self._visits > MAX_VISITS:
            message = f"the paths through this function have more than {MAX_VISITS:,} parts"
            raise Diagnostic(node.span, message, "Split it into several functions.")
        self.extent(node).check(node.span)


def check_type(span: Span, type: Type) -> None:
    level, parts = [type], 0
    for _ in range(MAX_TYPE_DEPTH):
        level = [part for each in level for part in parts_of(each)]
        parts += len(level)
        if not level:
            return
        if parts > MAX_TYPE_PARTS:
            break
    hint = f"A type has at most {MAX_TYPE_PARTS:,} parts, nested at most {MAX_TYPE_DEPTH} deep."
    raise Diagnostic(span, "the type of this is too large", hint)
