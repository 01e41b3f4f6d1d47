"""Reading a game's files into one checked spec. Nothing in them is run."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from rulewright.frontend.checker import Checker
from rulewright.frontend.formulas import lone_formula
from rulewright.frontend.functions import Functions, Marked
from rulewright.frontend.languages import NEWEST, language_of
from rulewright.frontend.limits import MAX_MOVE_CAP
from rulewright.frontend.modules import Module, Moment, reporting
from rulewright.frontend.placeholders import placeholders_of
from rulewright.frontend.ranges import with_bounds_kept
from rulewright.frontend.syntax import foreign_constructs, outside_name, parse, text_of
from rulewright.frontend.theorems import theorems_of
from rulewright.frontend.validate import validate
from rulewright.ir.nodes import Expr
from rulewright.ir.source import MAX_SHOWN, Diagnostic, Span, SpecError
from rulewright.ir.spec import GAME_ENDS, MOVE_CAP, Chapter, Spec
from rulewright.ir.types import BOOL, EnumType, IndexType, OptionType, SetType, Type
from rulewright.support.errors import RulewrightError, nearest

_ARGUMENTS = ["language", "title", "players", "chapters"], ["credits", "may_not_end", "move_cap"]


def folder_name(game: str) -> str:
    return game.replace("-", "_")


def load_spec(root: Path, game: str) -> Spec:
    """The game in `spec/` of a rules project, with what its `proofs/` say about it."""
    return _load(Checker(), root, game)


def load_with_formula(root: Path, game: str, text: str) -> tuple[Spec, Expr]:
    """The game, and a formula over the names of its files."""
    spec = _load(checker := Checker(), root, game)
    try:
        return spec, lone_formula(checker, spec, text, Path("EXPR"))
    except Diagnostic as mistake:
        raise SpecError([mistake]) from None


def homes_of(spec: Spec) -> dict[str, tuple[str, str]]:
    """For each name of the rules, the module from which a proof imports it, and its name there."""
    _load(checker := Checker(), spec.root, spec.name)
    homes = {}
    for each, meaning in checker.meanings.items():
        is_now = isinstance(meaning, Moment) and not meaning.is_after
        if not each.module.is_proof:
            homes["now" if is_now else each.name] = (
                f"spec.{folder_name(spec.name)}.{each.module.name}",
                each.name,
            )
    return homes


def _load(checker: Checker, root: Path, game: str) -> Spec:
    try:
        modules = _read_modules(checker, root, folder_name(game))
        for module in modules.values():
            for declaration in module.declarations.values():
                with reporting(checker.mistakes):
                    if len(checker.mistakes) <= MAX_SHOWN:
                        checker.meaning_of(declaration, module, declaration.node)
        if not checker.mistakes:
            spec = _assemble(checker, modules, root, game)
            checker.mistakes.extend(validate(spec))
            if not checker.mistakes:
                return with_bounds_kept(spec)
    except Diagnostic as mistake:
        checker.mistakes.append(mistake)
    raise SpecError(checker.mistakes)


def _read_modules(checker: Checker, root: Path, folder: str) -> dict[str, Module]:
    modules, refused = {}, list[Diagnostic]()
    for part, prefix in (("spec", ""), ("proofs", "proofs.")):
        # Editors and archivers leave hidden files beside the real ones.
        for path in sorted((root / part / folder).glob("[!.]*.py")):
            if not path.stem.isidentifier():
                raise RulewrightError(
                    f"{path}: a spec's file is named with letters, digits and underscores. Rename it, or move it away."
                )
            with reporting(checker.mistakes):
                source, tree = parse(path)
                modules[prefix + path.stem] = Module(prefix + path.stem, source, tree, checker.meaning_of)
    language = language_of(head.source, head.tree) if (head := modules.get("__init__")) else NEWEST
    for module in modules.values():
        module.language, module.players = language, partial(_players, modules)
        refused.extend(foreign_constructs(module.source, module.tree, language))
    if checker.mistakes or len(refused) > MAX_SHOWN:
        raise SpecError([*checker.mistakes, *refused])
    for module in modules.values():
        checker.mistakes.extend(module.declare())
    for module in modules.values():
        checker.mistakes.extend(module.link(modules, folder))
    if "__init__" not in modules:
        raise RulewrightError(f"{root / 'spec' / folder / '__init__.py'} is missing. It declares the game.")
    # A declaration with a foreign construct is not checked further, and its users are not blamed for it.
    for module in modules.values():
        lines = [each.span.line for each in refused if each.span.source == module.source]
        for declaration in module.declarations.values():
            node = declaration.node
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            if any(first <= line <= (node.end_lineno or 0) for line in lines):
                checker.meanings[declaration] = None
    places = {each.span for each in refused}
    checker.mistakes[:] = [*refused, *(each for each in checker.mistakes if each.span not in places)]
    return modules


def _assemble(checker: Checker, modules: dict[str, Module], root: Path, game: str) -> Spec:
    functions, head = checker.functions, modules["__init__"]
    call, listed = _declarations(modules)
    given, players = head.arguments(call, *_ARGUMENTS), _players(modules)
    head.literal(given["language"], 0, str(NEWEST.version))
    if not 1 <= (move_cap := head.literal(given.get("move_cap"), MOVE_CAP, "10_000")) <= MAX_MOVE_CAP:
        raise head.mistake(
            given["move_cap"], "this cap is out of range", f"It is 1 to {MAX_MOVE_CAP:,} moves."
        )
    chapters = {each.name: each for each in _chapters(head, given["chapters"], modules)}

    order = [*chapters, *modules]

    def place(marked: Marked) -> tuple[int, int]:
        return order.index(marked.declaration.module.name), marked.declaration.node.lineno

    functions.marked.sort(key=place)
    names = [marked.signature.name for marked in functions.marked]

    def the_one(word: str, result: Type | None, shape: str) -> str:
        found = _marked_as(functions, word, [[]], result, shape)
        if len(found) != 1:
            hint = f'Write one function as `@{word}("A title")` `def name{shape}`.'
            raise head.mistake(call, f"a game has exactly one @{word}, and this has {len(found)}", hint)
        return found[0].signature.name

    opening = the_one("opening", None, "() -> None")
    outcome = the_one("outcome", OptionType(SetType(players)), f"() -> set[{players}] | None")
    observables, views = _observables(functions, players)
    assumptions = _marked_as(functions, "assumption", [[]], BOOL, "() -> bool")

    spec = Spec(
        name=game,
        title=head.string(given["title"]),
        text=text_of(head.tree.body),
        credits=head.string(given.get("credits")),
        waived=(GAME_ENDS,) if head.literal(given.get("may_not_end"), False, "True or False") else (),
        root=root,
        files=tuple(module.source.path for module in modules.values()),
        players=players,
        chapters=chapters,
        clauses=listed["clauses"],
        glossary=listed["glossary"],
        types=checker.types,
        parameters=checker.parameters,
        rulings=dict(sorted(checker.rulings.items(), key=lambda item: _position(item[1].span))),
        variables=checker.variables,
        definitions=functions.definitions,
        effects=functions.effects,
        rules=dict(sorted(functions.rules.items(), key=lambda item: names.index(item[1].function))),
        actions=dict(sorted(functions.actions.items(), key=lambda item: names.index(item[1].effect))),
        theorems=theorems_of(functions, checker.variables, players, head.source.span(call)),
        constants=tuple(checker.constants),
        assumptions=tuple(each.signature.name for each in assumptions),
        observables=observables | {"winners": outcome},
        views=views,
        opening=opening,
        outcome=outcome,
        placeholders={},
        move_cap=move_cap,
    )
    return replace(spec, placeholders=placeholders_of(checker, spec, head.source.span(call)))


def _players(modules: dict[str, Module]) -> EnumType | IndexType:
    head = modules["__init__"]
    node = head.arguments(_declarations(modules)[0], *_ARGUMENTS)["players"]
    players = head.lookup(node) if isinstance(node, ast.Name) else None
    if not isinstance(players, EnumType | IndexType) or "chance" in getattr(players, "labels", ()):
        raise head.mistake(node, "this cannot be the type of the players", "Name an Enum or an Index.")
    return players


def _marked_as(
    functions: Functions, word: str, takes: list[list[Type]], result: Type | None, shape: str
) -> list[Marked]:
    """The functions with this decorator. Each must take one of the lists of arguments, and give the result."""
    found = [marked for marked in functions.marked if marked.word == word]
    for marked in found:
        signature = marked.signature
        gives = signature.result is not None if word == "observable" else signature.result == result
        if [each.type for each in signature.parameters] not in takes or not gives:
            raise marked.mistake(f"this does not fit @{word}", f"Write `def name{shape}`.")
    return found


def _observables(functions: Functions, players: Type) -> tuple[dict[str, str], dict[str, str]]:
    """The functions of what everybody sees, and of what one player sees, by their outside names."""
    observables: dict[str, str] = {}
    views: dict[str, str] = {}
    shape = f"() -> T`, or `def name(player: {players}) -> T"
    for marked in _marked_as(functions, "observable", [[], [players]], None, shape):
        if (name := outside_name(marked.declaration.name)) in (*observables, *views, "to_move", "winners"):
            raise marked.mistake(f"the observable '{name}' exists already", "Rename the function.")
        (views if marked.signature.parameters else observables)[name] = marked.signature.name
    return observables, views


def _position(span: Span) -> tuple[Path, int]:
    return span.source.path, span.line


def _declarations(modules: dict[str, Module]) -> tuple[ast.Call, dict[str, dict[str, str]]]:
    """The call that declares the game, and the texts that `clauses` and `glossary` list."""
    head, game = modules["__init__"], None
    listed: dict[str, dict[str, str]] = {"clauses": {}, "glossary": {}}
    for module in modules.values():
        for call in module.calls:
            if isinstance(call.func, ast.Name):
                module.lookup(call.func)
            match module.builtin(call), call.args:
                case "game", _ if module is head and game is None:
                    game = call
                case str(word), [ast.Dict(keys, values)] if word in listed and None not in keys:
                    listed[word].update(
                        zip(map(module.string, keys), map(module.string, values), strict=True)
                    )
                case _:
                    hint = "Only `clauses({...})`, `glossary({...})` and one `game(...)` in `__init__.py` stand alone."
                    raise module.mistake(call, "a spec is never run, so this call does nothing", hint)
    if game is None:
        hint = 'Add `game(language=2, title="...", players=Player, chapters=["..."])`.'
        raise head.mistake(head.tree, "the game is not declared", hint)
    return game, listed


def _chapters(head: Module, listed: ast.expr, modules: dict[str, Module]) -> Iterator[Chapter]:
    files = [name for name, module in modules.items() if not module.is_proof]
    for node in head.items(listed):
        if (name := head.string(node)) not in files:
            raise head.mistake(node, f"there is no file {name}.py", nearest(name, files))
        title, _, text = text_of(modules[name].tree.body).partition("\n\n")
        yield Chapter(name, title.removesuffix(".") or name.replace("_", " ").capitalize(), text)
