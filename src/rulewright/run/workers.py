"""Handing out work: the one way in which commands use several cores."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import Self, TypeVar

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


class Workers:
    """A pool that starts when first needed. Results come in the order of the tasks, whatever its size."""

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs or os.cpu_count() or 1
        self._executor: Executor | None = None

    def map(self, function: Callable[[_Task], _Result], tasks: Sequence[_Task]) -> Iterator[_Result]:
        if self.jobs == 1 or len(tasks) <= 1:
            return map(function, tasks)
        if self._executor is None:
            self._executor = ProcessPoolExecutor(self.jobs, multiprocessing.get_context("spawn"))
        return self._executor.map(function, tasks)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._executor is not None:
            self._executor.shutdown(cancel_futures=True)
