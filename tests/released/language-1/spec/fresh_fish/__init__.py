"""The players build a town together, and each runs four businesses in it. Nobody lays a road by choice:
roads appear wherever the town cannot do without them. The winner is the player whose businesses end up with
the shortest routes to their centres.

There are four kinds of business, and each kind has one centre on the board. Reserve cells near the centres,
win the businesses at auction, and build them there. Take care, though: only roads count as a route, and
every building helps to decide where the roads will run. Money that you do not spend improves your score.

In the pictures, a star is a centre, a numbered disc is a player's plot, and a numbered tile their business.
Grey houses are neutral buildings, and the solid cells are roads.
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
