"""Trading"""

from rulewright.spec import Multiset, action, require, rule, touching

from .parts import QUAYS, SUPPLY, Corner, Resource, Seat
from .state import Phase, after, buildings, now, pay


@rule("After the roll")
def may_act(seat: Seat) -> bool:
    """Once you have rolled, you may trade and build as often as you like, in any order."""
    return now.phase == Phase.turn and seat == now.turn and now.has_rolled


@rule("Harbours")
def price(seat: Seat, resource: Resource) -> Multiset[Resource]:
    """The bank asks 4 of one resource. With a building at a harbour it asks 3, or 2 of that harbour's own resource."""
    own = [kind for at, kind in enumerate(now.harbours) if touching(Corner, QUAYS[at]) & buildings(seat)]
    return Multiset({resource: 2 if resource in own else 3 if None in own else 4})


@action("Trading with the bank")
def trade_with_bank(by: Seat, give: Resource, get: Resource) -> None:
    """Pay the bank its price for one of another resource."""
    require(may_act(by))
    require(give != get and get in now.bank)
    require(price(by, give) <= now.hands[by], openly=True)
    pay(by, price(by, give), Multiset([get]))


@action("An offer")
def offer(by: Seat, to: Seat, give: Multiset[Resource], get: Multiset[Resource]) -> None:
    """Offer another player some of your resources for some of other kinds. Neither side may give nothing."""
    require(may_act(by))
    require(to != by)
    require(give <= now.hands[by], openly=True)
    require(get <= SUPPLY)
    require(give and get)
    require(not set(give) & set(get))
    after.other = to
    after.terms = give, get
    after.phase = Phase.offer


@action("Accepting")
def accept(by: Seat) -> None:
    """If you hold what is asked of you, you may accept."""
    give, get = now.terms
    require(now.phase == Phase.offer and by == now.other)
    require(get <= now.hands[by], openly=True)
    after.hands[by] = now.hands[by] - get + give
    after.hands[now.turn] = now.hands[now.turn] - give + get
    after.phase = Phase.turn


@action("Declining")
def decline(by: Seat) -> None:
    """You may always decline."""
    require(now.phase == Phase.offer and by == now.other)
    after.phase = Phase.turn
