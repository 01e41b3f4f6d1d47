"""A project's reference engine, in a process of its own: there it can loop, exit or print, and harm no report."""

import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

from rulewright.adapter import reserved_output
from rulewright.conform.protocol.engine import Fault, GameEngine
from rulewright.conform.protocol.process import Process
from rulewright.ir.spec import Spec
from rulewright.projects.lookup import ModelExits, import_from, model_folder
from rulewright.semantics.codec import Json
from rulewright.semantics.limits import allow_long_numbers
from rulewright.support.errors import RulewrightError

#: Seconds for one reply. Two such waits fit in a minute.
TIMEOUT = 20


class Reference:
    """An engine. All of one thread share a process, which is slow to start."""

    def __init__(self, spec: Spec, readings: Mapping[str, str]) -> None:
        self._folder, self._readings = model_folder(spec), dict(readings)
        self._process = _process_for(self._folder, threading.get_ident())

    def exists(self) -> bool:
        """Raises `Fault` if its code exits or hangs as it loads, and `RulewrightError` if it raises."""
        return (self._folder / "__init__.py").is_file() and bool(self.ask({"op": "load"})["exists"])

    def ask(self, request: dict[str, Json]) -> Json:
        try:
            reply = self._process.ask(request | {"readings": self._readings})
        except Fault as fault:
            if fault.kind == "hangs":
                raise Fault(
                    "hangs", f"it gave no reply within {TIMEOUT} s. Does it loop?", fault.log
                ) from None
            raise
        if "error" in reply:
            raise RulewrightError(reply["error"])
        if "fault" in reply:
            raise Fault("crashes", *reply["fault"])
        return reply

    def stop(self) -> str:
        """The process stays, for a new game is a new object."""
        return ""

    def close(self) -> None:
        self._process.stop()


@lru_cache(maxsize=64)
def _process_for(folder: Path, _thread: int) -> Process:
    code = f"import sys; sys.path[:] = {sys.path!a}; from {__name__} import _serve; _serve({str(folder)!a}, {TIMEOUT})"
    return Process([sys.executable, "-c", code], TIMEOUT, echo=True)


def _serve(folder: str, timeout: float) -> None:
    allow_long_numbers()
    request: dict[str, Json] = {}
    began: float | None = None
    threading.Thread(target=_watch, args=[lambda: began, timeout], daemon=True).start()

    def game_class() -> Json:
        return getattr(import_from(Path(folder)), "Game", None)

    engine = GameEngine(lambda params: game_class()(params, request["readings"]))
    with reserved_output() as output:
        for request in map(json.loads, sys.stdin.buffer):
            began = time.monotonic()
            try:
                reply = {"exists": bool(game_class())} if request["op"] == "load" else engine.ask(request)
            except Fault as fault:
                reply = {"fault": [str(fault), fault.log]}
            except ModelExits as error:
                reply = {"fault": [str(error)]}
            except RulewrightError as error:
                reply = {"error": str(error)}
            began = None
            print(json.dumps(reply), file=output, flush=True)


def _watch(began: Callable[[], float | None], timeout: float) -> None:
    """Logs where the engine is shortly before it is given up, and ends it if nobody is left to do so."""
    while not (since := began()) or time.monotonic() - since < timeout * 0.8:
        time.sleep(timeout / 20)
    traceback.print_stack(sys._current_frames()[threading.main_thread().ident or 0], limit=3)
    time.sleep(timeout)
    if began() == since:
        os._exit(1)
