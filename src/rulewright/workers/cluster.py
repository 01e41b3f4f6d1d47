"""The workers of a Dask scheduler as a pool, which gives up when the scheduler or its workers are gone."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from typing import Any

from rulewright.support.errors import RulewrightError, warn
from rulewright.workers.processes import WorkersDied

_CONNECT_SECONDS = 10
#: How long a scheduler may be silent, or without workers. A cluster that scales on demand needs a while.
_PATIENCE_SECONDS = 30
_POLL_SECONDS = 1


class ClusterPool:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise RulewrightError("--cluster needs Dask. Install the extra: rulewright[cluster]") from None
        # It would log a traceback for each thing that it cannot tell a dead scheduler.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RulewrightError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._executor = self._client.get_executor(pure=False)
        self._name = f"the Dask scheduler at {address}"

    def submit(self, function: Callable[[Any], Any], argument: object) -> Future[Any]:
        with self._talking():
            future: Future[Any] = self._executor.submit(function, argument)
        return future

    def result(self, future: Future[Any]) -> Any:
        from distributed import KilledWorker

        staffed = time.monotonic()
        while not _ends_soon(future):
            with self._talking():
                has_workers = self._client.nthreads(callback_timeout=_PATIENCE_SECONDS)
            if has_workers:
                staffed = time.monotonic()
            elif time.monotonic() - staffed > _PATIENCE_SECONDS:
                raise RulewrightError(f"{self._name} has no workers. Start some with `dask worker`.")
            else:
                warn(f"{self._name} has no workers. Waiting up to {_PATIENCE_SECONDS} s for one.")
        try:
            return future.result()
        except KilledWorker:
            raise WorkersDied from None
        except (CancelledError, OSError):
            with self._talking():  # If it still answers, the error is the task's own.
                self._client.nthreads(callback_timeout=_PATIENCE_SECONDS)
            raise

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=_POLL_SECONDS)

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        # Which error Dask raises depends on its version, and on how much its client has noticed.
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
            raise RulewrightError(f"lost {self._name}. Start it again, or drop --cluster.") from None


def _ends_soon(future: Future[Any]) -> bool:
    with suppress(TimeoutError, CancelledError):
        future.exception(_POLL_SECONDS)
    return future.done()
