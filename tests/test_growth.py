"""Values that grow in play: long numbers work everywhere, and what would fill the machine is refused."""

import json
import sys

import pytest

from rulewright import IllegalMove, RulewrightError, start
from rulewright.compiler import rules_for
from rulewright.conform.mutation.scoring import mutant_results
from rulewright.prove import prove
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup

GAME = """
class Player(Index):
    count = 1
class Hundred(Index):
    count = 100
class Table(State):
    moves: int
    x: int
    bag: Multiset[Player]
    {variable}
now = Table.now()
after = Table.after()
@opening("Start")
def start() -> None:
    "Ten, and two items."
    after.x = 10
    after.bag = Multiset([Player(0), Player(0)])
def squared(x: int) -> int:
    return x * x
@action("Go")
def go(by: Player, n: int) -> None:
    "Something grows."
    require(0 <= n <= 0)
    {effect}
    after.moves = now.moves + 1
@outcome("End")
def winners() -> set[Player] | None:
    "It ends."
    return {{Player(0)}} if now.moves >= {moves} else None
@observable
def x() -> int:
    "The number."
    return now.x
"""
SHORT = """
from spec.toy.rules import now
@invariant()
def short() -> bool:
    "No game has 13 moves."
    return now.moves < 13
"""
SQUARE = "after.x = squared(now.x)"
SQUARED_OFTEN = "squared(" * 40 + "3" + ")" * 40


def game(effect, moves=40, variable=""):
    return GAME.format(effect=effect, moves=moves, variable=variable)


@pytest.mark.parametrize("engine", [Rules, rules_for])
@pytest.mark.parametrize(
    ("effect", "moves", "message"),
    [
        (SQUARE, 16, r"100,000 digits\n +return x \* x"),
        ("after.x = now.x * -now.x", 16, "100,000 digits"),
        ("after.bag = now.bag + now.bag", 18, r"1,000,000 items\n +after.bag = now.bag \+ now.bag"),
        ("after.bag = Multiset(b for a in now.bag for b in now.bag)", 4, "1,000,000 items"),
    ],
)
def test_the_move_that_passes_a_limit_is_refused_with_the_place(toy, engine, effect, moves, message):
    rules, move = engine(Setup(toy(game(effect)))), Move(0, "go", (0,))
    state = rules.opening()
    for _ in range(moves):
        state = rules.apply(state, move)
    with pytest.raises(RulewrightError, match=rf"rules\.py:\d+:\d+: .*{message}"):
        rules.apply(state, move)


def test_the_prover_refuses_a_vast_number_that_play_never_meets(toy):
    text = game(f"after.x = {SQUARED_OFTEN} if now.x < 0 else 1")
    with pytest.raises(RulewrightError, match="100,000 digits"):
        prove(toy(text, SHORT.replace("now.moves < 13", "now.x >= 0")), search=False)


def test_the_prover_leaves_a_vast_variable_undecided(toy):
    text = game("pass", 1, "sets: dict[Hundred, dict[Hundred, set[tuple[Hundred, Hundred]]]]")
    (verdict,) = prove(toy(text), only=["no-dead-end"], search=False)
    assert verdict.outcome == "undecided"
    assert "'sets' (rules.py:12) would take 100,000,000 unknowns" in verdict.reason


def test_a_mutant_that_passes_a_limit_is_noticed(toy):
    # Nothing shows the bag, so only the limit can tell that a mutant doubles it.
    spec = toy(game("after.bag = now.bag + now.bag if now.x < 0 else now.bag", 25))
    tried = [each for each in mutant_results(spec, {}, {}, games=1) if "now.x < 0" in each.mutant.span.text]
    assert any("test" in each.noticed_by for each in tried)


def test_commands_and_their_workers_write_and_read_long_numbers(toy, rulewright, tmp_path):
    project = "--project", toy(game(SQUARE, 13), SHORT).root
    proving = rulewright("prove", "toy", "--jobs", 2, *project)
    assert (proving.returncode, "Traceback" in proving.stderr) == (1, False)
    (record,) = tmp_path.rglob("toy.short.json")
    assert json.loads(record.read_text(), parse_int=str)["moves"][-1]["expect"]["x"] == "1" + "0" * 2**13
    assert rulewright("replay", record, *project).returncode == 0
    vectors = rulewright("vectors", "toy", "--out", "vectors", "--jobs", 2, *project)
    assert (vectors.returncode, vectors.stderr) == (0, "")


def test_a_program_gets_long_numbers_and_keeps_its_own_limit(toy, rulewright_test):
    root, limit = toy(game(SQUARE, 13)).root, sys.get_int_max_str_digits()
    with pytest.raises(IllegalMove):
        start("toy", project=root).apply({"by": 0, "action": "go", "args": {"n": 10**5000}})
    rulewright_test("toy", lambda _: start("toy", project=root), project=root, games=1)
    assert sys.get_int_max_str_digits() == limit
