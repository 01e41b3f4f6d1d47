"""What `test` finds with default settings, in an engine that takes 0.3 ms a move and lists no legal moves."""

import shutil
import tempfile
import time
import tomllib
from collections import Counter
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.players import ROOT
from rulewright.conform.mutation.killing import Bench, Noted, Planted
from rulewright.conform.options import Options
from rulewright.conform.protocol.engine import GameEngine, spec_engine
from rulewright.conform.tester import Tester
from rulewright.frontend.load import load_spec
from rulewright.ir.mutants import mutants_of
from rulewright.projects.lookup import import_model
from rulewright.search.coverage import coverage_map
from rulewright.semantics.setup import complete_readings
from rulewright.workers.pool import Workers

PROJECTS = {"medici-vs-strozzi": ROOT, "fresh-fish": ROOT, "catan": ROOT / "examples"}
A_MOVE = 0.0003
#: How many mutants are tried, and how many of those are tested live.
SAMPLE, NAMED = {"medici-vs-strozzi": 1000, "fresh-fish": 1000, "catan": 100}, 10


class Paced:
    """An engine that takes at least `A_MOVE` for each reply."""

    def __init__(self, engine):
        self._engine, self.stop = engine, engine.stop

    def ask(self, request):
        end, reply = time.perf_counter() + A_MOVE, self._engine.ask(request)
        while time.perf_counter() < end:
            pass
        return reply


def report_on(spec, engine, on_game=None, **options):
    with Workers(None) as workers:
        tester = Tester(spec, Paced(engine), Options(**options), workers)
        tester.on_game = on_game or tester.on_game
        return tester.run()


def copied(game, folder, edits=()):
    """A copy has no corpus from earlier runs."""
    project = PROJECTS[game]
    for part in ("spec", "model", "proofs"):
        shutil.copytree(project / part, Path(folder, part))
    for edit in edits:
        file = Path(folder, (ROOT / edit["file"]).relative_to(project))
        assert edit["old"] in file.read_text()
        file.write_text(file.read_text().replace(edit["old"], edit["new"]))
    return load_spec(Path(folder), game)


def outcome(report, rules):
    named = [each.rule for each in report.findings]
    is_right = "yes" if named and named[0] in rules else "no"
    return str(len(named)), ", ".join(named), is_right, report.flags, f"{report.seconds:.0f} s"


def planted_rows(**options):
    """The mistakes of `mistakes.toml`, each in its game's reference engine."""
    for mistake in tomllib.loads(Path(__file__).with_name("mistakes.toml").read_text())["mistake"]:
        with tempfile.TemporaryDirectory() as folder:
            spec = copied(mistake["game"], folder, mistake["edits"])
            report = report_on(spec, GameEngine(import_model(spec).Game, lists_moves=False), **options)
        yield f"{mistake['game']}: {mistake['name']}", *outcome(report, mistake["rules"])


def mutant_rows(game):
    """Until it finds something, a test sends every engine the same games. So one run serves for all mutants.

    A few of those that it kills are then tested live, for the rule that is named.
    """
    with tempfile.TemporaryDirectory() as folder:
        spec, games = copied(game, folder), []
        readings = complete_readings(spec, {})
        report = report_on(
            spec,
            GameEngine(import_model(spec).Game, lists_moves=False),
            lambda script: games.append(Noted(script.params, script.readings, script.moves)),
        )
        base, mutants = mutants_of(spec, readings)
        bench, chosen = Bench(base, games), Random(0).sample(mutants, min(SAMPLE[game], len(mutants)))
        survivors = [each for each in chosen if not Planted(each, base).fails(bench)]
        played = f"{report.verdict} in {report.seconds:.0f} s, {report.tally.moves:,} moves"
        yield f"{game}: {played}", f"{len(chosen) - len(survivors)} of {len(chosen)} killed"
        yield from ((f"survives: {each}", "") for each in survivors)
        for mutant in [each for each in chosen if each not in survivors][:NAMED]:
            engine = spec_engine(mutant.planted(base), {}, lists_moves=False)
            report = report_on(spec, engine, stops_at_first=True)
            yield str(mutant), ", ".join(outcome(report, coverage_map(spec).rules_around(mutant.span)))


def verdicts_on_right_engines(seeds=100, budget=1.5):
    """Short runs, each with its own seed, on the reference engines in turn."""
    specs, verdicts = [load_spec(project, game) for game, project in PROJECTS.items()], Counter()
    for seed, spec in zip(range(seeds), cycle(specs)):
        engine = GameEngine(import_model(spec).Game, lists_moves=False)
        verdicts[Tester(spec, engine, Options(seed=seed, budget=budget)).run().verdict] += 1
    return verdicts
