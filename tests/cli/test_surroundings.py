"""What has been found reaches the user, whatever happens to the terminal or the disk."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rulewright.cli.app import app
from rulewright.prove.induction import Induction

FALSE_CLAIM = '''

@invariant()
def never_three() -> bool:
    """Three stones never remain."""
    return now.pile != 3
'''


@pytest.fixture
def refutable(project, monkeypatch):
    with (project / "proofs" / "pile" / "theorems.py").open("a", encoding="utf-8") as file:
        file.write(FALSE_CLAIM)
    monkeypatch.chdir(project)
    return project


@pytest.mark.parametrize("command", ["prove", "verify"])
def test_ctrl_c_keeps_the_refutations_so_far(refutable, monkeypatch, command):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Induction, "prove", interrupt)
    result = CliRunner().invoke(app, [command, "pile", "--jobs=1", "--json"])
    report = json.loads(result.stdout)
    theorems = report.get("games", [report])[0]["theorems"]
    assert (result.exit_code, report["interrupted"]) == (130, True)
    assert [(each["name"], each["verdict"]) for each in theorems] == [("never-three", "refuted")]


@pytest.mark.parametrize(
    ("command", "status", "finding"),
    [("explore", 1, "never-three fails"), ("verify", 1, "never-three is refuted"), ("rulings", 0, "Witness")],
)
def test_a_folder_that_cannot_be_written_loses_no_report(rulewright, refutable, command, status, finding):
    # A file in the way stops root too, which a folder's permissions do not.
    for name in (".rulewright", "proofs/pile/witnesses"):
        (refutable / name).touch()
    result = rulewright(command, "pile", cwd=refutable)
    assert (result.returncode, finding in result.stdout) == (status, True)


def test_a_file_in_the_rulebook_s_way_loses_no_report(rulewright, refutable):
    (refutable / "rulebooks/pile").mkdir(parents=True)
    (refutable / "rulebooks/pile/index.html").touch()
    result = rulewright("verify", cwd=refutable)
    assert (result.returncode, "never-three is refuted" in result.stdout) == (2, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_no_finding():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "rulewright", "schemas", "--json"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "error: [Errno 28] No space left on device\n")


def test_ctrl_c_in_a_finaliser_is_not_lost():
    script = (
        "import time\nfrom rulewright.cli.terminal import well_behaved\n"
        "class Lock:\n def __del__(self): raise KeyboardInterrupt\n"
        "with well_behaved():\n Lock()\n time.sleep(60)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "")


def test_any_name_works_in_an_ascii_locale(rulewright, refutable):
    folder = refutable / "proofs" / "pile"
    claims = "from rulewright.spec import invariant\nfrom spec.pile.rules import now\n" + FALSE_CLAIM
    (folder / "größe.py").write_text(claims.replace("never_three", "得点"), encoding="utf-8")
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = rulewright("prove", "pile", "--theorem", "得点", cwd=refutable, env=env)
    assert (result.returncode, result.stderr) == (1, "")
    assert result.stdout.isascii()
    assert (refutable / ".rulewright" / "counterexamples" / "pile.得点.json").exists()
