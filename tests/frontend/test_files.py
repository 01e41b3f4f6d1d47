"""A spec means the same however an editor saved it."""

import codecs
import re
import shutil
from pathlib import Path

import pytest

from rulewright.frontend.load import load_spec
from rulewright.ir.source import SpecError
from rulewright.support.errors import RulewrightError

PROJECT = Path(__file__).parent / "liars_dice"
SAVINGS = {
    "a byte order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16, as PowerShell writes": lambda text: (
        codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le")
    ),
    "UTF-16, big end first": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "tabs": lambda text: re.sub(r"(?m)^ +", lambda indent: "\t" * (len(indent[0]) // 4), text).encode(),
    "two spaces": lambda text: re.sub(r"(?m)^( +)\1", r"\1", text).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(PROJECT, tmp_path / "Mes jeux [été] à l'essai")


def meaning(spec):
    functions = {name: (each.text, each.body) for name, each in (spec.definitions | spec.effects).items()}
    guards = {name: [guard.condition for guard in each.guards] for name, each in spec.actions.items()}
    return functions, guards, spec.types, list(spec.theorems)


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_meaning_and_the_lines_survive(root, saving):
    for file in root.rglob("*.py"):
        file.write_bytes(SAVINGS[saving](file.read_text(encoding="utf-8")))
    spec, clean = load_spec(root, "liars-dice"), load_spec(PROJECT, "liars-dice")
    assert meaning(spec) == meaning(clean)
    guard, usual = spec.actions["doubt"].guards[0].span, clean.actions["doubt"].guards[0].span
    assert (guard.line, guard.text) == (usual.line, "require(by == now.turn)")


def test_names_and_prose_may_be_in_any_language(root):
    file = root / "spec/liars_dice/rules.py"
    text = (
        file.read_text(encoding="utf-8").replace("showing", "zählen").replace("Count the dice", "Zähle 骰子")
    )
    file.write_text(text, encoding="utf-8")
    assert load_spec(root, "liars-dice").rules["zählen"].text.startswith("Zähle 骰子")


def test_what_editors_leave_behind_is_passed_over(root):
    for name in ("._rules.py", ".#rules.py", "rules.py~", "rules.py.orig"):
        (root / "spec/liars_dice" / name).write_bytes(b"\0\5\x16\7")
    assert len(load_spec(root, "liars-dice").files) == 3


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("rules copy.py", b"", "rules copy.py: a spec's file is named with letters"),
        ("notes.py", '"""ok"""\n# Würfel'.encode("cp1252"), "notes.py:2: this is not UTF-8"),
        ("notes.py", b"#" * 1_000_001, "notes.py is larger than the limit"),
    ],
    ids=["a copy", "an old encoding", "a huge file"],
)
def test_a_file_that_cannot_be_used_is_named(root, name, data, message):
    (root / "spec/liars_dice" / name).write_bytes(data)
    with pytest.raises(RulewrightError, match=message):
        load_spec(root, "liars-dice")


def test_loading_runs_nothing(root, tmp_path):
    trace = tmp_path / "trace"
    (root / "spec/liars_dice/notes.py").write_text(f"X = open({str(trace)!r}, 'w')\n", encoding="utf-8")
    with pytest.raises(SpecError, match="'open' is not part of the spec language"):
        load_spec(root, "liars-dice")
    assert not trace.exists()
