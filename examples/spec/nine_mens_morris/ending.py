"""The end of the game"""

from rulewright.spec import outcome, rule

from .board import FEWEST_MEN, TURN_LIMIT, Player, empty_points, men_left, now, rival
from .moving import is_in_turn, is_within_reach


@rule("Too few men")
def has_too_few_men(player: Player) -> bool:
    """You lose when you have fewer than {FEWEST_MEN} men, on the board and in hand together."""
    return men_left(player) < FEWEST_MEN


@rule("No move")
def is_blocked(player: Player) -> bool:
    """You lose when it is your turn, your hand is empty, and none of your men can move."""
    return (
        is_in_turn(player)
        and now.hand[player] == 0
        and not any(
            is_within_reach(player, source, target) for source in now.men[player] for target in empty_points()
        )
    )


@outcome("Winning")
def winners() -> set[Player] | None:
    """When one player loses, the other wins. {EndlessPlay}"""
    if victors := {rival(player) for player in Player if has_too_few_men(player) or is_blocked(player)}:
        return victors
    return set() if now.turns == TURN_LIMIT else None
