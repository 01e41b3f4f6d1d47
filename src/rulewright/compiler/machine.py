"""Compiling modules with wasmtime, keeping them, and running them."""

import ctypes
import gc
import os
import sys
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import wasmtime
from wasmtime import _ffi

from rulewright.compiler import memory
from rulewright.compiler.emit import Driver, driver_of
from rulewright.compiler.layout import Overflow
from rulewright.compiler.units import Unit
from rulewright.support.cache import Cache, digest
from rulewright.support.files import cache_folder

#: A module with less text than this compiles about as quickly as it loads.
_WORTH_KEEPING = 4000
#: A machine frees no module while it lives, so after this many the next setup gets a new one.
_MOST_MODULES = 2000

# A call through `wasmtime.Func` takes 13 µs, which is more than most units do. The C function beneath takes 0.5 µs.
_call: Any = _ffi.dll["wasmtime_func_call_unchecked"]


def _configuration() -> wasmtime.Config:
    config = wasmtime.Config()
    # By default each memory reserves 4 GB of addresses, which `ulimit -v` refuses, and traps need signal handlers.
    config.memory_reservation, config.memory_reservation_for_growth = memory.END, 0
    config.memory_guard_size, config.memory_may_move = 0, False
    config.signals_based_traps, config.memory_init_cow = False, False
    config.parallel_compilation = False  # Workers use the other cores.
    config.native_unwind_info = sys.platform == "win32"
    return config


_ENGINE = wasmtime.Engine(_configuration())


@cache
def _is_the_users_own(folder: Path) -> bool:
    """Whoever fills a cache of native code can have any code run. A rules project may be a stranger's."""
    folder = folder.resolve()
    if any(any(each.glob("spec/*/__init__.py")) for each in (folder, *folder.parents)):
        return False
    nearest = next(filter(os.path.exists, (folder / "native", folder, *folder.parents)))
    return not hasattr(os, "getuid") or nearest.stat().st_uid == os.getuid()


@lru_cache(maxsize=1024)
def _compiled(text: str) -> wasmtime.Module:
    if len(text) < _WORTH_KEEPING or not _is_the_users_own(cache_folder()):
        return wasmtime.Module(_ENGINE, text)
    kept, key = Cache("native", digits=3), digest(text)
    if data := kept.get_bytes(key):
        with suppress(wasmtime.WasmtimeError):  # It was made by another version, or for another processor.
            return wasmtime.Module.deserialize(_ENGINE, zlib.decompress(data))
    module = wasmtime.Module(_ENGINE, text)
    kept.put_bytes(key, zlib.compress(module.serialize(), 1))
    return module


@contextmanager
def _allocating() -> Iterator[None]:
    try:
        yield
    except wasmtime.WasmtimeError as error:
        raise MemoryError(str(error)) if "mmap" in str(error) else error from None


class Program:
    """A module that is ready to run in a machine."""

    def __init__(self, store: wasmtime.Store, instance: wasmtime.Instance) -> None:
        self._store, self.exports = store, instance.exports(store)
        start, self._trap = self.exports["start"], ctypes.POINTER(_ffi.wasm_trap_t)()
        assert isinstance(start, wasmtime.Func)
        no_values = (ctypes.c_char * 16)(), ctypes.c_size_t(0)
        self._args = store._context(), ctypes.byref(start._func), *no_values, ctypes.byref(self._trap)

    def run(self) -> None:
        if _call(*self._args):
            raise RuntimeError("wasmtime has failed to run a module")
        if self._trap:
            _ffi.wasm_trap_delete(self._trap)
            ctypes.memset(ctypes.byref(self._trap), 0, ctypes.sizeof(self._trap))
            raise Overflow

    def view(self, name: str) -> memoryview:
        """A memory of its own."""
        own = self.exports[name]
        assert isinstance(own, wasmtime.Memory)
        return memoryview(own.get_buffer_ptr(self._store)).cast("B")


class Machine:
    """One memory, and the modules that work in it. Hold the lock from writing a question until reading the answer."""

    def __init__(self) -> None:
        self.lock, self._store = threading.RLock(), wasmtime.Store(_ENGINE)
        self._store.set_limits(instances=2**31)
        size = wasmtime.MemoryType(wasmtime.Limits(memory.PAGES, memory.PAGES))
        with _allocating():
            self._memory = wasmtime.Memory(self._store, size)
        self.memory = memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")
        self._free, self._modules = memory.MODULES, 0
        self.settings = b""
        self._units: dict[Unit, Program] = {}

    @property
    def is_worn(self) -> bool:
        return self._modules > _MOST_MODULES or self._free > (memory.MODULES + memory.END) // 2

    def write(self, address: int, data: bytes) -> None:
        self.memory[address : address + len(data)] = data

    def set_up(self, settings: bytes) -> None:
        self.write(memory.SETTINGS, settings)
        self.settings = settings

    def unit(self, unit: Unit) -> Program:
        """Equal units are compiled once, so a mutant or another setup costs only what differs."""
        with self.lock:
            if unit not in self._units:
                self._units[unit] = self.load(driver_of(unit))
            return self._units[unit]

    def load(self, driver: Driver) -> Program:
        with self.lock:
            module, imports = driver.module, [self.unit(each).exports["run"] for each in driver.units]
            if self._free + module.size > memory.END:
                raise Overflow
            base = wasmtime.Global(
                self._store, wasmtime.GlobalType(wasmtime.ValType.i32(), False), self._free
            )
            self._free, self._modules = self._free + module.size, self._modules + 1
            compiled = _compiled(module.text(memory.PAGES))
            with _allocating():
                instance = wasmtime.Instance(self._store, compiled, [self._memory, base, *imports])
            return Program(self._store, instance)


_latest: list[Machine] = []


def shared_machine() -> Machine:
    if _latest and _latest[0].is_worn:
        _latest.clear()
        gc.collect()  # A process may map only so many pieces of code, and the collector knows nothing of them.
    if not _latest:
        _latest.append(Machine())
    return _latest[0]
