"""What is settled before play: the parameters, and a reading for each ruling."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args


@dataclass(frozen=True)
class Params:
    players: int
    goal: int

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        if unknown := given.keys() - {field.name for field in fields(cls)}:
            raise ValueError(f"unknown parameter {min(unknown)!r}")
        return cls(
            players=_whole_number("players", given.get("players", 4), 3, 4),
            goal=_whole_number("goal", given.get("goal", 10), 3, 10),
        )


@dataclass(frozen=True)
class Readings:
    """One field for each ruling. The types let mypy catch a misspelt reading in the engine."""

    short_bank: Literal["sole-claimant", "nobody"] = "sole-claimant"
    card_before_rolling: Literal["any-card", "knight-only"] = "any-card"
    robber_to_desert: Literal["allowed", "forbidden"] = "allowed"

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
