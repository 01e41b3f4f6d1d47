from rulewright.spec import Multiset, helper, invariant, neighbours, secret
from spec.catan.parts import QUAYS, SUPPLY, Card, Resource, Seat
from spec.catan.scoring import winners
from spec.catan.state import Phase, buildings, now


@helper(uses=[])
def the_island_comes_first() -> bool:
    """Play begins once all harbours are laid. Nobody buys a card before the first turn."""
    is_setting_up = now.phase in (Phase.island, Phase.first_settlement, Phase.first_road)
    is_laid = len(now.harbours) == len(QUAYS)
    return (now.phase == Phase.island or is_laid) and not (is_setting_up and now.new_cards)


@helper(uses=[the_island_comes_first])
def phases_are_in_order() -> bool:
    """Discards come before the robber. Offers and thefts concern another player, and an offer is covered."""
    return (
        (now.phase == Phase.robber or not now.to_discard)
        and (now.phase not in (Phase.offer, Phase.theft) or now.other != now.turn)
        and (now.phase != Phase.offer or now.terms[0] <= now.hands[now.turn])
    )


@invariant(title="No resource is lost", uses=[phases_are_in_order])
def resources_conserved() -> bool:
    """Each resource card is in the bank or in one hand."""
    return sum(now.hands.values(), now.bank) == SUPPLY


@invariant(title="Buildings keep their distance", uses=[])
def distance_rule() -> bool:
    """No two buildings stand on corners beside each other."""
    built = {corner for seat in Seat for corner in buildings(seat)}
    return not any(neighbours(corner) & built for corner in built)


@invariant(title="One road to a path", uses=[])
def one_road_a_path() -> bool:
    """No path has the roads of two players."""
    return not any(now.roads[one] & now.roads[other] for one in Seat for other in Seat if one != other)


def own_cards(player: Seat) -> tuple[Multiset[Resource], Multiset[Card], Multiset[Card]]:
    return now.hands[player], now.cards[player], now.new_cards * int(player == now.turn)


@secret(
    title="Hands stay secret",
    kept_in=[now.hands, now.deck, now.cards, now.new_cards],
    uses=[the_island_comes_first, phases_are_in_order],
)
def hands_stay_secret(
    player: Seat,
) -> tuple[tuple[Multiset[Resource], Multiset[Card], Multiset[Card]], dict[Seat, tuple[int, int]], int, bool]:
    """A player learns no more of the others' resources and development cards than the moves show."""
    sizes = {seat: (len(now.hands[seat]), len(now.cards[seat])) for seat in Seat}
    return own_cards(player), sizes, len(now.deck), winners() is None
