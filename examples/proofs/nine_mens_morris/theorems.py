"""The men, the mills and the end."""

from rulewright.spec import afterwards, helper, invariant, ranking, transition
from spec.nine_mens_morris.board import MEN, TURN_LIMIT, Player, after, men_left, now, rival
from spec.nine_mens_morris.mills import can_take, remove
from spec.nine_mens_morris.moving import move, place


@invariant(title="One man to a point", uses=[])
def one_man_per_point() -> bool:
    """No point holds men of both players."""
    return not now.men[Player.white] & now.men[Player.black]


@invariant(title="Nobody gains a man", uses=[])
def no_more_than_nine() -> bool:
    """A player never has more than {MEN} men, on the board and in hand together."""
    return all(men_left(player) <= MEN for player in Player)


@transition(title="Only mills take men", on=[place, move], uses=[])
def only_mills_take_men() -> bool:
    """Placing or moving a man leaves the other player's men where they are."""
    return after.men[rival(now.turn)] == now.men[rival(now.turn)]


@transition(title="A removal takes one man", on=[remove], uses=[])
def a_removal_takes_one_man() -> bool:
    """A removal costs the other player exactly one man."""
    loser = rival(now.turn)
    return afterwards(men_left(loser)) == men_left(loser) - 1


@helper(uses=[])
def a_mill_finds_a_man() -> bool:
    """Whoever must take a man can take one."""
    return now.removals == 0 or can_take()


@ranking(uses=[])
def progress() -> tuple[int, int, int]:
    """A turn ends, or it goes on to its removals, or one of those is made."""
    return TURN_LIMIT - now.turns, int(now.removals == 0), now.removals
