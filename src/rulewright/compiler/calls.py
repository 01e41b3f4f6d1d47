"""Putting one question at a time to native code."""

from collections.abc import Callable
from functools import cached_property
from math import inf
from typing import TypeVar

from rulewright.compiler.layout import Overflow
from rulewright.compiler.machine import Machine, Program
from rulewright.compiler.memory import AFTER, ARGS, NOW, WANTED
from rulewright.compiler.units import Unit
from rulewright.semantics.rules import State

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


class Call:
    def __init__(self, machine: Machine, make: Callable[[], tuple[Unit, int, int]]) -> None:
        """`make` gives the unit, and the address and the size of its answer."""
        self._machine, self._make = machine, make

    @cached_property
    def _ready(self) -> tuple[Program, memoryview] | None:
        try:
            unit, address, size = self._make()
            return self._machine.unit(unit), self._machine.memory[address : address + size]
        except Overflow:
            return None

    def __call__(self, state: State, args: bytes = b"", after: State | None = None, wanted: int = 0) -> bytes:
        if not isinstance(state, bytes) or not self._ready:
            raise Overflow
        program, answer = self._ready
        memory = self._machine.memory
        with self._machine.lock:
            memory[WANTED] = wanted
            memory[NOW : NOW + len(state)] = state
            if args:
                memory[ARGS : ARGS + len(args)] = args
            if after is not None:
                if not isinstance(after, bytes):
                    raise Overflow
                memory[AFTER : AFTER + len(after)] = after
            program.run()
            return answer.tobytes()
