"""How a command behaves towards its surroundings: Ctrl-C, output that cannot be written, and a narrow encoding."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

#: What a shell reports for a command that SIGINT or SIGPIPE has ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


def leave_ascii() -> None:
    """Starts the command afresh in UTF-8 mode, if Python could otherwise name no file after `größe`.

    Arguments and file names are then read as UTF-8, of which ASCII is a part. What is printed keeps its encoding.
    """
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        os.environ.setdefault("PYTHONIOENCODING", "ascii:surrogateescape")
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


@contextmanager
def well_behaved() -> Iterator[None]:
    """Goes round the whole of a command."""
    try:
        try:
            _prepare()
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (OSError, SystemExit) as error:
        # Typer and Rich both turn a closed pipe into status 1, which here would claim a finding.
        if isinstance(error, BrokenPipeError) or isinstance(error.__context__, BrokenPipeError):
            _discard_output()
            sys.exit(PIPE_CLOSED)
        if isinstance(error, SystemExit):
            raise
        # A full disk, say.
        print(f"error: {error}", file=sys.stderr)
        _discard_output()
        sys.exit(2)


def _prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A CI job that is cancelled, or a terminal that is closed, gets the same tidy end as Ctrl-C.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    sys.unraisablehook = _interrupt_again


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that is raised in a finaliser, and every import runs some."""
    if lost.exc_type is KeyboardInterrupt:
        # A little later, or it would be lost again in this hook.
        threading.Timer(0.01, _interrupt).start()
    else:
        sys.__unraisablehook__(lost)


def _interrupt() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)  # There, `os.kill` ends a process on the spot.
    else:
        os.kill(os.getpid(), signal.SIGINT)


def _discard_output() -> None:
    """Python would try once more, as it exits, to write what is waiting."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
