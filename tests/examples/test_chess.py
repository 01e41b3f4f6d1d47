"""Chess against the published perft counts, and against python-chess."""

import json
import sys
from pathlib import Path

import chess
import pytest

from rulewright.compiler import tuned_rules
from rulewright.frontend.load import load_spec
from rulewright.search.counting import Count
from rulewright.search.exploring import Exploration
from rulewright.semantics.moves import decode_move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

EXAMPLES = Path(__file__).parents[2] / "examples"
#: The positions and counts of the Chess Programming Wiki's page "Perft Results".
PERFT = {
    "opening": (chess.STARTING_FEN, [20, 400, 8902, 197281, 4865609]),
    "kiwipete": (
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
        [48, 2039, 97862, 4085603],
    ),
    "third": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", [14, 191, 2812, 43238]),
    "fourth": ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", [6, 264, 9467, 422333]),
    "fifth": ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", [44, 1486, 62379, 2103487]),
    "sixth": (
        "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10",
        [46, 2079, 89890, 3894594],
    ),
}


def cell_of(square):
    return [7 - chess.square_rank(square), chess.square_file(square)]


def start_of(fen):
    board, cells = chess.Board(fen), [[None] * 8 for _ in range(8)]
    for square, piece in board.piece_map().items():
        row, column = cell_of(square)
        cells[row][column] = {
            "side": chess.COLOR_NAMES[piece.color],
            "kind": chess.piece_name(piece.piece_type),
        }
    return {
        "board": cells,
        "turn": chess.COLOR_NAMES[board.turn],
        "castling": [cell_of(square) for square in chess.SquareSet(board.castling_rights)],
        "en_passant": None,
        "quiet": board.halfmove_clock,
        "positions": [],
    }


@pytest.fixture(scope="module")
def setup():
    return Setup(load_spec(EXAMPLES, "chess"))


@pytest.mark.usefixtures("all_native")
@pytest.mark.parametrize(("name", "depth"), [("opening", 3), ("kiwipete", 2), ("third", 3), ("fourth", 3)])
def test_perft_with_a_table_that_is_too_small(setup, name, depth):
    fen, counts = PERFT[name]
    exploration = Exploration(tuned_rules(setup.from_position(start_of(fen))), 300, depth)
    list(exploration.search())
    assert not exploration.is_finished
    list((count := Count(exploration, 10**6)).search())
    assert (count.is_finished, count.by_depth, count.counterexamples) == (True, counts[:depth], {})


@pytest.mark.slow
@pytest.mark.parametrize("name", PERFT)
def test_perft(rulewright, tmp_path, name):
    fen, counts = PERFT[name]
    (tmp_path / "start.json").write_text(
        json.dumps({"format": 2, "game": "chess", "start": start_of(fen), "moves": []})
    )
    done = rulewright(
        "explore", "chess", "--project", EXAMPLES, "--start", "start.json", "--depth", len(counts), "--json"
    )
    assert (done.returncode, json.loads(done.stdout)["by_depth"]) == (0, counts)


def test_the_fifth_time_that_a_position_stands_is_a_draw(setup):
    trace = Trace(tuned_rules(setup))
    for number, (start, end) in enumerate([("g1", "f3"), ("g8", "f6"), ("f3", "g1"), ("f6", "g8")] * 4):
        assert trace.winners is None
        args = {"from": cell_of(chess.parse_square(start)), "to": cell_of(chess.parse_square(end))}
        trace.play(decode_move(setup, {"by": ["white", "black"][number % 2], "action": "move", "args": args}))
    assert (trace.refused, trace.winners) == ([], frozenset())


@pytest.mark.slow
def test_python_chess_conforms(rulewright):
    adapter = EXAMPLES / "adapters" / "python_chess_adapter.py"
    done = rulewright(
        "test", "chess", "--project", EXAMPLES, "--games", 30, "--json", "--", sys.executable, adapter
    )
    assert json.loads(done.stdout)["verdict"] == "conforms"
