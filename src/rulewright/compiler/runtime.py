"""The functions that generated code calls."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import floor
from typing import Any

from rulewright.semantics.interpreter import Value, Values, remove


class Lazy(dict[Any, Any]):
    """A table whose entries are made when they are first looked up."""

    def __init__(self, make: Callable[[Any], Any]) -> None:
        self._make = make

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self._make(key)
        return value

    # A table is a constant of the terms that use it, however full it is.
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


#: For each place of a byte in a mask, the members that each value of the byte stands for.
_BYTES = Lazy(lambda place: Lazy(lambda byte: [8 * place + bit for bit in range(8) if byte >> bit & 1]))


@lru_cache(maxsize=4096)
def members(mask: int) -> tuple[int, ...]:
    found = []
    for place, byte in enumerate(mask.to_bytes((mask.bit_length() + 7) // 8, "little")):
        if byte:
            found += _BYTES[place][byte]
    return tuple(found)


def mask_of(items: Iterable[int]) -> int:
    mask = 0
    for item in items:
        mask |= 1 << item
    return mask


def dispensable(mask: int) -> int:
    """The items without which a set still has a member, as a mask of any width."""
    return -1 if mask & (mask - 1) else mask and ~mask


def put(entries: Values, position: int, value: Value) -> Values:
    changed = [*entries]
    changed[position] = value
    return tuple(changed)


#: All that generated code can name, apart from its own constants.
NAMESPACE: dict[str, Any] = {"__builtins__": {}} | {
    function.__name__: function
    for function in (members, mask_of, dispensable, put, remove, len, min, max, sorted, tuple, floor)
}
