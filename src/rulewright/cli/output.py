"""What commands print. Reports go to standard output, and complaints to standard error."""

import json
import logging
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import cache
from itertools import chain, count
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any, NoReturn
from unicodedata import category

import typer

from rulewright.cli.terminal import INTERRUPTED
from rulewright.support.errors import RulewrightError
from rulewright.support.files import FINDINGS

if TYPE_CHECKING:
    from rich.console import Console

    from rulewright.semantics.setup import Setup


class Status(IntEnum):
    """The exit statuses."""

    HOLDS = 0
    FINDING = 1
    BAD_INPUT = 2
    UNDECIDED = 3


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=[Status.HOLDS, Status.UNDECIDED, Status.FINDING].index, default=Status.HOLDS)


def finish(status: Status, *, is_interrupted: bool = False) -> NoReturn:
    raise typer.Exit(INTERRUPTED if is_interrupted else status)


COLOURS = {Status.HOLDS: "green", Status.FINDING: "red", Status.UNDECIDED: "yellow"}

#: A piece of a table: plain text, or text in the colour of a status.
Cell = str | tuple[str, Status]


@cache
def console() -> "Console":
    from rich.console import Console

    # Users' text stays text: nothing in it is taken for markup or an emoji.
    return Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120)


def say(text: str = "", status: Status | None = None, *, depth: int = 0) -> None:
    """Print text, which the terminal wraps, so that paths and commands can be copied whole."""
    console().print(
        indent(printable(text), "  " * depth),
        style=None if status is None else COLOURS[status],
        soft_wrap=True,
    )


def say_where_play_began(setup: "Setup") -> None:
    if setup.position is not None:
        say("Play began at a given position. No game need reach it, so nothing here refutes a theorem.")
    elif setup.start:
        say(f"Play began after the {counted(len(setup.start.moves), 'move')} of the given record.")


def complain(error: RulewrightError, severity: str = "error") -> None:
    print(f"{severity}: {printable(str(error))}", file=sys.stderr)


class Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(RulewrightError(record.getMessage()), "warning")


def printable(text: str) -> str:
    """Text from a file or another program, without the control characters that would steer a terminal."""
    with suppress(UnicodeError):  # In an ASCII locale, an accent in a path comes as its bytes.
        text = text.encode(errors="surrogateescape").decode()
    return "".join(each if _is_harmless(each) else ascii(each)[1:-1] for each in text)


def _is_harmless(character: str) -> bool:
    """Python counts as unprintable the other spaces and the joiners, which ordinary words and emoji need."""
    joiners = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}\N{SOFT HYPHEN}"
    return character.isprintable() or character in f"\n\t{joiners}" or category(character) == "Zs"


def table(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    def text_of(cell: Cell) -> Text:
        return Text(printable(cell)) if isinstance(cell, str) else Text(cell[0], COLOURS[cell[1]])

    columns = (Column(heading, overflow="fold") for heading in headings)
    grid = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        grid.add_row(*map(text_of, row))
    console().print(grid)


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data))


def save_unasked(path: Path, text: str) -> str | None:
    """Save a record under `FINDINGS`, by another name if a file of the user's has this one.

    If that fails, the report still matters more: only warn.
    """
    from rulewright.formats.records import is_as_saved
    from rulewright.support.publishing import InTheWay, Outlet

    outlet = Outlet(FINDINGS, "findings", is_as_saved)
    for file in chain([path], (path.with_stem(f"{path.stem}.{number}") for number in count(2))):
        try:
            with suppress(InTheWay):
                outlet.add({file.relative_to(FINDINGS).as_posix(): text})
                return str(file)
        except RulewrightError as error:
            complain(error, "warning")
            break
    return None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
