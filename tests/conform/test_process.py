import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from rulewright import RulewrightError
from rulewright.conform.options import Options
from rulewright.conform.protocol.process import Process
from rulewright.conform.tester import Tester


@pytest.fixture
def tested(nim, program):
    return lambda *quirk, timeout=10: Tester(nim, Process(program(*quirk), timeout), Options(games=8)).run()


def running(pid_file):
    """Those of the processes that are still alive after a moment. A zombie only waits to be noticed."""
    alive = pid_file.read_text().split()
    assert alive
    for _ in range(100):
        states = {
            pid: subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout for pid in alive
        }
        if not (alive := [pid for pid, state in states.items() if state.strip()[:1] not in (b"", b"Z")]):
            break
        time.sleep(0.05)
    return alive


@pytest.mark.parametrize("quirk", ["windows", "chatters"])
def test_crlf_a_byte_order_mark_floats_and_a_busy_standard_error_do_no_harm(tested, quirk):
    assert tested(quirk).verdict == "conforms"


@pytest.mark.parametrize(
    ("quirk", "words"),
    [
        ("banner", 'it wrote "Nim 1.0 is ready": not valid JSON'),
        ("dies", "it exited with status 1"),
        ("damages", "when another game is started after this one, it crashed with signal 6"),
        ("truncates", "it ends too early"),
        ("lists", "a reply must be a JSON object"),
        ("repeats", "more than one reply"),
        ("floods-stdout", "longer than the limit of 4,000,000 bytes"),
        ("leaks", "answers differently on a second try"),
    ],
)
def test_a_fault_is_a_finding_that_says_so(tested, quirk, words):
    report = tested(quirk)
    assert {each.rule for each in report.findings} == {"protocol"}
    assert words in report.findings[0].message


def test_a_crash_comes_with_the_moves_and_the_end_of_standard_error(tested):
    (finding,) = tested("dies").findings
    assert "out of stones" in finding.log
    assert len(finding.record.moves) == 2


@pytest.mark.parametrize("quirk", ["hangs", "floods-stderr"])
def test_a_hang_is_a_finding_and_leaves_no_process(tested, quirk, tmp_path):
    findings = tested(quirk, tmp_path / "pids", timeout=1).findings
    assert "no reply within 1 s" in findings[0].message
    assert len(findings[0].log) <= 2000
    assert not running(tmp_path / "pids")


def test_a_command_that_cannot_start_is_bad_input(tmp_path):
    with pytest.raises(RulewrightError, match=r"cannot start .*nothing: No such file"):
        Process([str(tmp_path / "nothing")], 1).ask({})


def test_a_command_in_one_quoted_word_gets_a_hint():
    with pytest.raises(RulewrightError, match="no quotes round the whole"):
        Process(["node adapter.mjs"], 1).ask({})


def test_a_crash_is_seen_though_its_child_holds_the_pipe_and_leaves_no_process(tested, tmp_path):
    (finding,) = tested("dies", tmp_path / "pids").findings
    assert "it exited with status 1" in finding.message
    assert not running(tmp_path / "pids")


def test_a_system_without_process_groups_will_do(tested, tmp_path, monkeypatch):
    for name in ("killpg", "getsid", "set_blocking"):
        monkeypatch.delattr(os, name)
    assert tested("", tmp_path / "pids").verdict == "conforms"
    assert not running(tmp_path / "pids")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_the_findings_and_leaves_no_process(nim, program, tmp_path, stop):
    pids = tmp_path / "pids"
    # The second process is the one that tries a finding again, so by then there is one.
    script = 'if [ -s "$0" ]; then echo $$ >> "$0"; exec sleep 60; else exec "$@"; fi'
    implementation = ["sh", "-c", script, str(pids), *program("miscounts", pids)]
    options = ["--project", str(nim.root), "--games", "20", "--jobs", "1", "--timeout", "60", "--json"]
    command = [sys.executable, "-m", "rulewright", "test", "toy", *options, "--", *implementation]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as tester:
        while tester.poll() is None and not (pids.exists() and len(pids.read_text().split()) > 2):
            time.sleep(0.05)
        with suppress(ProcessLookupError):
            os.kill(tester.pid, stop)
        report = json.loads(tester.communicate(timeout=30)[0])
    assert (tester.returncode, report["interrupted"]) == (130, True)
    assert (tmp_path / Path(report["findings"][0]["file"])).is_file()
    assert not running(pids)
