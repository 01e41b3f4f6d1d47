"""What is settled before play: the board's parameters, and a reading for each ruling."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args

from .pieces import KINDS, Cell
from .town import Town


@dataclass(frozen=True)
class Params:
    players: int
    size: int
    neutrals: int
    centres: Mapping[str, Cell]

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        if unknown := given.keys() - {field.name for field in fields(cls)}:
            raise ValueError(f"unknown parameter {min(unknown)!r}")
        players = _whole_number("players", given.get("players", 4), 2, 5)
        size = _whole_number("size", given.get("size", players + 5), 5, 20)
        neutrals = _whole_number("neutrals", given.get("neutrals", 4 * players), 0, 400)
        centres = _centres(given["centres"], size) if "centres" in given else _default_centres(size)
        return cls(players, size, neutrals, centres)


@dataclass(frozen=True)
class Readings:
    """One field for each ruling. The types let mypy catch a misspelt reading in the engine."""

    setup_check: Literal["done", "skipped"] = "done"
    nowhere_to_reserve: Literal["anywhere", "no-fallback"] = "anywhere"
    cannot_act: Literal["skips", "no-rule"] = "skips"
    bidder_without_plot: Literal["forfeits", "may-not-bid"] = "forfeits"
    bid_tie: Literal["drawer-first", "drawer-last", "nearest-seat"] = "drawer-first"
    pile_empty: Literal["pave-the-rest", "end-as-is", "play-on"] = "pave-the-rest"
    unbuilt_business: Literal["scores-cap", "scores-nothing"] = "scores-cap"
    final_tie: Literal["shared", "most-money"] = "shared"

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        rulings = {field.name.replace("_", "-"): field for field in fields(cls)}
        for ruling, reading in given.items():
            if ruling not in rulings:
                raise ValueError(f"unknown ruling {ruling!r}")
            if reading not in get_args(rulings[ruling].type):
                raise ValueError(f"unknown reading {reading!r} of {ruling}")
        return cls(**{rulings[ruling].name: reading for ruling, reading in given.items()})


def _whole_number(what: str, value: object, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise ValueError(f"{what} must be a whole number from {low} to {high}, not {value!r}")
    return value


def _cell(value: object, size: int) -> Cell:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError(f"a cell must be [row, column], not {value!r}")
    return _whole_number("a row", value[0], 0, size - 1), _whole_number("a column", value[1], 0, size - 1)


def _default_centres(size: int) -> dict[str, Cell]:
    far = size - 2
    return {"fish": (0, 0), "fuel": (1, far), "games": (far, 1), "waste": (far, far)}


def _centres(value: object, size: int) -> dict[str, Cell]:
    if not isinstance(value, Mapping) or value.keys() != set(KINDS):
        raise ValueError(f"centres must give a cell for each of {', '.join(KINDS)}, not {value!r}")
    centres = {kind: _cell(value[kind], size) for kind in KINDS}
    if len(set(centres.values())) < len(KINDS):
        raise ValueError("two centres cannot share a cell")
    if not Town(size, centres.values()).is_sound():
        raise ValueError("the centres must not split the town or wall one another in")
    return centres
