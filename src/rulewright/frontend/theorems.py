"""The theorems of a spec: those in proofs/, the two that every game has, and the declared ranges."""

import ast
from dataclasses import replace
from typing import cast

from rulewright.frontend.expressions import scope_in
from rulewright.frontend.functions import PROOF_WORDS, Functions, Marked
from rulewright.frontend.inference import infer
from rulewright.frontend.modules import Signature, reporting
from rulewright.frontend.ranges import within_range
from rulewright.frontend.syntax import hyphenated, is_none, outside_name
from rulewright.ir.nodes import Variable
from rulewright.ir.source import Span
from rulewright.ir.spec import GAME_ENDS, NO_DEAD_END, Definition, StateVariable, Theorem, TheoremKind
from rulewright.ir.types import BOOL, INT, RecordType, Type
from rulewright.support.errors import nearest

#: Only a claim of the spec's own has a title: a helper is in no rulebook, and a ranking proves `game-ends`.
_OPTIONS = {
    "invariant": ["uses", "title"],
    "helper": ["uses", "inferred"],
    "transition": ["on", "uses", "title"],
    "ranking": ["uses"],
    "secret": ["uses", "title"],
}


def theorems_of(
    functions: Functions, variables: dict[str, StateVariable], players: Type, game: Span
) -> dict[str, Theorem]:
    theorems = {each.id: each for each in _declared_ranges(functions, variables)}
    general = {
        NO_DEAD_END: Theorem(
            NO_DEAD_END, "no-dead-end", "Until the game has ended, someone has a legal move.", game
        ),
        GAME_ENDS: Theorem(GAME_ENDS, "ranking", "No sequence of legal moves goes on for ever.", game),
    }
    for marked in functions.marked:
        if marked.word not in PROOF_WORDS:
            continue
        with reporting(functions.mistakes):
            theorem = _theorem(functions, marked, players)
            if theorem.kind == "ranking":
                if general[GAME_ENDS].function:
                    raise marked.mistake("a game has one ranking", "Join the two in a longer tuple.")
                general[GAME_ENDS] = replace(theorem, id=GAME_ENDS, text=general[GAME_ENDS].text)
            elif theorem.id in theorems or theorem.id in general:
                raise marked.mistake(f"the theorem id '{theorem.id}' is taken", "Rename the function.")
            else:
                theorems[theorem.id] = theorem
    return theorems | general


def _theorem(functions: Functions, marked: Marked, players: Type) -> Theorem:
    declaration, word = marked.declaration, marked.word
    module = declaration.module
    assert isinstance(marked.decorator, ast.Call)
    needed = ["kept_in"] if word == "secret" else []
    if needed and (
        marked.decorator.args[1:] or {"made_by", "until"} & {each.arg for each in marked.decorator.keywords}
    ):
        needed += "made_by", "until"
    elif needed:
        module.needs_second(marked.decorator, "a secret without `made_by` and `until`")
    given = module.arguments(marked.decorator, needed, _OPTIONS[word])
    _check_signature(marked, players)

    def named(key: str, what: str, known: dict[str, str]) -> tuple[str, ...] | None:
        """The ids of the functions that an argument of the decorator lists."""
        if key not in given or (key not in needed and is_none(given[key])):
            return None
        ids = []
        for node in [given[key]] if key == "until" else module.items(given[key]):
            meaning = module.lookup(node) if isinstance(node, ast.Name) else None
            if not isinstance(meaning, Signature) or meaning.name not in known:
                hint = nearest(ast.unparse(node), [name.rpartition(".")[2] for name in known])
                if key == "until" and not isinstance(meaning, Signature):
                    hint = "Name a function that returns a bool. For a secret that is never released, it returns False."
                raise module.mistake(node, f"expected the name of {what}", hint)
            ids.append(known[meaning.name])
        return tuple(ids)

    def marked_with(*words: str) -> dict[str, str]:
        return {each.signature.name: each.declaration.name for each in functions.marked if each.word in words}

    invariants = {key: hyphenated(name) for key, name in marked_with("invariant", "helper").items()}
    conditions = {
        key: key
        for key, each in functions.definitions.items()
        if not each.parameters and each.body.type == BOOL
    }
    kept_in = []
    for node in module.items(given.get("kept_in")):
        variable = infer(scope_in(module, functions.definitions), node)
        if not isinstance(variable, Variable):
            raise module.mistake(node, "expected a variable of the state", "Write `now.name`.")
        kept_in.append(variable.name)
    moves = {key: outside_name(name) for key, name in marked_with("action").items()}
    actions = named("made_by" if word == "secret" else "on", "an action", moves)
    if (word == "transition" and actions == ()) or (word == "secret" and not kept_in):
        what = "no action" if word == "transition" else "no variable"
        raise marked.mistake(f"a theorem about {what} claims nothing", "Name one in the decorator.")
    until = named("until", "a condition without arguments", conditions)
    return Theorem(
        id=hyphenated(declaration.name),
        kind=cast(TheoremKind, "invariant" if word == "helper" else word),
        text=declaration.text,
        span=module.source.span(declaration.node),
        function=declaration.qualified,
        is_helper=word == "helper",
        uses=named("uses", "an invariant or a helper", invariants),
        actions=actions,
        kept_in=tuple(kept_in),
        until=until[0] if until else None,
        decorator=module.source.span(marked.decorator),
        title=module.string(given.get("title")),
        is_inferred=module.literal(given.get("inferred"), False, "True or False"),
    )


def _check_signature(marked: Marked, players: Type) -> None:
    takes, result = [each.type for each in marked.signature.parameters], marked.signature.result
    if marked.word == "secret":
        fits = takes == [players] and result is not None
        shape = f"(player: {players}) -> what the player may know"
    elif marked.word == "ranking":
        items = result.items if isinstance(result, RecordType) else (result,)
        if takes or set(items) != {INT}:
            hint = (
                "A ranking takes no argument, and returns an int or a tuple of any number of ints."
                " Wrap a bool or an Index in `int(...)`, and declare it as `int`."
            )
            raise marked.mistake("this does not fit @ranking", hint)
        return
    else:
        fits, shape = not takes and result == BOOL, "() -> bool"
    if not fits:
        raise marked.mistake(
            f"this does not fit @{marked.word}", f"Write `def {marked.declaration.name}{shape}`."
        )


def _declared_ranges(functions: Functions, variables: dict[str, StateVariable]) -> list[Theorem]:
    theorems = []
    for name, variable in variables.items():
        if claim := within_range(Variable(variable.span, variable.type, name), variable.type):
            key, text = f"ranges.of.{name}", f"The variable '{name}' stays within its declared range."
            functions.definitions[key] = Definition(key, text, variable.span, (), None, claim)
            id = f"range-of-{hyphenated(name)}"
            theorems.append(Theorem(id, "invariant", text, variable.span, key, is_helper=True, range_of=name))
    return theorems
