from random import Random

import pytest

from rulewright.conform.judging.discrepancies import Script
from rulewright.conform.options import Options
from rulewright.conform.planning.near_misses import ways_to_fail
from rulewright.conform.planning.oracle import oracle_for
from rulewright.conform.protocol.engine import spec_engine
from rulewright.conform.tester import Tester
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import Move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

#: Of 400,000 moves in a state, each planted mistake allows one or two.
LOCK = '''
class Player(Index):
    count = 2

class Wheel(Index):
    count = 100

class Table(State):
    turns: int

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """Lock it."""
    after.turns = 0

def fits(second: Wheel, first: Wheel) -> bool:
    return (first == Wheel(7) and second == Wheel(now.turns)) or (
        first == Wheel(40) and second == Wheel(61) and now.turns != 3
    )

@action("Turning")
def turn(by: Player, first: Wheel, second: Wheel, force: int) -> None:
    """Turn the wheels."""
    require(by == Player(now.turns))
    require(fits(second, first))
    require(0 <= force and force <= 36)
    require(force % 4 == 0)
    require(now.turns != 5 or first != Wheel(7))
    after.turns = now.turns + 1

@outcome("The end")
def winners() -> set[Player] | None:
    """It opens."""
    return set(Player) if now.turns == 8 else None
'''


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("now.turns != 5 or first != Wheel(7)", "now.turns >= 0"),
        (" and now.turns != 3", ""),
        ("force <= 36", "force <= 46"),
    ],
)
def test_a_guard_is_probed_however_few_moves_break_it_alone(toy, old, new):
    lax = spec_engine(toy(LOCK.replace(old, new)), {}, lists_moves=False)
    (finding,) = Tester(toy(LOCK), lax, Options(games=3)).run().findings
    assert "an illegal move is allowed" in finding.headline


@pytest.mark.parametrize("game", ["medici", "fresh_fish"])
def test_what_is_listed_breaks_one_guard_alone(request, game):
    oracle, random, found = oracle_for(Setup(request.getfixturevalue(game))), Random(0), []
    for state in rollout(Trace(oracle.rules), UNIFORM, random, 40).states[1:]:
        moves = (oracle.near_misses.find(way, state, random) for way in ways_to_fail(oracle.spec))
        found += (oracle.lone_flaw(state, move.example()) for move in moves if move)
    assert len(found) > 40
    assert None not in found


def test_a_move_with_more_than_one_thing_wrong_says_nothing_of_a_guard(nim):
    def unreached(*moves):
        script = Script({"heap": 7}, Setup(nim).readings, 0, moves)
        return "".join(Tester(nim, spec_engine(nim, {}), Options(records=[script])).run().coverage.unreached)

    assert "`count >= 1` was never false" in unreached(Move(1, "take", (0,)))
    assert "`count >= 1` was never false" not in unreached(Move(0, "take", (0,)))
