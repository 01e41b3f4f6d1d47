import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

from rulewright import spec as vocabulary
from rulewright.compiler.layout import Overflow
from rulewright.frontend.load import load_spec
from rulewright.ir.analysis import further_steps
from rulewright.prove.checking import Checker
from rulewright.prove.exhausting import Visit
from rulewright.prove.tasks import Result

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEWRIGHT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def no_whole_moves(monkeypatch):
    """The solver gives up on an invariant across any move with further steps, as it does on a long scoring."""
    real = Checker.check

    def check(checker, obligations, *args, **options):
        obligations, action = list(obligations), checker.task.spec.actions.get(checker.task.step)
        is_whole = any("after" in each.states and not each.values for each in obligations)
        is_invariant = any(each.theorem.kind == "invariant" for each in checker.task.claims)
        if is_whole and is_invariant and further_steps(checker.task.spec, action.effect):
            checker.has_a_bare_model = False
            return Result("limit", "it is too long")
        return real(checker, obligations, *args, **options)

    monkeypatch.setattr(Checker, "check", check)


@pytest.fixture
def no_exploring(monkeypatch):
    """The games of tests are small enough to be settled by a visit to every state."""
    monkeypatch.setattr("rulewright.prove.run.visit", lambda *args: Visit())


@pytest.fixture
def solver_alone(monkeypatch, no_exploring):
    """Play finds most false claims first, and would hide an encoding that proves too much."""
    monkeypatch.setattr("rulewright.prove.run.refute", lambda *args, **options: {})


@pytest.fixture(autouse=True)
def same_limit_on_digits():
    """A command that a test runs in this process may lift it."""
    before = sys.get_int_max_str_digits()
    yield
    sys.set_int_max_str_digits(before)


@pytest.fixture
def all_native(monkeypatch):
    """The interpreter would quietly stand in for native code that gives up, and so hide it from a test."""

    def refuse(self):
        raise AssertionError("native code has given up")

    monkeypatch.setattr(Overflow, "__init__", refuse)


@pytest.fixture(scope="session")
def fresh_fish():
    return load_spec(ROOT, "fresh-fish")


@pytest.fixture(scope="session")
def medici():
    return load_spec(ROOT, "medici-vs-strozzi")


@pytest.fixture
def rulewright(tmp_path):
    """Runs the command in an empty folder, as a user would."""

    def run(*args, **options):
        command = [sys.executable, "-m", "rulewright", *map(str, args)]
        return subprocess.run(command, capture_output=True, text=True, **{"cwd": tmp_path, **options})

    return run


@pytest.fixture
def project(rulewright, tmp_path):
    """The folder of a new rules project, whose game is `pile`."""
    assert rulewright("new", "pile").returncode == 0
    return tmp_path / "pile"


@pytest.fixture
def edited(tmp_path):
    """Copies this project's games, with each (file, old, new) replaced, and returns the copy's root."""

    def copy(*edits):
        root = tmp_path / "edited"
        for part in ("spec", "model", "proofs"):
            shutil.copytree(ROOT / part, root / part, ignore=shutil.ignore_patterns("__pycache__"))
        for file, old, new in edits:
            text = (root / file).read_text(encoding="utf-8")
            assert text.count(old) == 1, f"{file} has {text.count(old)} of {old!r}"
            (root / file).write_text(text.replace(old, new), encoding="utf-8")
        return root

    return copy


@pytest.fixture
def toy(tmp_path_factory):
    """Loads a game `toy` from the text of its rules.py, which declares `Player`, and of its proofs."""

    def load(rules, proofs=None, language=2):
        root = tmp_path_factory.mktemp("toy")
        own = re.findall(r"^\s*(?:def|class) (\w+)", rules + (proofs or ""), re.MULTILINE)
        words = ", ".join(each for each in vocabulary.__all__ if each not in own)
        imports = "from typing import Annotated, Final; from functools import reduce\n"
        imports += f"from rulewright.spec import {words}\n"
        files = {
            "spec/toy/__init__.py": "from .rules import Player\n"
            f'game(language={language}, title="Toy", players=Player, chapters=["rules"])\n',
            "spec/toy/rules.py": rules,
            "proofs/toy/theorems.py": proofs,
        }
        for name, text in files.items():
            if text is not None:
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_text(imports + dedent(text), encoding="utf-8")
        return load_spec(root, "toy")

    return load
