"""Recorded games: reading, writing and making them."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from rulewright.formats.parsing import parse_json
from rulewright.ir.spec import Spec
from rulewright.semantics.codec import BadValue, Json, bad, brief, whole_number
from rulewright.semantics.moves import Move, decode_move, encode_move
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import located, nearest
from rulewright.support.files import read_text, write_file

#: A record is written in the first format, unless it needs the second for a `start`.
RECORD_FORMAT, WITH_A_START = 1, 2
MAX_RECORD_BYTES = 50_000_000
_MOVE_KEYS = ("by", "action", "args", "expect", "illegal")


@dataclass(frozen=True)
class Record:
    """A game as it is stored. Its moves are JSON, for only a spec can say whether they make sense."""

    game: str
    params: dict[str, Json] = field(default_factory=dict)
    readings: dict[str, str] = field(default_factory=dict)
    moves: list[dict[str, Json]] = field(default_factory=list)
    #: The observables before the first move.
    expect: dict[str, Json] = field(default_factory=dict)
    #: In an endless game: the moves from this index on lead back to the state before it.
    loop: int | None = None
    note: str = ""
    #: What an implementation that shuffles for itself was started with.
    seed: int | None = None
    #: The value of each variable in a position that takes the place of the opening.
    start: dict[str, Json] | None = None

    def to_json(self) -> dict[str, Json]:
        format = RECORD_FORMAT if self.start is None else WITH_A_START
        head = {"format": format, "game": self.game, "params": self.params, "readings": self.readings}
        extras = {
            "note": self.note or None,
            "start": self.start,
            "expect": self.expect or None,
            "loop": self.loop,
            "seed": self.seed,
        }
        return (
            head | {key: value for key, value in extras.items() if value is not None} | {"moves": self.moves}
        )

    @classmethod
    def from_json(cls, data: Json) -> "Record":
        if not isinstance(data, dict):
            raise bad("a record", "a JSON object", data)
        _refuse_misspellings(
            data, "the record", ("format", "game", "params", "readings", "expect", "loop", "moves")
        )
        for key in ("format", "game", "moves"):
            if key not in data:
                raise BadValue(f'the record lacks the key "{key}"')
        if (version := whole_number(data["format"], '"format"', 1)) > WITH_A_START:
            raise BadValue(f"the record has format {version}, which needs a newer Rulewright than this one")
        # Serialisers often write null for a part that is left out.
        data = {key: value for key, value in data.items() if value is not None or key in ("game", "moves")}
        shapes = {"game": str, "params": dict, "readings": dict, "expect": dict, "moves": list, "note": str}
        if version == WITH_A_START:  # In the first format, that key is the user's own.
            _refuse_misspellings(data, "the record", [*shapes, "format", "loop", "seed", "start"])
            shapes["start"] = dict
        for key, shape in shapes.items():
            if not isinstance(data.get(key, shape()), shape):
                raise bad(f'"{key}"', {str: "a string", dict: "an object", list: "a list"}[shape], data[key])
        for ruling, reading in data.get("readings", {}).items():
            if not isinstance(reading, str):
                raise bad(f"the reading of {ruling}", "a string", reading)
        data["moves"] = [_checked_entry(move, f"move {index}") for index, move in enumerate(data["moves"])]
        loop = data.get("loop")
        if loop is not None:
            if not data["moves"]:
                raise BadValue('the record has a "loop", but no moves')
            loop = whole_number(loop, '"loop"', 0, len(data["moves"]) - 1)
        seed = None if data.get("seed") is None else whole_number(data["seed"], '"seed"')
        return cls(**{key: data[key] for key in shapes if key in data}, loop=loop, seed=seed)

    def setup(
        self, spec: Spec, params: Mapping[str, Json] | None = None, readings: Mapping[str, str] | None = None
    ) -> Setup:
        """The record's own parameters and readings, but for those given."""
        if self.game != spec.name:
            raise BadValue(f"it is a game of {self.game}, not of {spec.name}")
        setup = Setup(spec, {**self.params, **(params or {})}, {**self.readings, **(readings or {})})
        return setup.from_position(self.start)

    def without_expectations(self) -> "Record":
        moves = [{key: value for key, value in move.items() if key != "expect"} for move in self.moves]
        return replace(self, moves=moves, expect={})

    def decoded(self, setup: Setup) -> list[Move]:
        moves = []
        for index, entry in enumerate(self.moves):
            with located(f"move {index}", BadValue):
                moves.append(decode_move(setup, entry))
        return moves

    def dumps(self) -> str:
        return laid_out(self.to_json())

    def save(self, path: Path) -> None:
        write_file(path, self.dumps())


def laid_out(record: Mapping[str, Json]) -> str:
    """One move a line, so that a record can be read, and compared with another."""
    moves = ",".join(f"\n  {json.dumps(move)}" for move in record["moves"])
    head = "".join(f"\n {json.dumps(key)}: {json.dumps(record[key])}," for key in record if key != "moves")
    return f'{{{head}\n "moves": [{moves}\n ]\n}}\n'


def _checked_entry(move: Json, where: str) -> dict[str, Json]:
    if not isinstance(move, dict):
        raise bad(where, "an object", move)
    _refuse_misspellings(move, where, _MOVE_KEYS)
    entry = {key: value for key, value in move.items() if value is not None}
    if not isinstance(entry.get("illegal", False), bool):
        raise bad(f'{where}: "illegal"', "true or false", move["illegal"])
    if not isinstance(entry.get("expect", {}), dict):
        raise bad(f'{where}: "expect"', "an object", move["expect"])
    return entry


def _refuse_misspellings(data: dict[str, Json], where: str, keys: Collection[str]) -> None:
    """Other programs may add keys of their own. But a misspelt "expect" would silently check nothing."""
    for key in sorted(data.keys() - keys):
        if get_close_matches(key.lower(), keys, cutoff=0.8):
            raise BadValue(f"{where} has an unknown key {brief(key)}. {nearest(key.lower(), keys)}")


def read_record(path: Path) -> Record:
    text = read_text(path, limit=MAX_RECORD_BYTES)
    with located(path):
        return Record.from_json(parse_json(text))


def is_as_saved(path: Path) -> bool:
    """Whether a record is laid out to the letter as Rulewright does it, and has no key of anyone else's."""
    record = read_record(path)
    is_plain = all(move.keys() <= set(_MOVE_KEYS) for move in record.moves)
    return is_plain and read_text(path, limit=MAX_RECORD_BYTES) == record.dumps()


def record_of(rules: Rules, moves: Sequence[Move], *, loop: int | None = None, note: str = "") -> Record:
    """A record that expects what the spec says, and marks the moves that it refuses.

    A move expects the observables that it changes, and the last move expects them all. If the game goes on
    from a record, that one's moves come first.
    """
    first = seen = rules.observe(rules.opening())
    entries = []
    for index, turn in enumerate(Trace(rules, moves).turns()):
        entry, before = encode_move(rules.setup, turn.move), seen
        if turn.is_legal:
            seen = rules.observe(turn.after)
        else:
            entry["illegal"] = True
        expect = {
            name: value for name, value in seen.items() if value != before[name] or index == len(moves) - 1
        }
        entries.append(entry | ({"expect": expect} if expect else {}))
    setup, earlier = rules.setup, list(rules.setup.start.moves) if rules.setup.start else []
    if earlier:
        earlier[-1], first = earlier[-1] | {"expect": first}, {}
    loop = None if loop is None else len(earlier) + loop
    return Record(
        setup.spec.name,
        setup.params,
        setup.readings,
        earlier + entries,
        first,
        loop,
        note,
        start=setup.position,
    )
