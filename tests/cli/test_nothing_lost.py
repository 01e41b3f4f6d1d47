"""What the commands do to files that are there already."""

import json
import sys

import pytest

#: An implementation of `pile` that is wrong from its first move on.
WRONG = ["--", sys.executable, "-m", "rulewright", "serve", "pile", "--project", "../wrong"]
BROKEN = ["--", sys.executable, "-S", "-c", "import no_such_engine"]
TEST = ["test", "pile", "--games", 2, "--jobs", 1, "--param", "stones=4"]


@pytest.fixture
def run(rulewright, project):
    return lambda *args, **options: rulewright(*args, cwd=project, **options)


@pytest.fixture
def wrong(rulewright, project):
    rulewright("new", "../wrong", "--from", "pile", cwd=project)
    edit(project / "../wrong/spec/pile/rules.py", "now.taken[by] + stones", "now.taken[by]")


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    return path.read_text()


def test_a_new_suite_replaces_the_old_but_for_what_was_copied_or_edited(run, project):
    def suite(stones):
        done = run("vectors", "pile", "--out", "suite", "--param", f"stones={stones}", "--jobs", 1, "--json")
        return json.loads(done.stdout)

    last = project / "suite" / suite(5)["files"][-1]
    (copy := last.with_name("099-mine.json")).write_text(last.read_text())
    mine = {path: edit(path, '"stones": 5', '"stones": 6') for path in (last, copy)}
    report = suite(1)
    assert report["others"] == [last.name, copy.name]
    assert {each.name for each in last.parent.glob("*.json")} == {*report["files"], *report["others"]}
    assert {path: path.read_text() for path in mine} == mine


@pytest.mark.parametrize(
    "command", [("schemas", "pile", "--out", "out"), ("prove", "pile", "--jobs", 1, "--export", "out")]
)
def test_an_edited_file_is_not_overwritten(run, project, command):
    assert run(*command).returncode == 0
    path = min((project / "out").glob("[!.]*"))
    mine = edit(path, "e", "E")
    done = run(*command)
    assert (done.returncode, f"{path.name} is in the way" in done.stderr, path.read_text()) == (2, True, mine)


@pytest.mark.parametrize(
    "command",
    [
        ("vectors", "pile", "--out", "README.md"),
        ("verify", "--out", "README.md"),
        ("book", "pile", "--out", "README.md/book"),
        ("prove", "pile", "--export", "README.md"),
        (*TEST, "--junit", ".", "--", "./missing"),
        (*TEST, "--known", ".", "--accept", "--", "./missing"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused_before_any_work(run, tmp_path, monkeypatch, command):
    monkeypatch.setenv("RULEWRIGHT_CACHE", str(tmp_path / "cache"))
    done = run(*command)
    assert (done.returncode, done.stdout, done.stderr.startswith("error: cannot write")) == (2, "", True)
    assert not (tmp_path / "cache").exists()


def test_junit_does_not_overwrite_what_the_test_reads(run, project):
    (project / "games").mkdir()
    (project / "games/game.json").write_text(text := '{"format": 1, "game": "pile", "moves": []}')
    (project / "link").symlink_to("games/game.json")
    for options in (("--known", "games/game.json", "--accept"), ("--records", "games")):
        done = run(*TEST, *options, "--junit", "link", *BROKEN)
        assert (done.returncode, options[0] in done.stderr, (project / "link").read_text()) == (2, True, text)


@pytest.mark.usefixtures("wrong")
def test_accepting_drops_only_the_known_failures_that_pass(run, project):
    known, accept = project / "known.json", (*TEST, "--known", "known.json", "--accept")
    known.touch()
    assert run(*accept, *WRONG).returncode == 0
    (failure,) = json.loads(known.read_text())
    mine = failure | {"note": "See our ticket", "ticket": 7}
    known.write_text(text := json.dumps([{"format": 1, "game": "pile", "moves": []}, mine]))
    assert (run(*accept, *BROKEN).returncode, known.read_text()) == (1, text)
    assert (run(*accept, *WRONG).returncode, json.loads(known.read_text())) == (0, [mine])


@pytest.mark.usefixtures("wrong")
def test_an_edited_finding_stays_and_the_new_one_is_saved_beside_it(run, project):
    def saved():
        return project / json.loads(run(*TEST, "--json", *WRONG).stdout)["findings"][0]["file"]

    mine = edit(first := saved(), "wrong", "very wrong")
    assert (saved(), first.read_text()) == (first.with_suffix(".2.json"), mine)
