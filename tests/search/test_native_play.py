"""Native code must play the very games that the interpreter does, and find the very states."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from rulewright.compiler import machine, memory, rules_for
from rulewright.frontend.load import load_spec
from rulewright.search import simulation
from rulewright.search.exploring import Exploration
from rulewright.search.native.exploring import NativeGraph
from rulewright.search.policies import UNIFORM, random_policy
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import CHANCE
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup, Start
from rulewright.semantics.traces import Trace
from rulewright.workers.pool import Workers
from tests.generated import any_setup, game_text, game_with_claims, random_state, seeds

DRAWS = 2000
GROWING = '''
class Player(Index):
    count = 2

class Table(State):
    turn: Player
    x: int
    moves: int
    sign: Annotated[int, Between(0, 5)]

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """It starts."""
    after.x = 1_000_000_000_000

@outcome("Winning")
def winners() -> set[Player] | None:
    """The number decides."""
    return {Player(now.x)} if now.moves >= 6 else None

@action("Growing")
def grow(by: Player, more: int) -> None:
    """It grows."""
    require(by == now.turn)
    require(0 <= more <= 1)
    after.x = now.x * 30000 + more
    after.sign = now.sign + more * 2
    after.moves = now.moves + 1

@action("Shrinking")
def shrink(by: Player) -> None:
    """It shrinks."""
    require(by == now.turn)
    after.x = now.x // 1000003
    after.turn = Player(by + 1)
    after.moves = now.moves + 1
'''


def compare_games(setup, random, cap, games=3):
    slow, fast, hints = Rules(setup), rules_for(setup), []
    for game in range(games):
        policy, seed = random_policy(setup.spec, random) if game else UNIFORM, random.random()
        expected, got = (
            rollout(
                Trace(rules),
                policy,
                Random(seed),
                cap,
                hints=hints,
                traces=game == 1,
            )
            for rules in (slow, fast)
        )
        assert (got.moves, got.points) == (expected.moves, expected.points)
        assert list(map(fast.values, got.states)) == expected.states
        hints = [each for each in expected.moves if random.random() < 0.9]


def tally_of(setup, games):
    tally = sum(
        simulation.simulate(simulation.Run(setup, games, 0, invariants=True), Workers(1)), simulation.Tally()
    )
    simulation._simulation.cache_clear()
    return replace(tally, seconds=0)


def compare_tallies(monkeypatch, setup, games):
    native = tally_of(setup, games)
    monkeypatch.setattr(simulation, "tuned_rules", Rules)
    assert native == tally_of(setup, games)
    return native


def explored(rules, limit, depth=None):
    exploration = Exploration(rules, limit, depth)
    list(exploration.search())
    graph = exploration.states
    found = list(map(rules.values, graph)), graph.successors, graph.ends, graph.is_full, graph.is_cut
    return (*found, exploration.survey()), graph


@pytest.mark.parametrize("seed", seeds(8, 300))
def test_generated_games(toy, seed):
    random = Random(seed)
    setup = any_setup(toy(game_text(seed, formulas=0, actions=4)), random)
    for _ in range(2):
        start = Start(random_state(setup, random), None)
        compare_games(Setup(setup.spec, setup.params, setup.readings, start), random, cap=12)


@pytest.mark.usefixtures("all_native")
@pytest.mark.parametrize(("game", "params"), [("medici", {}), ("fresh_fish", {"players": 3, "size": 5})])
def test_played_games(request, game, params):
    compare_games(Setup(request.getfixturevalue(game), params), Random(0), cap=80, games=5)


SWAPS = """
class Good(Index):
    count = 5
@action("Swapping")
def swap(by: Player, give: Multiset[Good], get: set[Good], coins: int) -> None:
    "It is often impossible, and seldom met by luck."
    require(give <= Multiset({Good(0): 2, Good(1): 1, Good(4): 3}))
    require(1 <= len(get) <= 3 and 0 <= coins <= 2)
    require(len(give) == len(get) + coins and sum(give) + sum(get) == now.x % 31)
    after.moves = now.moves + 1
    after.x = now.x // 3
"""


@pytest.mark.usefixtures("all_native")
def test_a_family_with_few_moves_or_none(toy):
    rules = GROWING.replace("now.x * 30000", "now.x * 2") + SWAPS
    compare_games(Setup(toy(rules)), Random(0), cap=6, games=8)


@pytest.mark.parametrize("seed", seeds(4, 200))
def test_generated_tallies_and_graphs(toy, monkeypatch, seed):
    setup = any_setup(toy(*game_with_claims(seed)), Random(seed))
    for limit, depth in ((300, None), (7, None), (300, 1)):
        assert explored(rules_for(setup), limit, depth)[0] == explored(Rules(setup), limit, depth)[0]
    compare_tallies(monkeypatch, Setup(replace(setup.spec, move_cap=10), setup.params, setup.readings), 12)


def test_play_goes_on_in_the_interpreter_when_a_number_outgrows_a_word(toy, monkeypatch):
    setup = Setup(toy(GROWING))
    compare_games(setup, Random(0), cap=10, games=20)
    (states, *rest), _ = explored(rules_for(setup), 10_000)
    assert (states, *rest) == explored(Rules(setup), 10_000)[0]
    assert max(x for _, x, *_ in states) > 2**100
    endings = compare_tallies(monkeypatch, setup, 200).endings
    assert {each.kind for each in endings} == {"finished", "broke-an-invariant"}


def test_the_states_of_a_small_game_are_found_natively(toy):
    assert isinstance(explored(rules_for(Setup(toy(GROWING.replace("30000", "3")))), 10_000)[1], NativeGraph)


def test_a_call_that_runs_out_of_fuel_is_left_to_python(edited, monkeypatch):
    monkeypatch.setattr(memory, "FULL_TANK", 500)
    monkeypatch.setattr(machine, "_latest", [])
    compare_games(Setup(load_spec(edited(), "fresh-fish"), {"players": 2, "size": 5}), Random(0), cap=30)


def exact_odds(rules, state):
    legal = rules.legal_moves(state)
    actions, odds = {move.action for move in legal}, Counter()
    for action in actions:
        moves = [move for move in legal if move.action == action]
        if moves[0].by == CHANCE:
            weights = {each: max(rules.odds(state, each), 0) for move in moves for each in move.spelt_out()}
        else:
            groups = [list(move.spelt_out()) for move in moves]
            weights = {each: 1 / len(group) for group in groups for each in group}
        total = sum(weights.values())
        odds.update({move: weight / total / len(actions) for move, weight in weights.items() if weight})
    return odds


@pytest.mark.parametrize(("game", "params"), [("medici", {}), ("fresh_fish", {"players": 3, "size": 5})])
def test_uniform_play_has_the_odds_that_simulate_states(request, game, params):
    rules = rules_for(Setup(request.getfixturevalue(game), params))
    played = rollout(Trace(rules), UNIFORM, Random(0), 20)
    for length, state in enumerate(played.states):
        expected = exact_odds(Rules(rules.setup), rules.values(state))
        drawn = Counter(
            rollout(played.prefix(length), UNIFORM, Random(it), length + 1).moves[-1] for it in range(DRAWS)
        )
        assert set(drawn) <= set(expected)
        for move, odds in expected.items():
            assert abs(drawn[move] - odds * DRAWS) <= 5 * (odds * DRAWS) ** 0.5 + 2, move
