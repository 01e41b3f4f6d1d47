import json

import pytest

from rulewright.compiler import rules_for
from rulewright.conform.check import check
from rulewright.conform.planning.scenarios import scenarios
from rulewright.formats.records import Record
from rulewright.formats.replay import replay
from rulewright.frontend.load import load_spec
from rulewright.semantics.setup import Setup
from rulewright.workers.pool import Workers
from tests.conform.nim import SPEC, THEOREMS


def changed(old, new):
    assert SPEC.count(old) == 1
    return SPEC.replace(old, new)


def end_of(spec, record):
    rules = rules_for(Setup(spec, record.params, record.readings))
    game = replay(rules, record)
    assert game.objection is None
    return rules, game.trace.state


@pytest.mark.parametrize("game", ["medici", "fresh_fish"])
def test_the_engines_agree_with_their_specs(request, game):
    report = check(request.getfixturevalue(game), count=3)
    assert (report.findings, report.has_engine) == ([], True)
    assert min(report.finished, report.probes) > 0


@pytest.mark.slow
@pytest.mark.parametrize("game", ["medici", "fresh_fish"])
def test_the_engines_agree_in_a_long_run_that_reaches_every_rule(request, game):
    report = check(request.getfixturevalue(game), seed=1, count=150)
    reached, rules = report.coverage.counts["rules"]
    assert (report.findings, reached) == ([], rules)


def test_a_mistake_planted_in_an_engine_fails_the_command(edited, rulewright, tmp_path):
    root = edited(
        ("model/fresh_fish/pieces.py", "len(self.sites) <= SPARE_MARKERS", "len(self.sites) < SPARE_MARKERS")
    )
    done = rulewright(
        "check", "fresh-fish", "--project", root, "--scenarios", 1, "--param", "players=2", "--json"
    )
    (finding,) = json.loads(done.stdout)["findings"]
    assert (done.returncode, finding["rule"]) == (1, "put-up-a-business")
    assert len(finding["record"]["moves"]) < 20
    assert json.loads((tmp_path / finding["file"]).read_text()) == finding["record"]
    end_of(load_spec(root, "fresh-fish"), Record.from_json(finding["record"]))


def test_a_bare_spec_shows_its_dead_end(toy):
    spec = toy(changed("require(count >= 1)", "require(count >= 2)"))
    report = check(spec, count=2)
    (finding,) = report.findings
    rules, state = end_of(spec, finding.record)
    assert "no-dead-end" in finding.headline
    assert (rules.legal_moves(state), rules.winners(state), report.has_engine) == ([], None, False)


def test_a_bare_spec_shows_its_loop(toy):
    spec = toy(changed("require(count >= 1)", "require(count >= 0)"))
    (finding,) = check(spec, count=2).findings
    end_of(spec, finding.record)
    assert (len(finding.record.moves), finding.record.loop) == (2, 0)


def test_a_bare_spec_shows_a_value_that_leaves_its_range(toy):
    spec = toy(changed("require(count <= now.heap)", "require(count <= 4)"))
    (finding,) = check(spec, count=2).findings
    assert "range-of-heap" in finding.headline
    assert finding.record.moves[-1]["expect"]["heap"] < 0


def test_an_action_and_a_branch_that_are_never_reached_are_named(toy):
    resign = '@action("Resigning")\ndef resign(by: Player) -> None:\n    """Give up."""\n    require(now.heap > 99)\n'
    unreached = "\n".join(check(toy(f"{SPEC}\n{resign}    after.heap = 0\n"), count=2).coverage.unreached)
    assert "the action resign was never played" in unreached
    assert "`now.heap > 99` was never true" in unreached


def test_invariants_and_transitions_are_evaluated_unless_a_reading_breaks_them(toy):
    text = changed("Player(by + 1)", "by if Handful.four else Player(by + 1)").replace("+ count\n", "+ 1\n")
    failed = [
        each.message.split()[0]
        for each in check(toy(text, THEOREMS), {}, {"handful": "four"}, count=1).findings
    ]
    assert sorted(failed) == ["stones-conserved", "turns-alternate"]
    declared = toy(text.replace('four.")', 'four.", breaks=["turns-alternate"])'), THEOREMS)
    (finding,) = check(declared, {}, {"handful": "four"}, count=1).findings
    assert (finding.rule, len(finding.record.moves)) in (("keep", 1), ("take", 1))


def test_the_report_does_not_depend_on_the_number_of_workers(toy):
    spec = toy(changed("require(count >= 1)", "require(count >= 2)"))
    with Workers(2) as workers:
        assert check(spec, count=8, workers=workers).to_json() == check(spec, count=8).to_json()


def test_hypothesis_draws_the_games_of_every_eighth_scenario(nim):
    without, report = check(nim, count=7), check(nim, count=8)
    assert without.drawn_games == 0 < report.to_json()["drawn_games"] == report.games - without.games


@pytest.mark.parametrize("is_guided", [True, False])
def test_a_mistake_in_drawn_games_is_one_finding_which_hypothesis_shrinks(project, monkeypatch, is_guided):
    engine = project / "model/pile/__init__.py"
    engine.write_text(engine.read_text().replace('] += move["args"]["stones"]', '] = move["args"]["stones"]'))
    if not is_guided:
        monkeypatch.setattr("rulewright.conform.check.generate", lambda campaign: [])
    monkeypatch.setattr(
        "rulewright.conform.check.Reducer.reduced", lambda self, discrepancy, telltale: discrepancy
    )
    (finding,) = check(load_spec(project, "pile"), count=8).findings
    assert len(finding.record.moves) == 3
    assert is_guided or [move["args"]["stones"] for move in finding.record.moves] == [1, 1, 1]


def test_scenarios_vary_what_is_not_given(medici):
    drawn = [
        each.setup for each in scenarios(Setup(medici, {"track": 2}), {"track": 2}, {"bonus": "added"}, 20, 0)
    ]
    assert {(each.params["track"], each.readings["bonus"]) for each in drawn} == {(2, "added")}
    assert len({str(each.params["ships"]) for each in drawn}) > 3
    assert len({each.readings["discard"] for each in drawn}) == 2


@pytest.mark.parametrize("seed", range(3))
def test_every_reading_is_played_at_once_and_no_scenario_repeats(fresh_fish, seed):
    drawn = [each.setup for each in scenarios(Setup(fresh_fish), {}, {}, 16, seed)]
    assert (drawn[0], len(set(drawn))) == (Setup(fresh_fish), 16)
    for id, ruling in fresh_fish.rulings.items():
        assert {each.readings[id] for each in drawn[:3]} == set(ruling.readings)


def test_readings_that_too_few_scenarios_leave_out_are_named(nim):
    assert check(nim, {}, {"handful": "two"}, count=1).unplayed_readings == ["last-stone=loses"]
