"""How to play"""

from typing import Annotated, Final

from rulewright.spec import (
    Between,
    Chance,
    Enum,
    Index,
    Multiset,
    Record,
    Ruling,
    State,
    action,
    auto,
    observable,
    opening,
    outcome,
    parameter,
    reading,
    require,
    rule,
)

PLAYERS: Annotated[int, Between(2, 3)] = parameter(2)
DICE: Annotated[int, Between(1, 5)] = parameter(2)


class Seat(Index):
    count = PLAYERS


class Face(Enum):
    one = auto()
    two = auto()
    three = auto()


PIPS: Final = {Face.one: 1, Face.two: 2, Face.three: 3}


class Bid(Record):
    by: Seat
    quantity: int
    face: Face


class Ones(Ruling):
    """Are ones wild?"""

    wild = reading("Ones count as any face.", default=True, because="Most tables play so.")
    plain = reading("Ones count only as ones.")


class Table(State):
    dice: dict[Seat, Annotated[int, Between(0, DICE)]]
    cups: dict[Seat, Multiset[Face]]
    turn: Seat
    bid: Bid | None


now = Table.now()
after = Table.after()


@opening("The start")
def set_up() -> None:
    """Each player has {DICE} dice."""
    after.dice = {seat: DICE for seat in Seat}


def roller() -> Seat | None:
    return next((seat for seat, cup in now.cups.items() if len(cup) < now.dice[seat]), None)


def next_after(seat: Seat) -> Seat:
    steps = min((int(Seat(other - seat - 1)) for other in Seat if now.dice[other] > 0), default=0)
    return Seat(seat + 1 + steps)


@action("Rolling")
def roll(by: Chance, face: Face) -> None:
    """All dice are rolled under their cups."""
    seat = roller()
    require(seat is not None)
    after.cups[seat] = now.cups[seat] + Multiset([face])


@action("Bidding")
def bid(by: Seat, quantity: int, face: Face) -> None:
    """Bid more dice than the last bid, or as many of a higher face."""
    require(roller() is None and by == now.turn)
    require(1 <= quantity <= sum(now.dice.values()))
    require(now.bid is None or (quantity, PIPS[face]) > (now.bid.quantity, PIPS[now.bid.face]))
    after.bid = Bid(by, quantity, face)
    after.turn = next_after(by)


@rule("Counting")
def showing(face: Face) -> int:
    """Count the dice of all players. {Ones}"""
    counts = {face, Face.one} if Ones.wild else {face}
    return sum(cup.count(each) for cup in now.cups.values() for each in counts)


@action("Doubting")
def doubt(by: Seat) -> None:
    """Whoever was wrong loses a die, and begins the next round if they have one left."""
    require(by == now.turn)
    require(now.bid is not None)
    loser = by if showing(now.bid.face) >= now.bid.quantity else now.bid.by
    after.dice[loser] = now.dice[loser] - 1
    after.cups = {seat: Multiset() for seat in Seat}
    after.bid = None
    after.turn = loser if now.dice[loser] > 1 else next_after(loser)


@outcome("Winning")
def winners() -> set[Seat] | None:
    """The last player with a die wins."""
    left = {seat for seat in Seat if now.dice[seat] > 0}
    return left if len(left) == 1 else None


@observable
def dice() -> dict[Seat, int]:
    return now.dice


@observable
def own_cup(player: Seat) -> Multiset[Face]:
    return now.cups[player]
