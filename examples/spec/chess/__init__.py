"""Two armies face each other. Whoever attacks the other's king so that it cannot be saved has won."""

from rulewright.spec import game

from .board import Side

game(
    language=2,
    title="Chess",
    players=Side,
    chapters=["board", "pieces", "moving", "ending"],
    credits="A traditional game. This follows the FIDE Laws of Chess, less clocks, claims and offers.",
    move_cap=20_000,
)
