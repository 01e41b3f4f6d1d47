"""Follows pages of the manual as a reader would, and compares what the commands print.

A `console` block holds commands after `$ `, lines to type after `> `, and output, in which `...` stands for
anything. A `diff` block is an edit of the file in its first line. A `python` block that begins with a file's name,
as a comment, is added to that file.
"""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAMS = {
    "rulewright": [sys.executable, "-m", "rulewright"],
    "pytest": [sys.executable, "-m", "pytest"],
    "python": [sys.executable],
}


class Reader:
    def __init__(self, folder):
        self.folder, self.status, self.commands = folder, 0, 0

    def console(self, text):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            printed = self.run(shlex.split(command), "".join(re.findall(r"^> (.*\n)", shown, re.M)))
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown, printed, flags), f"$ {command}\n{printed}"

    def run(self, words, typed):
        match words:
            case ["cd", name]:
                self.folder /= name
                return ""
            case ["echo", "$?"]:
                return f"{self.status}\n"
        command = [*PROGRAMS[words[0]], *(sys.executable if each == "python" else each for each in words[1:])]
        done = subprocess.run(command, input=typed, cwd=self.folder, capture_output=True, encoding="utf-8")
        self.status, self.commands = done.returncode, self.commands + 1
        return done.stdout + done.stderr

    def diff(self, text):
        heading, *lines = text.splitlines(keepends=True)
        file = self.folder / heading.removeprefix("--- ").strip()
        content = file.read_text(encoding="utf-8")
        for hunk in "".join(lines).split("@@\n"):
            old, new = (
                "".join(line[1:] or "\n" for line in hunk.splitlines(keepends=True) if line[0] != other)
                for other in "+-"
            )
            assert content.count(old) == 1, old
            content = content.replace(old, new)
        file.write_text(content, encoding="utf-8")

    def python(self, text):
        heading, code = text.split("\n", 1)
        with (self.folder / heading.removeprefix("# ")).open("a", encoding="utf-8") as file:
            file.write(f"\n\n{code}")


@pytest.mark.parametrize(
    "page",
    ["tutorial", "playing", "exploring", "finding", pytest.param("adding-a-ruling", marks=pytest.mark.slow)],
)
def test_the_page_is_true(page, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for part in ("spec", "proofs", "model"):
        shutil.copytree(ROOT / "examples" / part, tmp_path / "examples" / part)
    reader = Reader(tmp_path)
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    for kind, block in re.findall(r"^```(console|diff|python)\n(.*?)^```", text, re.M | re.S):
        getattr(reader, kind)(block)
    assert reader.commands > 0
