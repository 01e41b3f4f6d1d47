"""Asking a solver, under a limit of effort and a watchdog behind it."""

import atexit
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import metadata
from math import inf
from pathlib import Path
from typing import IO, Literal

from rulewright.semantics.codec import Json
from rulewright.support.cache import digest, toolkit_digest
from rulewright.support.errors import RulewrightError

_SCRIPT = Path(__file__).with_name("solver_process.py")
_PACKAGES = {"Z3": "z3-solver", "cvc5": "cvc5"}
#: How much of a failed solver's standard error is quoted.
_LOG_BYTES, _LOG_LINES = 1000, 3
#: A unit of work: to write and read so much of a query, or so much of the solver's effort.
_BYTES, _STEPS = 500, 8000


class OutOfTime(Exception):
    """The run's limit of time has passed."""


class OutOfWork(Exception):
    """A step has used up what it may take for now."""


class Meter:
    """Work, in what is about a millisecond. It is counted and not timed, so that a run repeats."""

    def __init__(self, limit: float) -> None:
        self.limit, self.spent = limit, 0.0

    def allow(self, work: float) -> None:
        self.limit = self.spent + work

    def charge(self, work: float) -> None:
        if self.spent > self.limit:
            raise OutOfWork
        self.spent += work


def check_time(deadline: float) -> None:
    if time.time() >= deadline:
        raise OutOfTime


@dataclass(frozen=True)
class Answer:
    #: A `fault` is a crash, a hang or nonsense. It may not happen again, and nor may `unknown`: Z3's default
    #: strategy gives some of its methods a few seconds each. So neither is ever cached.
    answer: Literal["unsat", "sat", "unknown", "fault"]
    why: str = ""
    #: The values of the constants, with the cells numbered.
    model: dict[str, int] | None = None
    #: Those of the flags that `unsat` needs.
    needed: Sequence[str] = ()
    #: The effort that it took.
    effort: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Solver:
    name: str
    version: str
    #: None for the installed solver of this name, which each machine of a cluster finds for itself.
    command: tuple[str, ...] | None
    #: In the solver's own units, which count steps and so do not depend on the machine.
    effort: int
    seconds: float = 120
    #: By the clock of `time.time`, which the machines of a cluster share.
    deadline: float = inf
    meter: Meter = field(default_factory=lambda: Meter(inf), compare=False)

    def ask(self, script: str, *, wants_model: bool = False, flags: Sequence[str] = ()) -> Answer:
        """The flags are truth values that are taken to be true. Where it has a choice, it needs the earlier ones."""
        if self.command is None and (version := _installed(self.name)) != self.version:
            return Answer("fault", f"{self.version} is needed, but a worker has {version or 'none'}")
        check_time(self.deadline)
        self.meter.charge(len(script) / _BYTES)
        command = self.command or (sys.executable, "-P", str(_SCRIPT), self.name)
        request = {"script": script, "effort": self.effort, "wants_model": wants_model, "flags": flags}
        seconds = min(self.seconds, self.deadline - time.time())
        answer = Answer(**_process(command, threading.get_ident()).ask(json.dumps(request), seconds))
        self.meter.spent += answer.effort / _STEPS
        if answer.answer == "fault":
            check_time(self.deadline)
        return answer

    def key(self, query: str | bytes, manner: object) -> str:
        """Under which its answer is cached."""
        return digest(toolkit_digest(), repr((self.name, self.version, self.effort, manner)), query)

    def scaled(self, factor: float) -> "Solver":
        return replace(self, effort=max(int(self.effort * factor), 1))


def z3() -> Solver:
    return Solver("Z3", metadata.version(_PACKAGES["Z3"]), None, 50_000_000)


def cvc5() -> Solver:
    if (version := _installed("cvc5")) is None:
        raise RulewrightError("rechecking needs a second solver. Install it with `pip install cvc5`.")
    return Solver("cvc5", version, None, 20_000_000)


@cache
def _installed(name: str) -> str | None:
    try:
        return metadata.version(_PACKAGES[name])
    except metadata.PackageNotFoundError:
        return None


class _Process:
    """A child that starts at the first question, and again after a fault."""

    def __init__(self, command: tuple[str, ...]) -> None:
        self.command = command
        self.child: subprocess.Popen[bytes] | None = None
        #: Its standard error. A pipe that nobody reads would fill, and stop it.
        self.log: IO[bytes] | None = None
        atexit.register(self.stop)

    def ask(self, request: str, seconds: float) -> Json:
        try:
            pipe, log = subprocess.PIPE, self.log or tempfile.TemporaryFile()  # noqa: SIM115 (`stop` closes it)
            self.log = log
            child = self.child = self.child or subprocess.Popen(
                self.command, stdin=pipe, stdout=pipe, stderr=log
            )
        except OSError as error:
            return {"answer": "fault", "why": f"could not start: {error.strerror}"}
        assert child.stdin
        assert child.stdout
        is_late = threading.Event()

        def give_up() -> None:
            is_late.set()
            child.kill()

        watchdog = threading.Timer(seconds, give_up)
        watchdog.daemon = True
        watchdog.start()
        line, reply = b"", None
        try:
            with contextlib.suppress(OSError, ValueError):
                child.stdin.write(f"{request}\n".encode())
                child.stdin.flush()
                reply = json.loads(line := child.stdout.readline())
            if isinstance(reply, dict) and reply.get("answer") in ("unsat", "sat", "unknown"):
                return {
                    key: reply[key] for key in ("answer", "why", "model", "needed", "effort") if key in reply
                }
            reply = None
        finally:
            watchdog.cancel()
            if reply is None:
                said = self.stop()
        why = "talked nonsense" if line else "crashed"
        why = f"gave no answer in {seconds:g} s" if is_late.is_set() else why
        return {"answer": "fault", "why": f"{why} ({said})" if said else why}

    def stop(self) -> str:
        """Returns the last lines of its standard error, as one."""
        child, log, self.child, self.log = self.child, self.log, None, None
        if child:
            child.kill()
            with contextlib.suppress(OSError), child:
                pass
        if log is None:
            return ""
        with log:
            log.seek(max(log.seek(0, os.SEEK_END) - _LOG_BYTES, 0))
            lines = log.read().decode(errors="replace").strip().splitlines()
        return " ".join(line.strip() for line in lines[-_LOG_LINES:])


@cache
def _process(command: tuple[str, ...], thread: int) -> _Process:
    """Starting a solver takes longer than most queries, so each thread keeps its own."""
    return _Process(command)
