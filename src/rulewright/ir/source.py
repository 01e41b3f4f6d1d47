"""Places in a spec's text, and the mistakes found there."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from rulewright.support.errors import RulewrightError

MAX_SHOWN = 50
_WIDTH = 160


@dataclass(frozen=True)
class Source:
    path: Path
    lines: tuple[str, ...] = field(repr=False, compare=False)

    def span(self, node: ast.AST) -> "Span":
        line, end_line = getattr(node, "lineno", 1), getattr(node, "end_lineno", 1)
        start, end = getattr(node, "col_offset", 0), getattr(node, "end_col_offset", 0)
        return Span(self, line, self._characters(line, start), end_line, self._characters(end_line, end))

    def _characters(self, line: int, offset: int) -> int:
        # Python counts columns in UTF-8 bytes, and editors in characters.
        text = self.lines[line - 1]
        return offset if text.isascii() else len(text.encode()[:offset].decode(errors="ignore"))


@dataclass(frozen=True)
class Span:
    """A stretch of source text. Lines count from 1 and columns from 0."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def text(self) -> str:
        lines = list(self.source.lines[self.line - 1 : self.end_line])
        lines[-1] = lines[-1][: self.end_column]
        lines[0] = lines[0][self.column :]
        return "\n".join(lines)

    @property
    def start(self) -> "Span":
        """With no width. It marks what the toolkit has written, which is neither covered nor mutated."""
        return Span(self.source, self.line, self.column, self.line, self.column)

    @property
    def is_written(self) -> bool:
        return (self.line, self.column) != (self.end_line, self.end_column)

    @property
    def one_line(self) -> str:
        return " ".join(self.text.split())

    @property
    def brief(self) -> str:
        """The text, short enough to be quoted in a line of a report."""
        text = self.one_line
        return text if len(text) <= 90 else text[:87] + "..."

    @property
    def place(self) -> str:
        """For example `scoring.py:12`, which is the same wherever the project lies."""
        return f"{self.source.path.name}:{self.line}"

    def __str__(self) -> str:
        path, here = self.source.path, Path.cwd()
        return (
            f"{path.relative_to(here) if path.is_relative_to(here) else path}:{self.line}:{self.column + 1}"
        )


@dataclass(frozen=True)
class Node:
    span: Span = field(compare=False, repr=False)


class Diagnostic(Exception):
    """One thing wrong with a spec, and what to write instead."""

    def __init__(self, span: Span, message: str, hint: str) -> None:
        super().__init__(span, message, hint)
        self.span, self.message, self.hint = span, message, hint

    def __str__(self) -> str:
        span = self.span
        line = span.source.lines[span.line - 1]
        end = span.end_column if span.end_line == span.line else len(line)
        start = 0 if span.column < _WIDTH - 20 else span.column - _WIDTH // 2
        shown = "".join(each if each.isprintable() else " " for each in line[start : start + _WIDTH])
        marks = " " * (span.column - start) + "^" * max(1, min(end, start + _WIDTH) - span.column)
        return f"{span}: {self.message}\n    {shown}\n    {marks}\n  hint: {self.hint}"


class SpecError(RulewrightError):
    """Every mistake found in a spec, in the order of the text."""

    def __init__(self, mistakes: Iterable[Diagnostic]) -> None:
        distinct = {
            (each.span.source.path, each.span.line, each.span.column, each.message): each for each in mistakes
        }
        self.mistakes = [distinct[place] for place in sorted(distinct)]
        super().__init__(self.mistakes)

    def __str__(self) -> str:
        more = [f"Only the first {MAX_SHOWN} mistakes are shown."] if self.mistakes[MAX_SHOWN:] else []
        return "\n\n".join([*map(str, self.mistakes[:MAX_SHOWN]), *more])
