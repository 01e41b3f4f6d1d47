"""When the game ends, and who wins."""

from rulewright.spec import invariant
from spec.fresh_fish.components import ROUTE_CAP, Kind, Seat
from spec.fresh_fish.ending import score, winners
from spec.fresh_fish.rulings import UnbuiltBusiness
from spec.fresh_fish.state import Phase, now, open_cells, tiles_left

from .pieces import money_conserved


@invariant(title="The lowest score wins", uses=[])
def the_lowest_score_wins() -> bool:
    """Nobody wins while tiles and land are left. At the end somebody wins, and nobody has a lower score
    than a winner.
    """
    if (found := winners()) is None:
        return now.phase != Phase.over
    best = min(score(seat) for seat in Seat)
    return (
        (tiles_left() == 0 or open_cells() <= now.roads)
        and bool(found)
        and all(score(seat) == best for seat in found)
    )


def counts_every_kind(seat: Seat) -> bool:
    unbuilt = ROUTE_CAP if UnbuiltBusiness.scores_cap else 0
    least = sum(unbuilt if now.sites[seat][kind] is None else 1 for kind in Kind)
    worst = len(Kind) * ROUTE_CAP
    return least <= score(seat) + now.money[seat] <= worst and score(seat) <= worst


@invariant(title="Every kind counts", uses=[money_conserved])
def every_kind_counts() -> bool:
    """No final score is worse than {len(Kind) * ROUTE_CAP}, with or without the money taken off. Without, it
    is at least 1 for each built business and, if unbuilt ones count, {ROUTE_CAP} for each other kind.
    """
    return now.phase != Phase.over or all(counts_every_kind(seat) for seat in Seat)
