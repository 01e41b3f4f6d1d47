import os
import subprocess
import sys
from pathlib import Path

import pytest

from rulewright.projects.scaffold import create, game_name
from rulewright.support.errors import RulewrightError

ROOT = Path(__file__).parents[2]


def test_a_copy_is_used_in_place_of_the_bundled_game(rulewright, tmp_path):
    assert rulewright("new", "Règles maison", "--from", "fresh-fish").returncode == 0
    root = tmp_path / "Règles maison"
    assert {path.name for path in root.glob("*/*")} == {"fresh_fish"}
    assert not list(root.rglob("__pycache__"))
    file = root / "spec/fresh_fish/turn.py"
    file.write_text(file.read_text().replace("You may draw only if", "Draw only when"))
    assert (
        "Draw only when you have a plot" in rulewright("play", "fresh-fish", input="draw\n", cwd=root).stdout
    )


def test_nothing_is_overwritten(rulewright, tmp_path):
    (tmp_path / "mine").mkdir()
    done = rulewright("new", "mine")
    assert done.returncode == 2
    assert "never overwrites" in done.stderr
    assert list(tmp_path.rglob("*")) == [tmp_path / "mine"]


def test_a_failure_leaves_nothing_behind(tmp_path):
    with pytest.raises(RulewrightError, match="cannot create"):
        create(tmp_path / "game", {Path("a"): b"", Path("a/b"): b""})
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["My Game", "7-wonders", "pass", "a--b", 'a"b', "..", "würfel"])
def test_a_name_that_cannot_be_a_package_is_refused(name):
    with pytest.raises(RulewrightError, match="cannot name a game"):
        game_name(Path(name))


def test_the_game_is_named_after_the_folder():
    assert game_name(Path("Some Folder/my_game")) == "my-game"


@pytest.mark.slow
def test_a_new_project_passes_mypy(rulewright, tmp_path):
    pytest.importorskip("mypy")
    rulewright("new", "my-game")
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--explicit-package-bases",
        "spec",
        "proofs",
        "model",
    ]
    environment = os.environ | {"MYPYPATH": str(ROOT / "src")}
    done = subprocess.run(command, cwd=tmp_path / "my-game", env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
