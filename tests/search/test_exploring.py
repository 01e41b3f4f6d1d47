from pathlib import Path

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.replay import replay
from rulewright.frontend.load import load_spec
from rulewright.search.exploring import Exploration
from rulewright.semantics.setup import Setup
from rulewright.support.errors import RulewrightError

CLIMB = """
class Player(Index):
    count = 1
class Table(State):
    height: Annotated[int, Between(0, {top})]
now = Table.now()
after = Table.after()
@opening("Start")
def start() -> None:
    "Start at the bottom."
@action("Climb")
def climb(by: Player, steps: int) -> None:
    "Climb."
    require(1 <= steps <= {most})
    require({guard})
    after.height = {height}
@outcome("End")
def winners() -> set[Player] | None:
    "Reach the top."
    return set(Player) if now.height >= 10 else None
"""
SOUND = {"top": 10, "most": 2, "guard": "steps <= 10 - now.height", "height": "now.height + steps"}


@pytest.fixture
def explored(toy):
    def explore(proofs=None, limit=1000, **changes):
        exploration = Exploration(rules_for(Setup(toy(CLIMB.format(**SOUND | changes), proofs))), limit)
        list(exploration.search())
        games, counterexamples = exploration.survey()
        for record in counterexamples.values():
            assert replay(exploration.rules, record).objection is None
        return exploration, games, counterexamples

    return explore


def steps(record):
    return [move["args"]["steps"] for move in record.moves]


def test_games_are_counted_without_being_played(explored):
    exploration, games, counterexamples = explored()
    # The ways to climb ten stairs, one or two at a time, are a Fibonacci number.
    assert (len(exploration.states), games, counterexamples) == (11, {frozenset([0]): 89}, {})


def test_tic_tac_toe_has_its_known_numbers():
    spec = load_spec(Path(__file__).parents[2] / "examples", "tic-tac-toe")
    exploration = Exploration(rules_for(Setup(spec)), 5478)
    list(exploration.search())
    assert len(exploration.states) == 5478
    assert exploration.survey().games == {
        frozenset([0]): 131_184,
        frozenset([1]): 77_904,
        frozenset(): 46_080,
    }


def test_a_broken_range_comes_with_a_shortest_game(explored):
    _, _, counterexamples = explored(guard="True")
    assert list(counterexamples) == ["range-of-height"]
    assert sorted(steps(counterexamples["range-of-height"])) == [1, 2, 2, 2, 2, 2]


def test_a_broken_transition_ends_with_its_move(explored):
    proofs = """
    from spec.toy.rules import after, now
    @transition()
    def nobody_skips_three() -> bool:
        return not now.height < 3 < after.height
    """
    assert steps(explored(proofs)[2]["nobody-skips-three"]) == [2, 2]


def test_a_stuck_game_is_a_finding_and_no_game(explored):
    _, games, counterexamples = explored(guard="steps <= 10 - now.height and now.height != 4")
    assert steps(counterexamples["no-dead-end"]) == [2, 2]
    assert games.total() == 89 - 5 * 13


@pytest.mark.parametrize(
    ("height", "loop", "length"),
    [("now.height", 0, 1), ("2 if now.height == 6 else now.height + steps", 1, 4)],
)
def test_a_circle_is_shown_as_a_loop(explored, height, loop, length):
    _, games, counterexamples = explored(height=height, guard="steps == 2")
    record = counterexamples["game-ends"]
    assert (games, record.loop, len(record.moves)) == (None, loop, length)


@pytest.mark.parametrize("height", ["now.height + steps", "10"])
def test_the_limit_stops_a_vast_range(explored, height):
    exploration, games, _ = explored(limit=50, most=10**15, top=None, guard="True", height=height)
    assert (exploration.is_complete, games) == (False, None)
    assert len(exploration.states) <= 50


def test_an_unbounded_argument_is_refused_by_name(medici):
    with pytest.raises(RulewrightError, match="'amount' of name_price has no upper limit"):
        Exploration(rules_for(Setup(medici)), 10)
