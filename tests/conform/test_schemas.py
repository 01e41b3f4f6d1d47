import json
from pathlib import Path
from random import Random

import pytest
from jsonschema import Draft202012Validator

from rulewright.compiler import rules_for
from rulewright.conform.protocol.engine import spec_engine
from rulewright.conform.protocol.schemas import schemas
from rulewright.conform.protocol.serve import replies
from rulewright.formats.records import record_of
from rulewright.search.policies import UNIFORM
from rulewright.search.rollouts import rollout
from rulewright.semantics.moves import encode_move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace


def validators(spec):
    return {name.partition(".")[0]: Draft202012Validator(schema) for name, schema in schemas(spec).items()}


@pytest.mark.parametrize("game", ["medici", "fresh_fish"])
def test_what_the_product_writes_fits_the_games_schemas_and_the_general_ones(request, game):
    spec = request.getfixturevalue(game)
    rules, engine = rules_for(Setup(spec)), spec_engine(spec, {})
    moves = rollout(Trace(rules), UNIFORM, Random(0), 30).moves
    requests = [{"op": "start", "protocol": 1, "game": spec.name, "params": rules.setup.params, "seed": 0}]
    requests += [{"op": "apply", "move": encode_move(rules.setup, move)} for move in moves]
    answers = list(map(engine.ask, requests))
    for fits in (validators(spec), validators(None)):
        Draft202012Validator.check_schema(fits["record"].schema)
        fits["record"].validate(record_of(rules, moves).to_json())
        for asked, reply in list(zip(requests, answers, strict=True))[::3]:
            fits["request"].validate(asked)
            fits["reply"].validate(reply)


@pytest.mark.parametrize(
    "line",
    [
        '{"op": "apply"}',
        '{"op": "apply", "move": {"by": []}}',
        '{"op": "start", "params": 1}',
        "{}",
        "[",
        "\xff",
    ],
)
def test_the_reply_to_a_malformed_request_fits_too(nim, line):
    lines = [each.encode("latin-1") for each in (line, '{"op": "start"}', line)]
    before, _, during = replies(nim, spec_engine(nim, {}), lines, {})
    for reply in (before, during):
        validators(nim)["reply"].validate(reply)
        assert reply["error"] == reply["unsupported" if "start" in line else "illegal"]


def test_the_schemas_refuse_what_is_malformed(fresh_fish):
    fits = validators(fresh_fish)
    record = json.loads((Path(__file__).parents[1] / "records/fresh-fish-2-players.json").read_text())
    assert fits["record"].is_valid(record)
    assert not fits["record"].is_valid(record | {"expect": {"monies": [15, 15]}})
    assert not fits["move"].is_valid({"by": 0, "action": "reserve", "args": {"cell": [1]}})
    assert not fits["params"].is_valid({"players": 6})
    assert not fits["reply"].is_valid({"state": {"owned": [["fish", "fish"]]}})


def test_the_command_writes_a_file_for_each(command, tmp_path):
    assert command("schemas", "--out", "schemas").returncode == 0
    assert len([json.loads(each.read_text()) for each in (tmp_path / "schemas").glob("*.json")]) == 6
