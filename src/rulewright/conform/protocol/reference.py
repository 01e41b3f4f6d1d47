"""A project's reference engine, in a process of its own: there it can loop, exit or print, and harm no report."""

import faulthandler
import json
import sys
import threading
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from rulewright.conform.protocol.engine import Fault, GameEngine
from rulewright.conform.protocol.process import Process
from rulewright.conform.protocol.serve import reserved_output
from rulewright.errors import RulewrightError
from rulewright.lang.spec import Spec
from rulewright.run.codec import Json
from rulewright.run.limits import allow_long_numbers
from rulewright.run.project import ModelExits, import_from, model_folder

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
        reply = self._process.ask(request | {"readings": self._readings})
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

    def game_class() -> Json:
        return getattr(import_from(Path(folder)), "Game", None)

    engine = GameEngine(lambda params: game_class()(params, request["readings"]))
    with reserved_output() as output:
        for request in map(json.loads, sys.stdin.buffer):
            # If it is about to be given up, its log shows where it was.
            faulthandler.dump_traceback_later(timeout * 0.75)
            try:
                reply = {"exists": bool(game_class())} if request["op"] == "load" else engine.ask(request)
            except Fault as fault:
                reply = {"fault": [str(fault), fault.log]}
            except ModelExits as error:
                reply = {"fault": [str(error)]}
            except RulewrightError as error:
                reply = {"error": str(error)}
            faulthandler.cancel_dump_traceback_later()
            print(json.dumps(reply), file=output, flush=True)
