"""Points"""

from rulewright.spec import longest_trail, outcome, rule, show

from .parts import GOAL, Card, Seat
from .state import after, now, of_others


@rule("The Longest Road")
def award_longest_road() -> None:
    """It goes to the longest run of 5 or more roads that uses none twice, and passes nobody else's building. In a
    tie its holder keeps it. If only others tie, nobody has it.
    """
    lengths = {seat: longest_trail(now.roads[seat], stops=of_others(seat)) for seat in Seat}
    leaders = {seat for seat in Seat if lengths[seat] >= max(5, max(lengths.values()))}
    if now.longest_road not in leaders:
        after.longest_road = next((seat for seat in leaders if len(leaders) == 1), None)


@rule("Points")
def open_points(seat: Seat) -> int:
    """A settlement is worth 1 point. A city, the Longest Road and the Largest Army are each worth 2."""
    awards = int(now.longest_road == seat) + int(now.largest_army == seat)
    return len(now.settlements[seat]) + 2 * (len(now.cities[seat]) + awards)


@outcome("Winning")
def winners() -> set[Seat] | None:
    """You win as soon as you have {GOAL} points in your own turn. Each victory point card counts 1."""
    points = open_points(now.turn) + now.cards[now.turn].count(Card.victory_point)
    return {now.turn} if points >= GOAL else None


def announce_a_win() -> None:
    show(winners=winners())
