"""The sixteen cards, and what a player has of them during a round."""

from collections import Counter
from dataclasses import dataclass, field

CARDS = ("guard", "priest", "baron", "handmaid", "prince", "king", "countess", "princess")
COPIES = (5, 2, 2, 2, 2, 1, 1, 1)
VALUE = {card: value for value, card in enumerate(CARDS, start=1)}


def full_deck() -> Counter[str]:
    return Counter(dict(zip(CARDS, COPIES, strict=True)))


@dataclass
class Player:
    seat: int
    hand: list[str] = field(default_factory=list)
    discards: list[str] = field(default_factory=list)
    out: bool = False
    protected: bool = False

    @property
    def card(self) -> str:
        """The one card held by a player who is not choosing between two."""
        [card] = self.hand
        return card

    def playable(self) -> list[str]:
        barred = ("king", "prince") if "countess" in self.hand else ()
        return [card for card in CARDS if card in self.hand and card not in barred]

    def discard(self, card: str) -> None:
        self.hand.remove(card)
        self.discards.append(card)
        if card == "princess":
            self.knock_out()

    def knock_out(self) -> None:
        self.discards += self.hand
        self.hand = []
        self.out = True

    def strength(self) -> tuple[int, int]:
        """What is compared at the end of a round."""
        return VALUE[self.card], sum(VALUE[card] for card in self.discards)
