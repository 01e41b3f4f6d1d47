import sys
from pathlib import Path

import pytest

from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import GameEngine
from rulewright.conform.tester import Tester
from tests.conform.nim import SPEC, THEOREMS


@pytest.fixture
def nim(toy):
    return toy(SPEC, THEOREMS)


@pytest.fixture
def run(nim):
    """Tests a class that plays Nim."""

    def test(game, games=60, **options):
        return Tester(nim, GameEngine(game), Options(games=games, **options)).run()

    return test


@pytest.fixture
def program():
    """The command of a program that plays Nim, with one of the quirks in nim.py."""
    return lambda *quirk: [sys.executable, "-S", str(Path(__file__).with_name("nim.py")), *map(str, quirk)]


@pytest.fixture
def command(rulewright, nim):
    """Runs a command of Rulewright on Nim."""
    return lambda name, *args, **options: rulewright(name, "toy", "--project", nim.root, *args, **options)
