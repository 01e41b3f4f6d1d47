"""Two players take turns to take stones from a pile, until none is left."""

from rulewright.spec import game

from .rules import Player

game(language=1, title="Pile", players=Player, chapters=["rules"])
