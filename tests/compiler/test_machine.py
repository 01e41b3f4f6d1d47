"""Native code as a user meets it: its cache, its memory, threads and Ctrl-C."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from rulewright.compiler import machine, rules_for, tuned_rules
from rulewright.compiler.rules import NativeRules
from rulewright.frontend.load import load_spec
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

EXAMPLES = Path(__file__).parents[2] / "examples"
SIMULATE = "simulate", "fresh-fish", "--games", 20, "--jobs", 1, "--json"
ENDLESS = '''
class Player(Index):
    count = 1

class Many(Index):
    count = {count}

class Table(State):
    items: set[Many]
    wide: dict[Many, dict[Player, int]]
    total: int

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """It starts."""
    after.items = set(Many)

@outcome("Winning")
def winners() -> set[Player] | None:
    """Nobody wins."""
    return None

@action("A move")
def move(by: Player) -> None:
    """It takes years."""
    after.total = sum(a * b * c * d % 7 for a in now.items for b in now.items for c in now.items for d in now.items)
'''


def limit_the_addresses():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)


def played(rulewright, cache, **options):
    result = rulewright(*SIMULATE, env=os.environ | {"RULEWRIGHT_CACHE": str(cache)}, **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout) | {"seconds": 0}


def test_a_damaged_entry_of_the_cache_is_compiled_again(rulewright, tmp_path):
    first = played(rulewright, tmp_path / "cache")
    kept = {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in (tmp_path / "cache/native").iterdir()
    }
    assert played(rulewright, tmp_path / "cache") == first
    assert kept
    assert all(path.stat().st_mtime_ns == written for path, (_, written) in kept.items())
    for number, (path, (content, _)) in enumerate(kept.items()):
        path.write_bytes([b"", content[:-9], content[:200] + b"?" + content[201:]][number % 3])
    assert played(rulewright, tmp_path / "cache") == first
    assert all(path.read_bytes() == content for path, (content, _) in kept.items())


def test_no_native_code_is_kept_in_a_rules_project(rulewright, edited):
    root = edited()
    played(rulewright, root / "cache")
    assert not (root / "cache/native").exists()
    assert not machine._is_the_users_own(root / "a/b")


@pytest.mark.parametrize("command", [SIMULATE, ("explore", "fresh-fish", "--depth", 2)])
def test_it_runs_in_two_gigabytes_of_addresses(rulewright, command):
    result = rulewright(*command, preexec_fn=limit_the_addresses)
    assert (result.returncode, result.stderr) == (0, "")


def test_explore_takes_the_memory_that_there_is(rulewright):
    command = "explore", "hex", "--project", EXAMPLES, "--param", "rows=2", "--max-states", 10**9
    result = rulewright(*command, preexec_fn=limit_the_addresses)
    assert (result.returncode, result.stderr) == (0, "")


def test_threads_can_share_the_rules(medici):
    def game(seed):
        rules = rules_for(Setup(medici, {"track": 2 + seed % 3}))
        trace = Trace(rules, rollout(Trace(rules), UNIFORM, Random(seed)).moves)
        return trace.refused, list(map(rules.observe, trace.states[::9]))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(game, range(12))) == list(map(game, range(12)))


def test_a_state_past_the_limit_is_left_to_the_interpreter(toy):
    assert isinstance(tuned_rules(Setup(toy(ENDLESS.format(count=10_000)))), NativeRules)
    wider = Setup(toy(ENDLESS.format(count=10_000).replace("count = 1\n", "count = 4\n")))
    assert not isinstance(rules_for(wider), NativeRules)
    assert len(rules_for(wider).legal_moves(rules_for(wider).opening())) == 4


def test_a_worn_machine_is_replaced_and_its_rules_go_on(edited, monkeypatch):
    monkeypatch.setattr(machine, "_MOST_MODULES", 1)
    spec = load_spec(edited(), "medici-vs-strozzi")
    games = [rollout(Trace(tuned_rules(Setup(spec, {"track": it}))), UNIFORM, Random(0), 50) for it in (3, 4)]
    assert games[0].rules.build.machine is not games[1].rules.build.machine
    assert Trace(games[0].rules, games[0].moves).states == games[0].states


def test_ctrl_c_stops_a_move_that_would_take_years(toy):
    root = toy(ENDLESS.format(count=3000)).root
    command = [sys.executable, "-m", "rulewright", "simulate", "toy", "--jobs", "1", "--project", root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        try:
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
