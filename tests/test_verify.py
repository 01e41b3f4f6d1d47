import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert text.count(old) == 1
    file.write_text(text.replace(old, new), encoding="utf-8")


def test_all_three_parts_are_reported(rulewright, project):
    result = rulewright("verify", "--json", "--jobs", 1, "--out", "books", cwd=project)
    (game,) = json.loads(result.stdout)["games"]
    assert result.returncode == 0
    assert game["check"]["finished"] > 0
    assert {theorem["verdict"] for theorem in game["theorems"]} == {"proved"}
    assert (project / game["book"]["path"]) == project / "books" / "pile" / "index.html"
    assert (project / game["book"]["path"]).is_file()


def test_an_undecided_theorem_is_exit_3_and_the_book_is_still_written(rulewright, project):
    # Only a vast pile breaks it, which no game that is played has.
    edit(project / "spec" / "pile" / "rules.py", "Between(1, 30)", "Between(1, None)")
    with (project / "proofs" / "pile" / "theorems.py").open("a") as file:
        file.write('@invariant()\ndef few() -> bool:\n    "."\n    return STONES - now.pile < 100_000_000\n')
    result = rulewright("verify", "--jobs", 1, cwd=project)
    assert result.returncode == 3
    assert "few is undecided: not inductive" in result.stdout
    assert (project / "rulebooks" / "pile" / "index.html").is_file()


def test_a_game_may_declare_that_it_need_not_end(rulewright, project):
    edit(project / "spec" / "pile" / "rules.py", "1 <= stones", "0 <= stones")
    shutil.rmtree(project / "model")
    refused = rulewright("prove", "pile", "--jobs", 1, cwd=project)
    assert (refused.returncode, "may_not_end=True" in refused.stdout) == (1, True)

    edit(project / "spec" / "pile" / "__init__.py", "language=2", "language=2, may_not_end=True")
    result = rulewright("verify", "--json", "--jobs", 1, cwd=project)
    (game,) = json.loads(result.stdout)["games"]
    (ends,) = (each for each in game["theorems"] if each["name"] == "game-ends")
    assert (result.returncode, ends["verdict"], ends["waived"]) == (0, "refuted", True)
    assert rulewright("explore", "pile", cwd=project).returncode == 0


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["fresh-fisch"], "Did you mean 'fresh-fish'"),
        (["--param", "player=2"], "Did you mean 'players'"),
        (["--param", "track=1"], "from 2 to 9"),
        (["--reading", "bonuss=added"], "Did you mean 'bonus'"),
        (["--reading", "bonus=insted"], "Did you mean 'instead'"),
    ],
)
def test_bad_usage_is_refused_before_any_work(rulewright, tmp_path, args, message):
    result = rulewright("verify", *args)
    assert result.returncode == 2
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_an_installed_wheel_verifies_its_games_in_an_empty_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    scripts = tmp_path / "env" / "bin"
    subprocess.run(
        [scripts / "pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt", ROOT], check=True
    )
    (tmp_path / "empty").mkdir()
    subprocess.run([scripts / "rulewright", "verify"], cwd=tmp_path / "empty", check=True)
    assert len(list((tmp_path / "empty").glob("rulebooks/*/index.html"))) == 2
