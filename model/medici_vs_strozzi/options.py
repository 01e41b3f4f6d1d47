"""What is settled before play: the board's parameters, and a reading for each ruling."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args

from .pieces import GOODS

DEFAULT_SHIPS = (3, 4, 5)
DEFAULT_HARBOURS = (("cloth", "dye", "spice"), ("cloth", "fur"), ("dye", "fur", "spice"))
DEFAULT_TRACK = 4


@dataclass(frozen=True)
class Params:
    ships: tuple[int, ...]
    harbours: tuple[tuple[str, ...], ...]
    track: int

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        if unknown := given.keys() - {field.name for field in fields(cls)}:
            raise ValueError(f"unknown parameter {min(unknown)!r}")
        ships = _three("ships", given.get("ships", DEFAULT_SHIPS))
        harbours = _three("harbours", given.get("harbours", DEFAULT_HARBOURS))
        return cls(
            ships=tuple(_whole_number("a ship's capacity", capacity, 1, 9) for capacity in ships),
            harbours=tuple(_goods(goods) for goods in harbours),
            track=_whole_number("track", given.get("track", DEFAULT_TRACK), 2, 9),
        )


@dataclass(frozen=True)
class Readings:
    """One field for each ruling. The types let mypy catch a misspelt reading in the engine."""

    draw_limit: Literal["must-fit", "may-overshoot"] = "must-fit"
    buyer_without_room: Literal["may-buy", "must-decline"] = "may-buy"
    discard: Literal["free-choice", "only-if-no-room"] = "free-choice"
    discarded_tiles: Literal["out-for-the-round", "back-in-the-bag"] = "out-for-the-round"
    empty_bag: Literal["lot-unsold", "last-lot-is-sold"] = "lot-unsold"
    empty_berth: Literal["counts-zero", "loses-to-any-ship"] = "counts-zero"
    bonus: Literal["added", "instead"] = "added"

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


def _three(what: str, value: object) -> tuple[object, ...]:
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise ValueError(f"{what} must be a list of three, not {value!r}")
    return tuple(value)


def _goods(value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or any(good not in GOODS for good in value):
        raise ValueError(f"a harbour must list goods out of {', '.join(GOODS)}, not {value!r}")
    return tuple(good for good in GOODS if good in value)
