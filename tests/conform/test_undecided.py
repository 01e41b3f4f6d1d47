"""Games that show too little give no verdict."""

import json
import sys
from dataclasses import replace

import pytest

from rulewright.conform.check import check
from rulewright.conform.judging.discrepancies import Script
from rulewright.conform.options import Options
from rulewright.conform.planning import plans
from rulewright.conform.protocol.engine import spec_engine
from rulewright.conform.tester import Tester
from rulewright.ir.spec import GAME_ENDS
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup
from tests.conform.nim import Nim

COUNTING = '''
class Player(Index):
    count = 2

class Table(State):
    steps: int

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """Begin with 0."""
    after.steps = 0

@action("Counting")
def step(by: Player) -> None:
    """Count on."""
    require(by == Player(now.steps))
    after.steps = now.steps + 1

@outcome("The end")
def winners() -> set[Player] | None:
    """It ends."""
    return set(Player) if now.steps == -1 else None
'''


def recorded(spec, *counts):
    moves = [Move(index % 2, "take", (count,)) for index, count in enumerate(counts)]
    return [Script({"heap": 3}, Setup(spec).readings, 0, moves)]


class Modest(Nim):
    def observe(self):
        return {name: value for name, value in super().observe().items() if name != "winners" or not value}


def test_winners_that_are_left_out_at_every_end_decide_nothing(run):
    report = run(Modest, games=5)
    assert (report.verdict, report.reason) == (
        "undecided",
        "winners was reported, but never at the end of a game",
    )
    assert "the rule winners shows only in observables that were not compared" in "".join(
        report.coverage.unreached
    )


def test_the_report_counts_what_was_left_out_at_times(run, nim):
    class Sparing(Nim):
        def observe(self):
            hidden = {"taken": any(self.taken), "winners": self.turn == 1}
            return {name: value for name, value in super().observe().items() if not hidden.get(name)}

    report = run(Sparing, records=recorded(nim, 1, 2) + recorded(nim, 1, 1, 1))
    assert (report.verdict, report.to_json()["left_out"]) == ("conforms", {"taken": 5, "winners": 1})
    assert "taken (5 of 7 times), winners (1 of 2 times)" in "".join(report.extent())
    assert "taken" not in report.tally.compared_in_play


def test_the_report_counts_the_records_that_are_unsupported(run, nim):
    def small(params):
        if params["heap"] > 3:
            raise NotImplementedError
        return Nim(params)

    large = [replace(recorded(nim, count)[0], params={"heap": 9}) for count in (1, 2)]
    assert run(small, records=recorded(nim, 1) + large).to_json()["unplayed_records"] == 2


def test_records_need_a_move_but_no_end(run, nim):
    assert run(Modest, records=recorded(nim, 1)).verdict == "conforms"
    assert run(Modest, records=recorded(nim, 1, 2)).verdict == "undecided"
    report = run(Nim, records=recorded(nim))
    assert (report.reason, report.boards) == ("no move was played", 0)
    assert "which moves are accepted" not in "".join(report.extent())


def test_without_an_end_nothing_is_decided_unless_the_game_may_not_end(toy):
    endless = toy(COUNTING)
    for spec, reason in ((endless, "no game came to its end"), (replace(endless, waived=(GAME_ENDS,)), None)):
        for report in (Tester(spec, spec_engine(spec, {}), Options(games=1)).run(), check(spec, count=1)):
            assert (report.reason, bool(report.note)) == (reason, reason is None)


def test_a_long_game_is_played_to_its_end(toy):
    report = check(toy(COUNTING.replace("== -1", f"== {plans.LONGEST_GAME + 200}")), count=9)
    assert (report.reason, report.finished) == (None, 2)


@pytest.mark.parametrize("name", ["check", "test", pytest.param("verify", marks=pytest.mark.slow)])
def test_the_commands_exit_with_3_if_no_game_ends(rulewright, toy, name):
    game = ["toy", "--project", toy(COUNTING).root]
    serve = [sys.executable, "-m", "rulewright", "serve", *game]
    options = {"check": ["--scenarios", 1], "test": ["--games", 1, "--", *serve]}.get(name, [])
    done = rulewright(name, *game, "--jobs", 1, "--json", *options)
    report = json.loads(done.stdout)
    report = report["games"][0]["check"] if name == "verify" else report
    assert (done.returncode, report["reason"]) == (3, "no game came to its end")
