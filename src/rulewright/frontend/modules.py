"""The files of a spec, and what the names in them stand for."""

import ast
import builtins
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from rulewright import spec as vocabulary
from rulewright.frontend.languages import NEWEST, SECOND_WORDS, Language
from rulewright.frontend.syntax import INSTEAD, text_of
from rulewright.ir.nodes import Expr, Local
from rulewright.ir.source import Diagnostic, Source
from rulewright.ir.spec import Ruling, StateVariable
from rulewright.ir.types import EnumType, IndexType, Type
from rulewright.support.errors import nearest

_PYTHON = (
    "abs", "all", "any", "bool", "dict", "int", "len", "max", "min", "next", "range", "set", "sum", "tuple",
    "enumerate", "list", "reversed", "sorted", "zip",
)  # fmt: skip
_LIBRARIES = {
    "rulewright.spec": vocabulary.__all__,
    "typing": ["Annotated", "Final", "TypeAlias"],
    "enum": ["Enum", "IntEnum", "auto"],
    "functools": ["reduce"],
    "__future__": ["annotations"],
}

_T = TypeVar("_T")


@dataclass(frozen=True)
class Builtin:
    name: str


#: The words of the language, for a formula that can import nothing.
VOCABULARY = {name: Builtin(name) for name in (*_LIBRARIES["rulewright.spec"], "reduce")}


@dataclass(frozen=True)
class Signature:
    """A function as its callers see it. An effect has no result."""

    name: str
    parameters: tuple[Local, ...]
    result: Type | None


@dataclass(frozen=True)
class StateClass:
    variables: dict[str, StateVariable]


@dataclass(frozen=True)
class Moment:
    """`now` or `after`."""

    variables: dict[str, StateVariable]
    is_after: bool


@dataclass(frozen=True)
class Inline:
    """A function that is written out wherever it is called, such as a `lambda`. It takes a hint, and the arguments."""

    call: Callable[..., Expr]


Meaning: TypeAlias = Builtin | Signature | Inline | StateClass | Moment | Ruling | Type | Expr


class AlreadyReported(Exception):
    """A name cannot be used because of a mistake in its declaration, which need not be told twice."""


@contextmanager
def reporting(mistakes: list[Diagnostic]) -> Iterator[None]:
    """Note a mistake and go on, so that one run reports many."""
    try:
        yield
    except Diagnostic as mistake:
        mistakes.append(mistake)
    except AlreadyReported:
        pass


@dataclass(eq=False)
class Declaration:
    module: "Module"
    name: str
    node: ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign
    text: str

    @property
    def qualified(self) -> str:
        return f"{self.module.name}.{self.name}"


@dataclass(eq=False)
class Module:
    """One file. Its declarations are checked when first named, so their order does not matter."""

    #: `scoring` for a file of the spec, and `proofs.money` for one of the proofs.
    name: str
    source: Source
    tree: ast.Module
    meaning_of: Callable[[Declaration, "Module", ast.AST], Meaning]
    declarations: dict[str, Declaration] = field(default_factory=dict)
    imports: dict[str, Declaration | Builtin | None] = field(default_factory=dict)
    calls: list[ast.Call] = field(default_factory=list)
    language: Language = NEWEST
    #: It gives the type of the game's players.
    players: Callable[[], EnumType | IndexType] = field(init=False)

    def mistake(self, node: ast.AST, message: str, hint: str) -> Diagnostic:
        return Diagnostic(self.source.span(node), message, hint)

    def needs_second(self, node: ast.AST, what: str) -> None:
        if self.language.version < 2:
            raise self.language.needs_second(self.source.span(node), what)

    def declare(self) -> Iterator[Diagnostic]:
        """Note what this file declares."""
        for position, node in enumerate(self.tree.body):
            match node:
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    text = text_of(node.body)
                case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(ast.Name(name), value=ast.expr()):
                    text = text_of(self.tree.body[position + 1 : position + 2])
                case ast.Expr(ast.Call() as call):
                    self.calls.append(call)
                    continue
                case ast.Import(aliases):
                    # It is refused, and what uses it need not be.
                    self.imports |= {each.asname or each.name.partition(".")[0]: None for each in aliases}
                    continue
                case ast.ImportFrom() | ast.Expr(ast.Constant(str())):
                    continue
                case _:
                    hint = "A file holds imports, constants, parameters, classes and functions."
                    yield self.mistake(node, "this cannot stand at the top of a file", hint)
                    continue
            if name in self.declarations:
                yield self.mistake(node, f"'{name}' is declared twice", "Give each a name of its own.")
            self.declarations.setdefault(name, Declaration(self, name, node, text))

    def link(self, modules: dict[str, "Module"], folder: str) -> Iterator[Diagnostic]:
        """Resolve this file's imports. `folder` is the name of the game's folder."""
        for node in self.tree.body:
            if not isinstance(node, ast.ImportFrom):
                continue
            offered = self._offered_by(node, modules, folder)
            if offered is None:
                hint = INSTEAD.get(node.module or "") or (
                    "A spec imports from `rulewright.spec`, `typing` and its own files (`from .file import name`)."
                    f" Proofs may also import from `spec.{folder}.FILE`."
                )
                yield self.mistake(node, f"cannot import from '{'.' * node.level}{node.module or ''}'", hint)
            for alias in node.names:
                name = alias.asname or alias.name
                self.imports[name] = (offered or {}).get(alias.name)
                if name == "*":
                    self.imports |= dict.fromkeys((offered or {}).keys() - self.imports.keys())
                    yield self.mistake(
                        alias, "`import *` is not part of the spec language", "List the names."
                    )
                elif offered is not None and alias.name not in offered:
                    message = f"a spec cannot import '{alias.name}' from '{node.module}'"
                    yield self.mistake(
                        alias, message, INSTEAD.get(alias.name) or nearest(alias.name, offered)
                    )
                elif name in self.declarations:
                    yield self.mistake(
                        alias, f"'{name}' is both imported and declared", "Rename one of them."
                    )

    def _offered_by(
        self, node: ast.ImportFrom, modules: dict[str, "Module"], folder: str
    ) -> dict[str, Declaration | Builtin] | None:
        target = node.module or ""
        if node.level == 0 and target in _LIBRARIES:
            return {name: Builtin(name) for name in _LIBRARIES[target]}
        if node.level == 1:
            module = modules.get(f"proofs.{target}" if self.is_proof else target)
        elif node.level == 0 and target.startswith(f"spec.{folder}."):
            module = modules.get(target.rpartition(".")[2])
        else:
            module = None
        return None if module is None else dict(module.declarations)

    @property
    def is_proof(self) -> bool:
        return self.name.startswith("proofs.")

    def lookup(self, node: ast.Name, also_known: Sequence[str] = ()) -> Meaning:
        name = node.id
        found = self.declarations.get(name) or self.imports.get(name)
        if isinstance(found, Declaration):
            return self.meaning_of(found, self, node)
        if found is None and name in self.imports:
            raise AlreadyReported
        if word := found or (Builtin(name) if name in _PYTHON else None):
            if word.name in SECOND_WORDS:
                self.needs_second(node, f"`{word.name}`")
            return word
        if hasattr(builtins, name):
            hint = INSTEAD.get(name) or f"Of Python's built-in names, it has {', '.join(_PYTHON)}."
            raise self.mistake(node, f"'{name}' is not part of the spec language", hint)
        library = next((library for library, names in _LIBRARIES.items() if name in names), None)
        known = [*self.declarations, *self.imports, *also_known, *_PYTHON]
        hint = f"Import it from `{library}`." if library else nearest(name, known)
        raise self.mistake(node, f"unknown name '{name}'", hint)

    def builtin(self, node: ast.expr) -> str | None:
        """The word of the language that a node names or calls, if any."""
        if isinstance(node, ast.Call):
            node = node.func
        if not isinstance(node, ast.Name) or node.id in self.declarations:
            return None
        found = self.imports.get(node.id)
        if isinstance(found, Builtin):
            return found.name
        return node.id if node.id in _PYTHON and node.id not in self.imports else None

    def arguments(
        self, call: ast.Call, names: Sequence[str], optional: Sequence[str] = ()
    ) -> dict[str, ast.expr]:
        """A call's arguments by name, whether they are given by position or by keyword."""
        allowed = [*names, *optional]
        called = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        usage = f"Write `{called}({', '.join([*names, *(f'{name}=...' for name in optional)])})`."
        if len(call.args) > len(allowed):
            raise self.mistake(call.args[len(allowed)], "too many arguments", usage)
        given = dict(zip(allowed, call.args, strict=False))
        for keyword in call.keywords:
            if keyword.arg not in allowed or keyword.arg in given:
                raise self.mistake(keyword, f"unexpected argument '{keyword.arg}'", usage)
            given[keyword.arg] = keyword.value
        if missing := [name for name in names if name not in given]:
            raise self.mistake(call, f"the argument '{missing[0]}' is missing", usage)
        return given

    def literal(self, node: ast.expr | None, default: _T, example: str) -> _T:
        """A value written out in full, of the same Python type as the default."""
        if node is None:
            return default
        value: Any = node.value if isinstance(node, ast.Constant) else None
        if type(value) is not type(default):
            raise self.mistake(node, "this must be written out", f"For example: {example}.")
        return value

    def string(self, node: ast.expr | None) -> str:
        return self.literal(node, "", '"some text"')

    def items(self, node: ast.expr | None) -> list[ast.expr]:
        if node is None:
            return []
        if not isinstance(node, ast.List | ast.Tuple):
            raise self.mistake(node, "this must be a list", "Put the items in square brackets.")
        return node.elts

    def strings(self, node: ast.expr | None) -> tuple[str, ...]:
        return tuple(map(self.string, self.items(node)))
