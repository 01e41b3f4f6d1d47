"""Damaged specs are refused with a message, or else are sound: they play, alike on both engines."""

import ast
import copy
import re
import shutil
from pathlib import Path
from random import Random

import pytest

from rulewright import spec as vocabulary
from rulewright.compiler import rules_for
from rulewright.frontend.load import folder_name, load_spec
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

ROOT = Path(__file__).parents[2]
GAMES = {
    "liars-dice": Path(__file__).parent / "liars_dice",
    "tic-tac-toe": ROOT / "examples",
    "hex": ROOT / "examples",
    "medici-vs-strozzi": ROOT,
}
ODDITIES = [
    *vocabulary.__all__,
    *("None", "True", "0", "-1", "10**9", "1e3", "b''", "''", "...", "()", "[]", "{}", "set()", "range(3)", "int"),
    *("X.y", "X[X]", "X(X)", "X()", "(X, X)", "{X}", "{X: X}", "(z := X)", "X if X else None", "not X", "-X"),
    *("X in X", "X < X", "X is X", "X - X", "X | None", "X.get(X)", "X.get(X, X)", "X.values()", "X.count", "len(X)"),
    *("max(X)", "max(X, key=X)", "min(X, default=None)", "next(X, X)", "sum(X)", "set(X)", "Multiset(X)"),
    *("{a for a in X}", "{a: X for a in X}", "any(a for a, b in X.items())", "afterwards(X)", "X[0]", "abs(X)"),
]  # fmt: skip


def grafted(text, random):
    """One expression or statement gives way to another, mostly from elsewhere in the file."""
    tree = ast.parse(text)
    kind = random.choice([ast.expr, ast.expr, ast.expr, ast.stmt])
    nodes = [node for node in ast.walk(tree) if isinstance(node, kind)]
    old, new = random.choice(nodes), copy.deepcopy(random.choice(nodes))
    if kind is ast.expr and random.random() < 0.6:
        parts = [f"({ast.unparse(each)})" for each in (old, new)]
        new = ast.Name(re.sub("X", lambda _: random.choice(parts), f"({random.choice(ODDITIES)})"))
    elif kind is ast.stmt and random.random() < 0.4:
        new = ast.Pass()

    class Graft(ast.NodeTransformer):
        def visit(self, node):
            return new if node is old else self.generic_visit(node)

    return ast.unparse(Graft().visit(tree)).encode()


def reworded(text, random):
    words = re.split(r"(\w+)", text)
    words[random.randrange(1, len(words), 2)] = random.choice(words[1::2])
    return "".join(words).encode()


def corrupted(text, random):
    data, at = text.encode(), random.randrange(len(text))
    junk = random.choice([b"", b"\0", b"\xff", b"\x0c", b"\r", b"\\", b'"', b"(" * 300, "\u2028é".encode()])
    return data[:at] + junk + data[at + random.choice([0, 1, 30, len(data)]) :]


def assert_sound(slow, random):
    setup, spec, fast = slow.setup, slow.spec, rules_for(slow.setup)
    state = slow.opening()
    for _, move, expected, _ in rollout(Trace(fast), UNIFORM, random, 6).turns():
        state = slow.apply(state, move)
        assert fast.values(expected) == state
        for variable, value in zip(spec.variables.values(), state, strict=True):
            assert setup.codec.decode(variable.type, setup.codec.encode(variable.type, value), "it") == value
    assert slow.observe(state) == fast.observe(fast.state_of(state))


@pytest.mark.parametrize("rounds", [25, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", GAMES)
def test_damage_never_causes_a_traceback(game, rounds, tmp_path):
    for part in ("spec", "proofs"):
        shutil.copytree(GAMES[game] / part / folder_name(game), tmp_path / part / folder_name(game))
    files, random, accepted = sorted(tmp_path.rglob("*.py")), Random(rounds), 0
    for _ in range(rounds):
        (file,) = random.choices(files, [each.stat().st_size for each in files])
        text = file.read_text(encoding="utf-8")
        file.write_bytes(random.choice([grafted, grafted, grafted, reworded, corrupted])(text, random))
        try:
            spec = load_spec(tmp_path, game)
            rules = Rules(Setup(spec, {"rows": 3} if "rows" in spec.parameters else {}))
        except RulewrightError as error:
            message = str(error)
            assert message.encode()
        else:
            assert_sound(rules, random)
            accepted += 1
        file.write_text(text, encoding="utf-8")
    assert 0 < accepted < rounds
