"""The errors that a user can cause, and the wording that they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from unicodedata import normalize


class RulewrightError(Exception):
    """Bad input or bad usage. The message names the cause, and is all that a command prints."""


class IllegalMove(Exception):
    """An engine refuses a move, and has changed nothing. The message says why."""


def nearest(name: str, known: Iterable[str]) -> str:
    """A hint that leads from a misspelt name to the valid ones."""
    names = sorted(known)
    if not names:
        return "There are none."
    # Case and the width of letters say nothing about what was meant, and a vast name would take minutes.
    plain = {each.lower(): each for each in names}
    closest = plain[get_close_matches(normalize("NFKC", name[:100]).lower(), plain, n=1, cutoff=0)[0]]
    others = f" The choices are {', '.join(names)}." if 1 < len(names) <= 12 else ""
    return f"Did you mean '{closest}'?{others}"


def unknown(what: str, name: str, known: Iterable[str]) -> RulewrightError:
    return RulewrightError(f"unknown {what} '{name}'. {nearest(name, known)}")


@contextmanager
def located(place: object, kind: type[RulewrightError] = RulewrightError) -> Iterator[None]:
    """Says where an error arose, as in `game.json: move 3: ...`."""
    try:
        yield
    except RulewrightError as error:
        raise kind(f"{place}: {error}") from None
