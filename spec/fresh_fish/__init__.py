"""The players build a town together, and each runs four businesses in it. Nobody lays a road by choice:
roads appear wherever the town cannot do without them. The winner is the player whose businesses end up with
the shortest routes to their centres.
"""

from rulewright.spec import game

from .components import Seat

game(
    language=1,
    title="Fresh Fish",
    players=Seat,
    chapters=["setup", "turn", "auction", "building", "expropriation", "ending"],
    credits="Frisch Fisch is a game by Friedemann Friese (1997). These rules follow the German short rules"
    " by Roland Winner, published by SPIELEREI and H@LL9000.",
)
