"""What several pages show."""

import ast
import json
from collections.abc import Iterable, Sequence

from docutils import nodes

from rulewright.book.choices import player_count, setting, settings
from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, code, flat, numbered, paragraph, span, strong
from rulewright.ir.spec import Function, Parameter
from rulewright.ir.types import MapType, Type
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.semantics.words import Words, capitalised


def tag(text: str, kind: str) -> nodes.inline:
    return span(text, kind=f"tag {kind}")


def value_lines(words: Words, type: Type, data: Json) -> Content:
    """A value for a table, with a line for each key of a map."""
    if not isinstance(type, MapType):
        return words.value(type, data, in_full=True)
    return [
        paragraph(f"{words.value(type.key, at)}: {words.value(type.item, each, in_full=True)}")
        for at, each in words.entries(type, data)
    ]


def parameter_title(edition: Edition, parameter: Parameter) -> str:
    name = capitalised(edition.words.term(parameter.name))
    return edition.text(f"parameter {parameter.name}", parameter.text) or name


def assumed(edition: Edition, parameters: Iterable[Parameter]) -> list[Parameter]:
    """Those for which no source was found, and which no house rule settles."""
    return [
        each for each in parameters if each.standing == "assumed" and each.name not in edition.house_params
    ]


def unusual_parameters(setup: Setup) -> dict[str, Json]:
    """The parameters that differ from their defaults, given the parameters before them."""
    return {
        name: setup.params[name]
        for name, each in setup.spec.parameters.items()
        if setup.interpreter.parameters[name] != setup.interpreter.value(each.default)
    }


def standing(edition: Edition, parameter: Parameter) -> nodes.inline:
    if parameter.name in edition.house_params:
        return tag(edition.say("house rule"), "house")
    if parameter.standing == "assumed":
        return tag(edition.say("assumed"), "assumed")
    if parameter.standing == "secondary":
        return tag(edition.say("secondary source"), "secondary")
    return tag(edition.say("original rules"), "original")


def parameter_flag(name: str, value: Json = ...) -> nodes.literal:
    return code(f"--param {name}={'…' if value is ... else json.dumps(value, ensure_ascii=False)}")


def players_served(edition: Edition) -> Content:
    """For how many players the book holds, if that can differ."""
    if not (count := player_count(edition.spec)):
        return None
    players = setting(edition.words, count, edition.choices.options(count))
    return paragraph(strong(edition.say("For {settings}.", settings=players)))


def game_settings(edition: Edition, rules: Rules) -> str:
    """What was chosen at the table for one game, and any other parameters that are not as the book has them."""
    setup = rules.setup
    unusual = {*unusual_parameters(setup), *edition.house_params}
    other = {name for name in unusual if setup.params[name] != edition.house_params.get(name, ...)}
    return settings(edition.words_for(rules), {*edition.chosen_at_table, *other})


def game_note(edition: Edition, rules: Rules) -> str:
    text = game_settings(edition, rules)
    return text and edition.say("This game is for {settings}.", settings=text)


def played_with(edition: Edition, rules: Rules) -> list[nodes.Node]:
    note = game_note(edition, rules)
    return flat(paragraph(note, kind="aside") if note else None)


def move_list(edition: Edition, rules: Rules, moves: Sequence[Move], first: int = 0) -> nodes.enumerated_list:
    """The moves from an index on, numbered from the game's start."""
    words = edition.words_for(rules)
    kind = "moves long" if len(moves) - first > 12 else "moves"
    return numbered((edition.move(words, each) for each in moves[first:]), start=first + 1, kind=kind)


def source_of(found: Function) -> str:
    """A function as the spec has it, without the docstring that the page has just given."""
    lines = found.span.text.splitlines()
    (definition,) = ast.parse(found.span.text).body
    if isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition) and len(definition.body) > 1:
        docstring = definition.body[0]
        if definition.lineno < docstring.lineno <= (docstring.end_lineno or 0) < definition.body[1].lineno:
            del lines[docstring.lineno - 1 : docstring.end_lineno]
    return "\n".join(lines)
