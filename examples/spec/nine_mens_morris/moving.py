"""Placing and moving"""

from rulewright.spec import action, opening, require, rule, then

from .board import BESIDE, FEWEST_MEN, MEN, Player, Point, after, empty_points, men_left, now
from .mills import look_for_mills
from .rulings import Flying


@opening("The start")
def set_up() -> None:
    """The board shows three squares, one within another, with lines that join the middles of their sides.
    Men stand on the 24 points where lines meet. At first each player has {MEN} men in hand. White begins.
    """
    after.turn = Player.white
    after.hand = {player: MEN for player in Player}


@rule("Taking turns")
def is_in_turn(player: Player) -> bool:
    """The players take turns to place or move one man. A mill is dealt with before the next turn."""
    return player == now.turn and now.removals == 0


@action("Placing a man")
def place(by: Player, point: Point) -> None:
    """While you have men in hand, put one on any empty point."""
    require(is_in_turn(by))
    require(now.hand[by] > 0)
    require(point in empty_points())
    after.hand[by] = now.hand[by] - 1
    after.men[by] = now.men[by] | {point}
    then(look_for_mills(point))


@action("Moving a man")
def move(by: Player, source: Point, target: Point) -> None:
    """Once your hand is empty, move one of your men to an empty point within its reach."""
    require(is_in_turn(by))
    require(now.hand[by] == 0)
    require(source in now.men[by])
    require(target in empty_points())
    require(is_within_reach(by, source, target))
    after.men[by] = (now.men[by] - {source}) | {target}
    then(look_for_mills(target))


@rule("How far a man moves")
def is_within_reach(player: Player, source: Point, target: Point) -> bool:
    """A man reaches the next point along any line that it stands on. {Flying}"""
    return target in BESIDE[source] or (Flying.allowed and men_left(player) == FEWEST_MEN)
