"""The example games against OpenSpiel: the release that the tests depend on, and older ones with known bugs."""

import json
import subprocess
import sys
import venv
from ctypes.util import find_library
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
ADAPTER = EXAMPLES / "adapters" / "open_spiel_adapter.py"
OLD_BUGS = [
    ("1.6.15", "nine-mens-morris", "move", "morris-corner"),
    ("1.6", "ultimate-tic-tac-toe", "wins-the-board", "ultimate-early-end"),
    ("2.0", "ultimate-tic-tac-toe", "mark", "ultimate-wrong-mark"),
]


@pytest.fixture
def tested(rulewright):
    def test(game, *options, python=sys.executable, environment=(), **params):
        fixed = [f"--param={name}={json.dumps(value)}" for name, value in params.items()]
        command = ["env", *environment, python, ADAPTER]
        done = rulewright("test", game, "--project", EXAMPLES, "--json", *options, *fixed, "--", *command)
        report = json.loads(done.stdout)
        assert done.returncode == (report["verdict"] != "conforms"), done.stderr
        return report["verdict"], {finding["rule"] for finding in report["findings"]}

    return test


@pytest.mark.parametrize(
    ("game", "params"),
    [
        ("tic-tac-toe", {}),
        ("ultimate-tic-tac-toe", {}),
        ("nine-mens-morris", {"turn_limit": 200}),
        ("hex", {"rows": 4, "columns": 4}),
    ],
)
def test_the_present_release_conforms(tested, game, params):
    assert tested(game, "--games=4", "--jobs=1", **params) == ("conforms", set())


def test_hex_misses_a_win_on_one_row(tested):
    assert tested("hex", "--games=5", "--jobs=1", rows=1, columns=3) == ("differs", {"has-joined-its-edges"})


@pytest.mark.skipif(not find_library("c_malloc_debug"), reason="needs the checking allocator of glibc")
def test_hex_swaps_off_the_board_and_crashes(tested):
    # The swap writes past the end of the board. What that hits depends on the layout of the heap, so the
    # ordinary allocator only crashes in most runs. The checking one aborts as soon as the board is freed.
    checking = [f"LD_PRELOAD={find_library('c_malloc_debug')}", "MALLOC_CHECK_=3"]
    found = tested("hex", "--games=200", "--jobs=1", environment=checking, rows=2, columns=3, swap=True)
    assert found == ("differs", {"swap", "protocol"})


def test_the_kept_games_follow_the_rules(rulewright):
    records = sorted((EXAMPLES / "bugs").glob("*.json"))
    done = rulewright("replay", "--project", EXAMPLES, *records)
    assert (done.returncode, done.stdout.count(": ok, ")) == (0, len(records))


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ultimate-tic-tac-toe", "nine-mens-morris"])
def test_the_present_release_conforms_in_a_full_run(tested, game):
    assert tested(game) == ("conforms", set())


@pytest.mark.slow
@pytest.mark.parametrize(("version", "game", "rule", "record"), OLD_BUGS)
def test_a_released_bug_is_found_unaided(tested, tmp_path, version, game, rule, record):
    venv.create(tmp_path / "venv", with_pip=True)
    python = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    # The adapter needs only the compiled module, and none of what the package depends on.
    install = ["install", "--quiet", "--no-deps", "--only-binary=:all:", f"open_spiel=={version}"]
    subprocess.run([python, "-m", "pip", *install], check=True)

    assert tested(game, "--games=30", python=python) == ("differs", {rule})
    kept = ["--records", EXAMPLES / "bugs" / f"{record}.json"]
    assert tested(game, *kept, python=python) == ("differs", {rule})
    assert tested(game, *kept) == ("conforms", set())
