import json
from dataclasses import replace
from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.records import read_record
from rulewright.formats.replay import replay
from rulewright.rulings import disputes
from rulewright.rulings.contrast import parts_from, under
from rulewright.rulings.disputes import Inquiry
from rulewright.rulings.frequency import frequencies
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.setup import Setup, other_readings
from rulewright.semantics.traces import Trace


def rules_of(spec, record, **readings):
    return rules_for(Setup(spec, record.params, record.readings | readings))


def assert_is_a_witness(spec, ruling, reading, record):
    assert record.readings == Setup(spec).readings
    assert replay(rules_of(spec, record), record).objection is None
    objection = replay(rules_of(spec, record, **{ruling: reading}), record).objection
    assert objection.index == (len(record.moves) - 1 if record.moves else None)


@pytest.mark.parametrize(("game", "count"), [("fresh_fish", 10), ("medici", 7)])
def test_the_kept_games_are_current_and_show_what_they_should(request, monkeypatch, game, count):
    spec = request.getfixturevalue(game)
    monkeypatch.setattr(disputes, "find", lambda *_, **__: pytest.fail("stale: run `rulewright rulings`"))
    found = list(map(Inquiry(spec).dispute, other_readings(spec)))
    assert len(found) == count
    for each in found:
        assert_is_a_witness(spec, each.ruling, each.reading, each.witness)
        assert tuple(each.failures) == spec.rulings[each.ruling].readings[each.reading].breaks
        for id, record in each.failures.items():
            assert replay(rules_of(spec, record), record).objection is None
            assert (record.loop is not None) == (id == "game-ends")


@pytest.mark.slow
@pytest.mark.parametrize("game", ["fresh_fish", "medici"])
def test_search_finds_every_witness_afresh(request, monkeypatch, tmp_path, game):
    spec = request.getfixturevalue(game)
    monkeypatch.setattr(disputes, "proofs_folder", lambda _: tmp_path)
    for each in map(Inquiry(spec, seed=1).dispute, other_readings(spec)):
        assert_is_a_witness(spec, each.ruling, each.reading, each.witness)
        assert all(each.failures.values())


@pytest.mark.parametrize(("game", "params"), [("fresh_fish", {"players": 3, "size": 5}), ("medici", {})])
def test_the_shortcuts_of_a_contrast_miss_no_difference(request, game, params):
    setup = Setup(request.getfixturevalue(game), params)
    games = [rollout(Trace(rules_for(setup)), UNIFORM, Random(seed)).moves for seed in range(3)]
    for other in other_readings(setup.spec):
        for moves in games:
            mine, theirs = (
                [(rules.observe(each), rules.legal_moves(each)) for each in Trace(rules, moves).states]
                for rules in (rules_for(setup), under(setup, *other))
            )
            first = next(
                (at for at, pair in enumerate(zip(mine, theirs, strict=False)) if pair[0] != pair[1]), None
            )
            parting = parts_from(*other)(Trace(rules_for(setup), moves))
            assert parting is None if first is None else len(parting.moves) in (first, first + 1)


def test_a_stale_witness_is_replaced_but_only_when_asked(race):
    spec = race()
    path = spec.root / "proofs/toy/witnesses/stride.long.json"
    Inquiry(spec).dispute(("stride", "long"))
    assert not path.exists()
    Inquiry(spec, keeps=True).dispute(("stride", "long"))
    changed = replace(race(("3 if Stride.long else 2", "2 if Stride.long else 1")), root=spec.root)
    Inquiry(changed, keeps=True).dispute(("stride", "long"))
    assert_is_a_witness(changed, "stride", "long", read_record(path))


@pytest.mark.parametrize(("length", "is_stale"), [(3, False), (1, True), ("damaged", True)])
def test_a_witness_of_the_user_s_is_left_as_it_is(race, length, is_stale):
    spec = race()
    path = spec.root / "proofs/toy/witnesses/stride.long.json"
    path.parent.mkdir(parents=True)
    step = {"by": 0, "action": "step", "args": {"length": length}}
    path.write_text(text := json.dumps({"format": 1, "game": "toy", "note": "From a match", "moves": [step]}))
    dispute = Inquiry(spec, keeps=True).dispute(("stride", "long"))
    assert_is_a_witness(spec, "stride", "long", dispute.witness)
    assert (path.read_text(), dispute.stale) == (text, [path] * is_stale)


def test_nothing_is_written_into_an_installed_package(race, monkeypatch):
    spec = race()
    monkeypatch.setattr("rulewright.projects.lookup._PACKAGE", spec.root.parent)
    assert Inquiry(spec, keeps=True).dispute(("stride", "long")).witness
    assert not (spec.root / "proofs").exists()


def test_the_command_reports_witnesses_loops_and_frequencies(race, rulewright):
    done = rulewright("rulings", "toy", "--project", race().root, "--json", "--jobs", 1)
    assert done.returncode == 0, done.stderr
    (ruling,) = json.loads(done.stdout)["rulings"]
    short, long, lazy = ruling["readings"]
    assert (ruling["default"], "witness" in short) == ("short", False)
    assert long["witness"]["moves"][-1]["args"] == {"length": 3}
    assert long["frequency"] == {"changed": 100, "games": 100, "play": "search:30"}
    assert lazy["breaks"]["game-ends"]["loop"] == 0


def test_a_reading_that_changes_nothing_is_undecided(race, rulewright):
    spec = race(("(3 if Stride.long else 2)", "(2 if Stride.long else 2)"))
    assert frequencies(Setup(spec))["stride", "long"].changed == 0
    done = rulewright("rulings", "toy", "--project", spec.root, "--jobs", 1)
    assert (done.returncode, "No witness: the search reached its limit." in done.stdout) == (3, True)
