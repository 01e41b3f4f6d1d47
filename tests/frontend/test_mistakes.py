"""Each case in mistakes/ is some text for a small, sound game, and then what Rulewright says about it.

After a deliberate change of wording, run with UPDATE_EXPECTED=1 and read the diff.
"""

import os
import re
from pathlib import Path

import pytest

from rulewright import spec as vocabulary
from rulewright.frontend.load import load_spec
from rulewright.ir.source import SpecError
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup

CASE = re.compile(r"^=== (?P<title>.*?)\n(?P<text>.*?)^--- *\n(?P<expected>.*?)(?=^=== |\Z)", re.M | re.S)
WORDS = f"from typing import Annotated, Final, TypeAlias\nfrom rulewright.spec import {', '.join(vocabulary.__all__)}\n"
BASE = """
class Player(Index):
    count = 2
class Colour(Enum):
    red = auto()
    blue = auto()
class Cell(Grid):
    rows = 2
    columns = rows
class Table(State):
    score: int
    turn: Player
    bid: int | None
    cells: set[Cell]
    money: dict[Player, int]
    prices: Partial[Colour, int]
now = Table.now()
after = Table.after()
@opening("Start")
def start() -> None:
    "Nothing is set."
@outcome("End")
def winners() -> set[Player] | None:
    "It never ends."
    return None
"""
NAMES = "base import Cell, Colour, Player, Table, after, now\n"
GAME = 'game(language=2, title="Toy", players=Player, chapters=["base", "rules"])\n'


def report(text):
    """A case is rules.py, up to a line such as `# in proofs/toy/claims.py`."""
    parts = ["spec/toy/rules.py", *re.split(r"^# in (\S+)\n", text, flags=re.M)]
    files = {"spec/toy/__init__.py": GAME} | dict(zip(parts[::2], parts[1::2], strict=True))
    # The imports come last, so that lines count from the start of the case.
    files = {name: f"{text}\nfrom spec.toy.{NAMES}" for name, text in files.items()}
    for name, text in ({"spec/toy/base.py": BASE} | files).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text + WORDS, encoding="utf-8")
    with pytest.raises(SpecError) as caught:
        load_spec(Path.cwd(), "toy")
    return str(caught.value)


@pytest.mark.parametrize(
    ("file", "case"),
    [
        pytest.param(file, case, id=f"{file.stem}: {case['title']}")
        for file in sorted((Path(__file__).parent / "mistakes").glob("*.txt"))
        for case in CASE.finditer(file.read_text(encoding="utf-8"))
    ],
)
def test_a_mistake_is_reported(file, case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = report(case["text"])
    if os.environ.get("UPDATE_EXPECTED"):
        head = f"=== {case['title']}\n{case['text']}---\n"
        text = file.read_text(encoding="utf-8").replace(head + case["expected"], f"{head}{said}\n\n")
        file.write_text(text, encoding="utf-8")
    else:
        assert said == case["expected"].strip()


def test_the_command_prints_the_mistakes_and_exits_with_2(rulewright, edited):
    root = edited(
        ("spec/fresh_fish/turn.py", "require(now.markers[by] > 0)", "require(now.marker[by] > 0)"),
        ("spec/fresh_fish/auction.py", "after.bank = now.bank + price", "after.bank += price"),
    )
    done = rulewright("replay", Path(__file__).parents[1] / "records/fresh-fish-2-players.json", cwd=root)
    assert (done.returncode, done.stdout) == (2, "")
    assert re.findall(r"(\w+\.py):\d+:\d+: ", done.stderr) == ["auction.py", "turn.py"]
    assert "Did you mean 'markers'?" in done.stderr


@pytest.mark.parametrize(
    ("items", "deck", "is_warned_of"),
    [
        ("{Colour.red: 3, Colour.blue: 0}", ["red", "blue"], True),
        ("now.prices", [], True),
        ("COUNTS.keys()", ["red", "blue"], False),
        ("key for key, n in COUNTS.items() for i in range(9) if i < n", ["red"] * 3, False),
    ],
)
def test_a_multiset_of_a_dict_keeps_its_meaning_with_a_warning(toy, caplog, items, deck, is_warned_of):
    text = "COUNTS = {Colour.red: 3, Colour.blue: 0}\n@observable\ndef deck() -> Multiset[Colour]:\n"
    rules = Rules(Setup(toy(f'{BASE}{text}    "The deck."\n    return Multiset({items})\n', language=1)))
    assert rules.observe(rules.opening())["deck"] == deck
    assert bool(re.search(r"rules\.py:\d+:21: .* each key once.*hint: ", caplog.text, re.S)) == is_warned_of
