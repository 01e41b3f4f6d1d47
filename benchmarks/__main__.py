"""Prints the tables of docs/performance.md."""

import argparse
import json
import os
import platform
import re
import shutil
import tempfile
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks import inferring, players, searching, testing, verifying
from benchmarks.players import ROOT, rulewright

MEDICI = "medici-vs-strozzi"
#: The examples that OpenSpiel has too: its name for each, and how many games make about a second of play.
OPEN_SPIEL = {
    "tic-tac-toe": ("tic_tac_toe", 2_000_000),
    "hex": ("hex(board_size=11)", 100_000),
    "nine-mens-morris": ("nine_mens_morris", 50_000),
    "ultimate-tic-tac-toe": ("ultimate_tic_tac_toe", 200_000),
}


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
    quint_name = f"Quint {players.run(quint, '--version').output.strip()}" if quint else "Quint"
    spiel_name = f"OpenSpiel {version('open_spiel')}, C++" if find_spec("pyspiel") else None
    invariants = "--invariants", "moneyConserved", "tilesAccounted"
    heading("Random games, one core", "Moves/s", "Peer", "Its moves/s", "Ratio")
    compare(
        rounds,
        "Medici vs. Strozzi",
        lambda: players.spec(MEDICI, 30_000, "--no-invariants"),
        {
            f"{quint_name}, TypeScript back end": quint and (lambda: players.quint(quint, 300)),
            "Python tuned by hand": lambda: players.by_hand(10_000, check=False),
        },
    )
    compare(
        rounds,
        "The same, all invariants at each move",
        lambda: players.spec(MEDICI, 20_000),
        {
            "Quint, two invariants": quint and (lambda: players.quint(quint, 300, *invariants)),
            "Python tuned by hand, two invariants": lambda: players.by_hand(5000, check=True),
        },
    )
    compare(
        rounds,
        "Fresh Fish, 5 players",
        lambda: players.spec("fresh-fish", 10_000, "--no-invariants", "--param", "players=5"),
        {"The reference engine, on networkx": lambda: players.fresh_fish_engine(20)},
    )
    for game, (theirs, games) in OPEN_SPIEL.items():
        ours = partial(players.spec, game, games, "--no-invariants", "--project", "examples")
        compare(
            rounds,
            f"`{game}`",
            ours,
            {spiel_name or "OpenSpiel": spiel_name and partial(players.open_spiel, theirs)},
        )


def own_games(rounds, others, baseline):
    """Each game with and without invariants, in guided search, and under another version."""
    games = [(ROOT, MEDICI, ()), (ROOT, "fresh-fish", ("--param", "players=5"))]
    games += [(ROOT / "examples", game, ()) for game in OPEN_SPIEL]
    games += [(each.parent, each.name, ()) for each in others]
    heading(
        "Moves/s, one core", "Plain", "With invariants", "Guided, defaults", "Baseline", "Plain ÷ baseline"
    )
    for project, game, params in games:
        flags = *params, "--project", project
        report = players.report(game, 20, "--no-invariants", *flags)
        count = max(20, int(20 * 4_000_000 / max(report["moves"], 200)) // 2)
        measures = [
            partial(players.spec, game, count, "--no-invariants", *flags),
            partial(players.spec, game, count, *flags),
            partial(players.guided, game, project, 1_000_000),
        ]
        if baseline:
            # The other version may not know all that this one's specs say.
            own = ("--project", baseline / project.relative_to(ROOT)) if project.is_relative_to(ROOT) else ()
            measures.append(
                partial(
                    players.spec, game, count // 40, "--no-invariants", *flags, *own, source=baseline / "src"
                )
            )
        rates = medians(rounds, *measures)
        ratio = [f"{rounded(rates[0] / rates[3])}×"] if baseline else ["", ""]
        row(f"`{' '.join([game, *params[1:]])}`", *map(rounded, rates), *ratio)


def exploring(baseline):
    heading("`explore` of Hex 4 × 4, once", "Stopped at", "States/s", "Memory")
    runs = [("This version", None, 10_000_000), ("This version", None, 2_000_000)]
    for name, source, limit in runs + [("Baseline", baseline, 2_000_000)] * bool(baseline):
        flags = "--project", (source or ROOT) / "examples", "--param", "rows=4", "--max-states", limit
        states, rate, megabytes = players.explored("hex", *flags, source=source and source / "src")
        row(name, f"{states:,} states", rounded(rate), f"{megabytes:.0f} MB")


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
    one, two = seconds(simulate(100_000, 1), simulate(100_000, 2))
    row(
        "`simulate`, 100,000 Medici games: `--jobs 1`, `--jobs 2`",
        f"{one:.1f} s, {two:.1f} s: {one / two:.2f}× as fast",
    )
    few, many = rulewright(*simulate(10_000, 1)), rulewright(*simulate(100_000, 1))
    row(
        "Growth of `simulate --jobs 1`, measured once: 10,000 games, 100,000 games",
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


def computer_players():
    heading("Game", "Playouts/s", "OpenSpiel's bot", "Ratio")
    for game, (theirs, _) in OPEN_SPIEL.items():
        rates = searching.playouts_a_second(game, theirs)
        row(f"`{game}`", *map(rounded, rates), f"{rounded(rates[0] / rates[1])}×")
    won, ours, bots = searching.hex_match()
    print(f"\nHex 7 × 7, 100 games against that bot: {won} won, in {ours:.0f} s against its {bots:.0f} s.")
    heading("Game", "Playouts", "Games", "Wins alone", "Losses", "A game takes")
    for cells in searching.duel_rows():
        row(*cells)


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
    parser.add_argument(
        "--only",
        choices=["play", "proofs", "inference", "mistakes", "mutants", "search"],
        help="measure just this",
    )
    parser.add_argument(
        "--game", type=Path, action="append", default=[], help="PROJECT/GAME, to measure as well"
    )
    parser.add_argument("--baseline", type=Path, help="a checkout of another version, to compare with")
    parser.add_argument("--readings", action="store_true", help="also time the proofs under other readings")
    parser.add_argument("--first", action="store_true", help="stop each test at its first finding")
    options = parser.parse_args()
    baseline = options.baseline and options.baseline.absolute()
    print(f"{processor()}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}.")
    if options.only in (None, "play"):
        # A child starts with its parent's peak of memory, so the commands run before any peer is imported.
        commands(options.rounds)
        exploring(baseline)
        random_games(options.rounds, options.quint and Path(options.quint).absolute())
        own_games(options.rounds, [each.absolute() for each in options.game], baseline)
    if options.only in (None, "proofs"):
        heading("Proofs and books, once", "Cache", "By the clock", "Memory, all processes")
        for cells in verifying.rows(of_readings=options.readings):
            row(*cells)
    if options.only == "inference":
        heading("Game", "Proved", "Not proved", "By the clock", "Memory")
        for cells in inferring.rows():
            row(*cells)
    if options.only == "search":
        computer_players()
    if options.only == "mistakes":
        heading("Mistake", "Findings", "Rules named", "The first is right", "Readings", "By the clock")
        for cells in testing.planted_rows(stops_at_first=options.first):
            row(*cells)
    if options.only == "mutants":
        heading("Game or mutant", "Outcome")
        for game in testing.PROJECTS:
            for cells in testing.mutant_rows(game):
                row(*cells)
        print(f"\nVerdicts on right engines: {dict(testing.verdicts_on_right_engines())}")


if __name__ == "__main__":
    main()
