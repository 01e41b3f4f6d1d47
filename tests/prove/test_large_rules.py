"""Rules that are too much for one query: formulas left unknown, and moves taken step by step."""

import pytest

from rulewright.prove import prove
from rulewright.prove.boards import TooLarge

RULES = """
class Player(Index):
    count = 2
class Table(State):
    moves: int
    left: int
    right: int
now = Table.now()
after = Table.after()

@opening("Start")
def set_up() -> None:
    "Nothing has happened."

@outcome("End")
def winners() -> set[Player] | None:
    "It ends with the third move."
    return set() if now.moves >= 3 else None

def large() -> int:
    return sum(int(now.left % (each + 2) == 1) for each in range(200))

def shift(amount: int) -> None:
    after.left = now.left + amount
    after.right = now.right - amount

def spill() -> None:
    after.left = now.left + 1

def mend() -> None:
    after.right = now.right - 1

def spill_and_shift() -> None:
    then(spill())
    then(shift(2))

@action("Acting")
def act(by: Player) -> None:
    "Something happens."
    after.moves = now.moves + 1
    {lines}
"""
PROOFS = """
from spec.toy.rules import now
@invariant()
def it() -> bool:
    "The claim."
    return {claim}
"""
BALANCE = "now.left + now.right == 0"


@pytest.fixture
def judge(toy, solver_alone):
    def verdict(lines, claim=BALANCE):
        (found,) = prove(
            toy(RULES.format(lines=lines), PROOFS.format(claim=claim)), only=["it"], search=False
        )
        return found

    return verdict


@pytest.fixture
def too_large(monkeypatch):
    def overflow(*args):
        raise TooLarge("it is too large")

    monkeypatch.setattr("rulewright.prove.encoder.Encoder._fold", overflow)


@pytest.mark.usefixtures("too_large")
def test_a_claim_is_proved_without_the_formula_that_it_does_not_need(judge):
    assert judge("amount = large(); shift(amount)").outcome == "proved"


@pytest.mark.usefixtures("too_large")
def test_a_claim_that_needs_the_formula_names_it(judge):
    verdict = judge("amount = large(); shift(amount)", "now.left >= 0")
    assert verdict.outcome == "undecided"
    assert "rules.py:23 was left unknown here: it is too large." in verdict.reason


def test_a_formula_that_was_left_out_is_written_out_when_it_is_needed(judge, monkeypatch):
    monkeypatch.setattr("rulewright.prove.abridging._MOST_WORK", 100)
    assert judge("amount = large(); shift(amount)", "now.left >= 0").outcome == "proved"


@pytest.mark.usefixtures("no_whole_moves")
@pytest.mark.parametrize(
    ("lines", "outcome"),
    [
        ("then(shift(1)); then(shift(now.left))", "proved"),
        ("then(spill()); then(mend()); then(shift(1))", "proved"),
        ("spill(); then(mend()); then(shift(1))", "proved"),
        ("spill(); then(shift(1))", "undecided"),
        ("then(spill()); then(shift(1))", "undecided"),
        ("then(shift(1)); then(spill())", "undecided"),
        ("then(spill_and_shift()); then(shift(1))", "undecided"),
    ],
)
def test_step_by_step_proves_only_what_the_whole_move_keeps(judge, lines, outcome):
    assert judge(lines).outcome == outcome
