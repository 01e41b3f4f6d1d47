"""Making sense of the observables and the moves that an engine writes."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product

from rulewright.conform.planning.oracle import Oracle
from rulewright.formats.observations import normal_form, type_of
from rulewright.ir.analysis import things_shown
from rulewright.ir.types import (
    EnumType,
    HistoryType,
    ListType,
    MapType,
    MultisetType,
    OptionType,
    RecordType,
    SetType,
    Type,
)
from rulewright.semantics.codec import BadValue, Json, bad, brief, fields_of
from rulewright.semantics.moves import MAX_INTEGER, Move, Range, decode_move, describe_actor, describe_move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.semantics.sights import sights_of

_MAX_DECODED = 20_000


def read_observable(setup: Setup, name: str, data: Json) -> Json:
    """As the spec would write it. Unlike a record, a reply may have keys of its own anywhere."""
    try:
        return normal_form(setup, name, data)
    except BadValue:
        if (type := type_of(setup.spec, name)) is None:
            raise
        return normal_form(setup, name, _without_unknown_keys(type, data))


def _without_unknown_keys(type: Type, data: Json) -> Json:
    match type, data:
        case OptionType(item), _:
            return _without_unknown_keys(item, data)
        case ListType(item=item) | HistoryType(item), list():
            return [_without_unknown_keys(item, each) for each in data]
        case ListType(), _:
            return data
        case RecordType(names=names, items=items), dict() if names:
            known = dict(zip(names, items, strict=True))
        case MapType(EnumType(labels=labels), item), dict():
            known = dict.fromkeys(labels, item)
        case RecordType(names=(), items=items), list() if len(items) == len(data):
            return list(map(_without_unknown_keys, items, data))
        case ((MapType(item=item) | SetType(item) | MultisetType(item)), list()):
            return [_without_unknown_keys(item, each) for each in data]
        case RecordType(names=(_, *_)), list():  # a row of a board
            return [_without_unknown_keys(type, each) for each in data]
        case _:
            return data
    return {key: _without_unknown_keys(known[key], value) for key, value in data.items() if key in known}


def wrong_sight(rules: Rules, state: State, move: Move, seen: Json) -> str | None:
    """How an engine's account of what the players see of a move departs from the rules. The order is its own."""
    setup, spec, sights = rules.setup, rules.spec, sights_of(rules, state, move)
    kinds = {
        "args": {each.name: each.type for each in spec.actions[move.action].arguments},
        "shown": things_shown(spec),
    }

    def normal(part: str, things: Iterable[Json]) -> list[str]:
        texts = []
        for thing in things:
            values = fields_of(thing, part, tuple(kinds[part]), partial=True)
            for (name, type), data in zip(kinds[part].items(), values, strict=True):
                if name in thing and (data is not None or part == "shown"):
                    texts.append(
                        f"{name}={brief(setup.codec.encode(type, setup.codec.decode(type, data, name)), 10**6)}"
                    )
        return sorted(texts)

    if isinstance(spec.players, EnumType):
        seen = fields_of(seen, "it", spec.players.labels)
    if not isinstance(seen, list) or len(seen) != len(sights):
        raise bad("it", "a value for each player", seen)
    for player, (ours, theirs) in enumerate(zip(sights, seen, strict=True)):
        if not isinstance(theirs, dict) or not isinstance(theirs.get("shown", []), list):
            raise bad("a player's part", 'an object with "args" and the list "shown"', theirs)
        due, given = (
            [*normal("args", [each.get("args", {})]), *normal("shown", each.get("shown", []))]
            for each in (ours._asdict(), theirs)
        )
        if due != given:
            who, (due_text, text) = (
                describe_actor(setup, player),
                (", ".join(each)[:300] or "nothing" for each in (due, given)),
            )
            return f"of `{describe_move(setup, move)}`, the rules let {who} see {due_text}, but it reports {text}"
    return None


def read_legal(oracle: Oracle, listed: list[Json]) -> list[Move]:
    """Each move once. Those of a game that is heard again are decoded already."""
    # The same few moves are listed again and again, and decoding them would take most of a test's time.
    decoded, moves = oracle.decoded, dict[Move, None]()
    if len(decoded) > _MAX_DECODED:
        decoded.clear()
    for data in listed:
        move = data if isinstance(data, Move) else decoded.get(key := repr(data))
        if move is None:
            move = decode_move(oracle.setup, data, ranges=True)
            if len(key) < 500:
                decoded[key] = move
        moves[move] = None
    return list(moves)


def disputed_moves(ours: Collection[Move], theirs: Collection[Move]) -> Iterator[Move]:
    """Single moves that one list has and the other lacks. Numbers may be spelt out, or cut into ranges anyhow."""
    has_ours, has_theirs = _Listing(ours), _Listing(theirs)
    numbers = {
        (move.action, position)
        for move in (*ours, *theirs)
        for position, arg in enumerate(move.args)
        if isinstance(arg, Range)
    }
    corners = {
        move._replace(args=args)
        for move in {*ours, *theirs}
        for args in product(
            *(
                _ends(arg) if (move.action, position) in numbers else [arg]
                for position, arg in enumerate(move.args)
            )
        )
    }
    return (move for move in sorted(corners, key=repr) if (move in has_ours) != (move in has_theirs))


def _ends(numbers: Range | int) -> list[int]:
    """If two unions of ranges differ, they differ at an end of some range, or next to one."""
    low, high = numbers if isinstance(numbers, Range) else (numbers, numbers)
    low, high = -MAX_INTEGER if low is None else low, MAX_INTEGER if high is None else high
    # A limit too far out to matter, such as the largest 32-bit integer, is as good as none.
    return [each for each in (low - 1, low, high, high + 1) if abs(each) < MAX_INTEGER - 2] or [0]


class _Listing:
    def __init__(self, moves: Collection[Move]) -> None:
        self._single = set(moves)
        self._ranged = [move for move in moves if any(isinstance(arg, Range) for arg in move.args)]

    def __contains__(self, move: Move) -> bool:
        return move in self._single or any(
            each[:2] == move[:2] and all(map(_covers, each.args, move.args)) for each in self._ranged
        )


def _covers(listed: Json, arg: Json) -> bool:
    if not isinstance(listed, Range):
        return bool(listed == arg)
    return (listed.low is None or listed.low <= arg) and (listed.high is None or arg <= listed.high)
