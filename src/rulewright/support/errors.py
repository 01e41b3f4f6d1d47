"""The errors that a user can cause, and the wording that they share."""

import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache
from unicodedata import normalize

_MOST_LISTED = 24


class RulewrightError(Exception):
    """Bad input or bad usage. The message names the cause, and is all that a command prints."""


class IllegalMove(Exception):
    """An engine refuses a move, and has changed nothing. The message says why."""


@cache
def warn(message: str) -> None:
    """Says once what stops nothing. It goes to standard error, unless a program has set up logging of its own."""
    logging.getLogger("rulewright").warning("%s", message)


def nearest(name: str, known: Iterable[str]) -> str:
    """A hint that leads from a wrong name to the valid ones, and to the one that was meant if any is like it."""
    names = sorted(known)
    if not names:
        return "There are none."
    # Case and the width of letters say nothing about what was meant, and a vast name would take minutes.
    plain = {each.lower(): each for each in names}
    meant = _most_like(normalize("NFKC", name[:100]).lower(), plain)
    choices = f"The choices are {', '.join(names)}." if names[1:] else f"The only choice is {names[0]}."
    if meant is None:
        return choices if len(names) <= _MOST_LISTED else "No name that is known here is like it."
    return f"Did you mean '{plain[meant]}'?" + (f" {choices}" if 1 < len(names) <= _MOST_LISTED // 2 else "")


def _most_like(name: str, known: Collection[str]) -> str | None:
    """One that is spelt nearly alike, or else has the same letters, or else begins with the name."""
    alike = get_close_matches(name, known, n=1, cutoff=0.7)
    alike += (each for each in known if sorted(each) == sorted(name))
    alike += (each for each in known if len(name) > 2 and each.startswith(name))
    return next(iter(alike), None)


def unknown(what: str, name: str, known: Iterable[str]) -> RulewrightError:
    return RulewrightError(f"unknown {what} '{name}'. {nearest(name, known)}")


@contextmanager
def located(place: object, kind: type[RulewrightError] = RulewrightError) -> Iterator[None]:
    """Says where an error arose, as in `game.json: move 3: ...`."""
    try:
        yield
    except RulewrightError as error:
        raise kind(f"{place}: {error}") from None
