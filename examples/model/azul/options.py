"""What is settled before play: the number of players, and a reading for each ruling."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args


@dataclass(frozen=True)
class Params:
    players: int

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        if unknown := given.keys() - {field.name for field in fields(cls)}:
            raise ValueError(f"unknown parameter {min(unknown)!r}")
        players = given.get("players", 2)
        if type(players) is not int or not 2 <= players <= 4:
            raise ValueError(f"players must be a whole number from 2 to 4, not {players!r}")
        return cls(players)


@dataclass(frozen=True)
class Readings:
    """One field for each ruling. The types let mypy catch a misspelt reading in the engine."""

    marker_untaken: Literal["same-player", "next-player"] = "same-player"
    no_tiles: Literal["game-ends", "no-rule"] = "game-ends"
    floor_by_choice: Literal["allowed", "last-resort"] = "allowed"

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> Self:
        rulings = {field.name.replace("_", "-"): field for field in fields(cls)}
        for ruling, reading in given.items():
            if ruling not in rulings:
                raise ValueError(f"unknown ruling {ruling!r}")
            if reading not in get_args(rulings[ruling].type):
                raise ValueError(f"unknown reading {reading!r} of {ruling}")
        return cls(**{rulings[ruling].name: reading for ruling, reading in given.items()})
