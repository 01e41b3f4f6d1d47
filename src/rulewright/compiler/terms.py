"""The low-level form: pure operations on words, as a graph in which equal terms are one object."""

from collections.abc import Hashable
from threading import RLock
from typing import Any, Literal, TypeAlias
from weakref import WeakValueDictionary

from rulewright.compiler import layout
from rulewright.compiler.layout import Shape

Op: TypeAlias = Literal[
    # A constant holds its bits, a variable its name, and an input its address. A variable is the item of a loop.
    # What is carried is a variable too, of any width.
    "constant", "variable", "carried", "input", "overflow",
    "if", "and", "or", "not", "equal", "less",
    "add", "subtract", "multiply", "divide", "modulo", "max", "or_else",
    # Words side by side, those from a fixed offset on, the entry at a key, and the whole with another entry there.
    "join", "field", "get", "put",
    # Sets. `below` has the items that are less than a number.
    "bit", "below", "union", "both", "without", "has", "size",
    # Multisets. `support` is the set of their items.
    "copies", "merge", "remove", "scale", "count", "total", "support",
    # Each holds its board. `spread` has the cells beside any in a set, and `spare` those without which it is connected.
    "spread", "reachable", "distance", "connected", "spare",
    # A row of the list of legal moves, several of them, and how many there are once they have been written down.
    "row", "rows", "listed",
    "loop",
    # A loop that carries a value from round to round, and the longest trail along a set of edges.
    "repeat", "trail",
]  # fmt: skip

#: A term with more parts than this is worth working out only once, and only when it is needed.
CHEAP = 60
_COSTLY: frozenset[Op] = frozenset(
    ["loop", "repeat", "trail", "reachable", "distance", "connected", "spare", "overflow"]
)

#: The passes recurse, and this keeps them within Python's stack.
_DEEPEST = 250

TRUTH = Shape(1, 0, 1)


class Term:
    __slots__ = (
        "__weakref__",
        "args",
        "depth",
        "free",
        "high",
        "is_costly",
        "low",
        "op",
        "shape",
        "size",
        "value",
        "width",
    )

    def __init__(self, op: Op, args: tuple["Term", ...], shape: Shape, value: Any) -> None:
        self.op, self.args, self.shape, self.value = op, args, shape, value
        self.width, self.low, self.high = shape
        #: The names of the variables that it depends on.
        self.free: frozenset[str] = frozenset([value] if op in ("variable", "carried") else ())
        #: The number of its parts, with shared ones counted each time.
        self.size: int = 1
        self.depth: int = 1 + max([0, *(arg.depth for arg in args)])
        if self.depth > _DEEPEST:
            raise layout.Overflow
        self.is_costly: bool = op in _COSTLY
        for arg in args:
            if not arg.free <= self.free:
                self.free = self.free | arg.free if self.free else arg.free
            self.size += arg.size
            self.is_costly |= arg.is_costly
        self.is_costly |= self.size > CHEAP
        self.free = self.free.difference(self.bound) if self.bound else self.free

    @property
    def bound(self) -> list[str]:
        """The names of the variables of a loop."""
        return [each.value for each in self.args[: {"loop": 1, "repeat": 2}.get(self.op, 0)]]

    def depends_on(self, variable: "Term") -> bool:
        return variable.value in self.free

    @property
    def is_constant(self) -> bool:
        return self.op == "constant"

    @property
    def is_zero(self) -> bool:
        return self.op == "constant" and not self.value

    @property
    def is_truth(self) -> bool:
        return self.low >= 0 and self.high <= 1

    @property
    def number(self) -> int:
        """The value of a constant, or the highest of a variable."""
        return int(self.high)

    @property
    def data(self) -> bytes:
        """Of a constant."""
        data: bytes = self.value.to_bytes(8 * self.width, "little")
        return data


_terms: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()
_lock = RLock()


def node(op: Op, args: tuple[Term, ...], shape: Shape, value: Hashable = None) -> Term:
    """The term just as it is given."""
    key = op, args, shape, value
    with _lock:
        return _terms.get(key) or _terms.setdefault(key, Term(op, args, shape, value))


def constant(bits: int, width: int) -> Term:
    """Bits beyond the width are cut off, so -1 sets them all."""
    bits &= (1 << 64 * width) - 1
    if width != 1:
        return node("constant", (), Shape(width), bits)
    signed = bits - (bits >> 63 << 64)
    return node("constant", (), Shape(1, signed, signed), bits)


def number(value: int) -> Term:
    return constant(value, 1) if layout.LEAST <= value <= layout.MOST else overflow()


def overflow(width: int = 1) -> Term:
    """What stands for a value that native code cannot hold. It is equal to no other."""
    return node("overflow", (), Shape(width), object())


def variable(name: str, count: int) -> Term:
    """One of the numbers from 0 below the count."""
    return node("variable", (), Shape(1, 0, count - 1), name)


def stored(address: int, shape: Shape) -> Term:
    return node("input", (), shape, address)


def hull(one: Term, other: Term) -> Shape:
    """The shape of what may be either."""
    return Shape(one.width, min(one.low, other.low), max(one.high, other.high))


def parts(op: Op, term: Term) -> tuple[Term, ...]:
    """The operands that give a condition when `and` or `or` joins them."""
    if term is (TRUE if op == "and" else FALSE):
        return ()
    return term.args if term.op == op else (term,)


FALSE = ZERO = constant(0, 1)
TRUE = ONE = constant(1, 1)
NONE = constant(layout.NONE, 1)
NO_ROWS = constant(0, 0)
