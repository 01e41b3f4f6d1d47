"""The board, and what is on it."""

from typing import Annotated, Final

from rulewright.spec import Between, Enum, State, auto, observable, parameter

MEN: Final = 9
FEWEST_MEN: Final = 3

TURN_LIMIT: Annotated[int, Between(20, 1000)] = parameter(200, standing="secondary", source="OpenSpiel")
"""The number of turns, both players' together, after which the game is drawn."""


class Player(Enum):
    """A player is named after the colour of their men."""

    white = auto()
    black = auto()


class Point(Enum):
    """A point of the board, named by its file from a to g and its rank from 1 to 7."""

    a7 = auto()
    d7 = auto()
    g7 = auto()
    b6 = auto()
    d6 = auto()
    f6 = auto()
    c5 = auto()
    d5 = auto()
    e5 = auto()
    a4 = auto()
    b4 = auto()
    c4 = auto()
    e4 = auto()
    f4 = auto()
    g4 = auto()
    c3 = auto()
    d3 = auto()
    e3 = auto()
    b2 = auto()
    d2 = auto()
    f2 = auto()
    a1 = auto()
    d1 = auto()
    g1 = auto()


LINES: Final = (
    (Point.a7, Point.d7, Point.g7),
    (Point.b6, Point.d6, Point.f6),
    (Point.c5, Point.d5, Point.e5),
    (Point.a4, Point.b4, Point.c4),
    (Point.e4, Point.f4, Point.g4),
    (Point.c3, Point.d3, Point.e3),
    (Point.b2, Point.d2, Point.f2),
    (Point.a1, Point.d1, Point.g1),
    (Point.a7, Point.a4, Point.a1),
    (Point.b6, Point.b4, Point.b2),
    (Point.c5, Point.c4, Point.c3),
    (Point.d7, Point.d6, Point.d5),
    (Point.d3, Point.d2, Point.d1),
    (Point.e5, Point.e4, Point.e3),
    (Point.f6, Point.f4, Point.f2),
    (Point.g7, Point.g4, Point.g1),
)
"""The lines of the board, each with its middle point in the middle."""

BESIDE: Final[dict[Point, set[Point]]] = {
    point: {middle for one, middle, other in LINES if point in (one, other)}
    | {end for one, middle, other in LINES if point == middle for end in (one, other)}
    for point in Point
}
"""The points one step along a line from a point."""


class Board(State):
    turn: Player
    """The player in turn."""
    men: dict[Player, set[Point]]
    """The points where a player's men stand."""
    hand: dict[Player, Annotated[int, Between(0, MEN)]]
    """The men that a player has yet to place."""
    removals: Annotated[int, Between(0, None)]
    """The men that the player in turn has yet to remove."""
    turns: Annotated[int, Between(0, TURN_LIMIT)]
    """The turns that count towards the limit."""


now = Board.now()
after = Board.after()


def rival(player: Player) -> Player:
    return Player.black if player == Player.white else Player.white


def empty_points() -> set[Point]:
    return set(Point) - now.men[Player.white] - now.men[Player.black]


def men_left(player: Player) -> int:
    return now.hand[player] + len(now.men[player])


@observable
def men() -> dict[Player, set[Point]]:
    """Where each player's men stand."""
    return now.men


@observable
def hand() -> dict[Player, int]:
    """The men that each player has yet to place."""
    return now.hand
