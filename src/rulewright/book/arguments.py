"""The arguments of a move, in words."""

from collections.abc import Mapping

from rulewright.ir import types
from rulewright.ir.spec import Action
from rulewright.semantics.codec import Json
from rulewright.semantics.words import Words


def arguments_in_words(words: Words, action: Action, args: Mapping[str, Json]) -> str:
    """For example "from E2, to E4" or "no factory, blue". What is left open at the end goes unsaid."""
    given, alike = list(action.arguments), _alike(action)
    while len(given) > 1 and args[given[-1].name] is None:
        given.pop()
    texts = []
    for each in given:
        if (data := args[each.name]) is None:
            texts.append(words.say("no {name}", name=words.term(each.name)))
        else:
            value = words.value(each.type, data)
            texts.append(f"{words.term(each.name)} {value}" if each.name in alike else value)
    return ", ".join(texts)


def named_arguments(action: Action) -> list[str]:
    """Those whose names a move may show."""
    alike = _alike(action)
    return [
        each.name
        for each in action.arguments
        if each.name in alike or isinstance(each.type, types.OptionType)
    ]


def _alike(action: Action) -> set[str]:
    """The arguments that their values alone would not tell apart."""
    kinds = {each.name: types.required(each.type) for each in action.arguments}
    return {name for name, kind in kinds.items() if list(kinds.values()).count(kind) > 1}
