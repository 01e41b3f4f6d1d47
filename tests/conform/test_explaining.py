"""Naming the rule that is wrong, and the change of the spec that an engine behaves like."""

import json
from collections import Counter

import pytest

from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import GameEngine, spec_engine
from rulewright.conform.tester import Tester
from tests.conform.nim import SPEC, Nim

KEEPING = "now.taken[player] + count"


@pytest.fixture
def against(toy, nim):
    """Tests an edited spec as a program."""

    def test(*edits, readings=None, **options):
        text = SPEC
        for old, new in edits:
            text = text.replace(old, new)
        engine = spec_engine(toy(text), readings or {}, lists_moves=False)
        return Tester(nim, engine, Options(games=30, **options)).run()

    return test


@pytest.mark.parametrize(
    ("old", "new", "id", "change"),
    [
        (KEEPING, "count", "keep-differs-taken", "no `now.taken[player]`"),
        ("now.heap > 0", "now.heap > 1", "winners-differs-to-move", "1 for 0, in `if now.heap > 0:`"),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_one_mistake_is_one_finding_with_its_change(against, old, new, id, change, seed):
    (finding,) = against((old, new), seed=seed).findings
    assert finding.id == id
    assert change in finding.to_json()["behaves_as"]
    assert "It behaves as if" in finding.describe()


def test_a_mistake_that_no_change_gives_claims_none(against):
    (finding,) = against((KEEPING, f"{KEEPING} + (7 if now.heap == 5 else 0)")).findings
    assert (finding.rule, finding.change) == ("keep", None)


def test_a_parameter_that_does_not_matter_gets_its_default(against):
    (finding,) = against((KEEPING, f"{KEEPING} + (1 if count == 2 else 0)"), seed=3).findings
    assert (finding.record.params, len(finding.record.moves)) == ({"heap": 7}, 1)


def test_a_true_reading_stands_beside_a_bug_in_the_same_value(toy):
    rules = SPEC.replace(KEEPING, "now.taken[player] + (count if LastStone.wins else 2 * count) + 10")
    rules = rules.replace("{Player(now.turn + 1) if LastStone.wins else now.turn}", "{now.turn}")
    rules = rules.replace("Keep the stones that you take.", "{LastStone}")
    engine = spec_engine(toy(rules.replace("+ 10", "+ 11")), {"last-stone": "loses"}, lists_moves=False)
    report = Tester(toy(rules), engine, Options(games=30)).run()
    assert report.readings == {"last-stone": "loses"}
    assert [each.change.change for each in report.findings] == ["11 for 10"]


def test_an_engine_that_lets_nobody_move_is_called_stuck(run):
    class Stuck(Nim):
        def observe(self):
            return super().observe() | ({"to_move": []} if self.heap == 2 else {})

    (finding,) = run(Stuck, games=10).findings
    assert finding.headline.endswith("it is stuck")


def test_a_mistake_is_told_at_once_and_can_end_the_test(nim):
    class Miscounting(Nim):
        def take(self, by, count):
            super().take(by, count)
            self.taken[by] = count

    tester, told = Tester(nim, GameEngine(Miscounting), Options(games=500, stops_at_first=True)), []
    tester.on_sighting = told.append
    report = tester.run()
    assert (len(report.findings), report.tally.games < 20) == (1, True)
    assert [each.split(": ")[0] for each in told] == ["Found a mistake, probably in keep"]


def test_each_number_of_players_has_its_turn(fresh_fish):
    tester, players = (
        Tester(fresh_fish, spec_engine(fresh_fish, {}), Options({"size": 5}, games=1)),
        Counter(),
    )
    for _ in range(40):
        setup = tester._boards.propose()
        tester._boards.note(setup, None)
        players[setup.params["players"]] += 1
    assert len(players) == 4
    assert max(players.values()) - min(players.values()) <= 1


def test_two_versions_of_a_spec_differ_in_short_games(toy, command):
    other = toy(SPEC.replace(KEEPING, "count").replace("def heap()", "def stones()"))
    done = command("diff", "--against", other.root, "--games=20", "--jobs=1", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"]) == (1, "differs")
    assert (report["added"], report["removed"]) == ({"observables": ["heap"]}, {"observables": ["stones"]})
    assert [(each["rule"], len(each["record"]["moves"])) for each in report["findings"]] == [("keep", 3)]


def test_a_spec_does_not_differ_from_itself(nim, command):
    done = command("diff", "--against", nim.root, "--games=5", "--jobs=1")
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "toy: 0 differences in the games played")


def test_a_version_that_is_not_there_is_an_error(command, tmp_path):
    done = command("diff", "--against", tmp_path)
    assert (done.returncode, "toy" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
