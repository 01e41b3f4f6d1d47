from typing import Annotated, Final

from rulewright.spec import (
    AtMost,
    Between,
    Enum,
    Index,
    IntEnum,
    Multiset,
    State,
    auto,
    observable,
    parameter,
)

PLAYERS: Annotated[int, Between(2, 4)] = parameter(3)
"""The number of players."""

GOAL: Annotated[int, Between(1, 7)] = parameter(7 if PLAYERS == 2 else 5 if PLAYERS == 3 else 4)
"""The tokens that win the game."""


class Seat(Index):
    """A player's place at the table."""

    count = PLAYERS


class Card(IntEnum):
    """A member of the court, with the number on the card."""

    guard = 1
    priest = 2
    baron = 3
    handmaid = 4
    prince = 5
    king = 6
    countess = 7
    princess = 8


DECK: Final = Multiset(
    {Card.guard: 5, Card.priest: 2, Card.baron: 2, Card.handmaid: 2, Card.prince: 2}
) + Multiset([Card.king, Card.countess, Card.princess])
"""The cards of the game."""

FACE_UP: Final = 3 if PLAYERS == 2 else 0
"""The cards that are laid aside face up in each round."""


class Phase(Enum):
    """What the table waits for."""

    setting_aside = auto()
    turning_up = auto()
    drawing = auto()
    playing = auto()
    replacing = auto()
    over = auto()


class Table(State):
    phase: Phase
    turn: Seat
    """The player in turn."""
    deck: Multiset[Card]
    aside: Multiset[Card]
    """The card that is set aside face down."""
    face_up: Multiset[Card]
    hands: dict[Seat, Multiset[Card]]
    discards: dict[Seat, Annotated[list[Card], AtMost(16)]]
    out: set[Seat]
    """The players who are out of the round."""
    protected: set[Seat]
    tokens: dict[Seat, Annotated[int, Between(0, GOAL)]]


now = Table.now()
after = Table.after()


@observable
def tokens() -> dict[Seat, int]:
    """Each player's tokens."""
    return now.tokens


@observable
def discards() -> dict[Seat, list[Card]]:
    """Each player's discards, in order."""
    return now.discards


@observable
def out() -> set[Seat]:
    """Who is out of the round."""
    return now.out


@observable
def protected() -> set[Seat]:
    """Who is protected."""
    return now.protected


@observable
def face_up() -> Multiset[Card]:
    """The cards that were laid aside face up."""
    return now.face_up


@observable
def deck_size() -> int:
    """The number of cards in the deck."""
    return len(now.deck)


@observable
def own_hand(player: Seat) -> Multiset[Card]:
    """You see your own cards."""
    return now.hands[player]
