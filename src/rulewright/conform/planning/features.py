"""What makes a game worth playing: the features that it has, and other games have not."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

from rulewright.ir.spec import Spec
from rulewright.search.coverage import Mask, bits, coverage_map
from rulewright.semantics.moves import CHANCE
from rulewright.semantics.traces import Trace

#: How many games have had each feature: one of those below, a number of winners, or a `Way`.
Seen: TypeAlias = Counter[Hashable]

AT_ONCE, SAME_PLAYER, ANOTHER_PLAYER = range(3)
#: A point is uncommon if a smaller share of the moves reaches it. Few are rare, for the pairs grow with the square.
_UNCOMMON, _MOST_RARE = 0.03, 32


class Table(NamedTuple):
    players: int
    #: Whether all other parameters are as people usually play.
    is_usual: bool


class Reached(NamedTuple):
    action: str
    point: int


class Ended(NamedTuple):
    """The last move of a finished game has reached the point."""

    table: Table
    point: int


class Paired(NamedTuple):
    """Two rare points were reached by one move, or the second later: in a turn of the same player, or of another."""

    how: int
    first: int
    second: int


class Combined(NamedTuple):
    """All the uncommon points of one move, such as a tie that is also above a minimum."""

    points: Mask


class Rarities(NamedTuple):
    #: The points that few moves reach, and the rarest branches among them.
    uncommon: Mask = 0
    rare: Mask = 0


_reached, _paired = cache(Reached), cache(Paired)


def plain_features(trace: Trace, opening: Mask, length: int) -> set[Hashable]:
    """Of its first so many moves, which have been traced."""
    reached = defaultdict[str, Mask](int, {"": opening})
    for move, points in zip(trace.moves, trace.points[:length], strict=False):
        reached[move.action] |= points
    winners = trace.rules.winners(trace.states[length])
    ending = ("winners", None if winners is None else len(winners))
    return {ending, *(it for each in reached.items() for it in _all_reached(*each))}


def further_features(trace: Trace, length: int, table: Table, rarities: Rarities) -> Iterator[Hashable]:
    if length and trace.rules.winners(trace.states[length]) is not None:
        yield table
        yield from (Ended(table, point) for point in bits(trace.points[length - 1]))
    yield from map(Combined, {points & rarities.uncommon for points in trace.points[:length]})
    held, player, known = defaultdict[int, Mask](int), CHANCE, set[tuple[int, Mask, Mask]]()
    for move, points in zip(trace.moves, trace.points[:length], strict=False):
        # What chance does belongs to the turn of the player who moved last.
        player = player if move.by == CHANCE else move.by
        if now := points & rarities.rare:
            known.add((AT_ONCE, now, now))
            known.update((SAME_PLAYER if it == player else ANOTHER_PLAYER, held[it], now) for it in held)
            held[player] |= now
    for how, earlier, later in known:
        pairs = combinations(bits(later), 2) if how == AT_ONCE else product(bits(earlier), bits(later))
        yield from (_paired(how, *each) for each in pairs)


@lru_cache(maxsize=4096)
def _all_reached(action: str, mask: Mask) -> list[Reached]:
    return [_reached(action, point) for point in bits(mask)]


def rarities_in(spec: Spec, moves: Mapping[Mask, int]) -> Rarities:
    """Given how many moves have reached each set of points. Of branches that always come together, one is rare."""
    coverage, counts, company = coverage_map(spec), Counter[int](), Counter[int]()
    for points, count in moves.items():
        for point in bits(points):
            counts[point] += count
            company[point] += hash(points)
    limit = _UNCOMMON * sum(moves.values())
    uncommon = sorted((each for each in counts if counts[each] < limit), key=counts.__getitem__)
    branches = {
        company[it]: it for it in uncommon if coverage.points[it].kind in ("rule", "branch", "condition")
    }
    return Rarities(*(sum(1 << it for it in each) for each in (uncommon, [*branches.values()][:_MOST_RARE])))
