"""Rolling the dice"""

from typing import Final

from rulewright.spec import Chance, Multiset, action, conceal, odds, require, rule, show, touching

from .parts import Corner, Hex, Resource, Seat
from .rulings import RobberToDesert, ShortBank
from .state import Phase, after, buildings, now, pay, yield_of

HAND_LIMIT: Final = 7


@action("Rolling")
def roll(by: Seat) -> None:
    """Begin your turn by rolling two dice."""
    require(now.phase == Phase.turn and by == now.turn)
    require(not now.has_rolled)
    after.has_rolled = True
    after.phase = Phase.dice


@rule("Production")
def claim(seat: Seat, total: int) -> Multiset[Resource]:
    """Each hex with that number and no robber yields one resource to each settlement at it, and two to each city."""
    return Multiset(
        resource
        for hex in Hex
        if now.numbers.get(hex) == total and hex != now.robber and (resource := yield_of(hex)) is not None
        for corner in touching(Corner, hex) & buildings(seat)
        for _ in range(2 if corner in now.cities[seat] else 1)
    )


@rule("A short bank")
def paid(seat: Seat, total: int) -> Multiset[Resource]:
    """If the bank cannot pay all claims to a resource, nobody gets any of it. {ShortBank}"""
    own, claims = claim(seat, total), sum((claim(each, total) for each in Seat), Multiset())
    lost = {it for it in claims - now.bank if ShortBank.nobody or own.count(it) < claims.count(it)}
    return Multiset({it: min(own.count(it), now.bank.count(it)) for it in Resource if it not in lost})


@action("The dice")
def dice(by: Chance, total: int) -> None:
    """A 7 wakes the robber. Any other total makes the land produce."""
    require(now.phase == Phase.dice)
    require(2 <= total <= 12)
    odds(6 - abs(total - 7))
    after.phase = Phase.robber if total == 7 else Phase.turn
    after.to_discard = {seat for seat in Seat if total == 7 and len(now.hands[seat]) > HAND_LIMIT}
    after.hands = {seat: now.hands[seat] + paid(seat, total) for seat in Seat}
    after.bank = now.bank - sum((paid(seat, total) for seat in Seat), Multiset())


@action("Discarding")
def discard(by: Seat, cards: Multiset[Resource]) -> None:
    """After a 7, whoever holds more than {HAND_LIMIT} resources returns half of them, rounded down."""
    require(by in now.to_discard)
    require(cards <= now.hands[by], openly=True)
    require(len(cards) == len(now.hands[by]) // 2)
    pay(by, cards, Multiset())
    after.to_discard = now.to_discard - {by}


@action("The robber")
def move_robber(by: Seat, hex: Hex, victim: Seat | None) -> None:
    """Move the robber to another hex. {RobberToDesert} If you can, rob another player who has a building there."""
    victims = {it for it in Seat if it != by and now.hands[it] and touching(Corner, hex) & buildings(it)}
    require(now.phase == Phase.robber and by == now.turn and not now.to_discard)
    require(hex != now.robber)
    require(RobberToDesert.allowed or yield_of(hex) is not None)
    require(victim in victims if victims else victim is None)
    after.robber = hex
    after.other = now.other if victim is None else victim
    after.phase = Phase.turn if victim is None else Phase.theft


@action("Robbing")
def steal(by: Chance, resource: Resource) -> None:
    """Take one of their resources without looking. Only you two learn which."""
    require(now.phase == Phase.theft)
    require(resource in now.hands[now.other])
    odds(now.hands[now.other].count(resource))
    conceal(resource)
    show(resource=resource, to={now.turn, now.other})
    after.hands[now.other] = now.hands[now.other] - Multiset([resource])
    after.hands[now.turn] = now.hands[now.turn] + Multiset([resource])
    after.phase = Phase.turn
