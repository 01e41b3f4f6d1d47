"""Moves as a person types them: `reserve 2,3`, `seat 1: bid 4`, or `reserve cell=[2, 3]` as reports print it."""

import re
from collections import deque
from difflib import get_close_matches

from rulewright.ir import types
from rulewright.ir.spec import Action
from rulewright.semantics.codec import Json
from rulewright.semantics.interpreter import Value
from rulewright.semantics.moves import CHANCE, Move, Range, describe_actor, encode_actor
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.support.errors import RulewrightError, nearest, unknown

_WORD = re.compile(r'"[^"]*"|[^\s,\[\](){}":]+|:')
_NUMBER = re.compile(r"-?[0-9]{1,18}")


def parse_move(rules: Rules, state: State, text: str) -> Move:
    """A well-formed move, legal or not. The actor may be left out where it is clear."""
    parts = re.fullmatch(r"\s*(?:([^:={]+):)?\s*(\S*)(.*)", text, re.DOTALL)
    assert parts is not None
    actor, name, rest = parts.groups()
    if name not in rules.spec.actions:
        raise _unknown_action(rules, state, name)
    action = rules.spec.actions[name]
    by = _named_actor(rules, actor.strip()) if actor else _likely_actor(rules, state, action)
    return Move(by, name, _arguments(rules.setup, action, rest))


def usage(action: Action) -> str:
    return " ".join([action.name, *(each.name.upper() for each in action.arguments)])


def typed_arguments(setup: Setup, move: Move) -> str:
    """The shortest way to type a move's arguments. A range is written `0..5`."""

    def flat(data: Json) -> str:
        if isinstance(data, list | dict):
            return ",".join(map(flat, data.values() if isinstance(data, dict) else data))
        if isinstance(data, str):
            return data if _WORD.fullmatch(data) and "=" not in data else f'"{data}"'
        return str(data).lower()

    return " ".join(
        str(arg) if isinstance(arg, Range) else flat(setup.codec.encode(each.type, arg))
        for each, arg in zip(setup.spec.actions[move.action].arguments, move.args, strict=True)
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


def _named_actor(rules: Rules, name: str) -> int:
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
    wrong = RulewrightError(
        f"write `{usage(action)}`. A cell is ROW,COLUMN, and a record is its fields in order."
    )

    def read(type: types.Type, words: deque[str]) -> Json:
        match type:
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

    # Named arguments come last, and the quotes keep a `=` in a label from counting.
    unnamed, *named = re.split(r'(\w+)=(?=(?:[^"]*"[^"]*")*[^"]*$)', text)
    texts = {"": unnamed, **dict(zip(named[::2], named[1::2], strict=True))}
    words = {name: deque(word.strip('"') for word in _WORD.findall(each)) for name, each in texts.items()}
    data = [read(each.type, words.get(each.name, words[""])) for each in action.arguments]
    if any(words.values()) or len(texts) <= len(named) // 2:
        raise wrong
    return tuple(
        setup.codec.decode(each.type, arg, each.name)
        for each, arg in zip(action.arguments, data, strict=True)
    )
