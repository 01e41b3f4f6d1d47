"""Signs of life on standard error."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rulewright.cli.output import printable

#: In seconds: when a log gets its first line, and how often another.
_FIRST_LINE, _NEXT_LINE = 1, 10


class Progress:
    """Call it to say what is going on."""

    def __init__(self, show: Callable[[str], None], note: Callable[[str], None]) -> None:
        self._show = show
        #: For news that should not give way to the next.
        self.note = note

    def __call__(self, text: str) -> None:
        self._show(text)


@contextmanager
def progress(*, in_logs: bool = False) -> Iterator[Progress]:
    """A terminal has one line, which changes. `in_logs`, a pipe or a file gets lines too, unless the work is brief."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with (console := Console(stderr=True)).status("", spinner="line") as status:
            yield Progress(
                lambda text: status.update(Text(text)), lambda it: console.print(Text(printable(it), "dim"))
            )
    elif in_logs:
        with _Log() as log:
            yield Progress(log.show, log.note)
    else:
        yield Progress(lambda _: None, lambda _: None)


class _Log:
    def __init__(self) -> None:
        self._doing, self._is_over, self._lock = "starting", threading.Event(), threading.Lock()
        #: The notes from before the first line, or None after it.
        self._held: list[str] | None = []

    def __enter__(self) -> "_Log":
        threading.Thread(target=self._beat, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_over.set()

    def show(self, text: str) -> None:
        self._doing = text

    def note(self, text: str) -> None:
        with self._lock:
            if self._held is None:
                self._write(text)
            else:
                self._held.append(text)

    def _beat(self) -> None:
        while not self._is_over.wait(_NEXT_LINE if self._held is None else _FIRST_LINE):
            with self._lock:
                for line in [*(self._held or ()), f"{self._doing} ..."]:
                    self._write(line)
                self._held = None

    def _write(self, line: str) -> None:
        if not self._is_over.is_set():
            with suppress(OSError):  # Nobody may be listening, and the report matters more.
                print(printable(line), file=sys.stderr, flush=True)
