"""A pool of local processes that can be stopped at any moment, and that replaces a process that dies.

The standard library's pool can do neither: one death fails every task, and stopping it by force can hang the exit.
"""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from rulewright.support.garbage import collect_seldom

_ATTEMPTS = 3
#: How long a task that is told to stop has for its `finally` blocks, which may have a child process to end.
_GRACE_SECONDS = 1.0
_HAS_SIGNAL_MASKS = hasattr(signal, "pthread_sigmask")


class WorkersDied(Exception):
    """Every process that took up a task has died of it."""


class ProcessPool:
    """Each thread of an ordinary pool has a process of its own, and waits for it."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._own = threading.local()
        self._lock = threading.Lock()
        self._processes: list[BaseProcess] = []
        self._is_closed = False
        # Python's exit waits for every child, which an idle worker would never satisfy.
        atexit.register(self.close)

    def submit(self, function: Callable[[Any], Any], argument: object) -> Future[Any]:
        return self._threads.submit(self._delegate, function, argument)

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def close(self) -> None:
        atexit.unregister(self.close)
        with self._lock:
            self._is_closed = True
            for process in self._processes:
                process.terminate()
        deadline = time.monotonic() + _GRACE_SECONDS
        for process in self._processes:
            process.join(max(deadline - time.monotonic(), 0))
            process.kill()
            process.join()
        self._threads.shutdown(cancel_futures=True)

    def _delegate(self, function: Callable[[Any], Any], argument: object) -> Any:
        for _ in range(_ATTEMPTS):
            pipe = self._own.pipe = getattr(self._own, "pipe", None) or self._start_process()
            try:
                pipe.send((function, argument))
                result, error = pipe.recv()
            except (EOFError, OSError):
                self._own.pipe = None
                continue
            if error is not None:
                raise error
            return result
        raise WorkersDied

    def _start_process(self) -> Connection:
        if _HAS_SIGNAL_MASKS:
            # The child inherits this thread's mask, so Ctrl-C cannot catch it while it is still importing.
            # Starting the tracker resets the mask, and so must come first.
            resource_tracker.ensure_running()
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with self._lock, theirs:
            if self._is_closed:
                raise WorkersDied
            process = context.Process(target=_serve, args=(theirs,))
            process.start()
            self._processes.append(process)
        return ours


def _serve(pipe: Connection) -> None:
    collect_seldom()
    # Ctrl-C is for the parent to deal with. A handler, unlike SIG_IGN, does not pass to this one's own children.
    signal.signal(signal.SIGINT, lambda *_: None)
    is_serving = True

    def stop(*_: object) -> None:
        # The parent and the watcher may both ask. An exit raised in the middle of another prints a traceback.
        nonlocal is_serving
        if is_serving:
            is_serving = False
            sys.exit()

    signal.signal(signal.SIGTERM, stop)
    if _HAS_SIGNAL_MASKS:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_exit_with_the_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            function, argument = pipe.recv()
            try:
                pipe.send((function(argument), None))
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                pipe.send((None, error))
    is_serving = False


def _exit_with_the_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os._exit(0)
