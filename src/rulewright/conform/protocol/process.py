"""Another program as an engine. Whatever it does, an answer or a `Fault` comes in time and in bounded memory."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

import psutil

from rulewright.conform.protocol.engine import Fault, FaultKind
from rulewright.formats.parsing import parse_json
from rulewright.semantics.codec import BadValue, Json, brief
from rulewright.support.errors import RulewrightError

MAX_REPLY_BYTES = 4_000_000
_LOG_BYTES, _LOG_LINES = 2000, 12
_CHUNK = 1 << 16
#: Seconds that a program gets to exit by itself, and between looks at whether it is alive.
_GRACE = 0.3


class Process:
    """Starts the command when it is first asked something, and again after a fault.

    With `echo`, what the program writes to standard error is passed on to ours.
    """

    def __init__(self, command: Sequence[str], timeout: float, *, echo: bool = False) -> None:
        self._command, self._timeout, self._echo = list(command), timeout, echo
        self._child: _Child | None = None

    def ask(self, request: dict[str, Json]) -> Json:
        self._child = self._child or _Child(self._command, echo=self._echo)
        try:
            line = self._child.exchange(json.dumps(request).encode() + b"\n", self._timeout)
        except Fault as fault:
            raise self._failed(fault.kind, str(fault)) from None
        except BaseException:
            self.stop()  # It still owes a reply, and may never stop by itself.
            raise
        try:
            return parse_json(line.decode("utf-8-sig"))
        except (BadValue, UnicodeDecodeError) as error:
            cause = str(error) if isinstance(error, BadValue) else "not UTF-8"
            message = f"it wrote {_quoted(line)}: {cause}. Only replies belong on standard output"
            raise self._failed("talks-nonsense", message) from None

    def stop(self) -> str:
        child, self._child = self._child, None
        return child.end() if child else ""

    def _failed(self, kind: FaultKind, message: str) -> Fault:
        return Fault(kind, message, self.stop())


class _Child:
    """Threads wait on the pipes, for not every system can wait on a pipe with a timeout."""

    def __init__(self, command: list[str], *, echo: bool) -> None:
        self._output, self._log, self._logged, self._echo = b"", b"", 0, echo
        #: None ends the talk: as a request from our side, and as a reply from the program's.
        self._requests, self._replies = SimpleQueue[bytes | None](), SimpleQueue[bytes | Fault | None]()
        pipe = subprocess.PIPE
        try:
            # Apart from the terminal, so that Ctrl-C does not look like a crash.
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            hint = ". Give each word of the command by itself, with no quotes round the whole"
            is_one_word = isinstance(error, FileNotFoundError) and len(command[0].split()) > len(command) == 1
            raise RulewrightError(
                f"cannot start {command[0]}: {error.strerror}{hint if is_one_word else ''}"
            ) from None
        self._logger = Thread(target=self._keep_log, args=[self._process.stderr], daemon=True)
        self._logger.start()
        Thread(target=self._talk, args=[self._process.stdin, self._process.stdout], daemon=True).start()

    def exchange(self, request: bytes, timeout: float) -> bytes:
        deadline, logged, has_exited = time.monotonic() + timeout, self._logged, False
        self._requests.put(request)
        while (left := deadline - time.monotonic()) > 0:
            try:
                reply = self._replies.get(timeout=min(left, _GRACE))
            except Empty:
                # A process that it started may hold the pipe open. A last reply gets one more wait to arrive.
                if has_exited:
                    raise Fault("crashes", self._how_it_ended()) from None
                has_exited = self._process.poll() is not None
                continue
            if isinstance(reply, bytes):
                return reply
            raise reply or Fault("crashes", self._how_it_ended())
        raise self._silence(timeout, self._logged - logged)

    def _talk(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with stdout:
            with stdin:
                while request := self._requests.get():
                    self._replies.put(self._reply_to(request, stdin, stdout))
            stdout.read(_CHUNK)  # Its last words must not meet a closed pipe.

    def _reply_to(self, request: bytes, stdin: IO[bytes], stdout: IO[bytes]) -> bytes | Fault | None:
        if stray := self._output.strip():
            return Fault("floods", f"it wrote more than one reply to a request: {_quoted(stray)}")
        with suppress(OSError):  # It has exited, or will not answer. Either shows below.
            while request:
                request = request[stdin.write(request) :]
        while data := stdout.read(_CHUNK):
            line, newline, rest = (self._output + data).lstrip().partition(b"\n")
            if len(line) > MAX_REPLY_BYTES:
                return Fault("floods", f"its reply is longer than the limit of {MAX_REPLY_BYTES:,} bytes")
            self._output = rest if newline else line
            if newline:
                return line
        return None

    def _keep_log(self, stderr: IO[bytes]) -> None:
        """Standard error is always drained, or a talkative program would block."""
        with stderr:
            while data := stderr.read(_CHUNK):
                self._log, self._logged = (self._log + data)[-_LOG_BYTES:], self._logged + len(data)
                if self._echo:
                    with suppress(OSError):
                        print(data.decode(errors="replace"), end="", file=sys.stderr, flush=True)

    def _silence(self, timeout: float, logged: int) -> Fault:
        message = f"it gave no reply within {timeout:g} s"
        if logged > MAX_REPLY_BYTES:
            return Fault("hangs", f"{message}, and flooded standard error with {logged // 1_000_000:,} MB")
        if self._output.strip():
            return Fault("hangs", f"{message}: {_quoted(self._output)} lacks the end of its line")
        return Fault("hangs", f"{message}. Does it flush each reply?")

    def _how_it_ended(self) -> str:
        try:
            status = self._process.wait(_GRACE)
        except subprocess.TimeoutExpired:
            return "it closed its standard output without a reply"
        if status < 0:
            return f"it crashed with signal {-status} ({signal.strsignal(-status)})"
        return f"it exited with status {status} before it replied"

    def end(self) -> str:
        offspring = set[psutil.Process]()
        try:
            offspring |= _offspring(self._process.pid)  # while they can still be traced to it
            self._requests.put(None)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE)
        finally:
            offspring |= _offspring(self._process.pid)
            self._process.kill()
            for each in offspring:
                with suppress(psutil.Error):
                    each.kill()
            self._process.wait()
        self._logger.join(_GRACE)
        return "\n".join(self._log.decode(errors="replace").strip().splitlines()[-_LOG_LINES:])


def _offspring(pid: int) -> set[psutil.Process]:
    """All that a process has started. Where there are sessions, its own also holds those who lost their parent."""
    found = set[psutil.Process]()
    with suppress(psutil.Error):
        found.update(psutil.Process(pid).children(recursive=True))
    for other in psutil.pids() if hasattr(os, "getsid") else ():
        with suppress(OSError, psutil.Error):
            if other != pid and os.getsid(other) == pid:
                found.add(psutil.Process(other))
    return found


def _quoted(output: bytes) -> str:
    return brief(output[:200].decode(errors="replace").strip())
