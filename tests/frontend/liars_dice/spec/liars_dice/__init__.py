"""Players bid on how many of the hidden dice show a face, until one of them doubts a bid."""

from rulewright.spec import game

from .rules import Seat

game(language=1, title="Liar's Dice", players=Seat, chapters=["rules"])
