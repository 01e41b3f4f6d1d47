"""What a tally of games says, as JSON."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import TypeAlias

from rulewright.search.claims import every_claim
from rulewright.search.players import policy_name
from rulewright.search.simulation import STYLE, Run, Tally
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import describe_actor, encode_actor
from rulewright.semantics.words import prose

#: A `share` or a `mean`, with its `interval`.
Figure: TypeAlias = dict[str, Json]


def summary(run: Run, tally: Tally) -> dict[str, Json]:
    setup = run.setup
    endings: Counter[tuple[str, str | None]] = Counter()
    results: Counter[frozenset[int]] = Counter()
    for ending, games in tally.endings.items():
        endings[ending.kind, ending.last_action] += games
        if ending.winners is not None:
            results[ending.winners] += games
    finished = results.total()
    claims = every_claim(setup.spec)
    return {
        "game": setup.spec.name,
        "params": setup.params,
        "readings": setup.readings,
        "seed": run.seed,
        "style": style_of(run),
        "play": [policy_name(each) for each in run.playouts],
        "unsearched": tally.unsearched,
        "games": tally.games,
        "moves": tally.moves,
        "seconds": tally.seconds,
        "lengths": {
            "min": min(tally.lengths),
            "median": _median(tally.lengths),
            "mean": tally.moves / tally.games,
            "max": max(tally.lengths),
        },
        "endings": [
            {"kind": kind, "last_action": action, **share(games, tally.games)}
            for (kind, action), games in endings.most_common()
        ],
        "wins": [
            {
                "player": encode_actor(setup, player),
                "name": describe_actor(setup, player),
                "alone": share(results[frozenset([player])], finished),
                "alone_or_shared": share(
                    sum(games for winners, games in results.items() if player in winners), finished
                ),
            }
            for player in (setup.interpreter.domain(setup.spec.players) if finished else ())
        ],
        "shared_wins": share(sum(games for winners, games in results.items() if len(winners) > 1), finished),
        "no_winner": share(results[frozenset()], finished),
        "findings": [
            {"theorem": id, "message": prose(setup, claims[id].text), "record": record.to_json()}
            for id, record in tally.findings.items()
        ],
    }


def style_of(run: Run) -> str:
    if not any(run.playouts):
        return "random players" if run.noting else STYLE
    seats = (f"{policy_name(it)} for {describe_actor(run.setup, at)}" for at, it in enumerate(run.playouts))
    return ", ".join(seats) if len(set(run.playouts)) > 1 else f"{policy_name(run.playouts[0])} in every seat"


def _median(counts: Counter[int]) -> int:
    """The lower one, if two share the middle."""
    rest = (counts.total() + 1) // 2
    return next(value for value in sorted(counts) if (rest := rest - counts[value]) <= 0)


def share(games: int, of: int) -> Figure:
    return {
        "games": games,
        "share": games / of if of else None,
        "interval": list(wilson_interval(games, of)) if of else None,
    }


def mean(values: Sequence[float]) -> Figure:
    """With the 95% interval by Student's t."""
    count = len(values)
    if count < 2:
        return {"mean": fmean(values) if values else None, "interval": None}
    # Two terms of the quantile's expansion are right to 1% from six values on, and the first few are listed.
    z, freedom = 1.96, count - 1
    t = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78}.get(freedom, z + 2.373 / freedom + 2.823 / freedom**2)
    middle, reach = fmean(values), t * stdev(values) / sqrt(count)
    return {"mean": middle, "interval": [middle - reach, middle + reach]}


def in_words(figure: Figure) -> str:
    value = figure.get("share", figure.get("mean"))
    if value is None:
        return "none"
    style = ".0%" if "share" in figure else "z,.0f" if abs(value) >= 100 else "z.1f"
    limits = " to ".join(format(each, style) for each in figure["interval"] or ())
    return f"{value:{style}} ({limits})" if limits else format(value, style)


def describe_ending(ending: dict[str, Json], cap: int) -> str:
    if ending["kind"] == "unfinished":
        return f"unfinished at the cap of {cap:,} moves"
    when = f"after {ending['last_action']}" if ending["last_action"] else "at the start"
    return f"{ending['kind'].replace('-', ' ')} {when}"


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """The 95% confidence interval of a share. Unlike the plain normal one, it stays sensible near 0 and 1."""
    z_squared = 1.96**2
    middle = (hits + z_squared / 2) / (trials + z_squared)
    reach = sqrt(z_squared * (hits * (trials - hits) / trials + z_squared / 4)) / (trials + z_squared)
    return max(middle - reach, 0.0), min(middle + reach, 1.0)
