"""The end of the game

Scores are distances, so low is good.
"""

from rulewright.spec import distance, outcome, rule

from .components import CENTRES, ROUTE_CAP, Cell, Kind, Seat
from .expropriation import pave
from .rulings import FinalTie, PileEmpty, UnbuiltBusiness
from .state import Phase, after, now, open_cells, tiles_left


@rule("When the game ends", cites=["F-end-1"])
def check_for_the_end() -> None:
    """The game ends as soon as every cell is built on or is a road. {PileEmpty}"""
    if open_cells() <= now.roads:
        after.phase = Phase.over
    elif tiles_left() == 0 and not PileEmpty.play_on:
        after.phase = Phase.over
        if PileEmpty.pave_the_rest:
            pave(open_cells())


@rule("Routes", cites=["F-score-1", "F-score-2"])
def route(site: Cell, kind: Kind) -> int | None:
    """A business's route is the shortest way along roads from beside it to beside the centre of its kind.
    Its length is the number of road cells, so it is at least 1 even if the two stand side by side.
    """
    return distance(site, CENTRES[kind], through=now.roads)


@rule("What a business counts", cites=["F-score-4"])
def business_score(seat: Seat, kind: Kind) -> int:
    """A business counts the length of its route, but at most {ROUTE_CAP}, which is also what it counts if
    it has no route. {UnbuiltBusiness}
    """
    site = now.sites[seat][kind]
    if site is None:
        return ROUTE_CAP if UnbuiltBusiness.scores_cap else 0
    length = route(site, kind)
    return ROUTE_CAP if length is None else min(length, ROUTE_CAP)


@rule("The score", cites=["F-score-3"])
def score(seat: Seat) -> int:
    """Add up what your four businesses count, and subtract the money that you have left."""
    return sum(business_score(seat, kind) for kind in Kind) - now.money[seat]


@outcome("Winning", cites=["F-score-5"])
def winners() -> set[Seat] | None:
    """When the game has ended, the lowest score wins. {FinalTie}"""
    if now.phase != Phase.over:
        return None
    scores = {seat: score(seat) for seat in Seat}
    lowest = {seat for seat in Seat if all(scores[seat] <= scores[rival] for rival in Seat)}
    if FinalTie.shared:
        return lowest
    return {seat for seat in lowest if all(now.money[seat] >= now.money[rival] for rival in lowest)}
