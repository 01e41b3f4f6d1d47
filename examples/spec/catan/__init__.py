"""Settle an island. Your buildings gather resources, with which you trade and build until someone wins."""

from rulewright.spec import game

from .parts import Seat

game(
    language=2,
    title="Catan",
    players=Seat,
    chapters=["setup", "rolling", "trading", "building", "cards", "scoring"],
    credits="A game by Klaus Teuber. This is the base game on a random island, told in our own words.",
    may_not_end=True,
    move_cap=20_000,
)
