"""`find` tells the best found from the best possible."""

import json
from random import Random

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.records import Record
from rulewright.formats.replay import replay
from rulewright.frontend.load import load_with_formula
from rulewright.ir.questions import MERIT, Question
from rulewright.ir.source import SpecError
from rulewright.prove.ceilings import prove_a_ceiling
from rulewright.search.answers import Answer, Seeker
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.workers.pool import Workers
from tests.generated import game_text, random_state

RULES = '''
class Player(Index):
    count = 2

class Table(State):
    throws: Annotated[int, Between(0, 12)]
    total: int

now = Table.now()
after = Table.after()

@opening("Start")
def set_up() -> None:
    """Nothing is thrown."""
    after.total = 0

@action("Throwing")
def throw(by: Chance, face: int) -> None:
    """Throw a die."""
    require(1 <= face <= 6)
    after.throws = now.throws + 1
    after.total = now.total + face

@outcome("Winning")
def winners() -> set[Player] | None:
    """All win after twelve throws."""
    return set(Player) if now.throws == 12 else None
'''

PROOFS = """
from spec.toy.rules import now

@helper()
def total_is_limited() -> bool:
    return now.throws <= now.total <= 6 * now.throws
"""


def asked(spec, text, aim="true"):
    return Question.of(*load_with_formula(spec.root, spec.name, text), aim)


def answered(spec, text, aim="true", *, states=1, moves=0, proves=False):
    answer = Answer(asked(spec, text, aim))
    setup = Setup(answer.question.spec)
    seeker = Seeker(answer, rules_for(setup), lambda _: None)
    seeker.explore(states)
    if moves:
        seeker.play(moves, Random(0))
    seeker.confirm()
    if proves:
        prove_a_ceiling(answer, setup, Workers(1), lambda _: None)
    return answer


@pytest.fixture
def dice(toy):
    return toy(RULES, PROOFS)


@pytest.mark.parametrize(
    ("text", "aim", "merit", "length"),
    [
        ("now.total == 13", "true", 0, 3),
        ("now.total", "max", 72, 12),
        ("now.total if now.throws > 4 else None", "min", -5, 5),
        ("after.total - now.total", "max", 6, 1),
        ("afterwards(now.total) > 6 > now.total", "true", 0, 2),
    ],
)
def test_a_small_game_gets_the_exact_answer(dice, text, aim, merit, length):
    answer = answered(dice, text, aim, states=1000)
    assert (answer.merit, len(answer.trace.moves)) == (merit, length)
    assert (answer.is_settled, answer.is_shortest, answer.method) == (True, True, "explored")


def test_a_search_that_stops_early_claims_no_limit(dice):
    answer = answered(dice, "now.total", "max", states=20)
    assert (answer.merit < 72, answer.is_settled, answer.method) == (True, False, None)
    assert not answered(dice, "now.total > 72", states=20).is_settled


def test_guided_play_reaches_what_one_fair_game_in_two_billion_does(dice):
    answer = answered(dice, "now.total == 72 and now.throws == 12", moves=60_000)
    assert ([move.args for move in answer.trace.moves], answer.is_shortest) == ([(6,)] * 12, False)


def test_the_prover_shows_what_is_impossible_and_nothing_else(dice):
    assert answered(dice, "now.total > 72", proves=True).is_settled
    assert not answered(dice, "now.total > 71", proves=True).is_settled
    assert answered(dice, "now.total if now.throws > 12 else None", "max", proves=True).is_settled


def test_a_proved_limit_is_narrowed_down_and_is_no_find(dice, toy):
    answer = answered(dice, "now.total", "max", states=20, proves=True)
    assert (answer.ceiling, answer.method, answer.is_settled) == (72, "proved", False)
    false_helper = toy(RULES, PROOFS.replace("6 *", "5 *"))
    assert answered(false_helper, "now.total", "max", states=20, proves=True).method is None


@pytest.mark.parametrize("seed", range(3))
def test_a_condition_has_the_merit_0_just_where_it_holds(toy, seed):
    spec, random = toy(game_text(seed, formulas=60, actions=0, depth=3)), Random(seed)
    conditions = [
        each for each in spec.observables.values() if str(spec.definitions[each].body.type) == "bool"
    ]
    states = [random_state(Setup(spec), random) for _ in range(5)]
    assert len(conditions) > 10
    for name in conditions:
        rules = Rules(Setup(Question.of(spec, spec.definitions[name].body, "true").spec))
        for state in states:
            assert min(-rules.evaluate(MERIT, state), 1) == (not rules.evaluate(name, state))


@pytest.mark.parametrize(
    ("text", "aim", "message"),
    [
        ("1 < now.totl", "true", r"EXPR:1:5: the state has no 'totl'.*Did you mean 'total'"),
        ("winers() is None", "true", r"EXPR:1:1: unknown name 'winers'.*Did you mean 'winners'"),
        ("now.total >", "true", "EXPR:1:12: this is not an expression"),
        ("", "true", "this is not an expression"),
        ("now.total", "true", "int is not a condition.*--max or --min"),
        ("now.total > 3", "max", "--max takes a number"),
    ],
)
def test_a_mistake_gets_its_column_and_a_hint(dice, text, aim, message):
    with pytest.raises(SpecError, match=f"(?s){message}"):
        asked(dice, text, aim)


def test_the_command_s_statuses_and_record(dice, rulewright):
    def run(*args):
        done = rulewright("find", "toy", *args, "--project", dice.root, "--json", "--jobs", 1)
        return done.returncode, json.loads(done.stdout)

    status, report = run("now.total", "--max")
    assert (status, report["found"], report["value"], report["bound"]) == (0, True, 72, 72)
    assert replay(Rules(Setup(dice)), Record.from_json(report["record"])).objection is None
    little = "--max-states", 1, "--moves", 100
    assert run("now.total > 72", *little)[0] == 1
    status, report = run("now.total > 72", *little, "--no-prove")
    assert (status, report["found"], report["record"], report["impossible"]) == (3, False, None, False)
