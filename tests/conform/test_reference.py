"""A reference engine that prints, exits or loops."""

import json
from pathlib import Path

import pytest

from rulewright import RulewrightError
from rulewright.conform.check import check
from rulewright.conform.protocol import reference

GIVEN = {"handful": "two", "last-stone": "wins"}


@pytest.fixture
def modelled(nim):
    """Gives Nim an engine that runs this code as it loads, and this when a player takes two stones."""

    def write(loading="pass", playing="pass"):
        game = (
            "class Game(Nim):\n"
            "    def __init__(self, params, readings):\n        super().__init__(params)\n"
            "    def take(self, by, count):\n        super().take(by, count)\n"
            f"        if count == 2:\n            {playing}\n"
        )
        (folder := nim.root / "model" / "toy").mkdir(parents=True)
        (folder / "__init__.py").write_text(
            f"{Path(__file__).with_name('nim.py').read_text()}\n{loading}\n{game}"
        )
        return nim

    return write


@pytest.mark.parametrize("when", ["loading", "playing"])
@pytest.mark.parametrize(("code", "words"), [("sys.exit(0)", "SystemExit"), ("while True: pass", "no reply")])
def test_an_exit_or_a_loop_is_a_finding(modelled, monkeypatch, when, code, words):
    monkeypatch.setattr(reference, "TIMEOUT", 3 if "while" in code else 20)
    (finding,) = check(modelled(**{when: code}), {}, GIVEN, count=2).findings
    assert (finding.rule, words in finding.message) == ("protocol", True)
    assert when == "loading" or code in finding.log


def test_an_exit_that_python_cannot_catch_is_a_finding_too(modelled):
    (finding,) = check(modelled(loading="os._exit(0)"), {}, GIVEN, count=1).findings
    assert "exited with status 0" in finding.message


def test_an_engine_that_raises_as_it_loads_is_bad_input(modelled):
    with pytest.raises(RulewrightError, match=r"cannot load .*ZeroDivisionError"):
        check(modelled(loading="1 / 0"), count=1)


def test_what_it_prints_goes_to_standard_error(modelled, command):
    modelled("print('loaded')", "os.write(1, b'two stones')")
    readings = [f"--reading={ruling}={reading}" for ruling, reading in GIVEN.items()]
    take = {"op": "apply", "move": {"by": 0, "action": "take", "args": {"count": 2}}}
    for done in (
        command("check", *readings, "--scenarios", 1, "--json"),
        command("serve", "--engine", "model", input=f'{{"op": "start"}}\n{json.dumps(take)}\n'),
    ):
        assert done.returncode == 0
        assert all(map(json.loads, done.stdout.splitlines()))
        assert ("loaded" in done.stderr, "two stones" in done.stderr) == (True, True)


def test_serve_does_not_take_an_exit_for_success(modelled, command):
    modelled("sys.exit(0)")
    assert command("serve", "--engine", "model", input="").returncode == 2
