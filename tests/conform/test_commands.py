"""`test`, `serve`, `vectors`, `mutate` and `schemas`, run as a user would."""

import json
import sys
from xml.etree import ElementTree

import pytest

from rulewright.conform.stored import given_records
from rulewright.support.errors import RulewrightError

QUICK = ("--games", 10, "--jobs", 1)


def test_a_finding_is_printed_saved_and_tried_first_the_next_time(command, program, tmp_path):
    done = command("test", *QUICK, "--junit", "report.xml", "--", *program("miscounts"))
    assert done.returncode == 1
    for words in (
        "Keeping (keep): wrong taken",
        "Keep the stones",
        "the rules give 2, but it reports 3",
        "Before the last",
    ):
        assert words in done.stdout
    suite = ElementTree.parse(tmp_path / "report.xml").find("testsuite")
    assert (suite.get("failures"), suite.find("testcase[failure]").get("name")) == ("1", "keep")

    (file,) = (tmp_path / ".rulewright/failures/toy").iterdir()
    for options in (("--games", 1), ("--records", file)):
        report = json.loads(command("test", *options, "--json", "--", *program("miscounts")).stdout)
        assert (report["games"], report["findings"][0]["record"]) == (1, json.loads(file.read_text()))


def test_known_failures_pass_until_they_are_mended(command, program, tmp_path):
    known = (*QUICK, "--known", "known.json")
    assert command("test", *known, "--accept", "--", *program("miscounts")).returncode == 0
    still = command("test", *known, "--seed", 5, "--", *program("miscounts"))
    assert (still.returncode, still.stdout.startswith("Known: Keeping")) == (0, True)
    mended = command("test", *known, "--junit", "report.xml", "--", *program())
    assert "it now passes" in ElementTree.parse(tmp_path / "report.xml").find(".//failure").text
    assert (mended.returncode, mended.stdout.startswith("Known failure 0 now passes")) == (1, True)


def test_a_programs_own_text_cannot_steer_the_terminal_or_break_the_xml(command, program, tmp_path):
    done = command("test", *QUICK, "--junit", "report.xml", "--", *program("dies"))
    assert "out of stones \\x1b[2J" in done.stdout
    assert "out of stones" in ElementTree.parse(tmp_path / "report.xml").find(".//failure").text


def test_exit_statuses_and_the_flags_of_another_reading(command, nim, tmp_path):
    serve = [sys.executable, "-m", "rulewright", "serve", "toy", "--project", nim.root]
    other = command("test", *QUICK, "--junit", "report.xml", "--", *serve, "--reading", "last-stone=loses")
    assert "reads last-stone as loses" in ElementTree.parse(tmp_path / "report.xml").find(".//failure").text
    assert (other.returncode, "--reading last-stone=loses" in other.stdout) == (1, True)
    assert command("test", *QUICK, "--param", "heap=3", "--", *serve, "--param", "heap=4").returncode == 3
    missing = command("test", "--", "./nothing")
    assert (missing.returncode, missing.stderr.startswith("error: cannot start")) == (2, True)


def test_serve_answers_every_request_and_names_the_malformed(command):
    take = {"by": 0, "action": "take", "args": {"count": 3}}
    requests = [
        {"op": "apply", "move": take},
        {"op": "start", "protocol": 1, "game": "toy", "params": {"heap": 99}},
        {"op": "start", "protocol": 1, "game": "toy", "params": {"heap": 4.0}, "seed": 1, "mood": "good"},
        {"op": "apply", "move": take},
        {"op": "apply", "move": take | {"args": {"count": 2}}},
    ]
    done = command("serve", input="".join(f"{json.dumps(each)}\r\n" for each in requests) + "{")
    replies = list(map(json.loads, done.stdout.splitlines()))
    assert [next(iter(each)) for each in replies] == [
        "error",
        "unsupported",
        "state",
        "illegal",
        "state",
        "error",
    ]
    assert replies[4]["legal"] == [{"by": 1, "action": "take", "args": {"count": count}} for count in (1, 2)]
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)


def test_serve_says_when_there_is_no_model(command):
    done = command("serve", "--engine", "model", input="")
    assert (done.returncode, "has no reference engine" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"game": "chess"}, "a game of chess"),
        ({"expect": {"heep": 7}}, "Did you mean 'heap'"),
        ({"expect": {"heap": 1}}, "the record itself is wrong"),
        ({"moves": [{"by": 0, "action": "give"}]}, "move 0: unknown action"),
    ],
)
def test_a_bad_record_is_refused_by_name(nim, tmp_path, record, cause):
    (tmp_path / "bad.json").write_text(json.dumps({"format": 1, "game": "toy", "moves": []} | record))
    with pytest.raises(RulewrightError, match=rf"(?s)bad\.json: .*{cause}"):
        given_records(nim, [tmp_path], {}, {})


def test_vectors_replace_an_earlier_suite_and_nothing_else(command, rulewright, nim, tmp_path):
    (tmp_path / "suite").mkdir()
    mine = {"format": 1, "game": "toy", "moves": []}
    (tmp_path / "suite/001-mine.json").write_text(json.dumps(mine))
    report = json.loads(command("vectors", "--out", "suite", "--jobs", 1, "--json").stdout)
    files = list((tmp_path / "suite").glob("*.json"))
    assert {each.name for each in files} == {*report["files"], "001-mine.json"}
    assert rulewright("replay", "--project", nim.root, *files).returncode == 0


def test_mutate_counts_and_lists_the_survivors(command):
    done = command("mutate", "--games", 30, "--jobs", 1, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["killed"] + len(report["survivors"])) == (0, report["mutants"])
    assert 0 < report["killed_by"]["theorems"] < report["killed_by"]["test"]
    # Between two players, the one before is the one after.
    assert {each["change"] for each in report["survivors"]} == {"- for +"}


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [("check", "--scenarios", 4), ("mutate", "--games", 8)])
def test_a_cluster_gives_the_same_report_as_one_process(command, tmp_path, arguments):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        spread = command(*arguments, "--json", "--cluster", cluster.scheduler_address)
    assert json.loads(spread.stdout) == json.loads(command(*arguments, "--json", "--jobs", 1).stdout)
