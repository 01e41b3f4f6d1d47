"""The time and memory of the commands that prove, with all their workers and solvers."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

GAMES = "medici-vs-strozzi", "fresh-fish"
BREAKING = [
    ("medici-vs-strozzi", "discarded-tiles=back-in-the-bag"),
    ("fresh-fish", "cannot-act=no-rule"),
    ("fresh-fish", "pile-empty=play-on"),
    ("fresh-fish", "pile-empty=end-as-is"),
    ("fresh-fish", "nowhere-to-reserve=no-fallback"),
    ("fresh-fish", "setup-check=skipped"),
]


def watched(folder, *args, **streams):
    """The exit status, the seconds and the peak of memory. The folder is both the place of the run and its cache."""
    command = [sys.executable, "-m", "rulewright", *args]
    environment = os.environ | {"RULEWRIGHT_CACHE": str(folder)}
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, cwd=folder, env=environment, **streams)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
        time.sleep(0.1)
    return process.returncode, f"{time.perf_counter() - start:.1f} s", f"{peak / 1e6:.0f} MB"


def measured(folder, *args, status=0):
    ended, *figures = watched(folder, *args, stdout=subprocess.DEVNULL)
    if ended != status:
        sys.exit(f"rulewright {' '.join(args)} ended with {ended}")
    return figures


def rows(*, of_readings):
    with tempfile.TemporaryDirectory() as folder:
        yield "`verify`", "empty", *measured(folder, "verify")
        for game in GAMES:
            yield f"`prove {game}`", "full", *measured(folder, "prove", game)
            yield f"`book {game}`", "full", *measured(folder, "book", game)
            yield f"`book {game} --format pdf`", "full", *measured(folder, "book", game, "--format", "pdf")
    for game in GAMES:
        with tempfile.TemporaryDirectory() as folder:
            yield f"`prove {game}`", "empty", *measured(folder, "prove", game)
            if of_readings:
                args = "prove", game, "--all-readings"
                yield f"`{' '.join(args)}`", "the run above", *measured(folder, *args)
    for game, reading in BREAKING if of_readings else ():
        with tempfile.TemporaryDirectory() as folder:
            args = "prove", game, "--reading", reading
            yield f"`{' '.join(args)}`", "empty", *measured(folder, *args, status=1)
