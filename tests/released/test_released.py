"""What was written for a release, or by it, keeps working. README.md says what is stored."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from rulewright.support.publishing import InTheWay
from tests.released import fingerprints, surface
from tests.released.surface import run

ROOT = Path(__file__).parents[2]
RELEASES = sorted(Path(__file__).parent.glob("v*"))


def stored(release, part):
    return json.loads((release / "surface.json").read_bytes())[part].items()


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def copy(release, tmp_path, monkeypatch):
    """The current folder is a copy of the release's."""
    monkeypatch.chdir(folder := shutil.copytree(release, tmp_path / "project"))
    return folder


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in folder.glob("[!.]*")}


def test_every_flag_is_still_taken_and_no_new_one_is_needed(release):
    today = surface.flags()
    for command, flags in stored(release, "flags"):
        assert {each.removesuffix(", needed") for each in flags} <= {
            each.removesuffix(", needed") for each in today[command]
        }, command
        assert {each for each in today[command] if each.endswith(", needed")} <= set(flags), command


def test_every_call_of_a_public_name_still_fits(release):
    today = surface.signatures()
    for name, parameters in stored(release, "signatures"):
        # What was needed may have been given a default since.
        now = [each if each in parameters else each.partition("=")[0] for each in today[name]]
        positional = [each for each in parameters if not each.startswith("*")]
        assert now[: len(positional)] == positional, name
        assert set(parameters) <= set(now), name
        assert all("=" in each for each in today[name] if each not in parameters), name


@pytest.mark.usefixtures("copy")
@pytest.mark.parametrize(
    ("release", "command", "keys"),
    [
        pytest.param(each, *entry, id=f"{each.name} {entry[0]}")
        for each in RELEASES
        for entry in stored(each, "keys")
    ],
)
def test_a_command_still_gives_its_status_and_every_key(command, keys):
    today = surface.keys(command)

    def has(start):
        return any(each.startswith(start) for each in today)

    # A null says nothing of the type, so it is stored as a place alone, which any type extends.
    missing = [key for key in keys if not has(key)]
    # A list of plain values, such as the branches never reached, may be empty today.
    assert [key for key in missing if "[]: " not in key or has(key.partition(": ")[0])] == []


def test_every_record_still_holds(copy):
    folders = ("records", "vectors", "proofs/pile/witnesses", "spec/pile/examples")
    files = [path.relative_to(copy).as_posix() for each in folders for path in (copy / each).glob("*.json")]
    status, output = run(f"replay --json {' '.join(files)}")
    assert (status, len(json.loads(output)["records"])) == (0, len(files))


@pytest.mark.usefixtures("copy")
def test_the_verdicts_are_the_same():
    theorems = json.loads(run("prove pile --json --jobs 1")[1])["theorems"]
    assert {each["name"]: each["verdict"] for each in theorems} == {
        "stones-conserved": "proved",
        "never-three": "refuted",
        "no-dead-end": "proved",
        "game-ends": "proved",
    }


def test_the_known_failures_are_still_known_and_accepting_keeps_them(copy):
    text = (copy / "known.json").read_text()
    for flag in ("", "--accept"):
        status, output = run(
            f"test pile --json --games 30 --jobs 1 --known known.json {flag} -- PYTHON adapter.py"
        )
        assert (status, [each["known"] for each in json.loads(output)["findings"]]) == (0, [True, True])
    assert (copy / "known.json").read_text() == text


def test_serve_gives_the_same_replies(copy, rulewright):
    done = rulewright("serve", "pile", cwd=copy, input=(copy / "requests.jsonl").read_text())
    replies = (copy / "replies.jsonl").read_text().splitlines()
    for now, then in zip(map(json.loads, done.stdout.splitlines()), map(json.loads, replies), strict=True):
        assert then.keys() <= now.keys()
        # The words of a refusal are free.
        assert all(now[key] == then[key] for key in then.keys() - {"illegal", "unsupported"})


def test_the_example_and_the_translation_are_in_the_book_even_after_an_update(copy):
    for _ in ("as stored", "updated"):
        run("book pile --lang de --out book")
        page = (copy / "book/rules.html").read_text("utf-8")
        for text in ("Nobody may take more than 3.", "On your turn, take 1 to 3 stones"):
            assert f"Übersetzt: {text}" in page
        run("book pile --lang de --update-translation")


#: Each gives other files than those that are stored, if need be after a change to the rules.
REWRITES = [
    ("vectors", "vectors pile --param stones=5 --jobs 1 --out FOLDER", ""),
    ("schemas", "schemas --out FOLDER", ""),
    ("queries", "prove pile --theorem stones-conserved --jobs 1 --export FOLDER", "MOST: Final = 2"),
]


@pytest.mark.parametrize(("folder", "command", "change"), REWRITES)
def test_what_it_wrote_gives_way(copy, folder, command, change):
    rules = copy / "spec/pile/rules.py"
    rules.write_text(rules.read_text().replace("MOST: Final = 3", change or "MOST: Final = 3"))
    before = contents(copy / folder)
    for each in (folder, "fresh"):
        run(command.replace("FOLDER", each))
    stays = {} if folder == "vectors" else before
    assert before != contents(copy / folder) == stays | contents(copy / "fresh")


@pytest.mark.parametrize(
    ("file", "old", "new", "command"),
    [
        ("vectors/001-*", '"pile": 3', '"pile": 4', "vectors pile --param stones=3 --jobs 1 --out vectors"),
        (
            "vectors/002-*",
            "A vector that covers",
            "Ours:",
            "vectors pile --param stones=5 --jobs 1 --out vectors",
        ),
        ("schemas/move*", "integer", "number", "schemas pile --out schemas"),
        (
            "queries/stones*take*",
            "(check-sat)",
            "(check-sat)\n(get-model)",
            "prove pile --jobs 1 --export queries",
        ),
        ("proofs/pile/witnesses/*", "The reading", "Our reading", "rulings pile --jobs 1"),
    ],
)
def test_what_it_wrote_stays_once_it_is_edited(copy, file, old, new, command):
    (path,) = copy.glob(file)
    assert old in path.read_text()
    path.write_text(mine := path.read_text().replace(old, new))
    with suppress(InTheWay):
        run(command)
    assert path.read_text() == mine


def test_its_witness_gives_way_once_it_is_stale(copy):
    rules, folder = copy / "spec/pile/rules.py", copy / "proofs/pile/witnesses"
    rules.write_text(rules.read_text().replace("MOST: Final = 3", "MOST: Final = 1"))
    before = contents(folder)
    assert run("rulings pile --jobs 1")[0] == 0
    assert contents(folder) != before


@pytest.mark.parametrize("file", sorted((fingerprints.PROJECT / "records").iterdir()), ids=lambda it: it.stem)
def test_a_spec_in_language_1_means_what_it_meant(file):
    record = json.loads(file.read_bytes())
    assert fingerprints.digest(record["game"], record["moves"]) == record["note"]
    if (ROOT / "spec" / file.stem.replace("-", "_")).is_dir():  # It has been rewritten in language 2.
        assert fingerprints.digest(record["game"], record["moves"], ROOT) == record["note"]
