import json
from pathlib import Path
from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.frontend.load import load_spec
from rulewright.pictures import as_svg, as_text
from rulewright.projects.lookup import games_in
from rulewright.search.exploring import Exploration
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.setup import Setup, broken_by
from rulewright.semantics.traces import Trace

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = {"hex": {"rows": 4}, "nine-mens-morris": {"turn_limit": 60}, "catan": {"goal": 4}}
CLASSICS = ["hex", "nine-mens-morris", "tic-tac-toe", "ultimate-tic-tac-toe"]


@pytest.mark.parametrize("game", games_in(EXAMPLES))
def test_a_game_ends_keeps_its_invariants_and_is_drawn_under_each_reading(game):
    spec = load_spec(EXAMPLES, game)
    others = [
        {id: each}
        for id, ruling in spec.rulings.items()
        for each in ruling.readings
        if each != ruling.default
    ]
    for readings in [{}, *others]:
        rules, broken = rules_for(Setup(spec, SMALL.get(game), readings)), broken_by(spec, readings)
        states = rollout(Trace(rules), UNIFORM, Random(0), cap=5000).states[1:]
        assert all(
            rules.holds(each, state) for each in spec.invariants if each.id not in broken for state in states
        )
        assert rules.winners(states[-1]) is not None or "game-ends" in broken
        assert as_text(rules, states[-1]) != as_text(rules, rules.opening())
        assert as_svg(rules, states[-1]) != as_svg(rules, rules.opening())


@pytest.mark.parametrize("method", ["mirror", "change-colours"])
@pytest.mark.parametrize(("rows", "columns"), [(1, 3), (3, 1), (2, 2), (2, 3)])
def test_hex_is_never_drawn_on_a_small_board(rows, columns, method):
    setup = Setup(load_spec(EXAMPLES, "hex"), {"rows": rows, "columns": columns}, {"swap-method": method})
    exploration = Exploration(rules_for(setup), 10_000)
    list(exploration.search())
    games, counterexamples = exploration.survey()
    assert ({len(winners) for winners in games}, counterexamples) == ({1}, {})


@pytest.mark.slow
@pytest.mark.parametrize("game", ["azul", "catan", "love-letter"])
def test_a_modern_game_agrees_with_its_engine(rulewright, game):
    report = json.loads(rulewright("check", game, "--project", EXAMPLES, "--json").stdout)
    assert (report["findings"], report["moves"] > 5000) == ([], True)


@pytest.mark.slow
@pytest.mark.parametrize("game", CLASSICS)
def test_verify_proves_all_but_the_hex_theorem(rulewright, game):
    (result,) = json.loads(rulewright("verify", game, "--project", EXAMPLES, "--json").stdout)["games"]
    unproved = {each["name"]: each["verdict"] for each in result["theorems"] if each["verdict"] != "proved"}
    assert unproved == ({"no-dead-end": "undecided"} if game == "hex" else {})
    assert result["check"]["findings"] == []
    assert result["book"]["path"]


@pytest.mark.slow
def test_the_hex_theorem_is_proved_on_a_given_board(rulewright):
    done = rulewright("prove", "hex", "--project", EXAMPLES, "--param", "rows=3", "--param", "columns=3")
    assert done.returncode == 0, done.stdout
