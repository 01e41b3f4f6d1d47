"""Keeping inferred helpers and a ranking as a file of the project's proofs."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import count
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
    """Adds those that no file has. Of what the file holds, only an inferred helper can be dropped."""
    path, new = file_of(spec), [each for each in proved if each.formula]
    stale = [
        it for it in spec.invariants if it.is_inferred and it.span.source.path == path and it not in proved
    ]
    named = {id for each in spec.theorems.values() for id in each.uses or ()}
    stale = [each for each in stale if drops_others and each.id not in named]
    if not new and not stale:
        return None
    source, tree = parse(path) if path.exists() else (None, ast.parse(_HEAD))
    lines: list[str | None] = [*(source.lines if source else _HEAD.splitlines())]
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom)]
    for first, last in [
        *((it.lineno, it.end_lineno) for it in imports),
        *(_lines_of(each) for each in stale),
    ]:
        lines[first - 1 : last] = [None] * len(lines[first - 1 : last])
    start = imports[0].lineno - 1 if imports else tree.body[0].end_lineno if ast.get_docstring(tree) else 0
    head, body = (
        "\n".join(it for it in part if it is not None).strip() for part in (lines[:start], lines[start:])
    )
    body = "\n\n\n".join(filter(None, [body, *_functions(spec, new)]))
    text = "\n\n".join(filter(None, [head, _imports(spec, imports, body)])) + f"\n\n\n{body}"
    write_file(path, re.sub(r"\n{4,}", "\n\n\n", text).strip() + "\n")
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


def _imports(spec: Spec, old: Sequence[ast.ImportFrom], body: str) -> str:
    """Just those that the body needs."""
    tree = ast.parse(body)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    used -= {getattr(node, "name", None) for node in tree.body}
    homes = {"helper": ("rulewright.spec", "helper"), "ranking": ("rulewright.spec", "ranking")} | homes_of(
        spec
    )
    for node in old:
        homes |= {
            it.asname or it.name: ("." * node.level + (node.module or ""), it.name) for it in node.names
        }
    modules: dict[str, list[str]] = {}
    for name in sorted(used & homes.keys(), key=lambda name: (homes[name][0], not name.isupper(), name)):
        module, own = homes[name]
        modules.setdefault(module, []).append(name if own == name else f"{own} as {name}")
    return "\n".join(f"from {module} import {', '.join(names)}" for module, names in modules.items())
