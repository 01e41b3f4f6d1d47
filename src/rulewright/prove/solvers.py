"""Asking a solver, under a limit of effort that repeats and a watchdog behind it."""

import atexit
import contextlib
import json
import subprocess
import sys
import threading
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Literal

from rulewright.errors import RulewrightError
from rulewright.run.codec import Json

_SCRIPT = Path(__file__).with_name("solver_process.py")


@dataclass(frozen=True)
class Answer:
    #: A `fault` is a crash, a hang or nonsense. Unlike `unknown` it may not happen again, so it is never cached.
    answer: Literal["unsat", "sat", "unknown", "fault"]
    why: str = ""
    #: The values of the constants, with the cells numbered.
    model: dict[str, int] | None = None


@dataclass(frozen=True)
class Solver:
    name: str
    version: str
    command: tuple[str, ...]
    #: In the solver's own units, which count steps and so do not depend on the machine.
    effort: int
    seconds: float = 120

    def ask(self, script: str, *, wants_model: bool = False) -> Answer:
        request = json.dumps({"script": script, "effort": self.effort, "wants_model": wants_model})
        return Answer(**_process(self.command, threading.get_ident()).ask(request, self.seconds))


def z3() -> Solver:
    return Solver("Z3", metadata.version("z3-solver"), (sys.executable, "-P", str(_SCRIPT), "z3"), 50_000_000)


def cvc5() -> Solver:
    try:
        return Solver(
            "cvc5", metadata.version("cvc5"), (sys.executable, "-P", str(_SCRIPT), "cvc5"), 20_000_000
        )
    except metadata.PackageNotFoundError:
        raise RulewrightError(
            "rechecking needs a second solver. Install it with `pip install cvc5`."
        ) from None


class _Process:
    """A child that starts at the first question, and again after a fault."""

    def __init__(self, command: tuple[str, ...]) -> None:
        self.command = command
        self.child: subprocess.Popen[bytes] | None = None
        atexit.register(self.stop)

    def ask(self, request: str, seconds: float) -> Json:
        try:
            pipe = subprocess.PIPE
            child = self.child = self.child or subprocess.Popen(
                self.command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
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
                return {key: reply[key] for key in ("answer", "why", "model") if key in reply}
            reply = None
        finally:
            watchdog.cancel()
            if reply is None:
                self.stop()
        if is_late.is_set():
            return {"answer": "fault", "why": f"gave no answer in {seconds:g} s"}
        return {"answer": "fault", "why": "talked nonsense" if line else "crashed"}

    def stop(self) -> None:
        child, self.child = self.child, None
        if child:
            child.kill()
            with contextlib.suppress(OSError), child:
                pass


@cache
def _process(command: tuple[str, ...], thread: int) -> _Process:
    """Starting a solver takes longer than most queries, so each thread keeps its own."""
    return _Process(command)
