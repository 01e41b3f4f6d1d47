"""Get your letter to the Princess: be the last player in the round, or hold the highest card when the deck runs out."""

from rulewright.spec import game, glossary

from .parts import Seat

game(
    language=2,
    title="Love Letter",
    players=Seat,
    chapters=["rounds", "cards"],
    credits="A game by Seiji Kanai. This is the edition of 16 cards, told in our own words.",
)

glossary(
    {
        "discard": "A card that lies face up before a player, because it was played or taken from them.",
        "protected": "Safe from the others' cards, until the player's own next turn.",
        "round": "Play from one shuffle of the deck to the next.",
        "token": "What the winner of a round gets. Tokens win the game.",
    }
)
