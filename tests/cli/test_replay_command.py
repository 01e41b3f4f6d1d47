import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

RECORDS = sorted((Path(__file__).parents[1] / "records").glob("*.json"))
DRAW = {"format": 1, "game": "fresh-fish", "moves": [{"by": 0, "action": "draw"}]}


@pytest.fixture
def record(tmp_path):
    def write(name="game.json", **changes):
        (tmp_path / name).write_text(json.dumps(DRAW | changes))
        return name

    return write


def test_the_independent_records_replay_cleanly(rulewright):
    result = rulewright("replay", *RECORDS, "--json")
    assert result.returncode == 0
    results = json.loads(result.stdout)["records"]
    assert [each["moves"] for each in results] == [87, 132, 182, 242]
    assert all(each["winners"] and not each["objection"] for each in results)


def test_an_illegal_move_is_a_finding(rulewright, record):
    result = rulewright("replay", record())
    assert result.returncode == 1
    assert "game.json: move 0 (seat 0: draw) is illegal" in result.stdout
    assert "only if you have a plot" in result.stdout


@pytest.mark.parametrize(
    ("changes", "flags", "message"),
    [
        ({"game": "fresh-fsih"}, [], "Did you mean 'fresh-fish'?"),
        ({"readings": {"final-ties": "shared"}}, [], "Did you mean 'final-tie'?"),
        ({}, ["--reading", "final-tie=share"], "Did you mean 'shared'?"),
        ({}, ["--param", "player=3"], "Did you mean 'players'?"),
        ({"params": {"players": 2}}, ["--param", "players=6"], "from 2 to 5, not 6"),
        ({}, ["--param", "players"], "--param takes NAME=JSON"),
    ],
)
def test_bad_names_and_values_get_the_valid_ones(rulewright, record, changes, flags, message):
    result = rulewright("replay", record(**changes), *flags)
    assert result.returncode == 2
    assert message in result.stderr


def test_an_unreadable_record_does_not_hide_the_others(rulewright):
    result = rulewright("replay", "missing.json", RECORDS[0])
    assert result.returncode == 2
    assert "cannot read missing.json" in result.stderr
    assert "ok, 87 moves" in result.stdout


def test_an_ascii_locale_and_control_characters_do_no_harm(rulewright, record):
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    result = rulewright("replay", record("é\x1b[2J.json", moves=[]), env=environment)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "\\xe9\\x1b[2J.json: ok, 0 moves, not finished\n"


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_ends_the_command_quietly(flags):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "rulewright", "replay", RECORDS[0], *flags]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")
