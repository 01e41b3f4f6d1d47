"""Reading JSON without the parts that are ambiguous: a key given twice, NaN, or absurd nesting."""

import json
from collections import Counter
from typing import NamedTuple

from rulewright.semantics.codec import BadValue, Json, brief

MAX_NESTING = 50


class _Flaw(NamedTuple):
    """Stands in for an ambiguous value until it is known where in the whole that lies."""

    cause: str


def parse_json(text: str) -> Json:
    too_deep = BadValue(f"the JSON is nested more than {MAX_NESTING} deep")
    try:
        data = json.loads(text, object_pairs_hook=_object, parse_constant=_constant)
    except json.JSONDecodeError as error:
        raise BadValue(_syntax_error(text, error)) from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise BadValue("not valid JSON: a number has too many digits") from None

    def inspect(value: Json, path: tuple[str | int, ...]) -> None:
        if isinstance(value, _Flaw):
            raise BadValue(f"{_place(path)}: {value.cause}" if path else value.cause)
        if len(path) >= MAX_NESTING:
            raise too_deep
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(part, _NESTED):
                inspect(part, (*path, key))

    if isinstance(data, _NESTED):
        inspect(data, ())
    return data


_NESTED = (dict, list, _Flaw)


def _object(pairs: list[tuple[str, Json]]) -> dict[str, Json] | _Flaw:
    if len(found := dict(pairs)) == len(pairs):
        return found
    ((twice, _),) = Counter(key for key, _ in pairs).most_common(1)
    return _Flaw(f"the key {brief(twice)} is given twice")


def _constant(name: str) -> _Flaw:
    return _Flaw(f"{name} is not a number in JSON")


def _syntax_error(text: str, error: json.JSONDecodeError) -> str:
    if not text.strip():
        return "not valid JSON: it is empty"
    is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
    cause = "it ends too early" if is_cut else error.msg[0].lower() + error.msg[1:]
    # A record on one long line has no other landmark.
    moves = text.count('"action"', 0, error.pos) if '"moves"' in text else 0
    near = f", near move {moves - 1}" if moves else ""
    return f"not valid JSON at line {error.lineno}, column {error.colno}{near}: {cause}"


def _place(path: tuple[str | int, ...]) -> str:
    """For example `move 3: args.cell[0]`."""
    match path:
        case ("moves", int(index), *rest):
            return f"move {index}: {_place(tuple(rest))}" if rest else f"move {index}"
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key[:40]}" for key in path).removeprefix(".")
