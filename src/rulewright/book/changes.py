"""How a variable has changed, in words."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from rulewright.book.tracing import Change
from rulewright.ir import types
from rulewright.ir.types import Type
from rulewright.semantics.interpreter import Value, remove
from rulewright.semantics.words import Words, capitalised


class Entry(NamedTuple):
    """What there is to say of the part of a whole that the keys lead to."""

    keys: tuple[str, ...]
    text: str


class _Part(NamedTuple):
    keys: tuple[str, ...]
    type: Type
    before: Value
    after: Value


def named(words: Words, type: Type, value: Value) -> str:
    """`Words.value` for one of the interpreter's values."""
    return words.value(type, words.setup.codec.encode(type, value))


def described(words: Words, change: Change) -> tuple[str, list[Entry]]:
    """A label, and an entry for each part of the variable that has changed."""
    name, type = capitalised(words.term(change.variable.name)), change.variable.type
    parts = list(_parts(words, _Part((), type, change.before, change.after)))
    is_cleared = len(parts) > 1 and change.after == words.setup.interpreter.blank(type)
    if not is_cleared or any(each.type == types.INT for each in parts):
        return name, [Entry(each.keys, _difference(words, each)) for each in parts]
    # Numbers, such as bids, are wiped when they have just counted. Other things are only tidied away.
    if all(types.required(each.type) == types.INT for each in parts):
        numbers = [Entry(each.keys, named(words, each.type, each.before)) for each in parts]
        return words.say("{name}, now cleared", name=name), numbers
    return name, [Entry((), words.say("cleared"))]


def _parts(words: Words, whole: _Part) -> Iterator[_Part]:
    match whole.type:
        case types.MapType(key, item):
            domain = words.setup.interpreter.domain(key)
            for at, old, new in zip(domain, whole.before, whole.after, strict=True):
                if old != new:
                    yield from _parts(words, _Part((*whole.keys, named(words, key, at)), item, old, new))
        case types.ListType():
            yield whole
        # A finite record is one thing, such as a card.
        case types.RecordType(names=names, items=items) if names and not types.is_finite(whole.type):
            for name, item, old, new in zip(names, items, whole.before, whole.after, strict=True):
                if old != new:
                    yield from _parts(words, _Part((*whole.keys, words.term(name)), item, old, new))
        case _:
            yield whole


def _difference(words: Words, part: _Part) -> str:
    type, before, after = types.required(part.type), part.before, part.after
    if before is None or (type == types.BOOL and after is not None):
        return named(words, type, after)
    if after is None:
        return words.say("{things} removed", things=named(words, type, before))
    match type:
        case types.HistoryType():
            return words.say("{count} so far", count=len(after))
        case types.ListType(item=item):
            old, new = (each[1][: each[0]] for each in (before, after))
            kept = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))
            if kept == min(len(old), len(new)):
                return _exchange(words, types.HistoryType(item), new[kept:], old[kept:])
        case types.SetType():
            return _exchange(words, type, after - before, before - after)
        case types.MultisetType():
            return _exchange(words, type, remove(after, before), remove(before, after))
    text = f"{named(words, type, before)}\N{NO-BREAK SPACE}→ {named(words, type, after)}"
    if type == types.INT and before and abs(after - before) > 1:
        text += f"\N{NO-BREAK SPACE}({'+' if after > before else '−'}{abs(after - before)})"
    return text


def _exchange(words: Words, type: Type, come: Value, gone: Value) -> str:
    added = [words.say("{things} added", things=named(words, type, come))] if come else []
    removed = [words.say("{things} removed", things=named(words, type, gone))] if gone else []
    return ", ".join(added + removed)
