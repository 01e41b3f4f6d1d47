"""Take tiles from the factories for your wall. Tiles that join others score, and those that you drop cost."""

from rulewright.spec import game, glossary

from .parts import Seat

game(
    language=2,
    title="Azul",
    players=Seat,
    chapters=["drafting", "tiling"],
    credits="A game by Michael Kiesling. This is the game on the coloured wall, told in our own words.",
    may_not_end=True,
)

glossary(
    {
        "centre": "The middle of the table, where the tiles go that nobody took from a factory.",
        "factory, factories": "A disc that offers tiles.",
        "floor": "Where a player's tiles go that fit in no pattern line. They cost points.",
        "lid": "Where used tiles wait until the bag is empty.",
        "marker": "It shows who begins the next round.",
        "pattern line": "Where a player collects tiles of one colour for a row of their wall.",
        "wall": "A player's grid of five rows, with one space for each colour in each.",
    }
)
