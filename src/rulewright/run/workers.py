"""Handing out work: the one way in which commands use several cores, or a cluster."""

import io
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import Any, Self, TypeVar

from rulewright.errors import RulewrightError
from rulewright.lang.spec import Spec

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

#: How often one result is waited for in vain before its task is given up.
_MAX_DEATHS = 3
_CONNECT_SECONDS = 10


class Workers:
    """A pool that starts when first needed: local processes, or those of the Dask scheduler at `cluster`.

    Results come in the order of the tasks, whatever the pool's size. If a worker dies, the unfinished tasks run
    again, so a task must be safe to repeat. Leaving the `with` block stops all work at once.
    """

    def __init__(self, jobs: int | None = None, cluster: str | None = None) -> None:
        self.jobs, self.cluster = jobs or _cores(), cluster
        self._executor: Executor | None = None
        self._cleanup = ExitStack()
        self._deaths: tuple[type[Exception], ...] = (BrokenExecutor,)

    def map(self, function: Callable[[_Task], _Result], tasks: Sequence[_Task]) -> Iterator[_Result]:
        if self.cluster is None and (self.jobs == 1 or len(tasks) <= 1):
            return map(function, tasks)
        parcels = [_parcel(function, task) for task in tasks]
        return self._results(deque((parcel, self._submit(parcel)) for parcel in parcels))

    def _results(self, pending: deque[tuple[bytes, Future[Any]]]) -> Iterator[Any]:
        deaths = 0
        try:
            while pending:
                if not self._is_lost(pending[0][1]):
                    deaths = 0
                    yield pending.popleft()[1].result()
                elif (deaths := deaths + 1) < _MAX_DEATHS:
                    pending = deque(
                        (parcel, self._submit(parcel) if self._is_lost(future) else future)
                        for parcel, future in pending
                    )
                else:
                    raise RulewrightError(
                        "the worker processes keep dying. If memory is short, try --jobs 1."
                    )
        finally:
            # A caller that has seen enough frees the pool for its next work.
            for _, future in pending:
                future.cancel()

    def _is_lost(self, future: Future[Any]) -> bool:
        return isinstance(future.exception(), self._deaths)

    def _submit(self, parcel: bytes) -> Future[Any]:
        if self._executor is not None:
            with suppress(BrokenExecutor), _interrupts_held():
                return self._executor.submit(_run, parcel)
        self._cleanup.close()
        self._executor = self._local_pool() if self.cluster is None else self._cluster_pool(self.cluster)
        return self._submit(parcel)

    def _local_pool(self) -> Executor:
        context = multiprocessing.get_context("spawn")
        lifeline, held_end = context.Pipe(duplex=False)
        pool = ProcessPoolExecutor(self.jobs, context, _start_worker, (lifeline,))
        for close in (lifeline.close, pool.shutdown, held_end.close):
            self._cleanup.callback(close)
        return pool

    def _cluster_pool(self, address: str) -> Executor:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise RulewrightError("--cluster needs Dask. Install the extra: rulewright[cluster]") from None
        try:
            client = self._cleanup.enter_context(
                Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            )
        except (OSError, ValueError) as error:
            raise RulewrightError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._deaths = (KilledWorker,)
        executor: Executor = client.get_executor(pure=False)
        return executor

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor = None
        self._cleanup.close()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts in here inherits the mask, so Ctrl-C cannot catch it while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and exit as soon as it lets go of the lifeline, or dies."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, lambda *_: None)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=watch, daemon=True).start()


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
    function, task = pickle.loads(parcel)
    return function(task)
