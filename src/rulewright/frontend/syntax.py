"""Parsing one file, and refusing the parts of Python that are outside the language."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from keyword import iskeyword
from pathlib import Path

from rulewright.frontend.languages import Language
from rulewright.frontend.limits import MAX_NUMBER
from rulewright.ir.source import Diagnostic, Source, Span
from rulewright.support.files import read_text

MAX_FILE_BYTES = 1_000_000
MAX_NESTING = 60

_LOOP = ("a loop without a bound", "Write a comprehension, `reduce`, `closure` or `fixpoint`.")
_MUTATION = ("mutation", "Give each value a name of its own. In an effect, write `after.x = now.x + 1`.")
_FAILURE = (
    "raising or catching an exception",
    "Every rule has a value. To forbid a move, use `require(...)`.",
)
_GENERATOR = ("a generator or coroutine", "Return a set or a multiset.")
_REFUSED: dict[type[ast.AST], tuple[str, str]] = {
    ast.Break: ("`break`", "Put the steps of the loop under an `if`."),
    ast.Continue: ("`continue`", "Put the steps of the loop under an `if`."),
    ast.AsyncFor: _LOOP,
    ast.While: _LOOP,
    ast.AugAssign: _MUTATION,
    ast.Delete: _MUTATION,
    ast.Global: _MUTATION,
    ast.Nonlocal: _MUTATION,
    ast.Raise: _FAILURE,
    ast.Try: _FAILURE,
    ast.TryStar: _FAILURE,
    ast.Assert: ("`assert`", "Use `require(...)` in an action, or state an `@invariant` in proofs/."),
    ast.With: ("`with`", "A spec touches no files or resources."),
    ast.Yield: _GENERATOR,
    ast.YieldFrom: _GENERATOR,
    ast.Await: _GENERATOR,
    ast.AsyncFunctionDef: _GENERATOR,
    ast.JoinedStr: ("an f-string", "Put `{NAME}` in a plain docstring to quote a constant."),
}

_SECOND: dict[type[ast.AST], str] = {
    ast.For: "`for`", ast.Match: "`match`", ast.Lambda: "`lambda`", ast.Slice: "a slice", ast.Starred: "`*` in a list"
}  # fmt: skip

_COLLECTION = "Use a list, a set, a Multiset, a dict, or a tuple of fixed length."
_WHOLE_NUMBERS = "A spec has whole numbers only. `//` rounds down."
_COMPREHENSION = "Write a comprehension."
NUMBERING = "To rank or count an Enum's members, derive it from `IntEnum`, which language 2 has."
#: What to write for the names of Python that are most missed.
INSTEAD = {
    **dict.fromkeys(["List", "collections"], _COLLECTION),
    **dict.fromkeys(["float", "round", "math"], _WHOLE_NUMBERS),
    **dict.fromkeys(["map", "filter", "itertools"], _COMPREHENSION),
    **dict.fromkeys(["dataclasses", "NamedTuple"], "Derive the class from `Record`."),
    **dict.fromkeys(["str", "Literal"], "Declare an Enum."),
    "random": "Luck is a move: write an action whose actor is `by: Chance`.",
    "frozenset": "Write `set`. No value ever changes.",
    "print": "To look at a value, make it an `@observable`, and use `rulewright play`.",
    "Optional": "Write `T | None`.",
}


def parse(path: Path) -> tuple[Source, ast.Module]:
    text = read_text(path, limit=MAX_FILE_BYTES)
    source = Source(path, tuple(text.split("\n")))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return source, ast.parse(text, feature_version=(3, 11))
    except (RecursionError, MemoryError):
        # Python does not say where. The longest line is the likely place.
        line = 1 + source.lines.index(max(source.lines, key=len))
        span = Span(source, line, 0, line, len(source.lines[line - 1]))
        raise Diagnostic(
            span, "this is nested too deeply to be read", "Gather the values with a comprehension."
        ) from None
    except (SyntaxError, ValueError) as error:
        line = min(max(getattr(error, "lineno", None) or 1, 1), len(source.lines))
        column = max((getattr(error, "offset", None) or 1) - 1, 0)
        cause = getattr(error, "msg", None) or str(error)
        raise Diagnostic(
            Span(source, line, column, line, column + 1),
            f"this is not valid Python: {cause}",
            _advice_on(source.lines[line - 1]),
        ) from None


def _advice_on(invalid: str) -> str:
    """A keyword may have been meant as the name of a function, an argument, a field or a member."""
    for match in re.finditer(r"(?:def +|\.)(\w+)|(\w+)(?= *=[^=]|: *\w)", invalid):
        if iskeyword(word := match[1] or match[2]) and word not in ("True", "False", "None"):
            return f"Python keeps the word `{word}` for itself. Write `{word}_`: outside the spec, it is '{word}'."
    return "A spec is written in a subset of Python 3.11."


def foreign_constructs(source: Source, tree: ast.Module, language: Language) -> Iterator[Diagnostic]:
    pending: list[tuple[ast.AST, ast.AST, int]] = [(node, tree, 1) for node in tree.body]
    while pending:
        node, parent, depth = pending.pop()
        if refusal := _REFUSED.get(type(node)) or _refusal(node, parent):
            yield Diagnostic(source.span(node), f"{refusal[0]} is not part of the spec language", refusal[1])
        elif type(node) in _SECOND and language.version < 2:
            yield language.needs_second(source.span(node), _SECOND[type(node)])
        if depth > MAX_NESTING and isinstance(node, ast.expr | ast.stmt):
            message = f"this is nested more than {MAX_NESTING} deep"
            yield Diagnostic(source.span(node), message, "Move a part of it into a function of its own.")
        else:
            pending.extend((child, node, depth + 1) for child in ast.iter_child_nodes(node))


def _refusal(node: ast.AST, parent: ast.AST) -> tuple[str, str] | None:
    """For the constructs that are foreign only in some forms or places."""
    match node, parent:
        case ast.Import([first, *_]), _:
            hint = "Write `from rulewright.spec import ...`, or `from .file import ...`."
            return "`import`", INSTEAD.get(first.name, hint)
        case ast.FunctionDef(), ast.ClassDef():
            return "a method", "Write a function at the top of the file, which takes the value."
        case ast.FunctionDef() | ast.ClassDef() | ast.ImportFrom(), ast.stmt() | ast.match_case():
            return "an inner declaration", "Move it to the top of the file."
        case (ast.Dict(keys), _) if None in keys:
            return "`**` unpacking", "Write `{key: new if key == changed else old[key] for key in Type}`."
        case ast.Starred(), _ if not isinstance(parent, ast.List | ast.Tuple) or isinstance(
            parent.ctx, ast.Store
        ):
            return (
                "`*` unpacking",
                "Join sets with `|`, name each argument, and take a list apart with slices.",
            )
        case ast.For(orelse=[_, *_]), _:
            return "`else` after a loop", "Put it after the loop."
        case ast.keyword(None), _:
            return "`**` unpacking", "Name each argument."
        case _, ast.comprehension(target, is_async=1) if node is target:
            return _GENERATOR
        case ast.Constant(int(number)), _ if number >= MAX_NUMBER:
            return "so large a number", "Constants stay below 2**63."
        case ast.Constant(str(text)), _ if re.search("[\ud800-\udfff]", text):
            return "half of a surrogate pair", "Write the character itself."
    return None


def assigned_names(node: ast.AST) -> frozenset[str]:
    """The names that get a value by `=` or `:=`. A comprehension's variables are its own."""
    targets = [
        target
        for each in ast.walk(node)
        if isinstance(each, ast.Assign | ast.AnnAssign | ast.NamedExpr)
        for target in (each.targets if isinstance(each, ast.Assign) else [each.target])
    ]
    names = (each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))
    return frozenset(each.id for each in names if isinstance(each.ctx, ast.Store))


def is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(getattr(statement.value, "value", None), str)


def text_of(statements: Sequence[ast.stmt]) -> str:
    """The docstring that opens these statements, with each paragraph on one line."""
    match statements[:1]:
        case [ast.Expr(ast.Constant(str(text)))]:
            return reflowed(text)
    return ""


def reflowed(text: str) -> str:
    """With each paragraph on one line. A line of nothing but spaces is a blank line."""
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text.strip()))


def without_text(statements: Sequence[ast.stmt]) -> list[ast.stmt]:
    return [each for each in statements if not is_text(each) and not isinstance(each, ast.Pass)]


def outside_name(name: str) -> str:
    """What records and people call a Python name: `raise_` is `raise`, which Python keeps for itself."""
    return re.sub(r"(?<=[^_])_$", "", name)


def hyphenated(name: str) -> str:
    """The id for a Python name: `DrawLimit` and `draw_limit` both give `draw-limit`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", name).strip("_").replace("_", "-").lower()


def has_stars(nodes: Sequence[ast.expr]) -> bool:
    return any(isinstance(each, ast.Starred) for each in nodes)
