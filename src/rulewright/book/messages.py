"""The texts of a game that a translation has to cover, each with its gettext context."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulewright.book.arguments import named_arguments
from rulewright.book.bookkeeping import names_in_captions
from rulewright.book.examples import Example
from rulewright.book.glossary import described_names, terms_of
from rulewright.book.relations import headlines
from rulewright.ir import types
from rulewright.ir.spec import GAME_ENDS, NO_DEAD_END, Definition, Spec, Theorem
from rulewright.projects.lookup import model_folder
from rulewright.semantics.words import capitalised, spaced


class Message(NamedTuple):
    context: str | None
    text: str

    @property
    def is_about_one_thing(self) -> bool:
        """Whether its context names a rule or the like, rather than a heap of unrelated words."""
        return self.context not in (None, "term", "view")


def components_of(spec: Spec) -> list[Definition]:
    """The constants worth listing: those with a docstring, and plain numbers."""
    constants = [spec.definitions[name] for name in spec.constants]
    constants.sort(key=lambda each: (each.span.source.path, each.span.line))
    return [each for each in constants if each.text or each.body.type == types.INT]


def undescribed_constants(spec: Spec) -> list[str]:
    """The constants of the rules that are not listed, since nothing says what they are."""
    listed = {each.name for each in components_of(spec)}
    return [
        name.rpartition(".")[2]
        for name in spec.constants
        if name not in listed and not name.startswith("proofs.")
    ]


def description_of(constant: Definition) -> str:
    return constant.text or spaced(constant.name).capitalize()


def title_of(theorem: Theorem) -> str:
    return theorem.title or capitalised(spaced(theorem.id))


def messages_of(spec: Spec, examples: Sequence[Example]) -> list[Message]:
    found = (Message(context, text) for context, texts in _texts(spec, examples) for text in texts if text)
    return list(dict.fromkeys(found))


def _texts(spec: Spec, examples: Sequence[Example]) -> Iterator[tuple[str, Sequence[str]]]:
    yield "game", [spec.title, spec.text, spec.credits]
    for chapter in spec.chapters.values():
        yield f"chapter {chapter.name}", [chapter.title, chapter.text]
    for rule in spec.rules.values():
        yield f"rule {rule.id}", [rule.title, rule.text, rule.source]
    for ruling in spec.rulings.values():
        yield f"ruling {ruling.id}", [ruling.question]
        for reading in ruling.readings.values():
            yield f"reading {ruling.id}={reading.id}", [reading.text, reading.because]
    for parameter in spec.parameters.values():
        yield f"parameter {parameter.name}", [parameter.text, parameter.source]
    for constant in components_of(spec):
        yield f"constant {constant.name}", [description_of(constant)]
    for name in spec.assumptions:
        yield f"assumption {name}", [spec.definitions[name].text]
    for term in terms_of(spec):
        yield term.forms_context, [term.forms]
        yield term.context, [term.text]
    for theorem in headlines(spec):
        is_general = theorem.id in (NO_DEAD_END, GAME_ENDS)
        yield f"theorem {theorem.id}", ["" if is_general else title_of(theorem), theorem.text]
        if theorem.until:
            yield f"until {theorem.until}", [spec.definitions[theorem.until].text]
    for id, paraphrase in spec.clauses.items():
        yield f"clause {id}", [paraphrase]
    for example in examples:
        yield example.context, list(example.texts())
    view = model_folder(spec) / "view.py"
    yield "view", said_in(view) if view.is_file() else []
    yield "term", [spaced(name) for name in _names(spec, has_view=view.is_file())]


def _names(spec: Spec, *, has_view: bool) -> Iterator[str]:
    yield from (
        *described_names(spec),
        *spec.parameters,
        *spec.observables,
        *(() if has_view else spec.views),
        *(() if has_view else spec.variables),
        *names_in_captions(spec),
        *(name for action in spec.actions.values() for name in named_arguments(action)),
    )
    for name, type in spec.types.items():
        if isinstance(type, types.PlaceType):  # Corners and edges are called after the spaces.
            yield from (each.name for each in type.board.places["spaces"])
        elif isinstance(type, types.EnumType):
            yield from type.labels
        elif isinstance(type, types.RecordType):
            yield from type.names
        elif isinstance(type, types.IndexType):
            yield name


def said_in(path: Path) -> list[str]:
    """The literal texts that a Python file passes to `say`."""
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return []  # Running the file will say what is wrong with it.
    found = []
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr="say") | ast.Name("say"), [ast.Constant(str(text)), *_]):
                found.append((node.lineno, text))
    return [text for _, text in sorted(found)]
