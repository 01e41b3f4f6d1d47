from rulewright.spec import Multiset, helper, invariant, neighbours, secret
from spec.catan.parts import SUPPLY, Resource, Seat
from spec.catan.state import Phase, buildings, now


@helper(uses=[])
def an_offer_is_covered() -> bool:
    """An offer is made to another player, of resources that the player in turn holds."""
    return now.phase != Phase.offer or (
        now.other != now.turn and now.terms[0] <= now.hands[now.turn] and not now.to_discard
    )


@invariant(title="No resource is lost")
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


@secret(title="Hands stay secret", kept_in=[now.hands])
def hands_stay_secret(player: Seat) -> tuple[Multiset[Resource], dict[Seat, int]]:
    """A player learns no more of the others' resources than the moves show. Nobody else learns what is stolen."""
    return now.hands[player], {seat: len(now.hands[seat]) for seat in Seat}
