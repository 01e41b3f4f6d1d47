"""What programs see of Rulewright, as JSON. Run this in a release's folder, with that release installed."""

import importlib
import inspect
import io
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

import typer

from rulewright.cli.app import app

API = {
    "rulewright": ["Game", "IllegalMove", "RulewrightError", "start"],
    "rulewright.book": ["BookFault", "build", "setup"],
    "rulewright.conform.pytest_plugin": ["rulewright_check", "rulewright_test"],
    "rulewright.pictures": ["Board", "Line", "Piece", "Position", "Shape", "Space", "Table"],
    "rulewright.spec": importlib.import_module("rulewright.spec").__all__,
}
COMMANDS = [
    "check pile --scenarios 4 --jobs 1",
    "explore pile",
    "mutate pile --games 2 --jobs 1",
    "prove pile --all-readings --jobs 1",
    "replay records/hex.json",
    "rulings pile --jobs 1",
    "schemas pile",
    "simulate pile --games 20 --jobs 1",
    "test pile --games 3 --jobs 1 -- PYTHON adapter.py",
    "vectors pile --out new --param stones=2 --jobs 1",
    "verify pile --jobs 1",
]


def run(line):
    """The exit status and the output of a command. It runs in this process, which saves the time to start."""
    words = [sys.executable if each == "PYTHON" else each for each in line.split()]
    with redirect_stdout(io.StringIO()) as output:
        status = app(words, standalone_mode=False)
    return status or 0, output.getvalue()


def flags():
    """By command: its arguments by their places, and its options, each with how it is given."""

    def described(command):
        for place, each in enumerate(command.params):
            is_repeated = each.multiple or each.nargs < 0
            kind = "switch" if getattr(each, "is_flag", False) else "values" if is_repeated else "value"
            for name in each.opts if each.param_type_name == "option" else [place]:
                yield f"{name}: {kind}{', needed' * each.required}"

    root = typer.main.get_command(app)
    return {name: list(described(each)) for name, each in {"": root, **root.commands}.items()}


def signatures():
    """By public name: its parameters as in `*name=default`, where a star means that it is given by keyword."""
    found = {}
    for module, names in API.items():
        for name in names:
            value = getattr(importlib.import_module(module), name)
            if module.endswith("pytest_plugin"):
                value = inspect.unwrap(value)()
            members = vars(value) if inspect.isclass(value) and _is_ours(value) else {}
            found[f"{module}.{name}"] = _parameters(members.get("__init__", value))
            for member in members:
                if not member.startswith("_"):
                    found[f"{module}.{name}.{member}"] = _parameters(getattr(value, member))
    return found


def _is_ours(value):
    return value.__module__.startswith("rulewright")


def _parameters(function):
    if not (inspect.isfunction(function) and _is_ours(function)):
        return []
    return [
        "*" * (each.kind == each.KEYWORD_ONLY) + each.name + _default(each.default)
        for each in inspect.signature(function).parameters.values()
    ]


def _default(value):
    if value is inspect.Parameter.empty:
        return ""
    return f"={value!r}" if isinstance(value, str | int | float | tuple | None) else "=..."


def keys(line):
    """The exit status of a command, and the place and type of each value in its JSON."""
    command, _, rest = line.partition(" ")
    status, output = run(f"{command} --json {rest}")
    return [f"exit {status}", *sorted(set(_places(json.loads(output), "")))]


def _places(data, place):
    if isinstance(data, dict) and data.keys() & {"format", "$schema"}:
        yield f"{place}: {'record' if 'format' in data else 'schema'}"
    elif isinstance(data, dict) and data:
        for key, value in data.items():
            yield from _places(value, f"{place}.{key}")
    elif isinstance(data, list):
        yield f"{place}: list"
        for each in data:
            yield from _places(each, f"{place}[]")
    elif data is None or data == {}:
        yield f"{place}: "
    else:
        yield f"{place}: {'number' if type(data) in (int, float) else type(data).__name__}"


if __name__ == "__main__":
    surface = {"flags": flags(), "signatures": signatures(), "keys": {each: keys(each) for each in COMMANDS}}
    parts = (
        f'"{part}": {{\n'
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(each)}" for key, each in items.items())
        for part, items in surface.items()
    )
    Path(sys.argv[1]).write_text("{" + "\n},\n".join(parts) + "\n}}\n")
