"""Two players place nine men each, and then move them along the lines of the board. Three men in a line are
a mill, and a new mill takes one of the other player's men. A player with two men left, or no move, has lost.
"""

from rulewright.spec import game

from .board import Player

game(
    language=2,
    title="Nine men's morris",
    players=Player,
    chapters=["moving", "mills", "ending"],
    credits="A traditional game.",
)
