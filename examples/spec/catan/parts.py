from typing import Annotated, Final

from rulewright.spec import Between, Corners, Edges, Enum, Index, Multiset, Places, auto, parameter

PLAYERS: Annotated[int, Between(3, 4)] = parameter(4)
"""The number of players."""
GOAL: Annotated[int, Between(3, 10)] = parameter(10)
"""The points that win."""


class Seat(Index):
    count = PLAYERS


class Hex(Places):
    hexagons = """
          a b c
         d e f g
        h i j k l
         m n o p
          q r s
    """


class Corner(Corners):
    of = Hex


class Path(Edges):
    of = Hex


class Resource(Enum):
    brick = auto()
    lumber = auto()
    wool = auto()
    grain = auto()
    ore = auto()


class Card(Enum):
    knight = auto()
    road_building = auto()
    year_of_plenty = auto()
    monopoly = auto()
    victory_point = auto()


SUPPLY: Final = Multiset(Resource) * 19
"""The resources in the bank."""
LAND: Final = Multiset(Resource) * 4 - Multiset([Resource.brick, Resource.ore])
QUAYS: Final = [
    Path.a_nw, Path.b_ne, Path.g_ne, Path.l_e, Path.p_se, Path.r_se, Path.q_sw, Path.m_w, Path.d_w,
]  # fmt: skip
DECK: Final = Multiset(Card) * 2 + Multiset({Card.knight: 12, Card.victory_point: 3})
"""The development cards."""
