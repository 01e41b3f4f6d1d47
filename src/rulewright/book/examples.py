"""Worked examples: a record, and a TOML file that says what to show of it. Building a book plays them."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rulewright.formats.records import Record, read_record
from rulewright.frontend.syntax import outside_name, reflowed
from rulewright.ir.nodes import Local
from rulewright.ir.prose import quoted
from rulewright.ir.spec import Definition, Spec
from rulewright.ir.types import is_finite
from rulewright.pictures.position import find_definition
from rulewright.projects.lookup import spec_folder
from rulewright.semantics.codec import Json, bad
from rulewright.support.errors import RulewrightError, nearest, unknown
from rulewright.support.files import read_text

#: The moments of the last move that a part can show, besides the start of each rule that is a step of it.
BEFORE, AFTER = "before", "after"
WHOLE_GAME = "whole-game.json"
_MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Moves:
    last: int


@dataclass(frozen=True)
class Picture:
    caption: str
    at: str


@dataclass(frozen=True)
class Column:
    heading: str
    definition: Definition
    #: The arguments that are fixed. The others run through their values, a row for each.
    args: dict[str, Json]
    at: str
    expect: list[Json] | None


@dataclass(frozen=True)
class Figures:
    caption: str
    columns: list[Column]


Part = Text | Moves | Picture | Figures


@dataclass(frozen=True)
class Example:
    path: Path
    title: str
    #: The rule that it follows in the book.
    rule: str
    record: Record
    parts: list[Part]

    @property
    def context(self) -> str:
        return f"example {self.path.stem}"

    def texts(self) -> Iterator[str]:
        yield self.title
        for part in self.parts:
            match part:
                case Text(text) | Picture(text):
                    yield text
                case Figures(caption, columns):
                    yield from (caption, *(each.heading for each in columns))


def unused_records(spec: Spec) -> Iterator[str]:
    for path in sorted((spec_folder(spec) / "examples").glob("[!.]*.json")):
        if path.name != WHOLE_GAME and not path.with_suffix(".toml").exists():
            yield f"{path} is no example until {path.stem}.toml stands beside it."


def read_examples(spec: Spec) -> list[Example]:
    examples = []
    for path in sorted((spec_folder(spec) / "examples").glob("[!.]*.toml")):
        text = read_text(path, limit=_MAX_BYTES)
        try:
            given = _fields(tomllib.loads(text), "the example", {"title": str, "rule": str, "part": list})
            if given["rule"] not in spec.rules:
                raise _no_rule(spec, "rule", given["rule"], spec.rules)
            parts = [_part(spec, each, f"part {number}") for number, each in enumerate(given["part"], 1)]
        except (RulewrightError, tomllib.TOMLDecodeError) as error:
            raise RulewrightError(f"{path}: {error}") from None
        examples.append(
            Example(path, given["title"], given["rule"], read_record(path.with_suffix(".json")), parts)
        )
        _check_placeholders(spec, examples[-1])
    return examples


def _check_placeholders(spec: Spec, example: Example) -> None:
    for name in (name for text in example.texts() for name in quoted(text)):
        if name not in spec.placeholders:
            raise RulewrightError(
                f"{example.path}: the text quotes {{{name}}}. An example can quote constants and parameters by name."
                f" {nearest(name, spec.placeholders)} For a brace itself, write `{{{{` or `}}}}`."
            )


def _part(spec: Spec, data: Json, where: str) -> Part:
    match data:
        case {"text": _}:
            return Text(reflowed(_fields(data, where, {"text": str})["text"]))
        case {"moves": _}:
            if (last := _fields(data, where, {"moves": int})["moves"]) < 1:
                raise bad(f"{where}: moves", "1 or more", last)
            return Moves(last)
        case {"picture": _}:
            given = _fields(data, where, {"picture": str}, {"at": str})
            return Picture(given["picture"], _moment(spec, given.get("at", AFTER)))
        case {"table": _}:
            given = _fields(data, where, {"table": str, "columns": list})
            columns = [_column(spec, each, f"a column of {where}") for each in given["columns"]]
            if len({tuple(each.type for each in free_arguments(column)) for column in columns}) != 1:
                raise RulewrightError(f"{where} needs columns that leave arguments of the same types open")
            return Figures(given["table"], columns)
    raise bad(where, "a table with one of the keys text, moves, picture and table", data)


def _column(spec: Spec, data: Json, where: str) -> Column:
    given = _fields(data, where, {"heading": str, "value": str}, {"args": dict, "at": str, "expect": list})
    definition, args = find_definition(spec, given["value"]), given.get("args", {})
    names = [each.name for each in definition.parameters]
    for name in args.keys() - names:
        raise unknown(f"{given['value']} argument", name, names)
    column = Column(
        given["heading"], definition, args, _moment(spec, given.get("at", AFTER)), given.get("expect")
    )
    for each in free_arguments(column):
        if not is_finite(each.type):
            raise RulewrightError(f"{where} must give {each.name} a value in `args`")
    return column


def free_arguments(column: Column) -> Sequence[Local]:
    return [each for each in column.definition.parameters if each.name not in column.args]


def _moment(spec: Spec, at: str) -> str:
    if at not in (moments := [BEFORE, AFTER, *spec.rules]):
        raise _no_rule(spec, "moment", at, moments)
    return at


def _no_rule(spec: Spec, what: str, name: str, known: Iterable[str]) -> RulewrightError:
    functions = {outside_name(each.rpartition(".")[2]) for each in (*spec.definitions, *spec.effects)}
    if (id := outside_name(name.rpartition(".")[2])) in functions - spec.rules.keys():
        return RulewrightError(
            f"'{name}' is in the spec, but is no rule of the book."
            f' Name a rule, or make it one with `@rule("A title")` and a docstring, and write "{id}" here.'
        )
    return unknown(what, name, known)


def _fields(
    data: Json, where: str, needed: Mapping[str, type], optional: Mapping[str, type] | None = None
) -> dict[str, Any]:
    shapes = {**needed, **(optional or {})}
    if not isinstance(data, dict):
        raise bad(where, "a table", data)
    for key, value in data.items():
        if key not in shapes:
            raise RulewrightError(f"{where} has an {unknown('key', key, shapes)}")
        if type(value) is not shapes[key]:
            names = {str: "a string", int: "a number", list: "a list", dict: "a table"}
            raise bad(f"{where}: {key}", names[shapes[key]], value)
    for key in needed:
        if key not in data:
            raise RulewrightError(f"{where} lacks the key '{key}'")
    return data
