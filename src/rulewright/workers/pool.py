"""Handing out work: the one way in which commands use several cores, or a cluster."""

import io
import os
import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import lru_cache
from typing import Any, Self, TypeVar

from rulewright.ir.spec import Spec
from rulewright.semantics.limits import allow_long_numbers
from rulewright.support.errors import RulewrightError
from rulewright.workers.cluster import ClusterPool
from rulewright.workers.processes import ProcessPool, WorkersDied

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class Workers:
    """A pool that starts when first needed: local processes, or those of the Dask scheduler at `cluster`.

    Results come in the order of the tasks, whatever the pool's size. If a worker dies, its task runs again, so a
    task must be safe to repeat. Leaving the `with` block stops all work at once.
    """

    def __init__(self, jobs: int | None = None, cluster: str | None = None) -> None:
        self.jobs, self.cluster = jobs or _cores(), cluster
        self._pool: ProcessPool | ClusterPool | None = None

    def map(self, function: Callable[[_Task], _Result], tasks: Sequence[_Task]) -> Iterator[_Result]:
        if self.cluster is None and (self.jobs == 1 or len(tasks) <= 1):
            return map(function, tasks)
        if self._pool is None:
            self._pool = ProcessPool(self.jobs) if self.cluster is None else ClusterPool(self.cluster)
        return _results(self._pool, deque(self._pool.submit(_run, _parcel(function, task)) for task in tasks))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.close()


def _results(pool: ProcessPool | ClusterPool, pending: deque[Future[Any]]) -> Iterator[Any]:
    try:
        while pending:
            yield pool.result(pending.popleft())
    except WorkersDied:
        raise RulewrightError("the worker processes keep dying. If memory is short, try --jobs 1.") from None
    finally:
        # A caller that has seen enough frees the pool for its next work.
        for future in pending:
            future.cancel()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pickler(pickle.Pickler):
    """A worker gets the same spec as the same object every time, and so keeps what it has compiled from it."""

    def reducer_override(self, value: object) -> Any:
        return (_load_spec, (_dump_spec(value),)) if isinstance(value, Spec) else NotImplemented


@lru_cache(maxsize=4)
def _dump_spec(spec: Spec) -> bytes:
    return pickle.dumps(spec)


@lru_cache(maxsize=4)
def _load_spec(data: bytes) -> Any:
    return pickle.loads(data)


def _parcel(function: Callable[[_Task], object], task: _Task) -> bytes:
    _Pickler(buffer := io.BytesIO()).dump((function, task))
    return buffer.getvalue()


def _run(parcel: bytes) -> Any:
    allow_long_numbers()
    function, task = pickle.loads(parcel)
    return function(task)
