"""Keeping inferred helpers and a ranking as a file of the project's proofs."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from pathlib import Path

from rulewright.frontend.load import homes_of
from rulewright.frontend.syntax import hyphenated, parse
from rulewright.ir.spec import Spec, Theorem
from rulewright.projects.lookup import is_installed, proofs_folder
from rulewright.support.errors import RulewrightError
from rulewright.support.files import write_file

_HEAD = '''"""What `rulewright prove --write-helpers` has inferred. It is proved like all else, and may be edited."""

'''
_WIDTH = 100


def file_of(spec: Spec) -> Path:
    return proofs_folder(spec) / "inferred.py"


def check(spec: Spec) -> None:
    if is_installed(spec):
        raise RulewrightError(
            f"{spec.name} comes with Rulewright. Copy it first: rulewright new NAME --from {spec.name}"
        )


def write(spec: Spec, proved: Sequence[Theorem], *, drops_others: bool) -> Path | None:
    """Adds those that no file has. Of the rest, only an inferred helper that nothing names can be dropped."""
    path, new = file_of(spec), [each for each in proved if each.formula]
    words = Counter(
        word for file in spec.files for line in parse(file)[0].lines for word in re.findall(r"\w+", line)
    )
    stale = [
        each
        for each in spec.invariants
        if drops_others and each.is_inferred and each.span.source.path == path and each not in proved
        if words[(each.function or "").rpartition(".")[2]] == 1
    ]
    if not new and not stale:
        return None
    source, tree = parse(path) if path.exists() else (None, ast.parse(_HEAD))
    lines = [*(source.lines if source else _HEAD.splitlines())]
    for first, last in map(_lines_of, stale):
        lines[first - 1 : last] = [""] * (last + 1 - first)
    heading = takewhile(lambda node: isinstance(node, ast.ImportFrom | ast.Expr), tree.body)
    start, functions = max((node.end_lineno or 0 for node in heading), default=0), list(_functions(spec, new))
    imports = _imports(spec, tree, "\n".join(functions))
    gap = [""] * (not any(isinstance(node, ast.ImportFrom) for node in tree.body))
    text = "\n\n\n".join(["\n".join([*lines[:start], *gap, *imports, *lines[start:]]).strip(), *functions])
    write_file(path, re.sub(r"\n{4,}", "\n\n\n", text) + "\n")
    return path


def _lines_of(theorem: Theorem) -> tuple[int, int]:
    assert theorem.decorator is not None
    return theorem.decorator.line, theorem.span.end_line


def _functions(spec: Spec, theorems: Sequence[Theorem]) -> Iterator[str]:
    taken = {*spec.theorems, *(hyphenated(name.rpartition(".")[2]) for name in spec.definitions)}
    for theorem in theorems:
        assert theorem.formula is not None
        text, is_ranking = theorem.formula.span.text, theorem.kind == "ranking"
        words = dict.fromkeys(
            re.findall(r"now\.(\w+)|(\w+)\((?<!all\()(?<!len\()(?<!sum\()(?<!int\()(?<!bool\()", text)
        )
        topics = [
            word.strip("_")
            for pair in words
            for word in pair
            if word.islower() and word not in ("count", "get")
        ]
        stem = "progress" if is_ranking else "_and_".join(topics[:3] or ["helper"])
        stem = stem if is_ranking else f"about_{stem}"
        name = next(
            each
            for each in (stem + (f"_{at}" if at > 1 else "") for at in count(1))
            if hyphenated(each) not in taken
        )
        taken.add(hyphenated(name))
        if is_ranking:
            result = f"tuple[{', '.join('int' for _ in getattr(theorem.formula.type, 'items', ()))}]"
            yield f"@ranking()\ndef {name}() -> {result}:\n    return {_wrapped(text)}"
        else:
            docstring = '"""Inferred from play."""'
            yield f"@helper(inferred=True)\ndef {name}() -> bool:\n    {docstring}\n    return {_wrapped(text)}"


def _wrapped(text: str) -> str:
    """With a line for each of its outermost parts, if it is long."""
    if len(text) + len("    return ") <= _WIDTH:
        return text

    def part(node: ast.expr) -> str:
        written = ast.get_source_segment(text, node) or ""
        return f"({written})" if isinstance(node, ast.BoolOp | ast.IfExp) else written

    def alternatives(node: ast.expr) -> list[str]:
        first, *others = (
            node.values if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or) else [node]
        )
        return [part(first), *(f"or {part(each)}" for each in others)]

    match node := ast.parse(text, mode="eval").body:
        case ast.Tuple(items):
            opening, parts = "(", [f"{part(each)}," for each in items]
        case ast.Call(ast.Name("all"), [ast.GeneratorExp(element, loops)]):
            opening, parts = "all(", [*alternatives(element), *(ast.unparse(each).strip() for each in loops)]
        case _:
            opening, parts = "(", alternatives(node)
    return "\n        ".join([opening, *parts]) + "\n    )"


def _imports(spec: Spec, old: ast.Module, added: str) -> list[str]:
    """Those that the added text needs, and the file lacks."""
    used = {node.id for node in ast.walk(ast.parse(added)) if isinstance(node, ast.Name)}
    used -= {
        it.asname or it.name for node in old.body if isinstance(node, ast.ImportFrom) for it in node.names
    }
    homes = {word: ("rulewright.spec", word) for word in ("helper", "ranking")} | homes_of(spec)
    modules: dict[str, list[str]] = {}
    for name in sorted(used & homes.keys(), key=lambda name: (homes[name][0], not name.isupper(), name)):
        module, own = homes[name]
        modules.setdefault(module, []).append(name if own == name else f"{own} as {name}")
    return [f"from {module} import {', '.join(names)}" for module, names in modules.items()]
