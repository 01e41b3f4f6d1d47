"""Prints the tables of docs/performance.md."""

import argparse
import json
import os
import platform
import re
import shutil
import tempfile
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks import players, verifying
from benchmarks.players import ROOT, rulewright

MEDICI = "medici-vs-strozzi"


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def rounded(number):
    if number >= 100:
        return f"{float(f'{number:.3g}'):,.0f}"
    return f"{number:.2g}" if number < 10 else f"{number:.0f}"


def medians(rounds, *measures):
    """The measures take turns, so that a busy moment does not fall on one of them alone."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [median(column) for column in zip(*results, strict=True)]


def compare(rounds, work, ours, peers):
    """`peers` holds, for each, its name and its measure, which is None if it is not installed."""
    our_rate, *rates = medians(rounds, ours, *(measure for measure in peers.values() if measure))
    own_cells = work, rounded(our_rate)
    for name, measure in peers.items():
        if measure:
            rate = rates.pop(0)
            row(*own_cells, name, rounded(rate), f"{rounded(our_rate / rate)}×")
        else:
            row(*own_cells, name, "not installed", "")
        own_cells = "", ""


def random_games(rounds, quint):
    has_open_spiel = find_spec("pyspiel")
    quint_name = f"Quint {players.run(quint, '--version').output.strip()}" if quint else "Quint"
    spiel_name = f"OpenSpiel {version('open_spiel')}" if has_open_spiel else "OpenSpiel"
    invariants = "--invariants", "moneyConserved", "tilesAccounted"
    heading("Random games, one core", "Moves/s", "Peer", "Its moves/s", "Ratio")
    compare(
        rounds,
        "Medici vs. Strozzi",
        lambda: players.spec(MEDICI, 2000, "--no-invariants"),
        {
            f"{quint_name}, TypeScript back end": quint and (lambda: players.quint(quint, 300)),
            "Python tuned by hand": lambda: players.by_hand(10_000, check=False),
        },
    )
    compare(
        rounds,
        "The same, all invariants at each move",
        lambda: players.spec(MEDICI, 1000),
        {
            "Quint, two invariants": quint and (lambda: players.quint(quint, 300, *invariants)),
            "Python tuned by hand, two invariants": lambda: players.by_hand(5000, check=True),
        },
    )
    compare(
        rounds,
        "Fresh Fish, 5 players",
        lambda: players.spec("fresh-fish", 300, "--no-invariants", "--param", "players=5"),
        {"The reference engine, on networkx": lambda: players.fresh_fish_engine(20)},
    )
    compare(
        rounds,
        "Tic-tac-toe",
        lambda: players.spec("tic-tac-toe", 100_000, "--no-invariants", "--project", "examples"),
        {
            f"{spiel_name}, Python game": has_open_spiel
            and (lambda: players.open_spiel("python_tic_tac_toe", 5000)),
            f"{spiel_name}, C++ game driven from Python": has_open_spiel
            and (lambda: players.open_spiel("tic_tac_toe", 100_000)),
        },
    )


def endless_record(path, turns):
    """A game in which one tile is drawn, bought and thrown back, over and over."""
    turn = [
        {"by": "medici", "action": "draw"},
        {"by": "chance", "action": "reveal", "args": {"tile": {"good": "gold", "value": 5}}},
        {"by": "medici", "action": "name_price", "args": {"amount": 0}},
        {"by": "strozzi", "action": "decline"},
        {"by": "medici", "action": "discard", "expect": {"lot": [], "round": 1}},
    ]
    readings = {"discarded-tiles": "back-in-the-bag"}
    path.write_text(json.dumps({"format": 1, "game": MEDICI, "readings": readings, "moves": turn * turns}))
    return path


def commands(rounds):
    def seconds(*commands):
        return medians(rounds, *(lambda args=args: rulewright(*args).seconds for args in commands))

    def simulate(games, jobs):
        return "simulate", MEDICI, "--games", games, "--jobs", jobs

    heading("Whole commands, by the clock", "Measured")
    usage, replay = seconds(["--help"], ["replay", ROOT / "tests" / "records" / "fresh-fish-5-players.json"])
    row("`--help`", f"{usage:.2f} s")
    row("`replay` of a Fresh Fish game of 242 moves", f"{replay:.2f} s")
    one, two = seconds(simulate(10_000, 1), simulate(10_000, 2))
    row(
        "`simulate`, 10,000 Medici games: `--jobs 1`, `--jobs 2`",
        f"{one:.1f} s, {two:.1f} s: {one / two:.2f}× as fast",
    )
    few, many = rulewright(*simulate(1000, 1)), rulewright(*simulate(10_000, 1))
    row(
        "Growth of `simulate --jobs 1`, measured once: 1,000 games, 10,000 games",
        f"{few.seconds:.1f} s in {few.megabytes:.0f} MB, {many.seconds:.1f} s in {many.megabytes:.0f} MB",
    )
    with tempfile.TemporaryDirectory() as folder:
        short, long = (
            rulewright("replay", endless_record(Path(folder, "game.json"), n)) for n in (2000, 20_000)
        )
    row(
        "Growth of `replay`, measured once: 10,000 moves, 100,000 moves",
        f"{short.seconds:.1f} s in {short.megabytes:.0f} MB, {long.seconds:.1f} s in {long.megabytes:.0f} MB",
    )


def processor():
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.machine()


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--quint", default=shutil.which("quint"), help="the quint program, if it is not on the PATH"
    )
    parser.add_argument("--rounds", type=int, default=3, help="how often to measure, for the median")
    parser.add_argument("--only", choices=["play", "proofs"], help="measure just this")
    options = parser.parse_args()
    print(f"{processor()}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}.")
    if options.only != "proofs":
        # A child starts with its parent's peak of memory, so the commands run before any peer is imported.
        commands(options.rounds)
        random_games(options.rounds, options.quint and Path(options.quint).absolute())
    if options.only != "play":
        heading("Proofs and books, once", "Cache", "By the clock", "Memory, all processes")
        for cells in verifying.rows():
            row(*cells)


if __name__ == "__main__":
    main()
