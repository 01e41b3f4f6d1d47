"""Building"""

from typing import Final

from rulewright.spec import Multiset, action, neighbours, require, rule, then, touching

from .parts import PLAYERS, Corner, Path, Resource, Seat
from .scoring import announce_a_win, award_longest_road
from .state import Phase, after, buildings, now, of_others, pay
from .trading import may_act

ROAD: Final = Multiset([Resource.brick, Resource.lumber])
"""What a road costs."""
SETTLEMENT: Final = ROAD + Multiset([Resource.wool, Resource.grain])
"""What a settlement costs."""
CITY: Final = Multiset({Resource.grain: 2, Resource.ore: 3})
"""What a city costs."""


@rule("Where a road may go")
def road_sites(seat: Seat) -> set[Path]:
    """You have 15 roads. Each goes on a free path at your building, or at your road where nobody else has built."""
    ends = {corner for road in now.roads[seat] for corner in touching(Corner, road)} - of_others(seat)
    paths = {path for corner in buildings(seat) | ends for path in touching(Path, corner)}
    return (
        paths - {road for roads in now.roads.values() for road in roads}
        if len(now.roads[seat]) < 15
        else set()
    )


@action("A road")
def build_road(by: Seat, path: Path) -> None:
    """A road costs {ROAD}."""
    require(may_act(by))
    require(now.hands[by] >= ROAD, openly=True)
    require(path in road_sites(by))
    pay(by, ROAD, Multiset())
    after.roads[by] = now.roads[by] | {path}
    then(award_longest_road())
    then(announce_a_win())


@action("A free road")
def place_road(by: Seat, path: Path) -> None:
    """A road costs nothing while setting up, where it goes at your new settlement, or after Road Building."""
    lonely = {corner for corner in buildings(by) if not touching(Path, corner) & now.roads[by]}
    require(now.phase in (Phase.first_road, Phase.free_roads) and by == now.turn)
    require(path in road_sites(by))
    require(now.phase == Phase.free_roads or touching(Corner, path) & lonely)
    after.roads[by] = now.roads[by] | {path}
    then(award_longest_road())
    then(go_on())
    then(announce_a_win())


def go_on() -> None:
    laid = sum(len(roads) for roads in now.roads.values())
    if now.phase == Phase.first_road:
        after.turn = Seat(laid if laid < PLAYERS else max(2 * PLAYERS - 1 - laid, 0))
        after.phase = Phase.first_settlement if laid < 2 * PLAYERS else Phase.turn
    else:
        after.free_roads = now.free_roads - 1
        after.phase = Phase.free_roads if now.free_roads > 1 and road_sites(now.turn) else Phase.turn


@rule("The distance rule")
def is_spacious(corner: Corner) -> bool:
    """A settlement needs an empty corner, with no building on any corner beside it."""
    return not any(({corner} | neighbours(corner)) & buildings(seat) for seat in Seat)


def build(seat: Seat, corner: Corner) -> None:
    after.settlements[seat] = now.settlements[seat] | {corner}
    then(award_longest_road())
    then(announce_a_win())


@action("A settlement")
def build_settlement(by: Seat, corner: Corner) -> None:
    """A settlement costs {SETTLEMENT}, and goes at one of your roads. You have 5."""
    require(may_act(by))
    require(now.hands[by] >= SETTLEMENT, openly=True)
    require(len(now.settlements[by]) < 5)
    require(is_spacious(corner))
    require(touching(Path, corner) & now.roads[by])
    pay(by, SETTLEMENT, Multiset())
    build(by, corner)


@action("A city")
def build_city(by: Seat, corner: Corner) -> None:
    """A city costs {CITY}, and replaces one of your settlements. You have 4."""
    require(may_act(by))
    require(now.hands[by] >= CITY, openly=True)
    require(len(now.cities[by]) < 4)
    require(corner in now.settlements[by])
    pay(by, CITY, Multiset())
    after.settlements[by] = now.settlements[by] - {corner}
    after.cities[by] = now.cities[by] | {corner}
    then(announce_a_win())


@action("Ending your turn")
def end_turn(by: Seat) -> None:
    """Pass the dice to the next seat."""
    require(may_act(by))
    after.turn = Seat(by + 1)
    after.has_rolled = False
    after.has_played = False
    after.new_cards = Multiset()
    then(announce_a_win())
