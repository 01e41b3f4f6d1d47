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


def run(*command, source=None, statuses=(0,)):
    """`source` is the `src` folder of another version of Rulewright, to run in place of this one."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, cwd=ROOT, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        return Run(output.read(), seconds, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def rulewright(*args, **options):
    return run(sys.executable, "-m", "rulewright", *args, **options)


def report(game, games, *flags, **options):
    return json.loads(
        rulewright("simulate", game, "--games", games, "--jobs", 1, "--json", *flags, **options).output
    )


def spec(*args, **options):
    found = report(*args, **options)
    return found["moves"] / found["seconds"]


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


def open_spiel(name):
    """Its own random rollouts, with no Python in the loop. A search of two simulations makes two batches of them."""
    import pyspiel

    game, random = pyspiel.load_game(name), Random(1)

    def length():
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        return len(state.history())

    mean = sum(length() for _ in range(300)) / 300
    rollouts = int(1_000_000 / mean)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(rollouts, 1), 2.0, 2, 100, False, 1, False)

    def play():
        bot.step(game.new_initial_state())
        return 2 * rollouts * (mean - 0.5)  # The second batch starts a move later.

    return _rate(play)


def guided(game, project, moves):
    """The search for games that `test` plays. It counts the moves of all the games that are tried."""
    from rulewright.conform.planning.campaigns import Campaign, Trials
    from rulewright.frontend.load import load_spec
    from rulewright.semantics.setup import Setup

    trials = iter(Trials(Campaign(Setup(load_spec(project, game)), {}, seed=0, effort=0, wanted=0)))

    def play(wanted=moves):
        tried = 0
        while tried < wanted:
            trial = next(trials)
            tried += trial.played + trial.sifted
        return tried

    play(20_000)  # It compiles.
    return _rate(play)


def explored(*args, source=None):
    """The states, those for each second of the whole command's processor time, and its memory."""
    result = rulewright("explore", *args, "--json", source=source, statuses=(0, 3))
    states = json.loads(result.output)["states"]
    return states, states / result.processor_seconds, result.megabytes
