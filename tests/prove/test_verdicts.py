"""Verdicts, faults, the cache and the command, on a game small enough to see through."""

import json
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from rulewright.prove import prove, solvers
from rulewright.prove.recheck import recheck, without_disputed
from rulewright.prove.solvers import Answer, Solver
from rulewright.workers.pool import Workers

RULES = '''
HEAP: Annotated[int, Between(1, 1000000)] = parameter(5)
"""Pairs of stones."""

class Player(Enum):
    north = auto()
    south = auto()

class Size(Ruling):
    """May nothing be taken?"""
    some = reading("No.", default=True, because="It would never end.")
    none = reading("Yes.", breaks=["game-ends"])

class Table(State):
    heap: int
    taken: int
    turn: Player

now = Table.now()
after = Table.after()

@opening("Start")
def set_up() -> None:
    """The stones lie in pairs."""
    after.heap = 2 * HEAP

@action("Taking")
def take(by: Player, pairs: int) -> None:
    """Take one or two pairs."""
    require(by == now.turn)
    require((1 if Size.some else 0) <= pairs <= min(2, now.heap // 2))
    after.heap = now.heap - 2 * pairs
    after.taken = now.taken + 2 * pairs
    after.turn = Player.north if by == Player.south else Player.south

@outcome("Winning")
def winners() -> set[Player] | None:
    """Whoever faces an empty heap wins."""
    return {now.turn} if now.heap == 0 else None
'''

EVEN = '''
@helper(uses=[])
def heap_is_even() -> bool:
    """The stones stay in pairs."""
    return now.heap % 2 == 0 and now.heap >= 0
'''

PROOFS = '''
from spec.toy.rules import HEAP, Player, now

@invariant(uses=[])
def stones_conserved() -> bool:
    """No stone vanishes."""
    return now.heap + now.taken == 2 * HEAP

@invariant()
def someone_is_in_turn() -> bool:
    """North or south is in turn."""
    return now.turn == Player.north or now.turn == Player.south

@ranking()
def progress() -> int:
    return now.heap
'''


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def spec(toy):
    return toy(RULES, PROOFS + EVEN)


def verdicts(spec, *args, **options):
    return {each.theorem.id: each for each in prove(spec, *args, **options)}


def outcomes(spec, *args, **options):
    return {each.outcome for each in prove(spec, *args, **options)}


def counting(monkeypatch):
    asked, ask = [], Solver.ask
    monkeypatch.setattr(
        Solver, "ask", lambda self, script, **options: asked.append(script) or ask(self, script, **options)
    )
    return asked


def test_a_verdict_states_its_scope(spec):
    assert verdicts(spec)["game-ends"].scope == "games of any length; heap 1 to 1000000; default readings"
    assert (
        verdicts(spec, {"heap": 3})["game-ends"].scope == "games of any length; heap 3 only; default readings"
    )


def test_a_theorem_true_by_type_is_reported_as_such(spec):
    assert [id for id, each in verdicts(spec).items() if each.by_type] == ["someone-is-in-turn"]


def test_a_missing_helper_shows_the_state_to_rule_out(toy):
    verdict = verdicts(toy(RULES, PROOFS), search=False)["no-dead-end"]
    assert verdict.outcome == "undecided"
    assert "  heap = " in verdict.reason


def test_a_step_that_is_not_inductive_shows_move_conjunct_and_states(toy):
    claim = '@invariant(uses=[])\ndef never_one() -> bool:\n    """."""\n    return now.taken >= 0 and now.heap != 1\n'
    lines = verdicts(toy(RULES, PROOFS + claim), only=["never-one"], search=False)[
        "never-one"
    ].reason.splitlines()
    assert lines[0] == "not inductive across `take`"
    assert lines[1].startswith("move: take by=")
    assert lines[2].startswith("fails: now.heap != 1 (")
    assert "  heap = 1" in lines[lines.index("after, where it differs:") :]


def test_a_false_helper_is_dropped_and_not_leaned_on(toy):
    # No game that the search plays takes this many stones, so only the solver can object.
    claims = '''
@helper(uses=[])
def few_are_taken() -> bool:
    """."""
    return now.taken < 1999000

@invariant(uses=[few_are_taken])
def fewer_than_all() -> bool:
    """."""
    return now.taken < 1999999
'''
    found = verdicts(toy(RULES, PROOFS + EVEN + claims), search=False)
    assert found["few-are-taken"].outcome == found["fewer-than-all"].outcome == "undecided"
    assert "could not assume few-are-taken" in found["fewer-than-all"].reason
    assert found["no-dead-end"].outcome == "proved"


def test_two_false_claims_do_not_prove_each_other(toy):
    claims = "".join(
        f'@invariant()\ndef {name}() -> bool:\n    """."""\n    return now.taken < 1999000\n'
        for name in ("one", "two")
    )
    found = verdicts(toy(RULES, PROOFS + claims), search=False)
    assert found["one"].outcome == found["two"].outcome == "undecided"


def test_a_rank_without_a_floor_proves_nothing(toy):
    endless = toy(
        RULES.replace("min(2, now.heap // 2)", "2").replace("now.heap == 0", "now.heap == 1"), PROOFS
    )
    verdict = verdicts(endless, search=False)["game-ends"]
    assert verdict.outcome == "undecided"
    assert "ranking before: -" in verdict.reason


def test_contradictory_hypotheses_are_noticed(spec, monkeypatch):
    monkeypatch.setattr("rulewright.prove.system.System.coordinates", lambda *_: [False])
    verdict = verdicts(spec, search=False)["stones-conserved"]
    assert verdict.outcome == "undecided"
    assert "may be empty" in verdict.reason


GIVES_UP = 'import sys\nfor _ in sys.stdin: print(\'{"answer": "unknown"}\', flush=True)'


@pytest.mark.parametrize(
    ("program", "why"),
    [
        ("import time; time.sleep(60)", "gave no answer"),
        ("import os; os.abort()", "crashed"),
        ("import sys; sys.stderr.write('noise\\n' * 100_000); sys.exit('no licence')", "noise no licence)"),
        ("input(); print('unsat')", "talked nonsense"),
        (GIVES_UP, "gave up"),
    ],
)
def test_a_failing_solver_proves_nothing(spec, program, why):
    solver = Solver(
        "Fake", "0", (sys.executable, "-c", program), 1, seconds=0.5 if "sleep" in program else 30
    )
    (verdict,) = prove(spec, only=["stones-conserved"], search=False, solver=solver)
    assert verdict.outcome == "undecided"
    assert why in verdict.reason


@pytest.mark.parametrize("program", ["", GIVES_UP], ids=["crashes", "gives up"])
def test_what_may_not_repeat_is_not_cached(spec, program):
    failing = replace(solvers.z3(), command=(sys.executable, "-c", program))
    assert outcomes(spec, search=False, solver=failing) == {"undecided"}
    assert outcomes(spec, search=False) == {"proved"}


def test_an_edit_proves_again_only_what_it_touches(toy, spec, monkeypatch):
    asked = counting(monkeypatch)
    prove(spec)
    first = len(asked)
    prove(spec)
    prove(toy(RULES.replace("Take one", "Remove one"), PROOFS + EVEN))
    assert len(asked) == first
    prove(toy(RULES, PROOFS.replace("return now.heap\n", "return now.heap + 1\n") + EVEN))
    assert len(asked) == first + 1


def test_a_damaged_cache_is_ignored(toy, cache):
    spec = toy(RULES, PROOFS)
    before = prove(spec, search=False)
    assert "undecided" in {each.outcome for each in before}
    for number, path in enumerate(sorted(cache.rglob("proofs/*"))):
        forged = path.read_bytes().replace(b'"sat"', b'"unsat"').replace(b'"undecided"', b'"proved"')
        path.write_bytes(
            forged if forged != path.read_bytes() else [b"", b"\xff\x00", forged[:70]][number % 3]
        )
    assert prove(spec, search=False) == before


def test_the_number_of_workers_does_not_matter(spec, monkeypatch, tmp_path):
    alone = prove(spec, readings={"size": "none"})
    monkeypatch.setenv("RULEWRIGHT_CACHE", str(tmp_path / "other"))
    with Workers(2) as workers:
        assert prove(spec, readings={"size": "none"}, workers=workers) == alone


def test_a_worker_uses_its_own_python_solver_and_cache(spec, cache, monkeypatch, tmp_path):
    monkeypatch.setenv("RULEWRIGHT_CACHE", str(tmp_path / "theirs"))
    with Workers(2) as workers:
        list(workers.map(time.sleep, [0.2, 0.2]))  # Both start now, with that folder.
        monkeypatch.setenv("RULEWRIGHT_CACHE", str(cache))
        monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
        monkeypatch.setattr(solvers, "_SCRIPT", tmp_path / "solver.py")
        assert outcomes(spec, search=False, workers=workers) == {"proved"}
    assert list((tmp_path / "theirs" / "proofs").iterdir())


def test_a_worker_with_another_version_of_the_solver_proves_nothing():
    answer = replace(solvers.z3(), version="0.1").ask("(assert false)")
    assert answer == Answer("fault", f"0.1 is needed, but a worker has {solvers.z3().version}")


def test_a_second_solver_that_disagrees_takes_the_proofs_away(spec):
    satisfiable = {"query": "(set-logic QF_LIA)\n(assert true)\n(check-sat)\n"}
    unconfirmed = recheck(satisfiable, solvers.cvc5(), Workers(1))
    assert unconfirmed == {"query": Answer("sat")}
    assert {each.outcome for each in without_disputed(prove(spec), unconfirmed, solvers.cvc5())} == {
        "undecided"
    }


def test_export_and_recheck(spec, rulewright, tmp_path):
    result = rulewright(
        "prove", "toy", "--project", spec.root, "--export", "queries", "--recheck", "--json", "--jobs", 1
    )
    report, files = json.loads(result.stdout), list(tmp_path.glob("queries/*.smt2"))
    assert (result.returncode, report["unconfirmed"]) == (0, [])
    assert (
        report["rechecked"]
        == len(files)
        == sum(each["obligations"] for each in report["theorems"] + report["helpers"])
    )
    assert solvers.z3().ask(files[0].read_text()).answer == "unsat"


def test_a_refutation_is_saved_and_replays(spec, rulewright, tmp_path):
    result = rulewright("prove", "toy", "--project", spec.root, "--reading", "size=none", "--jobs", 1)
    assert result.returncode == 1
    assert "repeats from here" in result.stdout
    saved = Path(".rulewright", "counterexamples", "toy.game-ends.json")
    assert "loops for ever" in rulewright("replay", saved, "--project", spec.root).stdout


def test_a_helper_that_is_asked_for_gets_its_verdict(toy, spec, rulewright):
    def asked(spec):
        return rulewright("prove", "toy", "--project", spec.root, "--theorem", "heap-is-even", "--jobs", 1)

    result = asked(spec)
    assert (result.returncode, result.stdout.splitlines()[2].split()[:2]) == (0, ["heap-is-even", "proved"])
    result = asked(toy(RULES, PROOFS + EVEN.replace(">= 0", "> 0")))
    assert (result.returncode, result.stdout.splitlines()[2].split()[:2]) == (1, ["heap-is-even", "refuted"])


def test_a_counterexample_shows_the_variables_that_the_theorem_reads(toy, rulewright):
    rules = RULES.replace("now.taken + 2 * pairs", "now.taken - 1")
    rules += '@observable\ndef heap() -> int:\n    """."""\n    return now.heap\n'
    claim = (
        '@transition(uses=[])\ndef taken_grows() -> bool:\n    """."""\n    return after.taken > now.taken\n'
    )
    spec = toy(rules, PROOFS.replace("Player, now", "Player, after, now") + claim)
    only = "--theorem", "stones-conserved", "--theorem", "taken-grows"
    lines = rulewright("prove", "toy", "--project", spec.root, *only, "--jobs", 1).stdout.splitlines()
    assert {"  taken = -1", "  taken = 0, and after the last move -1"} <= set(lines)


def test_exit_statuses(toy, spec, rulewright):
    def status(spec, *args):
        return rulewright("prove", "toy", "--project", spec.root, "--jobs", 1, *args).returncode

    assert status(spec, "--all-readings") == 0
    assert status(toy(RULES, PROOFS), "--effort", 0.01) == 3
    assert status(spec, "--theorem", "stones") == 2
    # A reading that claims to break a theorem which still holds is a finding too.
    assert (
        status(
            toy(RULES.replace('"game-ends"', '"game-ends", "no-dead-end"'), PROOFS + EVEN), "--all-readings"
        )
        == 1
    )


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/null")
def test_a_cache_that_cannot_be_written_does_no_harm(spec, monkeypatch):
    monkeypatch.setenv("RULEWRIGHT_CACHE", "/dev/null/cache")
    assert outcomes(spec) == {"proved"}


def test_members_of_a_large_set_are_counted(toy):
    rules = '''
class Player(Index):
    count = 2

class Point(Index):
    count = 30

class Table(State):
    men: dict[Player, set[Point]]
    hand: dict[Player, int]

now = Table.now()
after = Table.after()

@opening("Start")
def set_up() -> None:
    """Ten men each."""
    after.hand = {player: 10 for player in Player}

@action("Placing")
def place(by: Player, point: Point) -> None:
    """Put a man on an empty point."""
    require(now.hand[by] > 0)
    require(not any(point in now.men[player] for player in Player))
    after.men[by] = now.men[by] | {point}
    after.hand[by] = now.hand[by] - 1

@outcome("Winning")
def winners() -> set[Player] | None:
    """All win when all men are placed."""
    return set(Player) if all(now.hand[player] == 0 for player in Player) else None
'''
    proofs = '''
from spec.toy.rules import Player, Point, now

@invariant()
def men_conserved() -> bool:
    """No man vanishes."""
    return all(len(now.men[player]) + now.hand[player] == 10 and now.hand[player] >= 0 for player in Player)

@ranking()
def progress() -> int:
    return len(set(Point) - now.men[Player(0)] - now.men[Player(1)])
'''
    assert outcomes(toy(rules, proofs)) == {"proved"}


@pytest.mark.parametrize(("variable", "brings_all"), [("taken", False), ("heap", True)])
def test_one_theorem_brings_in_others_only_if_a_range_needs_them(toy, variable, brings_all):
    bound = {"taken": "0, None", "heap": "None, 2 * HEAP"}[variable]
    rules = RULES.replace(f"    {variable}: int", f"    {variable}: Annotated[int, Between({bound})]")
    if brings_all:
        # The same rule, but now its bound follows only from the other invariants.
        rules = rules.replace("now.heap - 2 * pairs", "2 * HEAP - now.taken - 2 * pairs")
    found = verdicts(
        toy(rules, PROOFS + EVEN.replace("uses=[]", "")), only=[f"range-of-{variable}"], search=False
    )
    assert found[f"range-of-{variable}"].outcome == "proved"
    assert ("stones-conserved" in found) == brings_all
