"""Like `functools.cache`, but a hit costs no more than in any dict."""

from collections.abc import Callable
from math import inf
from typing import TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Lazy(dict[_Key, _Value]):
    """A table whose entries are made when they are first looked up. When it is full, it forgets them all."""

    def __init__(self, make: Callable[[_Key], _Value], limit: float = inf) -> None:
        self._make, self._limit = make, limit

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._make(key)
        return value
