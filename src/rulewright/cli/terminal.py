"""How a command behaves towards its surroundings: Ctrl-C, a reader that goes away, and a narrow encoding."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

#: What a shell reports for a command that SIGINT or SIGPIPE has ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


@contextmanager
def well_behaved() -> Iterator[None]:
    """Goes round the whole of a command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A CI job that is cancelled, or a terminal that is closed, gets the same tidy end as Ctrl-C.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (BrokenPipeError, SystemExit) as error:
        # Typer and Rich both turn a closed pipe into status 1, which here would claim a finding.
        if not isinstance(error, BrokenPipeError) and not isinstance(error.__context__, BrokenPipeError):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(PIPE_CLOSED)
