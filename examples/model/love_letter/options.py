"""What is settled before play: the players, the goal, and a reading for each ruling."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args

DEFAULT_PLAYERS = 3
GOAL_BY_PLAYERS = {2: 7, 3: 5, 4: 4}


@dataclass(frozen=True)
class Params:
    players: int
    goal: int

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        if unknown := given.keys() - {field.name for field in fields(cls)}:
            raise ValueError(f"unknown parameter {min(unknown)!r}")
        players = _whole_number("players", given.get("players", DEFAULT_PLAYERS), 2, 4)
        return cls(players, _whole_number("goal", given.get("goal", GOAL_BY_PLAYERS[players]), 1, 7))


@dataclass(frozen=True)
class Readings:
    """One field for each ruling. The types let mypy catch a misspelt reading in the engine."""

    round_tie: Literal["all-tied", "nobody"] = "all-tied"
    empty_deck: Literal["card-set-aside", "knocked-out"] = "card-set-aside"
    no_target: Literal["no-effect", "oneself"] = "no-effect"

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
