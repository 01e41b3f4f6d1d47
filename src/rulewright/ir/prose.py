"""Placeholders in a spec's texts: `{STACK}`, `{2 * STACK}`, `{FinalTie}`. As in Python, `{{` is a brace."""

import re
from collections.abc import Iterator

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The parts of a text, each with whether it is what stands in a placeholder."""
    start = 0
    for match in _BRACES.finditer(text):
        yield text[start : match.start()], False
        yield (match[1], True) if match[1] else (match[0][0], False)
        start = match.end()
    yield text[start:], False


def quoted(text: str) -> list[str]:
    return [piece for piece, is_placeholder in pieces(text) if is_placeholder]


def has_stray_brace(text: str) -> bool:
    return bool(re.search("[{}]", _BRACES.sub("", text)))
