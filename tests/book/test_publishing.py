import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulewright.book.publishing import MANIFEST, publish
from rulewright.errors import RulewrightError


def names(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != MANIFEST)


def test_only_its_own_unchanged_files_are_removed(tmp_path):
    (tmp_path / "mine").write_text("mine")
    publish({"book.pdf": b"1"}, tmp_path, group="pdf")
    publish({"kept": b"1", "old": b"1", "edited": b"1"}, tmp_path, group="html")
    (tmp_path / "edited").write_text("my notes")
    publish({"kept": b"2"}, tmp_path, group="html")
    assert names(tmp_path) == ["book.pdf", "edited", "kept", "mine"]
    assert (tmp_path / "kept").read_text() == "2"


def test_a_stranger_s_file_is_not_overwritten_and_nothing_is_written(tmp_path):
    (tmp_path / "index.html").write_text("my site")
    with pytest.raises(RulewrightError, match="is in the way"):
        publish({"rules.html": b"1", "index.html": b"1"}, tmp_path, group="html")
    assert names(tmp_path) == ["index.html"]
    assert (tmp_path / "index.html").read_text() == "my site"


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    publish({"precious": b"1"}, tmp_path, group="html")
    digests = json.loads((tmp_path / MANIFEST).read_text())["html"]["precious"]
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / MANIFEST).write_text(json.dumps({"html": {"../precious": digests}}))
    publish({"index.html": b"1"}, tmp_path / "out", group="html")
    assert (tmp_path / "precious").exists()


def test_two_runs_at_once_both_keep_track_of_their_files(tmp_path):
    def book(group):
        publish({f"{group}.{page}": b"1" for page in range(30)}, tmp_path, group=group)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(book, "abcd"))
    assert sorted(json.loads((tmp_path / MANIFEST).read_text())) == list("abcd")
