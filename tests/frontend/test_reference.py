"""The code in docs/language.md is one game, and its examples have the values that it gives."""

import json
import re
from collections import defaultdict
from pathlib import Path

import pytest

from rulewright import spec as vocabulary
from rulewright.book.relations import check_traceability
from rulewright.compiler import rules_for
from rulewright.frontend.load import load_spec
from rulewright.prove import prove
from rulewright.search.exploring import Exploration
from rulewright.semantics.setup import Setup

PAGE = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
FILES = defaultdict(str)
for heading, code in re.findall(r"^```python\n# (.*?)\n(.*?)^```", PAGE, re.M | re.S):
    FILES[heading] += code
EXAMPLES = [line.split("  # ") for line in FILES.pop("Examples").splitlines()]


@pytest.fixture(scope="module")
def prospect(tmp_path_factory):
    root = tmp_path_factory.mktemp("prospect")
    examples = f"from rulewright.spec import {', '.join(vocabulary.__all__)}\nfrom .parts import "
    examples += "COINS, DECK, NO_BOARDS, PLAYERS, SIZE, WORTH, Card, Cell, Grade, Ore, Seat\n"
    examples += "from functools import reduce\nfrom .maps import Fence, Field, Post, Road, Town\n"
    examples += "".join(f"EXAMPLE_{number} = {text}\n" for number, (text, _) in enumerate(EXAMPLES))
    for name, text in (FILES | {"spec/prospect/examples.py": examples}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return load_spec(root, "prospect")


def test_every_block_of_code_is_tested():
    assert PAGE.count("```python") == PAGE.count("```python\n# ")


def test_every_word_of_the_language_is_mentioned():
    assert [word for word in vocabulary.__all__ if not re.search(rf"\b{word}\b", PAGE)] == []


def test_the_examples_have_their_values(prospect):
    rules = rules_for(Setup(prospect))
    for number, (text, value) in enumerate(EXAMPLES):
        assert rules.evaluate(f"examples.EXAMPLE_{number}", rules.opening()) == json.loads(value), text


def test_every_theorem_is_proved_and_every_rule_is_traced(prospect):
    assert {verdict.outcome for verdict in prove(prospect)} == {"proved"}
    check_traceability(prospect)


@pytest.mark.parametrize(("reading", "broken"), [("shared", []), ("nobody", ["someone-wins"])])
def test_the_theorems_hold_in_every_state(prospect, reading, broken):
    exploration = Exploration(rules_for(Setup(prospect, readings={"final-tie": reading})), 10_000)
    list(exploration.search())
    assert exploration.is_complete
    assert list(exploration.survey().counterexamples) == broken
