"""Two merchant houses buy goods and ship them to three harbours. One player draws a lot and names its
price; the other may take it at that price, or leave it to the seller. The harbours pay for the richer cargo
and for monopolies, and the richer house wins.

A game has {ROUNDS} rounds. In each, lots are drawn, sold and loaded until one house's ships are full or the
bag is empty, and then the bank pays. High tiles win harbours. Many tiles of one good, however low, win its
monopoly, which keeps paying in later rounds.

In the pictures, Medici's ships lie on the left of each harbour, and Strozzi's on the right. Below them are the
tracks, where each house pulls the round markers towards its own side.
"""

from rulewright.spec import game

from .components import Side

game(
    language=2,
    title="Medici vs. Strozzi",
    players=Side,
    chapters=["setup", "drawing", "selling", "loading", "scoring", "ending"],
    credits="Medici vs. Strozzi is a game by Reiner Knizia (2006). These rules follow the German short rules"
    " by Roland Winner, published by SPIELEREI and H@LL9000.",
)
