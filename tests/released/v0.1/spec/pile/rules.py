"""How to play"""

from typing import Annotated, Final

from rulewright.spec import (
    Between,
    Enum,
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
)

STONES: Annotated[int, Between(1, 30)] = parameter(10)
"""The number of stones in the pile at the start."""

MOST: Final = 3


class Player(Enum):
    """One of the two players."""

    first = auto()
    second = auto()


class LastStone(Ruling):
    """Is it good or bad to take the last stone?"""

    wins = reading(
        "Whoever took the last stone wins.",
        default=True,
        because="In most games, a player who is left without a move has lost.",
    )
    loses = reading("Whoever took the last stone loses.")


class Table(State):
    turn: Player
    """The player in turn."""
    pile: Annotated[int, Between(0, STONES)]
    """The stones in the pile."""
    taken: dict[Player, int]
    """The stones that a player has taken."""


now = Table.now()
after = Table.after()


def other(player: Player) -> Player:
    return Player.second if player == Player.first else Player.first


@opening("The start")
def set_up() -> None:
    """Put {STONES} stones in a pile. The first player begins."""
    after.pile = STONES
    after.turn = Player.first


@action("Taking stones")
def take(by: Player, stones: int) -> None:
    """On your turn, take 1 to {MOST} stones from the pile."""
    require(by == now.turn)
    require(1 <= stones <= MOST)
    require(stones <= now.pile)
    after.pile = now.pile - stones
    after.taken[by] = now.taken[by] + stones
    after.turn = other(by)


@outcome("Winning")
def winners() -> set[Player] | None:
    """The game ends when the pile is empty. {LastStone}"""
    if now.pile == 0:
        return {other(now.turn) if LastStone.wins else now.turn}
    return None


@observable
def pile() -> int:
    """The stones in the pile."""
    return now.pile


@observable
def taken() -> dict[Player, int]:
    """The stones that each player has taken."""
    return now.taken
