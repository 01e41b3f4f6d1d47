from pathlib import Path

import pytest

from rulewright.errors import RulewrightError
from rulewright.files import read_text, write_file


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    path = tmp_path / "new folder" / "game.json"
    write_file(path, "old")

    def write_half(draft, data):
        draft.write_text("ne")
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        write_file(path, "new")
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


def test_a_path_that_cannot_be_used_is_a_clear_error(tmp_path):
    write_file(tmp_path / "file", "")
    with pytest.raises(RulewrightError, match="cannot write"):
        write_file(tmp_path / "file" / "inside", "")
    with pytest.raises(RulewrightError, match="cannot read"):
        read_text(tmp_path, limit=10)
