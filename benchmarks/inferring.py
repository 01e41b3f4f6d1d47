"""What the prover settles when a game has only its claims."""

import ast
import json
import shutil
import tempfile
from pathlib import Path

from benchmarks.players import ROOT
from benchmarks.verifying import GAMES, watched

EXAMPLES = "love-letter", "azul", "catan", "chess"


def strip_helpers(file):
    """A helper stays as a plain definition, since other files may import it."""
    tree = ast.parse(file.read_text())
    for function in (each for each in tree.body if isinstance(each, ast.FunctionDef)):
        calls = [each for each in function.decorator_list if isinstance(each, ast.Call)]
        function.decorator_list = [each for each in calls if each.func.id != "helper"]
        for call in calls:
            call.keywords = [each for each in call.keywords if each.arg != "uses"]
    file.write_text(ast.unparse(tree))


def row(project, game, *options):
    with tempfile.TemporaryDirectory() as folder:
        for part in ("spec", "proofs"):
            shutil.copytree(project / part, Path(folder, part))
        for file in Path(folder, "proofs").rglob("*.py"):
            strip_helpers(file)
        with (report := Path(folder, "report.json")).open("w") as output:
            _, *figures = watched(folder, "prove", game, "--json", *options, stdout=output)
        theorems = json.loads(report.read_text())["theorems"]
    rest = [f"`{it['name']}`" for it in theorems if it["verdict"] != "proved"]
    narrow = [
        f"`{it['name']}` for all parameters"
        for it in theorems
        if it["verdict"] == "proved" and it.get("reason")
    ]
    return f"`{game}`", f"{len(theorems) - len(rest)} of {len(theorems)}", ", ".join(rest + narrow), *figures


def rows():
    yield from (row(ROOT, game) for game in GAMES)
    yield from (row(ROOT / "examples", game) for game in EXAMPLES)
