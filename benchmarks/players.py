"""Ways to play random games. Each returns its moves per second of processor time."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks import medici_by_hand

ROOT = Path(__file__).resolve().parents[1]


class Run(NamedTuple):
    output: str
    seconds: float
    processor_seconds: float
    #: The peak of the largest single process.
    megabytes: float


def run(*command):
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        return Run(output.read(), seconds, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def rulewright(*args):
    return run(sys.executable, "-m", "rulewright", *args)


def spec(game, games, *flags):
    report = json.loads(rulewright("simulate", game, "--games", games, "--jobs", 1, "--json", *flags).output)
    return report["moves"] / report["seconds"]


def quint(program, games, *flags):
    """Its start-up is measured with a single game, and left out."""

    def play(samples):
        options = "--backend=typescript", "--max-steps=1000", f"--max-samples={samples}", "--seed=1"
        result = run(program, "run", ROOT / "benchmarks" / "medici.qnt", *options, *flags)
        return samples * (
            float(re.search(r"average=([\d.]+)", result.output)[1]) - 1
        ), result.processor_seconds

    (few, start_up), (many, seconds) = play(1), play(games)
    return (many - few) / (seconds - start_up)


def _rate(play):
    began = time.process_time()
    moves = play()
    return moves / (time.process_time() - began)


def by_hand(games, *, check):
    return _rate(lambda: medici_by_hand.play(games, 1, check))


def fresh_fish_engine(games):
    from model.fresh_fish import Game

    def play():
        random, moves = Random(1), 0
        for _ in range(games):
            game = Game({"players": 5})
            while legal := game.legal_moves():
                action = random.choice(sorted({move["action"] for move in legal}))
                options = [move for move in legal if move["action"] == action]
                odds = [game.pile[move["args"]["tile"]] for move in options] if action == "reveal" else None
                (move,) = random.choices(options, odds)
                if isinstance(limits := move["args"].get("amount"), dict):
                    move["args"]["amount"] = random.randint(limits["min"], limits["max"])
                game.apply(move)
                moves += 1
        return moves

    return _rate(play)


def open_spiel(name, games):
    import open_spiel.python.games.tic_tac_toe  # noqa: F401 (it registers the Python game)
    import pyspiel

    game = pyspiel.load_game(name)

    def play():
        luck, moves = Random(1).random, 0
        for _ in range(games):
            state = game.new_initial_state()
            while legal := state.legal_actions():
                state.apply_action(legal[int(luck() * len(legal))])
                moves += 1
        return moves

    return _rate(play)
