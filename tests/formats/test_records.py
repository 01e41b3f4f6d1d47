import codecs
import json
import re
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright.compiler import rules_for
from rulewright.formats import records
from rulewright.formats.records import Record, read_record, record_of
from rulewright.formats.replay import replay
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

TEXT = """{"format": 1, "game": "fresh-fish", "params": {"players": 2}, "note": "café",
 "moves": [{"by": 0, "action": "reserve", "args": {"cell": [2, 3]}, "expect": {"markers": [5, 6]}},
           {"by": 0, "action": "draw", "illegal": true}]}
"""


@pytest.fixture
def read(tmp_path):
    def read(data):
        path = tmp_path / "règles et parties" / "game.json"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_record(path)

    return read


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("utf-32"),
        json.dumps(json.loads(TEXT), indent="\t", sort_keys=True),
        TEXT.replace('"format": 1', '"format": 1.0, "readings": null, "loop": null, "server": "ours"'),
        TEXT.replace('"illegal"', '"args": null, "expect": null, "illegal"'),
    ],
    ids=range(8),
)
def test_other_ways_to_save_a_record_give_the_same(read, data):
    assert read(data) == read(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"illegal"', '"by": 1, "illegal"', 'move 1: the key "by" is given twice'),
        ('"cell"', '"cell": 0, "cell"', 'move 0: args: the key "cell" is given twice'),
        ("[2, 3]", "[2, NaN]", "move 0: args.cell[1]: NaN is not a number"),
        ('"expect"', '"expects"', "move 0 has an unknown key \"expects\". Did you mean 'expect'?"),
        ("true}]}", "", "near move 1: it ends too early"),
        ("true", '"yes"', 'move 1: "illegal" must be true or false'),
        ('"format": 1', '"format": 3', "needs a newer Rulewright"),
        ('"format": 1', '"format": true', "must be a whole number"),
        ('"format": 1', '"format": 1, "loop": 2', '"loop" must be a whole number from 0 to 1'),
        ('"game": "fresh-fish",', "", 'lacks the key "game"'),
        ("[2, 3]", "[" * 60 + "]" * 60, "nested more than 50 deep"),
        ("[2, 3]", "[" * 100_000, "nested more than 50 deep"),
        pytest.param("[2, 3]", "9" * 200_001, "too many digits", id="a vast number"),
        (TEXT, "\n", "it is empty"),
    ],
    ids=range(14),
)
def test_a_bad_record_is_refused_with_file_and_cause(read, old, new, message):
    with pytest.raises(RulewrightError, match=rf"game\.json: .*{re.escape(message)}"):
        read(TEXT.replace(old, new))


def test_another_encoding_is_refused_with_its_line(read):
    with pytest.raises(RulewrightError, match=r"game\.json:1: .*Save it as UTF-8"):
        read(TEXT.encode("cp1252"))


def test_a_record_has_a_limit_on_its_size(read, monkeypatch):
    monkeypatch.setattr(records, "MAX_RECORD_BYTES", 100)
    with pytest.raises(RulewrightError, match="larger than the limit of 100 bytes"):
        read(TEXT)


def test_a_played_game_is_saved_read_and_replayed(medici, tmp_path):
    rules = rules_for(Setup(medici))
    moves = rollout(Trace(rules), UNIFORM, Random(0)).moves
    record = record_of(rules, [*moves, moves[0]], note="One move too many.")
    record.save(tmp_path / "game.json")
    assert read_record(tmp_path / "game.json") == record
    assert [index for index, entry in enumerate(record.moves) if entry.get("illegal")] == [len(moves)]
    assert replay(rules, record).objection is None


def test_the_seed_and_the_loop_survive_saving():
    record = Record("toy", moves=[{"by": 0, "action": "wait"}], loop=0, seed=0)
    assert Record.from_json(json.loads(record.dumps())) == record


WORDS = st.sampled_from(
    ["by", "action", "args", "cell", "expect", "money", "to_move", "bid", "chance", "fish"]
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


def places(data):
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from places(data[key])


@pytest.fixture(scope="module")
def sample(fresh_fish):
    rules = rules_for(Setup(fresh_fish, {"players": 2}))
    return record_of(rules, rollout(Trace(rules), UNIFORM, Random(1), cap=8).moves).dumps()


def referee(spec, text):
    """Anything but a verdict or a `RulewrightError` fails the test."""
    with suppress(RulewrightError):
        record = Record.from_json(records.parse_json(text))
        replay(rules_for(Setup(spec, record.params, record.readings)), record)


@given(st.randoms(use_true_random=True), JUNK)
def test_junk_in_any_place_gets_a_verdict_or_a_clear_error(fresh_fish, sample, random, junk):
    for _ in range(3):
        data = json.loads(sample)
        owner, key = random.choice(list(places(data)))
        owner[key] = junk
        referee(fresh_fish, json.dumps(data))


@given(st.integers(0, 2500), st.integers(0, 30), st.text('{}[]",:0-e.\\ué\0', max_size=4))
def test_damaged_text_gets_a_verdict_or_a_clear_error(fresh_fish, sample, start, length, patch):
    referee(fresh_fish, sample[:start] + patch + sample[start + length :])
