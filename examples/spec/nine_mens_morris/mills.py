"""Mills"""

from rulewright.spec import action, require, rule, then

from .board import LINES, Player, Point, after, now, rival
from .rulings import AllInMills, DoubleMill, EndlessPlay


def mills_through(point: Point, player: Player) -> int:
    return sum(1 for line in LINES if point in line and set(line) <= now.men[player])


@rule("Closing a mill")
def look_for_mills(point: Point) -> None:
    """Three of your men on one line are a mill. If the man that you have just placed or moved closes one,
    you take one of the other player's men. {DoubleMill}
    """
    mills = mills_through(point, now.turn)
    go_on(mills if DoubleMill.two_men else min(mills, 1))


@action("Taking a man")
def remove(by: Player, point: Point) -> None:
    """A man that you take leaves the board for good."""
    require(by == now.turn)
    require(now.removals > 0)
    require(point in now.men[rival(by)])
    require(not is_protected(point))
    after.men[rival(by)] = now.men[rival(by)] - {point}
    then(go_on(now.removals - 1))


@rule("Mills protect")
def is_protected(point: Point) -> bool:
    """You may not take a man that stands in a mill while the other player has one that does not.
    {AllInMills}
    """
    owner = rival(now.turn)
    in_mills = {each for line in LINES if set(line) <= now.men[owner] for each in line}
    return point in in_mills and (AllInMills.no_man or bool(now.men[owner] - in_mills))


def can_take() -> bool:
    return any(not is_protected(point) for point in now.men[rival(now.turn)])


@rule("The end of a turn")
def go_on(removals: int) -> None:
    """Your turn ends when you have no man left to take, or none can be taken."""
    if removals > 0 and can_take():
        after.removals = removals
    else:
        after.removals = 0
        after.turn = rival(now.turn)
        if EndlessPlay.turn_limit:
            after.turns = now.turns + 1
