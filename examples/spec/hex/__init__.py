"""Two players take turns to place stones on a board of hexagons. Each tries to join two opposite edges with
a chain of their own stones.
"""

from rulewright.spec import game

from .board import Player

game(
    language=2,
    title="Hex",
    players=Player,
    chapters=["playing", "winning"],
    credits="Hex was invented by Piet Hein (1942), and again by John Nash (1948).",
)
