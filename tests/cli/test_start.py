"""`--start`, records with a position, and `explore --depth`."""

import json
import sys
from pathlib import Path

import pytest

from rulewright.formats.records import Record
from rulewright.frontend.load import load_spec
from rulewright.search.exploring import Exploration
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.support.errors import RulewrightError

ROOT = Path(__file__).parents[2]
EXAMPLES = "--project", ROOT / "examples"
MOVES = [
    {"by": by, "action": "mark", "args": {"cell": cell}}
    for by, cell in (("x", [0, 0]), ("o", [0, 1]), ("x", [1, 1]))
]
PLAYED = {"format": 1, "game": "tic-tac-toe", "moves": MOVES}
POSITION = {"turn": "o", "marks": {"x": [[0, 0], [1, 1]], "o": [[0, 1]]}}
PLACED = {"format": 2, "game": "tic-tac-toe", "start": POSITION, "moves": []}


@pytest.fixture(scope="module")
def tic_tac_toe():
    return load_spec(ROOT / "examples", "tic-tac-toe")


@pytest.fixture
def started(rulewright, tmp_path):
    def run(record, command, *args, project=EXAMPLES):
        (tmp_path / "start.json").write_text(json.dumps(record))
        done = rulewright(command, record["game"], *args, *project, "--start", "start.json", "--json")
        return done.returncode, json.loads(done.stdout or "null"), done.stderr

    return run


def test_a_game_that_goes_on_is_a_whole_game_and_one_from_a_position_is_not(started, rulewright):
    for start, earlier in ((PLAYED, 3), (PLACED, 0)):
        status, report, _ = started(start, "find", "winners() == {Player.x}")
        record = report["record"]
        assert (status, record["format"], record.get("start")) == (0, start["format"], start.get("start"))
        assert [each["args"] for each in record["moves"][:earlier]] == [
            each["args"] for each in start["moves"]
        ]
        assert len(record["moves"]) == earlier + 2
        assert "won by x" in rulewright("replay", report["file"], *EXAMPLES).stdout


@pytest.mark.parametrize("start", [PLAYED, PLACED])
def test_explore_and_simulate_begin_there(started, start):
    assert started(start, "explore", "--depth", 2)[1]["by_depth"] == [6, 30]
    lengths = started(start, "simulate", "--games", 300, "--jobs", 1)[1]["lengths"]
    assert (lengths["min"], lengths["max"]) == (2, 6)


def test_check_replays_the_moves_on_the_engine_but_takes_a_position_alone(started, rulewright, project):
    own = "--project", project
    rulewright("play", "pile", *own, input="take 2\n/save played.json\n/position placed.json\n")
    played, placed = (
        json.loads((project.parent / f"{each}.json").read_text()) for each in ("played", "placed")
    )
    engine = project / "model/pile/__init__.py"
    engine.write_text(engine.read_text() + "\nGame.apply = lambda self, move: 1 / 0\n")
    status, report, _ = started(played, "check", "--scenarios", 1, "--jobs", 1, project=own)
    assert (status, report["engine"], report["from_position"]) == (1, True, False)
    status, report, _ = started(placed, "check", "--scenarios", 1, "--jobs", 1, project=own)
    assert (status, report["engine"], report["from_position"]) == (0, False, True)
    assert report["finished"] > 0
    serving = sys.executable, "-m", "rulewright", "serve", "pile", *own, "--engine=model"
    refused = rulewright("test", "pile", *own, "--records", "placed.json", "--", *serving)
    assert (refused.returncode, "can start from a position" in " ".join(refused.stdout.split())) == (3, True)


def test_a_position_that_breaks_an_invariant_gets_a_warning_and_keeps_its_start(started):
    position = {"turn": "x", "marks": {"x": [[0, 0]], "o": [[0, 0]]}}
    _, report, errors = started(PLACED | {"start": position}, "check", "--scenarios", 1, "--jobs", 1)
    assert 'warning: start.json: "start" breaks one-mark-per-cell' in errors
    assert [each["record"]["start"] for each in report["findings"]] == [position]


def test_an_illegal_move_is_bad_input(started):
    status, _, errors = started(PLAYED | {"moves": MOVES[:1] * 2}, "explore")
    assert (status, "start.json: move 1" in errors) == (2, True)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"turn": "o"}, 'lacks the key "marks"'),
        (POSITION | {"mark": 1}, 'unknown key "mark". Did you mean .marks'),
        (POSITION | {"turn": 3}, "start.turn must be one of"),
        ([], '"start" must be an object'),
    ],
)
def test_a_bad_position_is_refused_by_name(tic_tac_toe, position, message):
    with pytest.raises(RulewrightError, match=message):
        Record.from_json(PLACED | {"start": position}).setup(tic_tac_toe)


def test_a_position_keeps_to_the_declared_ranges(medici):
    rules = Rules(Setup(medici))
    values = zip(medici.variables.values(), rules.opening(), strict=True)
    position = {each.name: rules.setup.codec.encode(each.type, value) for each, value in values}
    assert Rules(rules.setup.from_position(position)).opening() == rules.opening()
    with pytest.raises(RulewrightError, match=r"start\.round must be a whole number from 1 to 3"):
        rules.setup.from_position(position | {"round": 4})


def test_in_format_1_start_is_the_user_s_own_key():
    assert Record.from_json(PLAYED | {"start": "noon", "starts": 2}) == Record.from_json(PLAYED)
    with pytest.raises(RulewrightError, match="Did you mean 'start'"):
        Record.from_json(PLAYED | {"format": 2, "starts": POSITION})


def explored(spec, depth, limit=10_000):
    exploration = Exploration(Rules(Setup(spec)), limit, depth)
    list(exploration.search())
    return exploration


def test_sequences_are_counted_where_positions_transpose_and_games_end(tic_tac_toe):
    whole = explored(tic_tac_toe, 10)
    assert whole.by_depth() == [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0]
    assert whole.is_complete
    shallow = explored(tic_tac_toe, 2)
    assert (len(shallow.states), shallow.is_finished, shallow.is_complete) == (82, True, False)


def test_a_search_that_stops_early_counts_only_whole_depths(tic_tac_toe):
    stopped = explored(tic_tac_toe, 5, limit=100)
    assert (stopped.by_depth(), stopped.is_finished) == ([9, 72], False)
