"""Numbers of which each played move lowers the first that it changes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rulewright.infer.samples import Array, Samples, numbers_named

_LONGEST, _MOST_RANKINGS = 16, 3


class _Rank(NamedTuple):
    text: str
    cost: float
    #: The sign of its change across each move.
    changes: Array


def rankings_of(samples: Samples, phases: Sequence[int]) -> list[str]:
    """Each as the text of a tuple. A later one does without the most far-fetched number of each before it."""
    ranks, found = sorted(_ranks(samples, phases), key=lambda each: each.cost), list[str]()
    while len(found) < _MOST_RANKINGS and (chosen := _chosen(ranks)):
        found.append(f"({', '.join(each.text for each in chosen)}{',' * (len(chosen) == 1)})")
        doubtful = max(chosen, key=lambda each: each.cost)
        ranks = [each for each in ranks if each is not doubtful]
    return found


def _chosen(ranks: Sequence[_Rank]) -> list[_Rank] | None:
    """Greedily: next comes a number that no remaining move raises. If it is not plain, many must lower it."""
    if not ranks:
        return None
    changes, chosen = np.array([each.changes for each in ranks]), list[_Rank]()
    doubts = np.array([8.0**each.cost for each in ranks])
    while changes.shape[1]:
        worth = (changes < 0).sum(axis=1) * (changes.max(axis=1) <= 0) / doubts
        if not worth.max() or len(chosen) > 4 * _LONGEST:
            return None
        chosen.append(ranks[best := int(worth.argmax())])
        changes = changes[:, changes[best] == 0]
    for rank in sorted(chosen, key=lambda each: -each.cost):
        if (rest := [each for each in chosen if each is not rank]) and _all_fall(rest):
            chosen = rest
    return chosen if len(chosen) <= _LONGEST else None


def _all_fall(ranks: Sequence[_Rank]) -> bool:
    changes = np.array([each.changes for each in ranks])
    return bool((np.take_along_axis(changes, (changes != 0).argmax(axis=0)[None], 0) < 0).all())


def _ranks(samples: Samples, phases: Sequence[int]) -> Iterator[_Rank]:
    """Those that cannot go below 0, as far as play shows."""
    (before, after), wording, named = samples.turns, samples.wording, numbers_named(samples.wording.spec)
    pairs = list(zip(samples.measures, samples.values, strict=True))
    limits = [(each.text, it) for each, it in pairs if each.is_fixed and not each.keys and not each.denial]

    def changes(values: Array) -> Array:
        return np.sign(values[after].astype(np.int64) - values[before]).astype(np.int8)

    for number, (measure, values) in enumerate(pairs):
        keys, where = measure.keys, samples.where(measure.keys)
        rising = changes((values * where).reshape(-1, samples.count).sum(axis=0))
        if measure.is_fixed or not rising.any():
            continue
        falls: str | None = measure.text
        rises: str | None = measure.denial
        if not measure.denial:
            falls, rises = _slack(measure.text, values, partial(samples.meant, keys), limits, named)
        for text, signs in ((falls, rising), (rises, -rising)):
            if text:
                total = wording.total(text, keys, is_condition=bool(measure.denial))
                yield _Rank(total, measure.cost + 0.3 * len(keys), signs)
        for phase in phases if measure.denial and not keys and number not in phases else ():
            for text, holds in ((measure.text, values), (measure.denial, 1 - values)):
                both, cost = f"{samples.measures[phase].text} and {text}", measure.cost + 0.5
                if (signs := changes(samples.values[phase] * holds)).any():
                    yield _Rank(f"int({both})", cost, signs)
                    yield _Rank(f"int(not ({both}))", cost, -signs)


def _slack(
    text: str,
    values: Array,
    meant: Callable[[Array], Array],
    limits: Sequence[tuple[str, Array]],
    named: set[int],
) -> tuple[str | None, str | None]:
    """How far a number is above its floor, and below its ceiling, if it seems to have them."""
    low, high = int(meant(values).min()), int(meant(values).max())
    falls = text if low >= 0 else f"({text} + {-low})" if low in named else None
    gaps = {name: meant(limit - values) for name, limit in limits if limit.max() >= high}
    above = [name for name, gap in gaps.items() if gap.min() >= 0]
    ceiling = min(above, key=lambda name: (gaps[name].min(), gaps[name].mean()), default=None)
    if high in named and (ceiling is None or gaps[ceiling].min() > 1):
        ceiling = str(high)
    return falls, ceiling and f"({ceiling} - {text})"
