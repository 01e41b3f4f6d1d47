"""Moves as a person types them: `reserve 2,3`, `seat 1: bid 4`, or `reserve cell=[2, 3]` as reports print it."""

import re
from collections import deque
from collections.abc import Collection
from difflib import get_close_matches

from rulewright.ir import types
from rulewright.ir.spec import Action
from rulewright.semantics.codec import Json
from rulewright.semantics.families import Part
from rulewright.semantics.interpreter import Value
from rulewright.semantics.moves import CHANCE, Move, Range, describe_actor, encode_actor
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.semantics.words import Words
from rulewright.support.errors import RulewrightError, nearest, unknown

_WORD = re.compile(r'"[^"]*"|[^\s,\[\](){}":]+|:')
#: Square brackets keep the items of a set together. Those may have brackets too.
_GROUP_OR_WORD = re.compile(r"\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\]|" + _WORD.pattern)
_NONE = "null"
_HOW = {
    types.GridType: "A cell is ROW,COLUMN.",
    types.RecordType: "A record is its fields in order.",
    types.SetType: "Put the items of a set in square brackets.",
    types.MultisetType: "Put the items of a multiset in square brackets.",
}
_NUMBER = re.compile(r"-?[0-9]{1,18}")


def parse_move(rules: Rules, state: State, text: str, player: int | None = None) -> Move:
    """A well-formed move, legal or not. The actor may be left out where it is clear, or is the `player`."""
    parts = re.fullmatch(r"\s*(?:([^:={]+):)?\s*(\S*)(.*)", text, re.DOTALL)
    assert parts is not None
    actor, name, rest = parts.groups()
    if name not in rules.spec.actions:
        raise _unknown_action(rules, state, name)
    action = rules.spec.actions[name]
    if actor:
        by = named_actor(rules, actor.strip())
    else:
        by = _likely_actor(rules, state, action) if player is None or action.is_chance else player
    return Move(by, name, _arguments(rules.setup, action, rest))


def usage(action: Action) -> str:
    return " ".join([action.name, *(each.name.upper() for each in action.arguments)])


def typed_arguments(setup: Setup, move: Move, concealed: Collection[str] = ()) -> str:
    """The shortest way to type a move's arguments. A range is written `0..5`."""

    def typed(type: types.Type, arg: Value) -> str:
        if isinstance(arg, Range):
            return str(arg.low if arg.low is not None and arg.low == arg.high else arg)
        if isinstance(arg, Part):
            size = arg.low if arg.low == arg.high else Range(arg.low, arg.high)
            return f"{size} of {Words(setup, as_in_records=True).value(type, setup.codec.encode(type, arg.pool))}"
        text = flat(setup.codec.encode(type, arg))
        return f"[{text}]" if types.is_collection(type) else text

    def flat(data: Json) -> str:
        if data is None:
            return _NONE
        if isinstance(data, list | dict):
            return ",".join(map(flat, data.values() if isinstance(data, dict) else data))
        if isinstance(data, str):
            return data if _WORD.fullmatch(data) and "=" not in data else f'"{data}"'
        return str(data).lower()

    arguments = setup.spec.actions[move.action].arguments
    return " ".join(
        "?" if each.name in concealed else typed(each.type, arg)
        for each, arg in zip(arguments, move.args, strict=True)
    )


def _unknown_action(rules: Rules, state: State, name: str) -> RulewrightError:
    """Whoever mistypes most likely meant a move that can be made now."""
    legal = {move.action for move in rules.legal_moves(state)}
    meant = get_close_matches(name[:100], rules.spec.actions, n=1, cutoff=0.7)
    if legal and meant and meant[0] not in legal and not get_close_matches(name[:100], legal, cutoff=0.7):
        return RulewrightError(
            f"unknown action '{name}'. '{meant[0]}' is not legal now. {nearest(name, legal)}"
        )
    return unknown("action", name, legal or rules.spec.actions)


def named_actor(rules: Rules, name: str) -> int:
    actors = (*rules.players, CHANCE)
    known = {describe_actor(rules.setup, each): each for each in actors}
    spellings = known | {str(encode_actor(rules.setup, each)): each for each in actors}
    if name not in spellings:
        raise unknown("actor", name, known)
    return spellings[name]


def _likely_actor(rules: Rules, state: State, action: Action) -> int:
    legal = rules.legal_moves(state)
    able = sorted({move.by for move in legal if move.action == action.name})
    if len(able) > 1:
        example = f"{describe_actor(rules.setup, able[0])}: {usage(action)}"
        raise RulewrightError(f"more than one player may do that. Say who, as in `{example}`.")
    possible = rules.actors(action)
    return next(iter(able or [move.by for move in legal if move.by in possible] or possible))


def _arguments(setup: Setup, action: Action, text: str) -> tuple[Value, ...]:
    kinds = {type(part) for each in action.arguments for part in types.types_in(each.type)}
    wrong = RulewrightError(
        " ".join([f"write `{usage(action)}`.", *(how for kind, how in _HOW.items() if kind in kinds)])
    )
    collections = sum(types.is_collection(each.type) for each in action.arguments)

    def read(type: types.Type, words: deque[str]) -> Json:
        if words and words[0].startswith("[") and action.is_wide and not types.is_collection(type):
            words.extendleft(reversed(_words_of(words.popleft())))
        match type:
            case types.OptionType(item):
                if words and words[0] != _NONE:
                    return read(item, words)
                if words:
                    words.popleft()
                return None
            case types.SetType(item) | types.MultisetType(item):
                return read_all(item, words)
            case types.GridType():
                return [read(types.INT, words), read(types.INT, words)]
            case types.RecordType(names=(), items=items):
                return [read(item, words) for item in items]
            case types.RecordType(names=names, items=items):
                fields = {}
                for name, item in zip(names, items, strict=True):
                    if list(words)[:2] == [name, ":"]:
                        words.popleft(), words.popleft()
                    fields[name] = read(item, words)
                return fields
        if not words:
            raise wrong
        word = words.popleft()
        if isinstance(type, types.EnumType):
            return word
        return int(word) if _NUMBER.fullmatch(word) else {"true": True, "false": False}.get(word, word)

    def read_all(item: types.Type, words: deque[str]) -> list[Json]:
        """Those in the next square brackets or, without any, all that are left."""
        if words and words[0].startswith("["):
            words = deque(_words_of(words.popleft()[1:-1]))
        elif collections > 1 and words is given[""]:
            raise wrong
        return [read(item, words) for _ in iter(words.__len__, 0)]

    # Named arguments come last, and the quotes keep a `=` in a label from counting.
    unnamed, *named = re.split(r'(\w+)=(?=(?:[^"]*"[^"]*")*[^"]*$)', text)
    texts = {"": unnamed, **dict(zip(named[::2], named[1::2], strict=True))}
    given = {
        name: deque(_words_of(each, _GROUP_OR_WORD if action.is_wide else _WORD))
        for name, each in texts.items()
    }
    data = [read(each.type, given.get(each.name, given[""])) for each in action.arguments]
    if any(given.values()) or len(texts) <= len(named) // 2:
        raise wrong
    return tuple(
        setup.codec.decode(each.type, arg, each.name)
        for each, arg in zip(action.arguments, data, strict=True)
    )


def _words_of(text: str, pattern: re.Pattern[str] = _WORD) -> list[str]:
    return [word.strip('"') for word in pattern.findall(text)]
