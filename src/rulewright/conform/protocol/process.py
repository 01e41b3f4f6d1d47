"""Another program as an engine. Whatever it does, an answer or a `Fault` comes in time and in bounded memory."""

import json
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from rulewright.conform.protocol.engine import Fault, FaultKind
from rulewright.errors import RulewrightError
from rulewright.run.codec import BadValue, Json, brief
from rulewright.run.parsing import parse_json

MAX_REPLY_BYTES = 4_000_000
_LOG_BYTES, _LOG_LINES = 2000, 12
#: Seconds that a program gets to exit by itself, and between looks at whether it is alive.
_GRACE = 0.3


class Process:
    """Starts the command when it is first asked something, and again after a fault."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self._command, self._timeout = list(command), timeout
        self._child: _Child | None = None

    def ask(self, request: dict[str, Json]) -> Json:
        self._child = self._child or _Child(self._command)
        try:
            line = self._child.exchange(json.dumps(request).encode() + b"\n", self._timeout)
        except Fault as fault:
            raise self._failed(fault.kind, str(fault)) from None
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
    def __init__(self, command: list[str]) -> None:
        self._output, self._log, self._logged = bytearray(), b"", 0
        pipe = subprocess.PIPE
        try:
            # In a session of its own, so that all that it starts can be ended with it.
            self._process = subprocess.Popen(
                command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise RulewrightError(f"cannot start {command[0]}: {error.strerror}") from None
        assert self._process.stdin and self._process.stdout and self._process.stderr  # noqa: PT018
        self._stdin = self._process.stdin
        self._stdout = self._process.stdout
        self._stderr = self._process.stderr
        for each in (self._stdin, self._stdout, self._stderr):
            os.set_blocking(each.fileno(), False)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._stdout, selectors.EVENT_READ, self._stdout)
        self._selector.register(self._stderr, selectors.EVENT_READ, self._stderr)

    def exchange(self, request: bytes, timeout: float) -> bytes:
        deadline, logged = time.monotonic() + timeout, self._logged
        if self._output:
            self._pump(0)
            if stray := self._output.strip():
                raise Fault("floods", f"it wrote more than one reply to a request: {_quoted(stray)}")
        while True:
            with suppress(BrokenPipeError):  # It has exited, or will not answer. Either shows below.
                request = request and request[self._stdin.write(request) or 0 :]
            has_news = self._pump(min(0.01 if request else _GRACE, max(deadline - time.monotonic(), 0)))
            line, newline, rest = self._output.lstrip().partition(b"\n")
            if len(line) > MAX_REPLY_BYTES or len(self._output) > 2 * MAX_REPLY_BYTES:
                raise Fault("floods", f"its reply is longer than the limit of {MAX_REPLY_BYTES:,} bytes")
            if newline:
                self._output = rest
                return bytes(line)
            if self._stdout.closed or (not has_news and self._process.poll() is not None):
                raise Fault("crashes", self._how_it_ended())
            if time.monotonic() >= deadline:
                raise self._silence(timeout, self._logged - logged)

    def _pump(self, seconds: float) -> bool:
        """Takes in what has been written. Standard error is always drained, or a talkative program would block."""
        ready = self._selector.select(seconds)
        for key, _ in ready:
            pipe: IO[bytes] = key.data
            data = pipe.read(1 << 16)
            if data == b"":
                self._selector.unregister(pipe)
                pipe.close()
            elif data and pipe is self._stdout:
                self._output += data
            elif data:
                self._log, self._logged = (self._log + data)[-_LOG_BYTES:], self._logged + len(data)
        return bool(ready)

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
        try:
            self._stdin.close()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
        for _ in range(20):
            self._pump(0)
        for each in (self._selector, self._stdout, self._stderr):
            each.close()
        return "\n".join(self._log.decode(errors="replace").strip().splitlines()[-_LOG_LINES:])


def _quoted(output: bytes | bytearray) -> str:
    return brief(output[:200].decode(errors="replace").strip())
