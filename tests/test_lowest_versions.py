"""The lower bounds in pyproject.toml are true."""

import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
def test_the_quick_tests_and_the_manual_work_with_the_lowest_versions(tmp_path):
    bounds = re.findall(r'"([\w-]+)>=([\d.]+)[",]', (ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert {"hypothesis", "sphinx", "z3-solver"} <= dict(bounds).keys()
    lowest = tmp_path / "lowest.txt"
    lowest.write_text("".join(f"{name}=={version}\n" for name, version in bounds), encoding="utf-8")
    venv.create(tmp_path / "venv", with_pip=True)
    python = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    for command in (
        ["pip", "install", "--quiet", "--constraint", lowest, "--editable", ".[test,docs]"],
        ["pytest", "--quiet", "--numprocesses=auto", "--basetemp", tmp_path / "tests"],
        ["sphinx", "--quiet", "--fail-on-warning", "docs", tmp_path / "manual"],
    ):
        subprocess.run([python, "-m", *command], cwd=ROOT, check=True)
