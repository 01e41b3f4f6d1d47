"""The options that commands share."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rulewright.support.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.ir.spec import Spec
    from rulewright.semantics.setup import Setup

Game = Annotated[str, typer.Argument(metavar="GAME", help="A game of the rules project, or a bundled one.")]
Project = Annotated[
    Path | None,
    typer.Option(
        "--project", metavar="DIR", help="The rules project, if not the one at or above this folder."
    ),
]
Readings = Annotated[
    list[str] | None,
    typer.Option("--reading", metavar="RULING=READING", help="Follow another reading. Repeatable."),
]
Params = Annotated[
    list[str] | None, typer.Option("--param", metavar="NAME=JSON", help="Fix a parameter. Repeatable.")
]
Start = Annotated[Path | None, typer.Option("--start", metavar="FILE", help="Begin where this record ends.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed gives the same results.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", metavar="N", min=1, help="Worker processes. [default: one a core]")
]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Hand the work to the Dask scheduler at this address."),
]
Play = Annotated[
    list[str] | None,
    typer.Option(
        "--play", metavar="POLICY", help="random, search or search:N. Once for all players, or once for each."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]


def chosen(
    game: str, project: Path | None, params: list[str] | None, readings: list[str] | None
) -> tuple["Spec", dict[str, Any], dict[str, str]]:
    """The spec, and the parameters and readings that the flags fix."""
    from rulewright.projects.lookup import find_spec

    return find_spec(game, project), parse_params(params), parse_readings(readings)


def setup_of(spec: "Spec", params: dict[str, Any], readings: dict[str, str], start: Path | None) -> "Setup":
    from rulewright.formats.starts import setup_after
    from rulewright.semantics.setup import Setup

    return setup_after(start, spec, params, readings) if start else Setup(spec, params, readings)


def lineup_of(policies: list[str], setup: "Setup") -> tuple[int, ...]:
    from rulewright.compiler import tuned_rules
    from rulewright.search.players import lineup

    return lineup(policies, tuned_rules(setup))


def parse_readings(options: list[str] | None) -> dict[str, str]:
    return _pairs(options, "--reading", "RULING=READING")


def parse_params(options: list[str] | None) -> dict[str, Any]:
    from rulewright.formats.parsing import parse_json

    params = {}
    for name, text in _pairs(options, "--param", "NAME=JSON").items():
        try:
            params[name] = parse_json(text)
        except RulewrightError as error:
            raise RulewrightError(f"--param {name}: {error}.{_advice_on(name, text)}") from None
    return params


def _advice_on(name: str, text: str) -> str:
    """For the ways in which people, and shells, commonly spoil JSON."""
    words = set(re.findall(r"(?<![\w.])[^\W\d][\w-]*", re.sub(r'"[^"]*"?', "", text)))
    if words & {"True", "False", "None"}:
        return " JSON has true, false and null."
    if words - {"true", "false", "null", "NaN", "Infinity"}:
        return f" A string needs double quotes, which the shell must leave alone: --param '{name}=\"text\"'."
    return " A list needs square brackets." if re.fullmatch(r"[({]?[-\d ]+(,[-\d ]+)+[)}]?", text) else ""


def _pairs(options: list[str] | None, flag: str, shape: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for option in options or []:
        name, equals, value = option.partition("=")
        if not equals:
            raise RulewrightError(f"{flag} takes {shape}, not '{option}'")
        if pairs.setdefault(name, value) != value:
            raise RulewrightError(f"{flag} gives {name} two different values")
    return pairs
