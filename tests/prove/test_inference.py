"""Plain claims, with no helpers: what the prover finds for itself, and what it must not."""

import json
import subprocess
import sys

import pytest

from rulewright.compiler import rules_for
from rulewright.formats.replay import replay
from rulewright.frontend.load import load_spec
from rulewright.prove import prove
from rulewright.prove.checking import Checker
from rulewright.prove.solvers import Answer, Solver
from rulewright.prove.tasks import MOST_PATIENCE, Result

RULES = '''
PLAYERS: Annotated[int, Between(2, 3)] = parameter(2)
"""The number of players."""
GOAL: Annotated[int, Between(1, 1000000)] = parameter(4)
"""The points that end the game."""

class Player(Index):
    count = PLAYERS

class Card(Enum):
    red = auto()
    green = auto()

class Phase(Enum):
    drawing = auto()
    playing = auto()

class Table(State):
    phase: Phase
    turn: Player
    deck: Multiset[Card]
    drawn: Card | None
    points: dict[Player, int]
    pairs: int

now = Table.now()
after = Table.after()

@opening("Start")
def set_up() -> None:
    """Two cards of each colour."""
    after.deck = Multiset({Card.red: 2, Card.green: 2})

@action("Drawing")
def draw(by: Chance, card: Card) -> None:
    """Draw a card."""
    require(now.phase == Phase.drawing)
    require(card in now.deck)
    after.deck = now.deck - Multiset([card])
    after.drawn = card
    after.phase = Phase.playing

@action("Playing")
def play(by: Player) -> None:
    """Put it back, and score."""
    require(now.phase == Phase.playing and by == now.turn)
    if (card := now.drawn) is not None:
        after.deck = now.deck + Multiset([card])
    after.drawn = None
    after.points[by] = now.points[by] + 1
    after.pairs = now.pairs + 2
    after.turn = Player(by + 1)
    after.phase = Phase.drawing

@outcome("Winning")
def winners() -> set[Player] | None:
    """Whoever reaches the goal wins."""
    return {player for player in Player if now.points[player] >= GOAL} or None
'''

CLAIMS = {
    "cards-conserved": "all(now.deck.count(card) + int(now.drawn == card) == 2 for card in Card)",
    "never-three": "len(now.deck) >= 3",
    "never-odd": "now.pairs != 7",
    "pairs-match": "now.pairs <= 2 * sum(now.points.values())",
}


def proofs(claims, options=""):
    text = "from spec.toy.rules import Card, Player, now\n"
    for id, claim in claims.items():
        text += (
            f'@invariant({options})\ndef {id.replace("-", "_")}() -> bool:\n    """."""\n    return {claim}\n'
        )
    return text


def verdicts(spec, *args, **options):
    return {each.theorem.id: each for each in prove(spec, *args, **options)}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_CACHE", str(tmp_path / "cache"))


def test_helpers_and_a_ranking_are_inferred_for_all_parameters(toy):
    spec = toy(RULES, proofs(CLAIMS, "uses=[]"))
    found = verdicts(spec)
    assert {(each.outcome, each.method, each.reason) for each in found.values()} == {
        ("proved", "induction", "")
    }
    assert {each.scope for each in found.values()} == {
        "games of any length; players 2 to 3, goal 1 to 1000000"
    }
    assert [found[id].theorem.is_inferred for id in found["cards-conserved"].uses] == [True]
    assert [found[id].inferred for id in found["never-odd"].uses] == ["now.pairs % 2 == 0"]
    assert "GOAL" in found["game-ends"].inferred
    assert verdicts(spec) == found, "from the cache"


def test_without_them_these_claims_are_not_inductive(toy):
    found = verdicts(toy(RULES, proofs(CLAIMS, "uses=[]")), search=False)
    assert {id for id, each in found.items() if each.outcome == "proved"} == {"pairs-match"}


def test_a_claim_that_play_bears_out_but_is_false_is_not_proved(toy):
    # Every game that is played has a small goal, so there is no end of plausible helpers for it.
    rules = RULES.replace("Between(1, 1000000)", "Between(1, None)")
    verdict = verdicts(toy(rules, proofs({"few": "now.pairs < 5000"})), only=["few"], effort=0.2)["few"]
    assert verdict.outcome == "undecided"
    lines = verdict.reason.splitlines()
    assert lines[0].startswith("not inductive across `play`")
    assert any(each.startswith("Tried: up to 40,000 moves") for each in lines)
    assert any(each.startswith("It holds in every state of the usual game") for each in lines)
    assert lines[-1].startswith("Next: ")


def test_a_claim_that_fails_for_rare_parameters_is_refuted_with_those_that_the_solver_finds(toy):
    spec = toy(RULES, proofs({"lucky": "GOAL != 31337"}).replace("import Card", "import GOAL, Card"))
    verdict = verdicts(spec, only=["lucky"])["lucky"]
    assert (verdict.outcome, verdict.counterexamples[0].params["goal"]) == ("refuted", 31337)


def test_two_claims_are_not_derived_from_each_other(toy):
    claims = {"a": "now.pairs < 5000000", "b": "now.pairs < 5000000"}
    rules = RULES.replace("Between(1, 1000000)", "Between(1, None)")
    found = verdicts(toy(rules, proofs(claims)), search=False)
    assert found["a"].outcome == found["b"].outcome == "undecided"


def test_a_claim_that_is_hard_across_a_move_may_follow_from_others(toy, monkeypatch):
    check = Checker.check

    def gives_up(checker, obligations, *args, **options):
        obligations = list(obligations)
        if any("after" in it.states and "sum" in it.goals[0].span.text for it in obligations):
            return Result("limit", "it is too hard")
        return check(checker, obligations, *args, **options)

    monkeypatch.setattr(Checker, "check", gives_up)
    claims = {"each": "all(now.points[it] >= 0 for it in Player)", "total": "sum(now.points.values()) >= 0"}
    verdict = verdicts(toy(RULES, proofs(claims)), search=False)["total"]
    assert (verdict.outcome, verdict.uses, verdict.obligations) == ("proved", ("each",), 2)


def test_a_claim_does_not_wait_for_a_hard_range_that_it_does_not_need(toy, monkeypatch):
    check, events = Checker.check, []

    def gives_up(checker, obligations, *args, **options):
        obligations = list(obligations)
        if any("after" in it.states and "Between" in it.goals[0].span.text for it in obligations):
            events.append(checker.task.patience)
            return Result("limit", "it is too hard", is_hasty=True)
        return check(checker, obligations, *args, **options)

    monkeypatch.setattr(Checker, "check", gives_up)
    rules = RULES.replace("pairs: int", "pairs: Annotated[int, Between(0, None)]")
    spec = toy(rules, proofs({"match": CLAIMS["pairs-match"]}))
    found = verdicts(spec, search=False, settled=lambda it: events.append(it.theorem.id))
    assert (found["range-of-pairs"].outcome, found["match"].outcome) == ("undecided", "proved")
    assert events.index("match") < events.index(MOST_PATIENCE - 1)


def test_a_small_game_is_explored_in_every_setup(toy):
    rules = RULES.replace("Between(1, 1000000)", "Between(1, 4)")
    verdict = verdicts(toy(rules, proofs({"square": "now.pairs * now.pairs != 49"})))["square"]
    assert (verdict.outcome, verdict.method) == ("proved", "exploration")
    assert verdict.scope == "games of any length; players 2 to 3, goal 1 to 4"
    # Each point takes a draw of one of two cards, and a play.
    assert verdict.states == sum(
        3 * (players * (goal - 1) + 1) + 1 for players in (2, 3) for goal in range(1, 5)
    )


def test_exploration_finds_what_play_does_not(toy, monkeypatch):
    monkeypatch.setattr("rulewright.prove.run.refute", lambda *args, **options: {})
    spec = toy(RULES.replace("Between(1, 1000000)", "Between(1, 4)"), proofs({"few": "now.pairs < 20"}))
    (record,) = verdicts(spec)["few"].counterexamples
    assert (record.params, len(record.moves)) == ({"players": 3, "goal": 4}, 20)
    assert replay(rules_for(record.setup(spec)), record).objection is None


def test_if_all_parameters_are_too_much_the_ordinary_setups_are_proved(toy, monkeypatch):
    ask = Solver.ask
    monkeypatch.setattr(
        Solver,
        "ask",
        lambda self, script, **options: (
            Answer("unknown") if "param.goal" in script else ask(self, script, **options)
        ),
    )
    verdict = verdicts(toy(RULES, proofs(CLAIMS)), only=["pairs-match"])["pairs-match"]
    assert (verdict.outcome, verdict.fixed) == ("proved", {"goal": 4})
    assert verdict.scope == "games of any length; players 2 to 3, goal 4 only"
    assert "gave up" in verdict.reason


def test_each_verdict_is_told_as_soon_as_it_is_known(toy):
    told = []
    prove(
        toy(RULES, proofs({**CLAIMS, "false": "now.pairs < 4"})),
        settled=lambda it: told.append(it.theorem.id),
    )
    assert told[0] == "false"
    assert told.index("pairs-match") < told.index("never-odd")
    assert sorted(told) == sorted([*CLAIMS, "false", "no-dead-end", "game-ends"])


def test_with_no_time_nothing_is_proved_or_cached(toy):
    spec = toy(RULES, proofs(CLAIMS))
    assert {each.outcome for each in prove(spec, seconds=0)} == {"undecided"}
    assert verdicts(spec, only=["pairs-match"], seconds=0)["pairs-match"].reason.startswith(
        "the time ran out"
    )
    assert verdicts(spec, only=["pairs-match"])["pairs-match"].outcome == "proved"


def test_what_is_written_is_used_again_and_confirmed_by_cvc5(toy, rulewright):
    root = toy(RULES, proofs(CLAIMS, "uses=[]")).root

    def run(*args):
        done = rulewright("prove", "toy", "--project", root, "--json", "--jobs", 1, *args)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    first, file = run("--write-helpers", "--recheck"), root / "proofs/toy/inferred.py"
    assert (first["written"], first["unconfirmed"]) == (str(file), [])
    text = file.read_text()
    assert all(each["inferred"] in text for each in first["helpers"])
    subprocess.run([sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F", file], check=True)
    again = verdicts(load_spec(root, "toy"), search=False)
    assert {(each.outcome, each.inferred) for each in again.values()} == {("proved", None)}

    # What is not needed goes, and what a person has added stays.
    own = '\n\n# Mine.\n@helper()\ndef mine() -> bool:\n    """Mine."""\n    return now.pairs >= 0\n'
    idle = '\n\n@helper(inferred=True)\ndef idle() -> bool:\n    """Stale."""\n    return now.pairs < 2\n'
    file.write_text(text + idle + own)
    run("--write-helpers")
    assert file.read_text() == text + own
    file.write_text(text := text + idle + own.replace("now.pairs >= 0", "idle() or True"))
    run("--write-helpers")
    assert file.read_text() == text


def test_a_stored_helper_that_is_false_proves_nothing(toy, solver_alone):
    stored = '@helper(inferred=True)\ndef stale() -> bool:\n    """."""\n    return now.pairs == 0\n'
    found = verdicts(toy(RULES, proofs({"few": "now.pairs < 4"}, "uses=[stale]") + stored), search=False)
    assert found["few"].outcome == "undecided"


def test_the_query_that_fails_is_exported(toy, rulewright, tmp_path):
    rules = RULES.replace("Between(1, 1000000)", "Between(1, None)")
    root = toy(rules, proofs({"few": "now.pairs < 5000"})).root
    args = "--theorem", "few", "--effort", 0.1, "--export", "out", "--jobs", 1
    assert rulewright("prove", "toy", "--project", root, *args).returncode == 3
    (file,) = tmp_path.glob("out/*.smt2")
    assert file.name == "few.players=2.play.undecided.smt2"
    assert file.read_text().startswith("(set-info :status unknown)")
