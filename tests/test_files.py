import os
from pathlib import Path

import pytest

from rulewright.support.errors import RulewrightError
from rulewright.support.files import check_writable, read_text, write_file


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


@pytest.mark.parametrize("name", [".", "file/inside", "loop", "x" * 300])
def test_a_path_that_cannot_be_written_is_known_beforehand(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / "loop").symlink_to("loop")
    for attempt in (check_writable, lambda path: write_file(path, "")):
        with pytest.raises(RulewrightError, match="cannot write"):
            attempt(tmp_path / name)


def test_checking_a_path_leaves_no_trace(tmp_path):
    check_writable(tmp_path / "new folder" / "report.xml")
    assert list(tmp_path.iterdir()) == []


def test_a_link_is_written_through_and_the_file_keeps_its_permissions(tmp_path):
    link, file = tmp_path / "link", tmp_path / "file"
    link.symlink_to("file")
    write_file(link, "old")
    file.chmod(0o640)
    write_file(link, "new")
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (True, "new", 0o640)


def test_standard_output_keeps_what_was_printed_even_if_it_is_a_file(capfd):
    os.write(1, b"report, ")
    check_writable(Path("/dev/stdout"))
    write_file(Path("/dev/stdout"), "and more")
    assert capfd.readouterr().out == "report, and more"


def test_a_name_that_the_system_cannot_encode_is_a_clear_error(tmp_path):
    with pytest.raises(RulewrightError, match=r"cannot write .* has no '.ud800'"):
        write_file(tmp_path / "\ud800.json", "")
