"""Two merchant houses buy goods and ship them to three harbours. One player draws a lot and names its price;
the other may take it at that price, or leave it to the seller. The harbours pay for the richer cargo and for
monopolies, and the richer house wins.
"""

from rulewright.spec import game

from .components import Side

game(
    language=1,
    title="Medici vs. Strozzi",
    players=Side,
    chapters=["setup", "drawing", "selling", "loading", "scoring", "ending"],
    credits="Medici vs. Strozzi is a game by Reiner Knizia (2006). These rules follow the German short rules"
    " by Roland Winner, published by SPIELEREI and H@LL9000.",
)
