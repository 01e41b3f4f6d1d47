"""What several pages show."""

import ast
import json
from collections.abc import Mapping, Sequence

from docutils import nodes

from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, code, flat, numbered, paragraph, span
from rulewright.lang.spec import Function, Parameter
from rulewright.lang.types import MapType, Type
from rulewright.run.codec import Json
from rulewright.run.moves import Move
from rulewright.run.rules import Rules
from rulewright.run.setup import Setup
from rulewright.run.words import Words, capitalised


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


def is_house_rule(edition: Edition, name: str) -> bool:
    """Whether a parameter has a value that it would not have had by itself."""
    return name in edition.params and name in unusual_parameters(edition.setup)


def unusual_parameters(setup: Setup) -> dict[str, Json]:
    """The parameters that differ from their defaults, given the parameters before them."""
    return {
        name: setup.params[name]
        for name, each in setup.spec.parameters.items()
        if setup.interpreter.parameters[name] != setup.interpreter.value(each.default)
    }


def standing(edition: Edition, parameter: Parameter) -> nodes.inline:
    if is_house_rule(edition, parameter.name):
        return tag(edition.say("house rule"), "house")
    if parameter.standing == "assumed":
        return tag(edition.say("assumed"), "assumed")
    if parameter.standing == "secondary":
        return tag(edition.say("secondary source"), "secondary")
    return tag(edition.say("original rules"), "original")


def parameter_flag(name: str, value: Json = ...) -> nodes.literal:
    return code(f"--param {name}={'…' if value is ... else json.dumps(value, ensure_ascii=False)}")


def settings(words: Words, params: Mapping[str, Json]) -> str:
    """For example "players = 2, size = 5"."""
    parameters = words.setup.spec.parameters

    def setting(name: str) -> str:
        value = words.value(parameters[name].type, params[name])
        return f"{words.term(name)} = " + (f"({value})" if " " in value else value)

    return ", ".join(map(setting, params))


def played_with(edition: Edition, rules: Rules) -> list[nodes.Node]:
    """Says how a game's parameters differ from the book's, apart from those that follow from others."""
    setup, unusual = rules.setup, {*unusual_parameters(rules.setup), *edition.params}
    other = {
        name: each
        for name, each in setup.params.items()
        if name in unusual and each != edition.setup.params[name]
    }
    text = edition.say("Played with {settings}.", settings=settings(edition.words_for(rules), other))
    return flat(paragraph(text, kind="aside") if other else None)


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
