"""What a tally of games says, as JSON."""

from collections import Counter
from math import sqrt

from rulewright.search.claims import every_claim
from rulewright.search.simulation import STYLE, Tally
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import describe_actor, encode_actor
from rulewright.semantics.setup import Setup
from rulewright.semantics.words import prose


def summary(setup: Setup, tally: Tally) -> dict[str, Json]:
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
        "style": STYLE,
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
            {"kind": kind, "last_action": action, **_share(games, tally.games)}
            for (kind, action), games in endings.most_common()
        ],
        "wins": [
            {
                "player": encode_actor(setup, player),
                "name": describe_actor(setup, player),
                "alone": _share(results[frozenset([player])], finished),
                "alone_or_shared": _share(
                    sum(games for winners, games in results.items() if player in winners), finished
                ),
            }
            for player in (setup.interpreter.domain(setup.spec.players) if finished else ())
        ],
        "shared_wins": _share(sum(games for winners, games in results.items() if len(winners) > 1), finished),
        "no_winner": _share(results[frozenset()], finished),
        "findings": [
            {"theorem": id, "message": prose(setup, claims[id].text), "record": record.to_json()}
            for id, record in tally.findings.items()
        ],
    }


def _median(counts: Counter[int]) -> int:
    """The lower one, if two share the middle."""
    rest = (counts.total() + 1) // 2
    return next(value for value in sorted(counts) if (rest := rest - counts[value]) <= 0)


def _share(games: int, of: int) -> dict[str, Json]:
    return {
        "games": games,
        "share": games / of if of else None,
        "interval": list(wilson_interval(games, of)) if of else None,
    }


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """The 95% confidence interval of a share. Unlike the plain normal one, it stays sensible near 0 and 1."""
    z_squared = 1.96**2
    middle = (hits + z_squared / 2) / (trials + z_squared)
    reach = sqrt(z_squared * (hits * (trials - hits) / trials + z_squared / 4)) / (trials + z_squared)
    return max(middle - reach, 0.0), min(middle + reach, 1.0)
