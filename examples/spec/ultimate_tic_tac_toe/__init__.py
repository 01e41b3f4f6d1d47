"""Nine boards of tic-tac-toe make up one large board. Each move decides where the next must be made, and
three boards won in a line win the game.
"""

from rulewright.spec import game

from .boards import Player

game(
    language=2,
    title="Ultimate tic-tac-toe",
    players=Player,
    chapters=["playing", "winning"],
    credits="A folk game, which is played with several sets of rules.",
)
