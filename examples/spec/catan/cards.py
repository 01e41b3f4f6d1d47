"""Development cards"""

from typing import Final

from rulewright.spec import Chance, Multiset, action, conceal, odds, require, rule, show, then

from .building import road_sites
from .parts import Card, Resource, Seat
from .rulings import CardBeforeRolling
from .scoring import announce_a_win
from .state import Phase, after, now, pay
from .trading import may_act

CARD: Final = Multiset([Resource.wool, Resource.grain, Resource.ore])
"""What a development card costs."""


@action("Buying a card")
def buy_card(by: Seat) -> None:
    """A development card costs {CARD}, as long as the deck has one."""
    require(may_act(by))
    require(now.hands[by] >= CARD, openly=True)
    require(now.deck)
    pay(by, CARD, Multiset())
    after.phase = Phase.drawing


@action("Drawing it")
def draw_card(by: Chance, card: Card) -> None:
    """Take the top card, and keep it hidden."""
    require(now.phase == Phase.drawing)
    require(card in now.deck)
    odds(now.deck.count(card))
    conceal(card)
    show(card=card, to=now.turn)
    after.deck = now.deck - Multiset([card])
    after.cards[now.turn] = now.cards[now.turn] + Multiset([card])
    after.new_cards = now.new_cards + Multiset([card])
    after.phase = Phase.turn
    then(announce_a_win())


@rule("Playing a card")
def may_play(seat: Seat, card: Card) -> bool:
    """In your turn you may play one card that you bought in an earlier turn. {CardBeforeRolling}"""
    is_time = now.has_rolled or CardBeforeRolling.any_card or card == Card.knight
    is_free = now.phase == Phase.turn and seat == now.turn and not now.has_played
    return is_free and is_time and card in now.cards[seat] - now.new_cards


def use(seat: Seat, card: Card) -> None:
    after.cards[seat] = now.cards[seat] - Multiset([card])
    after.has_played = True


@action("Knight")
def play_knight(by: Seat) -> None:
    """Move the robber. If you have now played 3 or more knights, and more than anyone, you have the Largest Army."""
    require(may_play(by, Card.knight), openly=True)
    use(by, Card.knight)
    after.knights[by] = now.knights[by] + 1
    after.phase = Phase.robber
    if now.knights[by] + 1 > max(2, max(now.knights.values())):
        after.largest_army = by
    then(announce_a_win())


@action("Road Building")
def play_road_building(by: Seat) -> None:
    """Place two free roads, or one if there is no room for another."""
    require(may_play(by, Card.road_building), openly=True)
    require(road_sites(by))
    use(by, Card.road_building)
    after.free_roads = 2
    after.phase = Phase.free_roads


@action("Year of Plenty")
def play_year_of_plenty(by: Seat, resources: Multiset[Resource]) -> None:
    """Take any two resources from the bank."""
    require(may_play(by, Card.year_of_plenty), openly=True)
    require(resources <= now.bank)
    require(len(resources) == 2)
    use(by, Card.year_of_plenty)
    pay(by, Multiset(), resources)


@action("Monopoly")
def play_monopoly(by: Seat, resource: Resource) -> None:
    """Name a resource. The others give you all that they have of it."""
    require(may_play(by, Card.monopoly), openly=True)
    use(by, Card.monopoly)
    held = {seat: Multiset({resource: now.hands[seat].count(resource)}) for seat in Seat}
    show(given=held)
    loot = sum(held.values(), Multiset())
    after.hands = {seat: now.hands[seat] - held[seat] + loot * int(seat == by) for seat in Seat}
