import json
import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECORD = ROOT / "tests/records/fresh-fish-2-players.json"


@pytest.fixture
def played(rulewright):
    """The answer to each line, after what is said before the first."""

    def play(*args, lines):
        done = rulewright("play", *args, input="\n".join(lines) + "\n")
        assert (done.returncode, done.stderr) == (0, "")
        return [" ".join(answer.split()) for answer in done.stdout.split("\n>")]

    return play


def moves_in(file):
    return [move["action"] for move in json.loads(file.read_text())["moves"]]


def test_a_game_to_its_end_and_back(played, rulewright):
    lines = [
        "mark 0,0",
        "mark 0 0",
        "why x: mark 2,2",
        "why not mark 2,2?",
        "mark 1,0",
        "mark 0,1",
        "mark 1,1",
    ]
    lines += ["mark cell=[0, 2]", "mark 2,2", "/save won.json", "undo", "/quit", "mark 0,2"]
    answers = played("tic-tac-toe", "--project", ROOT / "examples", lines=lines)
    assert "Not allowed. Marking a cell (mark): The player in turn puts" in answers[2]
    assert "require(cell in empty_cells())" in answers[2]
    assert "require(by == now.turn)" in answers[3]
    assert "That move is legal." in answers[4]
    assert "The game is over, won by x." in answers[8]
    assert "The game has ended." in answers[9]
    assert "Took back x: mark 0,2" in answers[11]
    assert answers[12:] == ["/quit"]
    assert "ok, 5 moves, won by x" in rulewright("replay", "won.json", "--project", ROOT / "examples").stdout


def test_chance_is_rolled_and_taken_back_with_its_cause(played, tmp_path):
    answers = played(
        "medici-vs-strozzi", "--seed", 1, lines=["", "/save a.json", "/undo", "/undo", "/save b.json"]
    )
    assert "chance: reveal" in answers[1]
    assert "there is no move to take back" in answers[4]
    assert (moves_in(tmp_path / "a.json"), moves_in(tmp_path / "b.json")) == (["draw", "reveal"], [])


def test_chance_can_be_chosen_and_an_action_wins_over_a_command(played):
    lines = ["draw", "reveal gold 4", "reveal gold 5", "name_price 7", "accept", "load 0", "/show"]
    answers = played("medici-vs-strozzi", "--choose-chance", lines=lines)
    assert "Not allowed." in answers[2]
    assert "strozzi: load 0" in answers[6]
    assert 'money: {"medici": 300, "strozzi": 293}' in answers[7]


def test_an_unknown_action_leads_to_a_legal_one(played):
    answers = played("medici-vs-strozzi", lines=["rev", "reveall"])
    assert answers[1].endswith("unknown action 'rev'. The only choice is draw.")
    assert answers[2].endswith("'reveal' is not legal now. The only choice is draw.")


def test_any_point_of_a_record_can_be_the_start(played, tmp_path):
    broken = json.loads(RECORD.read_text())
    broken["moves"][3] = broken["moves"][0]
    (tmp_path / "a game.json").write_text(json.dumps(broken))
    lines = [
        "/save a.json",
        f"/load {RECORD} 1000",
        "/load missing.json",
        "/save a.json",
        "/load a game.json",
    ]
    answers = played("fresh-fish", "--record", RECORD, "--before", 20, "--choose-chance", lines=lines)
    assert "the record has only 87 moves" in answers[2]
    assert "cannot read missing.json" in answers[3]
    assert moves_in(tmp_path / "a.json") == moves_in(RECORD)[:20]
    assert "is illegal" in answers[5]
    assert "Played 3 moves" in answers[5]


def test_nothing_typed_does_harm(played, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    lines = [
        "/save notes.txt",
        "/save",
        "/save \0",
        "/save notes.txt/x",
        "/sav",
        "\x1b[2J",
        ":",
        "/why",
        "/undo 2",
    ]
    lines += [f"/load {RECORD}", "/load ~nobody-at-all/x", "name_price " + "9" * 5000]
    answers = played("medici-vs-strozzi", lines=lines)
    assert all("error:" in answer and "\x1b" not in answer for answer in answers[1:])
    assert len(answers) == len(lines) + 1
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal(rulewright):
    keyboard, terminal = os.openpty()
    try:
        os.write(keyboard, b"mark 1,1\n/quit\n")
        done = rulewright("play", "tic-tac-toe", "--project", ROOT / "examples", stdin=terminal, timeout=60)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert done.returncode == 0
    assert "o: mark CELL" in done.stdout
