import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulewright.support import publishing
from rulewright.support.files import cache_folder, write_file
from rulewright.support.publishing import MANIFEST, InTheWay, Outlet


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != MANIFEST}


@pytest.fixture
def outlet(tmp_path):
    return Outlet(tmp_path / "out", "html")


def test_only_its_own_unchanged_files_are_removed(outlet):
    write_file(outlet.folder / "mine", "mine")
    Outlet(outlet.folder, "pdf").replace({"book.pdf": "1"})
    outlet.replace({"kept": "1", "old": "1", "edited": "1"})
    write_file(outlet.folder / "edited", "my notes")
    write_file(outlet.folder / "copy", "1")
    outlet.replace({"kept": "2"})
    assert contents(outlet.folder) == {
        "book.pdf": "1",
        "copy": "1",
        "edited": "my notes",
        "kept": "2",
        "mine": "mine",
    }


def test_adding_removes_nothing(outlet):
    outlet.add({"a": "1", "b": "1"})
    outlet.add({"a": "2"})
    outlet.add({"b": "3"})
    assert contents(outlet.folder) == {"a": "2", "b": "3"}


@pytest.mark.parametrize("write", [Outlet.add, Outlet.replace])
def test_nothing_is_written_if_a_file_is_the_user_s_or_another_group_s(outlet, write):
    outlet.add({"edited": "1"})
    Outlet(outlet.folder, "pdf").add({"other": "1"})
    for name in ("edited", "mine"):
        write_file(outlet.folder / name, "mine")
    with pytest.raises(InTheWay, match=r"mine is in the way.* edited, other\."):
        write(outlet, dict.fromkeys(["new", "mine", "edited", "other"], "2"))
    assert contents(outlet.folder) == {"edited": "mine", "mine": "mine", "other": "1"}


def test_other_line_ends_are_no_edit(outlet):
    outlet.add({"a": "1\n"})
    write_file(outlet.folder / "a", "1\r\n")
    outlet.add({"a": "2"})
    assert contents(outlet.folder) == {"a": "2"}


def test_a_file_is_taken_by_its_looks_only_without_a_digest_and_a_copy_is_kept(tmp_path):
    outlet = Outlet(tmp_path, "suite", lambda path: path.read_text().startswith("vector"))
    write_file(tmp_path / "unlisted", "vector 0")
    outlet.replace({"a": "vector 1"})
    assert contents(tmp_path) == {"a": "vector 1"}
    assert [each.read_text() for each in cache_folder().glob("replaced/*-unlisted")] == ["vector 0"]
    for name in ("a", "copy"):
        write_file(tmp_path / name, "vector, edited")
    outlet.replace({"b": "vector 2"})
    assert contents(tmp_path) == {"a": "vector, edited", "copy": "vector, edited", "b": "vector 2"}


def test_links_are_written_through_and_never_removed(outlet, tmp_path):
    outlet.folder.mkdir()
    (outlet.folder / "link").symlink_to(tmp_path / "target")
    for files in ({"link": "1"}, {"link": "2"}, {"other": "3"}):
        outlet.replace(files)
    assert ((outlet.folder / "link").is_symlink(), (tmp_path / "target").read_text()) == (True, "2")


def test_a_pipe_in_the_folder_is_written_to_and_never_read(outlet):
    outlet.folder.mkdir()
    os.mkfifo(pipe := outlet.folder / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text)
        outlet.replace({"pipe": "1"})
    outlet.replace({"other": "2"})
    assert (received.result(), pipe.is_fifo()) == ("1", True)


def test_a_manifest_cannot_reach_outside_its_folder(outlet, tmp_path):
    Outlet(tmp_path, "html").add({"precious": "1"})
    digests = json.loads((tmp_path / MANIFEST).read_text())["html"]["precious"]
    write_file(outlet.folder / MANIFEST, json.dumps({"html": {"../precious": digests}}))
    outlet.replace({"index.html": "1"})
    assert (tmp_path / "precious").exists()


def test_the_run_after_an_interrupted_one_clears_up(outlet, monkeypatch):
    def write_all_but_one(path, content):
        if path.name == "last":
            raise KeyboardInterrupt
        write_file(path, content)

    outlet.replace({"a": "1", "old": "1"})
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "write_file", write_all_but_one)
        with pytest.raises(KeyboardInterrupt):
            outlet.replace({"last": "2", "a": "2", "b": "2"})
    outlet.replace({"a": "3"})
    assert contents(outlet.folder) == {"a": "3"}


def test_runs_at_once_leave_one_whole_set_of_each_group(tmp_path):
    def run(name):
        Outlet(tmp_path, name[0]).replace({f"{name}.{page}": name for page in range(30)})

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(run, ["a1", "a2", "a3", "b1", "b2", "b3"]))
    left = sorted(contents(tmp_path).values())
    assert (left, left[0][0], left[-1][0]) == ([left[0]] * 30 + [left[-1]] * 30, "a", "b")
