import pytest

from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import spec_engine
from rulewright.conform.tester import Tester
from tests.conform.nim import Nim


class Misere(Nim):
    last_wins = False


class Greedy(Misere):
    most = 4


def test_another_reading_is_no_bug(run):
    report = run(Misere)
    assert (report.verdict, report.findings) == ("other-readings", [])
    assert report.flags == "--reading last-stone=loses"


def test_several_readings_are_found_and_their_flags_accept_the_engine(run):
    readings = run(Greedy).readings
    assert readings == {"last-stone": "loses", "handful": "four"}
    assert run(Greedy, readings=readings).verdict == "conforms"


def test_the_default_is_another_reading_to_someone_who_asked_otherwise(run):
    assert run(Nim, readings={"handful": "three"}).readings == {"handful": "two"}


def test_a_bug_beside_another_reading_differs_and_is_judged_by_that_reading(run):
    class Both(Misere):
        def observe(self):
            return super().observe() | ({"taken": [0, 0]} if self.heap == 1 else {})

    report = run(Both)
    (finding,) = report.findings
    assert (report.verdict, report.readings) == ("differs", {"last-stone": "loses"})
    assert (finding.rule, finding.record.readings["last-stone"]) == ("keep", "loses")


@pytest.mark.parametrize("odd", [0, 1])
def test_following_a_reading_only_at_times_is_a_bug(run, odd):
    class Fickle(Nim):
        last_wins = property(lambda self: sum(self.taken) % 2 == odd)

    report = run(Fickle)
    assert (report.verdict, report.readings) == ("differs", {})
    assert [each.rule for each in report.findings] == ["winners"]


@pytest.mark.parametrize(
    ("game", "slip", "readings"),
    [
        (Nim, lambda seen: {"winners": [1 - seen["winners"][0]]}, {}),
        (Misere, lambda seen: {"taken": [0, 0]}, {"last-stone": "loses"}),
    ],
)
def test_a_wrong_answer_that_is_not_repeated_outlasts_a_change_of_readings(run, game, slip, readings):
    slips = [slip]

    class SlipsOnce(game):
        def observe(self):
            seen = super().observe()
            return seen | (slips.pop()(seen) if slips and not self.heap else {})

    report = run(SlipsOnce, games=10)
    assert (report.verdict, report.readings, len(report.findings)) == ("differs", readings, 1)


def test_a_ruling_that_no_game_settles_is_undetermined(run):
    class Three(Nim):
        most = 3

    report = run(Three, params={"heap": 3}, ignore=["winners"])
    assert report.undetermined == {"last-stone": ["wins", "loses"], "handful": ["three", "four"]}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["medici", "fresh_fish"])
def test_every_other_reading_of_a_real_game_is_named_alone_and_all_together(request, game):
    spec = request.getfixturevalue(game)
    others = [{id: each} for id, it in spec.rulings.items() for each in it.readings if each != it.default]
    together = {id: reading for each in others for id, reading in each.items()}
    for readings in others:
        report = Tester(spec, spec_engine(spec, readings, lists_moves=False), Options(games=120)).run()
        assert (report.verdict, report.readings) == ("other-readings", readings)
    report = Tester(spec, spec_engine(spec, together, lists_moves=False), Options(games=120)).run()
    assert report.verdict == "other-readings"
    # One reading can keep another from ever mattering.
    assert all(together[id] in report.undetermined.get(id, [report.readings.get(id)]) for id in together)
