"""The bugs of docs/bugs-found.md outside OpenSpiel: each by its record, and each without an adapter."""

import json
import os
import shutil
import subprocess
import venv
from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


class Engine(NamedTuple):
    #: What pip is to install, or npm if the adapter is in JavaScript.
    release: str
    #: The adapter and its arguments.
    adapter: str
    #: What the scripts that show its faults begin with.
    prelude: str = ""


ENGINES = {
    "catanatron": Engine(
        "catanatron==3.2.1",
        "catanatron_adapter.py",
        """
        from catanatron import Action, ActionType, Color, Game, Player
        from catanatron.models.actions import generate_playable_actions
        from catanatron.state_functions import get_longest_road_color, player_deck_replenish

        game = Game([Player(color) for color in list(Color)[:3]], seed=1, vps_to_win=5)
        state, seats = game.state, game.state.colors

        def do(kind, value=None, check=True):
            game.execute(Action(state.current_color(), ActionType[kind], value), check)

        def give(resources):
            for resource in resources.split():
                player_deck_replenish(state, state.current_color(), resource)
            state.playable_actions = generate_playable_actions(state)

        def buy(kind, value, cost, check=True):
            give(cost)
            do(kind, value, check)

        def roll():
            do("ROLL", (1, 1), check=False)

        def next_turn():
            do("END_TURN")
            roll()

        def roads(*nodes):
            for edge in zip(nodes, nodes[1:]):
                buy("BUILD_ROAD", tuple(sorted(edge)), "WOOD BRICK")

        def cut_at_node_2():
            roads(9, 2)
            buy("BUILD_SETTLEMENT", 2, "WOOD BRICK SHEEP WHEAT")

        def offered():
            return {action.action_type.name for action in state.playable_actions}

        for node, end in (34, 13), (0, 1), (8, 9), (45, 47), (52, 23), (39, 17):
            do("BUILD_SETTLEMENT", node)
            do("BUILD_ROAD", tuple(sorted((node, end))))
        roll()
        """,
    ),
    # It asks for Python 3.12, and runs on 3.11 too.
    "azul-game-engine": Engine(
        "--ignore-requires-python azul-game-engine==1.0.2",
        "azul_game_engine_adapter.py",
        """
        from azul_game_engine.action_not_allowed_exception import ActionNotAllowedException
        from azul_game_engine.board import Board
        from azul_game_engine.game import Game
        from azul_game_engine.player import Player
        from azul_game_engine.tile import Tile

        players = [Player(Board(), name) for name in "abc"]
        game = Game(players, starting_player=0)
        from_factory = game.execute_factory_offer_phase_with_factory
        from_centre = game.execute_factory_offer_phase_with_center

        def deal(*factories):
            game.clear_factory_displays()
            for index, letters in enumerate(factories):
                game.change_factory_display(index, [Tile(letter) for letter in letters])
        """,
    ),
    "morris": Engine(
        "morris@0.1.4",
        "morris_adapter.mjs",
        """
        const assert = require("node:assert");
        const game = new (require("morris"))({});
        const set = (team, row, position) => game.set({ team, row, position }).success;
        """,
    ),
    "chess-py": Engine("chess-py==3.3.1", "chess_libraries_adapter.py chess-py"),
    "en-pyssant": Engine("en-pyssant==0.2.0", "chess_libraries_adapter.py en-pyssant"),
    "textarena": Engine("textarena==0.7.4", "textarena_adapter.py {game}"),
    "pgx": Engine("pgx==2.6.0", "pgx_adapter.py {game}"),
    "chessnut": Engine("chessnut==0.4.1", "chess_libraries_adapter.py chessnut"),
    "chess": Engine("chess@1.5.1", "chess_libraries_adapter.mjs chess"),
    "chess.js": Engine("chess.js@1.4.0", "chess_libraries_adapter.mjs chess.js"),
    "kokopu": Engine("kokopu@4.13.4", "chess_libraries_adapter.mjs kokopu"),
}


class Bug(NamedTuple):
    engine: str
    record: str
    #: Words from the finding that the record gives.
    finding: str
    #: Calls the engine itself, and asserts the fault.
    script: str
    options: tuple[str, ...] = ()


BUGS = [
    Bug(
        "catanatron",
        "catanatron-new-card",
        "play_knight`, which is illegal",
        """
        buy("BUY_DEVELOPMENT_CARD", "KNIGHT", "SHEEP WHEAT ORE", check=False)
        assert "PLAY_KNIGHT_CARD" in offered()
        """,
    ),
    Bug(
        "catanatron",
        "catanatron-road-building",
        "play_road_building`, which is legal",
        """
        buy("BUY_DEVELOPMENT_CARD", "ROAD_BUILDING", "SHEEP WHEAT ORE", check=False)
        for _ in seats:
            next_turn()
        assert state.board.buildable_edges(seats[0]) and "PLAY_ROAD_BUILDING" not in offered()
        give("WOOD BRICK")
        assert "PLAY_ROAD_BUILDING" in offered()
        """,
    ),
    Bug(
        "catanatron",
        "catanatron-blocked-end",
        "longest_road: the rules give 0, but it reports null",
        """
        next_turn()
        roads(0, 5)
        roads(1, 6, 7, 8)
        assert get_longest_road_color(state) is None
        """,
    ),
    Bug(
        "catanatron",
        "catanatron-short-road",
        "longest_road: the rules give null, but it reports 0",
        """
        next_turn()
        roads(0, 5)
        roads(1, 2, 3)
        next_turn()
        cut_at_node_2()
        assert (get_longest_road_color(state), state.board.road_length) == (seats[1], 3)
        """,
    ),
    Bug(
        "catanatron",
        "catanatron-tie",
        # Shrinking can turn this game into one with a run that is too short.
        "longest_road: the rules give",
        """
        next_turn()
        roads(0, 5, 16, 18)
        roads(1, 2, 3)
        next_turn()
        next_turn()
        roads(13, 14, 37, 36, 35)
        next_turn()
        next_turn()
        assert get_longest_road_color(state) == seats[1]
        cut_at_node_2()
        assert state.board.road_lengths[seats[0]] == state.board.road_lengths[seats[1]] == 5
        assert get_longest_road_color(state) == seats[0]
        """,
    ),
    Bug(
        "catanatron",
        "catanatron-out-of-turn",
        "winners: the rules give null, but it reports [0]",
        """
        next_turn()
        roads(0, 5, 16)
        roads(1, 2, 3)
        next_turn()
        next_turn()
        roads(13, 14, 37, 36, 35)
        buy("BUILD_CITY", 34, "WHEAT WHEAT ORE ORE ORE")
        next_turn()
        next_turn()
        cut_at_node_2()
        assert (state.current_color(), game.winning_color()) == (seats[2], seats[0])
        """,
    ),
    Bug(
        "azul-game-engine",
        "azul-absent-colour",
        "colour=yellow row=null`, which is illegal",
        """
        deal("BBBB")
        from_factory(0, Tile.RED, 0, 0)
        assert (game.current_player, game.center.tiles) == (1, [Tile.BLUE] * 4)
        """,
    ),
    Bug(
        "azul-game-engine",
        "azul-next-round",
        "to_move: the rules give [1], but it reports [0]",
        """
        deal("BBRY")
        from_factory(0, Tile.BLUE, 0, 4)
        from_centre(Tile.RED, 0, 4)
        assert players[1].board.floor.json_list() == ["M"]
        from_centre(Tile.YELLOW, 0, 4)
        assert game.current_player == 2
        """,
    ),
    Bug(
        "azul-game-engine",
        "azul-marker",
        "marker: the rules give 1, but it reports null",
        """
        deal("BBBR")
        from_factory(0, Tile.BLUE, 0, 4)
        from_centre(Tile.RED, 0, 4)
        deal("BBRY")
        from_factory(0, Tile.BLUE, 0, 3)
        from_centre(Tile.RED, 0, 3)
        assert not any(player.board.floor.json_list() for player in players)
        """,
    ),
    Bug(
        "azul-game-engine",
        "azul-refusal",
        "the refusal changes its state",
        """
        deal("RRRR")
        players[0].board.add_tile_to_pattern_line(Tile.BLUE, 1, 4)
        try:
            from_factory(0, Tile.RED, 0, 4)
        except ActionNotAllowedException:
            assert game.factory_displays[0].is_empty() and game.center.is_empty()
        else:
            raise AssertionError("the move was allowed")
        """,
    ),
    Bug(
        "azul-game-engine",
        "azul-tie",
        "winners: the rules give [1], but it reports [0, 1]",
        """
        for tile in Tile:
            players[0].board.wall.add(tile, 0)
        for player, score in zip(players, (10, 40, 40)):
            player.add_score(score)
        game.execute_game_ending_phase()
        assert game.winners() == ["a"]
        """,
        ("--ignore=marker", "--ignore=floors", "--ignore=lid"),
    ),
    Bug(
        "morris",
        "morris-early-move",
        "move source=c4 target=c3`, which is illegal",
        """
        assert(set("white", 0, 0) && set("black", 1, 0) && game.nextAction === "set");
        assert(game.move({ row: 0, position: 0 }, { row: 0, position: 1 }).success);
        """,
    ),
    Bug(
        "morris",
        "morris-skipped-removal",
        "place point=a4`, which is illegal",
        """
        assert([0, 1].every((at) => set("white", 0, at) && set("black", 1, at)) && set("white", 0, 2));
        assert(game.nextAction === "remove" && set("black", 2, 0) && game.nextAction === "set");
        """,
    ),
    Bug(
        "morris",
        "morris-all-in-mills",
        "winners: the rules give null, but it reports []",
        """
        assert(set("white", 2, 4) && [0, 1].every((at) => set("black", 1, at) && set("white", 0, at)));
        assert(set("black", 1, 2) && game.remove({ row: 2, position: 4 }).success && set("white", 0, 2));
        assert(game.draw);
        """,
    ),
    Bug(
        "chess-py",
        "chess-castling-past-a-knight",
        "from=[0, 4] to=[0, 2] promotion=null`, which is illegal",
        """
        from chess_py import Board, color, converter

        board = Board.init_default()
        for text in "d2d4 a7a6 d1d3 b7b6 c1d2 c7c6".split():
            board.update(converter.long_alg(text, board))
        assert "e1c1" in [str(move) for move in board.all_possible_moves(color.white)]
        """,
    ),
    Bug(
        "chess-py",
        "chess-castling-right-lost",
        "from=[7, 4] to=[7, 2] promotion=null`, which is legal",
        """
        from chess_py import Board, color, converter, game_state

        def may_castle(test_for_the_end):
            board = Board.init_default()
            for text in "d2d4 a7a6 d1d3 b7b6 c1d2 c7c6 b1c3 d7d6".split():
                board.update(converter.long_alg(text, board))
            # `Game.play` calls this before every move.
            assert not (test_for_the_end and game_state.no_moves(board))
            return "e1c1" in [str(move) for move in board.all_possible_moves(color.white)]

        assert may_castle(False) and not may_castle(True)
        """,
    ),
    Bug(
        "en-pyssant",
        "chess-castling-past-a-knight",
        "from=[0, 4] to=[0, 2] promotion=null`, which is illegal",
        """
        from en_pyssant import Position, rules

        position = Position.from_fen("4k3/8/8/8/8/8/8/RN2K3 w Q - 0 1")
        assert ("e1", "c1") in [(move.origin, move.destination) for move in rules.moves(position)]
        """,
    ),
    Bug(
        "en-pyssant",
        "chess-early-draw",
        "takes the game for over",
        """
        from en_pyssant import Gameover, Move, Position, rules

        position = Position.from_fen("4k3/8/8/8/8/8/8/R3K3 w - - 48 60")
        for move in Move("a1", "a2"), Move("e8", "e7"):
            assert not rules.is_gameover(position)
            position = rules.do_move(position, move)
        assert (position.half_move_clock, rules.is_gameover(position)) == (50, Gameover.FIFTY_MOVE)
        """,
        ("--ignore=winners",),
    ),
    Bug(
        "en-pyssant",
        "chess-draw-with-pawns",
        "takes the game for over",
        """
        from en_pyssant import Gameover, Position, rules

        position = Position.from_fen("4k3/8/8/8/8/8/PPPPPPPP/2B1K3 w - - 0 60")
        assert rules.is_gameover(position) == Gameover.INSUFFICIENT_MATERIAL
        """,
        ("--ignore=winners",),
    ),
    Bug(
        "textarena",
        "ultimate-no-end",
        "winners: the rules give [], but it reports null",
        """
        from textarena.envs.UltimateTicTacToe.env import UltimateTicTacToeEnv

        env = UltimateTicTacToeEnv()
        env.reset(num_players=2)
        for board, cell in (
            "53 30 00 01 17 70 04 40 03 33 37 71 10 06 68 80 08 81 11 12 20 36 63 13 "
            "14 41 54 42 21 22 23 24 84 26 60 51 83 52 55 61 66 72 88 85 87 86 82"
        ).split():
            done, _ = env.step(f"[{board} {cell}]")
        assert not done and " " not in [at for board in env.state.game_state["board"] for row in board for at in row]
        """,
    ),
]
each_bug = pytest.mark.parametrize("bug", BUGS, ids=lambda bug: f"{bug.engine}-{bug.record}")


@pytest.fixture(scope="session")
def interpreter(tmp_path_factory):
    """Installs an engine by itself, and gives the command of a Python or a Node that finds it."""

    @cache
    def install(name):
        engine, folder = ENGINES[name], tmp_path_factory.mktemp("engine")
        if ".mjs" in engine.adapter:
            if not shutil.which("npm"):
                pytest.skip("needs Node and npm")
            subprocess.run(
                ["npm", "install", "--ignore-scripts", "--prefix", folder, engine.release], check=True
            )
            return "env", f"NODE_PATH={folder / 'node_modules'}", "node"
        venv.create(folder, with_pip=True)
        python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
        subprocess.run([python, "-m", "pip", "install", "--quiet", *engine.release.split()], check=True)
        return "env", f"PYTHONPATH={ROOT / 'src'}", python

    return install


@pytest.fixture
def tested(rulewright, interpreter):
    def test(name, game, *options):
        adapter, *arguments = ENGINES[name].adapter.format(game=game).split()
        command = [*interpreter(name), EXAMPLES / "adapters" / adapter, *arguments]
        options = ["--project", EXAMPLES, "--json", "--jobs=1", "--timeout=60", *options]
        done = rulewright("test", game, *options, "--", *command)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    return test


def test_the_page_lists_every_record():
    page = (ROOT / "docs" / "bugs-found.md").read_text(encoding="utf-8")
    assert [it.stem for it in (EXAMPLES / "bugs").glob("*.json") if f"`{it.stem}`" not in page] == []


@pytest.mark.slow
@each_bug
def test_the_engine_fails_its_record(tested, bug):
    path = EXAMPLES / "bugs" / f"{bug.record}.json"
    report = tested(bug.engine, json.loads(path.read_bytes())["game"], "--records", path, *bug.options)
    assert report["verdict"] == "differs"
    assert any(bug.finding in finding["message"] for finding in report["findings"]), report["findings"]


@pytest.mark.slow
@each_bug
def test_the_fault_shows_without_the_adapter(interpreter, bug):
    command = interpreter(bug.engine)
    script = dedent(ENGINES[bug.engine].prelude) + dedent(bug.script)
    subprocess.run([*command, "-e" if command[-1] == "node" else "-c", script], check=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("engine", "game"), [("pgx", "hex"), ("pgx", "tic-tac-toe"), ("textarena", "tic-tac-toe")]
)
def test_an_engine_conforms(tested, engine, game):
    assert tested(engine, game, "--games=20")["verdict"] == "conforms"


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["chessnut", "chess", "chess.js", "kokopu"])
def test_a_chess_library_follows_the_worked_examples(tested, engine):
    assert (
        tested(engine, "chess", "--records", EXAMPLES / "spec" / "chess" / "examples")["verdict"]
        == "conforms"
    )
