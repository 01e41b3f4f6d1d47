"""Setting up"""

from rulewright.spec import Chance, Multiset, action, odds, opening, require, then, touching

from .building import build, is_spacious
from .parts import DECK, LAND, QUAYS, SUPPLY, Corner, Hex, Resource, Seat
from .state import Phase, after, now, pay, yield_of


@opening("The box")
def set_up() -> None:
    """The bank holds {SUPPLY}. Shuffle the development cards: {DECK}."""
    after.bank = SUPPLY
    after.deck = DECK


@action("The island")
def lay_hex(by: Chance, resource: Resource | None) -> None:
    """Lay out the hexes at random. One is the desert, where the robber begins. The others are {LAND}."""
    left = (1 if resource is None else LAND.count(resource)) - now.terrain.count(resource)
    require(len(now.terrain) < len(Hex) and left > 0)
    odds(left)
    after.terrain = [*now.terrain, resource]
    if resource is None:
        after.robber = list(Hex)[len(now.terrain)]


def unnumbered() -> list[Hex]:
    return [hex for hex in Hex if hex not in now.numbers and yield_of(hex) is not None]


@action("The numbers")
def lay_number(by: Chance, number: int) -> None:
    """Each hex but the desert gets a number at random: one 2, one 12, and two of each between them but 7."""
    left = (1 if number in (2, 12) else 2) - sum(each == number for each in now.numbers.values())
    require(len(now.terrain) == len(Hex))
    require(2 <= number <= 12)
    require(number != 7 and left > 0)
    odds(left)
    after.numbers[unnumbered()[0]] = number


@action("The harbours")
def lay_harbour(by: Chance, resource: Resource | None) -> None:
    """Lay the harbours at random on the coast, at {QUAYS}: one for each resource, and four for any."""
    left = (len(QUAYS) - len(Resource) if resource is None else 1) - now.harbours.count(resource)
    require(len(now.terrain) == len(Hex) and not unnumbered())
    require(len(now.harbours) < len(QUAYS) and left > 0)
    odds(left)
    after.harbours = [*now.harbours, resource]
    if len(now.harbours) + 1 == len(QUAYS):
        after.phase = Phase.first_settlement


@action("The first settlements")
def place_settlement(by: Seat, corner: Corner) -> None:
    """Going up the seats and then back down, place a settlement and a road at it. Your second settlement brings you
    a resource from each hex that it touches. A corner or path is named after a hex and a compass point.
    """
    require(now.phase == Phase.first_settlement and by == now.turn)
    require(is_spacious(corner))
    yields = Multiset(it for hex in touching(Hex, corner) if (it := yield_of(hex)) is not None)
    if now.settlements[by]:
        pay(by, Multiset(), yields - (yields - now.bank))
    after.phase = Phase.first_road
    then(build(by, corner))
