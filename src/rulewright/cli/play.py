"""`rulewright play`"""

import io
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from rulewright.cli import options
from rulewright.cli.output import say
from rulewright.support.errors import RulewrightError


def play(
    game: options.Game,
    record: Annotated[
        Path | None, typer.Option("--start", "--record", metavar="FILE", help="Begin where this record ends.")
    ] = None,
    before: Annotated[
        int | None,
        typer.Option("--before", metavar="N", min=0, help="Stop the record before its move N, from 0."),
    ] = None,
    choose_chance: Annotated[
        bool, typer.Option("--choose-chance", help="Make the moves of chance yourself.")
    ] = False,
    seats: Annotated[
        list[str] | None,
        typer.Option("--as", metavar="PLAYER", help="Take this seat, and see only what it sees. Repeatable."),
    ] = None,
    policies: options.Play = None,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="The same seed gives the same luck.")
    ] = None,
    reading: options.Readings = None,
    param: options.Params = None,
    project: options.Project = None,
) -> None:
    """Try the rules by hand, or play against the computer."""
    from random import Random

    from rulewright.cli.dialogue import Dialogue

    if before is not None and record is None:
        raise RulewrightError("--before needs --start")
    if policies and not seats:
        raise RulewrightError("--play needs --as PLAYER, the seat that you take")
    if sys.stdin is None:
        raise RulewrightError("play reads its moves from standard input, which is closed")
    spec, params, readings = options.chosen(game, project, param, reading)
    dialogue = Dialogue(
        spec,
        params,
        readings,
        Random(seed),
        rolls=not choose_chance,
        seats=seats or (),
        policies=policies or ["random"],
    )
    if record is not None:
        dialogue.load(record, before)
    say(f"{spec.title}. Type a move, or /help.")
    dialogue.show()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty():
        _offer_completions(dialogue.completions)
    while not dialogue.is_over and (line := _read_line()) is not None:
        dialogue.answer(line)


def _read_line() -> str | None:
    if sys.stdin.isatty():
        with suppress(EOFError):
            return input("> ")
        say()
    elif line := sys.stdin.readline():
        # Nothing echoes a script's lines, and the transcript should read as if they were typed.
        line = line.removeprefix("\N{BYTE ORDER MARK}")
        say(f"> {line.strip()}")
        return line
    return None


def _offer_completions(words: Callable[[], list[str]]) -> None:
    """Line editing, history and Tab, where Python has readline."""
    with suppress(ImportError):
        import readline

        def complete(start: str, position: int) -> str | None:
            return [*(each for each in words() if each.startswith(start)), None][position]

        readline.set_completer(complete)
        readline.set_completer_delims(" ")
        readline.parse_and_bind("tab: complete")
