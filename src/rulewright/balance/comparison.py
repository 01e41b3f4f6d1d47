"""Which differences between two setups are beyond chance."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil, sqrt
from statistics import NormalDist, fmean, variance

from rulewright.balance.notes import Note
from rulewright.search.simulation import Run, Tally
from rulewright.search.statistics import mean, share, style_of
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import describe_actor

#: The risk that any difference at all is wrongly called real, and the chance to show one that is as large as it looks.
LEVEL, POWER = 0.05, 0.8
#: With fewer games, means are not normal enough to be tested.
FEWEST = 30
_NORMAL = NormalDist()


def comparison(runs: Sequence[Run], tallies: Sequence[Tally]) -> dict[str, Json]:
    first, second = (dict(_measures(run, tally.notes)) for run, tally in zip(runs, tallies, strict=True))
    shared = [key for key in first if key in second]
    rows = [_row(*key, first[key], second[key], len(shared)) for key in shared]
    # Holm's method: from the least p upwards, until one misses its limit.
    for rank, row in enumerate(sorted((it for it in rows if it["p"] is not None), key=lambda it: it["p"])):
        if row["p"] > LEVEL / (len(rows) - rank):
            break
        row |= {"beyond_chance": True, "more_games": None}
    return {
        "game": runs[0].setup.spec.name,
        "seed": runs[0].seed,
        "setups": [
            {"params": run.setup.params, "readings": run.setup.readings, "style": style_of(run)}
            | {"games": tally.games, "unsearched": tally.unsearched}
            for run, tally in zip(runs, tallies, strict=True)
        ],
        "differences": rows,
        "not_compared": [name for name, _ in first.keys() ^ second.keys()],
    }


def _measures(run: Run, notes: Sequence[Note]) -> Iterator[tuple[tuple[str, bool], list[int]]]:
    """Each with its name, whether it is a share, and its value in each game."""
    setup, finished = run.setup, [each for each in notes if each.winners is not None]
    names = [describe_actor(setup, player) for player in range(len(run.playouts))]
    for player, name in enumerate(names):
        yield (f"{name} wins alone", True), [each.winners == frozenset([player]) for each in finished]
    yield ("nobody wins alone", True), [len(each.winners or ()) != 1 for each in finished]
    yield ("unfinished", True), [each.winners is None for each in notes]
    yield ("moves", False), [each.length for each in notes]
    for score in dict.fromkeys(it for each in finished for it in each.scores):
        for player, name in enumerate(names):
            yield (
                (f"{score} of {name}", False),
                [it.scores[score][player] for it in finished if score in it.scores],
            )
    for action in (name for name, each in setup.spec.actions.items() if not each.is_chance):
        yield (f"uses of {action}", False), [each.actions.get(action, Counter()).total() for each in notes]


def _row(name: str, is_share: bool, first: list[int], second: list[int], tests: int) -> dict[str, Json]:
    sides = [share(sum(each), len(each)) if is_share else mean(each) for each in (first, second)]
    row = {"measure": name, "first": sides[0], "second": sides[1], "beyond_chance": False}
    if min(len(first), len(second)) < FEWEST:
        return row | {"difference": None, "p": None, "more_games": None}
    difference = fmean(second) - fmean(first)
    # If nothing has changed, two shares have the same spread.
    spreads = [variance(first + second)] * 2 if is_share else [variance(first), variance(second)]
    error = sqrt(spreads[0] / len(first) + spreads[1] / len(second))
    p = 2 * _NORMAL.cdf(-abs(difference) / error) if error else float(not difference)
    reach = _NORMAL.inv_cdf(1 - LEVEL / tests / 2) + _NORMAL.inv_cdf(POWER)
    more = (
        ceil(sum(spreads) * (reach / difference) ** 2) - min(len(first), len(second)) if difference else None
    )
    return row | {"difference": difference, "p": p, "more_games": more and max(more, 1)}
