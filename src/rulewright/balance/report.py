"""A balance report, as JSON."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from rulewright.balance.notes import Note, action_names, note_of
from rulewright.ir.spec import Spec
from rulewright.search.coverage import coverage_map
from rulewright.search.players import policy_name
from rulewright.search.simulation import Run, Tally
from rulewright.search.statistics import mean, share, summary
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import describe_actor
from rulewright.semantics.setup import Setup, other_readings

#: A duel has this share of the games, and its weaker player this share of the playouts.
_DUEL, _WEAKER = 5, 10


def runs_for(setup: Setup, games: int, seed: int, playouts: tuple[int, ...]) -> list[Run]:
    """First the games that the report is about. Then duels: the strongest player in each seat, against weaker ones."""
    strongest, seats = max(playouts), range(len(playouts))
    levels = sorted({0, strongest // _WEAKER} - {strongest}) if seats[1:] else []
    each = -(-games // _DUEL // len(seats))
    duels = [
        tuple(strongest if it == seat else weaker for it in seats) for weaker in levels for seat in seats
    ]
    return [
        Run(setup, games, seed, playouts=playouts, noting=note_of),
        *(Run(setup, each, seed + number, playouts=it) for number, it in enumerate(duels, 1)),
    ]


def balance_report(runs: Sequence[Run], tallies: Sequence[Tally]) -> dict[str, Json]:
    setup, notes = runs[0].setup, list[Note](tallies[0].notes)
    players = range(len(runs[0].playouts))
    report = summary(runs[0], tallies[0])
    report["lengths"] |= {
        "interval": mean([each.length for each in notes])["interval"],
        "games": sorted(tallies[0].lengths.items()),
    }
    return report | {
        "unsearched": sum(each.unsearched for each in tallies),
        "scores": [
            {"observable": name, "name": describe_actor(setup, player)}
            | mean([each.scores[name][player] for each in notes if name in each.scores])
            for name in dict.fromkeys(name for each in notes for name in each.scores)
            for player in players
        ],
        "actions": [_use(name, notes, "actions", players) for name in action_names(setup.spec)],
        "rules": [_use(id, notes, "rules", players) for id in _rules_used(setup.spec, notes)],
        "idle": _idle(setup, notes),
        "rulings": [
            {"ruling": it[0], "reading": it[1]}
            | share(sum(it in each.changed_by for each in notes), len(notes))
            for it in other_readings(setup.spec, setup.readings)
        ],
        "skill": _skill(runs[1:], tallies[1:]),
    }


def _rules_used(spec: Spec, notes: Sequence[Note]) -> list[str]:
    """But for the one that names the winners, which is asked after every move."""
    used = {id for each in notes for id in each.rules}
    return [id for id, rule in spec.rules.items() if id in used and rule.function != spec.outcome]


def _use(name: str, notes: Sequence[Note], kind: str, players: range) -> dict[str, Json]:
    """The `edge` is how much more often a winner has used it than another player, in the games that have both."""
    counts = [getattr(each, kind).get(name, Counter()) for each in notes]
    edges = [
        fmean(uses[it] for it in each.winners) - fmean(uses[it] for it in players if it not in each.winners)
        for each, uses in zip(notes, counts, strict=True)
        if each.winners and len(each.winners) < len(players)
    ]
    return {
        "name": name,
        "used_in": share(sum(map(bool, counts)), len(notes)),
        "uses": mean([each.total() for each in counts]),
        "edge": mean(edges),
    }


def _idle(setup: Setup, notes: Sequence[Note]) -> list[str]:
    """The rules that no game has used, and the branches that none has taken. A legal move fails no guard."""
    coverage, reached = coverage_map(setup.spec), 0
    for each in notes:
        reached |= each.reached
    excused = coverage.mask(each for each in coverage.points if each.kind not in ("rule", "branch"))
    return coverage.coverage(reached | excused, setup.readings).unreached


def _skill(runs: Sequence[Run], tallies: Sequence[Tally]) -> list[dict[str, Json]]:
    finished, won = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for run, tally in zip(runs, tallies, strict=True):
        duel, seat = (max(run.playouts), min(run.playouts)), run.playouts.index(max(run.playouts))
        for ending, games in tally.endings.items():
            finished[duel] += games * (ending.winners is not None)
            won[duel] += games * (ending.winners == frozenset([seat]))
    return [
        {"stronger": policy_name(duel[0]), "weaker": policy_name(duel[1]), "finished": games}
        | {"wins_alone": share(won[duel], games)}
        for duel, games in finished.items()
    ]
