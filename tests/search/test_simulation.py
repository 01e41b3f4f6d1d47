import pytest

from rulewright.compiler import rules_for
from rulewright.formats.replay import replay
from rulewright.search.simulation import Run, Tally, simulate
from rulewright.search.statistics import summary, wilson_interval
from rulewright.semantics.setup import Setup
from rulewright.workers.pool import Workers

COIN = '''
class Player(Index):
    count = 2

class Table(State):
    tosses: int
    is_over: bool

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """Nothing has been tossed."""
    after.tosses = 0

@action("A toss")
def toss(by: Chance, heads: bool) -> None:
    """Heads ends the game."""
    require({guard})
    odds(1 if heads else {tails})
    after.tosses = now.tosses + 1
    after.is_over = heads

@outcome("Winning")
def winners() -> set[Player] | None:
    """Whoever tosses heads wins."""
    return {{Player(now.tosses - 1)}} if now.is_over else None
'''
FEW_TOSSES = '''
from spec.toy.rules import now

@invariant()
def few_tosses() -> bool:
    """There are at most four tosses."""
    return now.tosses <= 4
'''


def report(setup, games, *, seed=0, invariants=True, jobs=1):
    with Workers(jobs) as workers:
        tally = sum(simulate(run := Run(setup, games, seed, invariants), workers), Tally())
    return summary(run, tally) | {"seconds": None}, tally


def test_the_figures_match_those_of_a_game_that_can_be_worked_out(toy):
    found, _ = report(Setup(toy(COIN.format(guard="True", tails=2))), 70_001)
    assert found["games"] == 70_001
    assert found["lengths"] | {"max": 0} == {
        "min": 1,
        "median": 2,
        "mean": pytest.approx(3, abs=0.03),
        "max": 0,
    }
    low, high = found["wins"][0]["alone"]["interval"]
    assert low < 3 / 5 < high < low + 0.01


def test_the_results_depend_on_the_seed_and_not_on_the_workers(medici):
    alone, _ = report(Setup(medici), 70)
    assert alone["findings"] == []
    assert report(Setup(medici), 70, jobs=2)[0] == alone
    assert report(Setup(medici), 70, invariants=False)[0] == alone
    assert report(Setup(medici), 70, seed=1)[0] != alone


def test_a_broken_invariant_comes_with_a_game_that_breaks_it(toy):
    setup = Setup(toy(COIN.format(guard="True", tails=1), FEW_TOSSES))
    _, tally = report(setup, 200)
    rules = rules_for(setup)
    game = replay(rules, tally.findings["few-tosses"])
    assert game.objection is None
    assert [rules.holds(setup.spec.theorems["few-tosses"], state) for state in game.trace.states] == [
        True
    ] * 5 + [False]
    assert not report(setup, 200, invariants=False)[1].findings


def test_a_stuck_game_is_a_finding_and_an_endless_one_is_unfinished(toy):
    stuck, _ = report(Setup(toy(COIN.format(guard="now.tosses < 1", tails=1))), 50)
    assert {ending["kind"] for ending in stuck["endings"]} == {"finished", "stuck"}
    assert [finding["theorem"] for finding in stuck["findings"]] == ["no-dead-end"]
    endless, _ = report(Setup(toy(COIN.format(guard="not heads", tails=1))), 2)
    assert [ending["kind"] for ending in endless["endings"]] == ["unfinished"]
    assert (endless["moves"], endless["wins"], endless["findings"]) == (6000, [], [])


def test_what_a_reading_declares_that_it_breaks_is_no_finding(fresh_fish):
    params = {"players": 2, "centres": {"fish": [0, 0], "fuel": [1, 1], "games": [3, 3], "waste": [4, 4]}}
    found, _ = report(Setup(fresh_fish, params, {"setup-check": "skipped", "cannot-act": "no-rule"}), 300)
    assert "stuck" in {ending["kind"] for ending in found["endings"]}
    assert found["findings"] == []


def test_wilson_intervals():
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
