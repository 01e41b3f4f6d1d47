from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.notation import parse_move, typed_arguments
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import Move, describe_actor, describe_move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

ODD = """
class Player(Index):
    count = 2
class Way(Enum):
    up = "up, and away"
    down = "x=7"
class Table(State):
    n: int
@opening("Start")
def start() -> None:
    "Start."
@action("Go")
def go(by: Player, way: Way, pair: tuple[bool, Player], n: int) -> None:
    "Go."
    require(-3 <= n <= 3)
@outcome("End")
def winners() -> set[Player] | None:
    "Never."
    return None
"""


def test_what_is_printed_can_be_typed(medici, fresh_fish):
    for spec in (medici, fresh_fish):
        rules = rules_for(Setup(spec))
        setup, state = rules.setup, rules.opening()
        for _, move, after, _ in rollout(Trace(rules), UNIFORM, Random(1), 80).turns():
            short = f"{describe_actor(setup, move.by)}: {move.action} {typed_arguments(setup, move)}"
            assert parse_move(rules, state, short) == move
            assert parse_move(rules, state, describe_move(setup, move)) == move
            state = after


@pytest.mark.parametrize(
    "text",
    [
        '1: go "x=7" true,0 -2',
        'player 1:go "x=7" (true, 0) -2',
        '1: go "x=7" n=-2 pair=[true, 0]',
    ],
)
def test_spellings(toy, text):
    rules = rules_for(Setup(toy(ODD)))
    move = parse_move(rules, rules.opening(), text)
    assert move == Move(1, "go", (1, (True, 0), -2))
    assert typed_arguments(rules.setup, move) == '"x=7" true,0 -2'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('go "x=7" true,0 1', "more than one player may do that"),
        ('2: go "x=7" true,0 1', "unknown actor '2'"),
        ("0: og", "Did you mean 'go'"),
        ('0: go "x=7" true,0', "write `go WAY PAIR N`"),
        ('0: go "x=7" true,0 1 1', "write `go WAY PAIR N`"),
        ('0: go "x=7" true,0 n=1 n=2', "write `go WAY PAIR N`"),
        ('0: go "x=7" true,0 m=1', "write `go WAY PAIR N`"),
        ('0: go "x=7" true,0 1.5', "n must be a whole number"),
        ("0: go up true,0 1", "way must be one of"),
    ],
)
def test_mistakes(toy, text, message):
    rules = rules_for(Setup(toy(ODD)))
    with pytest.raises(RulewrightError, match=message):
        parse_move(rules, rules.opening(), text)
