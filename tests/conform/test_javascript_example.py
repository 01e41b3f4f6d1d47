"""A real server's ways: it shuffles its own pile, plays forced moves itself, and lists no legal moves."""

import shutil
from pathlib import Path

import pytest

from rulewright.conform.options import Options
from rulewright.conform.protocol.process import Process
from rulewright.conform.tester import Tester

EXAMPLE = Path(__file__).parents[2] / "examples" / "javascript"

pytestmark = pytest.mark.skipif(shutil.which("node") is None, reason="needs Node")


@pytest.fixture
def tested(fresh_fish, tmp_path):
    def test(*edits, games):
        for file in EXAMPLE.glob("*.mjs"):
            text = file.read_text()
            for old, new in edits:
                text = text.replace(old, new)
            (tmp_path / file.name).write_text(text)
        engine = Process(["node", str(tmp_path / "adapter.mjs")], 10)
        return Tester(fresh_fish, engine, Options({"size": 5}, games=games)).run()

    return test


def test_it_conforms(tested):
    report = tested(games=30)
    assert (report.verdict, report.never_reported) == ("conforms", ["own_bid", "legal"])
    assert report.tally.finished >= 28  # A game may be played just as far as a near miss.


def test_a_bug_and_a_reading_are_told_apart_and_the_bug_is_shrunk(tested):
    report = tested(("shops.size <= 2", "shops.size <= 1"), (": Infinity,", ": 0,"), games=30)
    (finding,) = report.findings
    assert (finding.rule, report.readings) == ("put-up-a-business", {"unbuilt-business": "scores-nothing"})
    assert len(finding.record.moves) < 25


def test_a_pile_that_ignores_the_seed_is_not_taken_for_wavering(tested):
    report = tested(("seeded(seed),", "Math.random,"), ("buyer.coins -= price", "buyer.coins -= 1"), games=8)
    assert report.findings
    assert all(each.rule != "protocol" for each in report.findings)
