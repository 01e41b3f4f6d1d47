"""Expropriation and routes, on towns that are drawn as text."""

import random
from itertools import product

import networkx as nx
import pytest

from model.fresh_fish.town import Town


def cells(picture, signs):
    rows = picture.split()
    return {(r, c) for r, row in enumerate(rows) for c, sign in enumerate(row) if sign in signs}


def town_of(picture):
    """S is a site, # a neutral building, = a road. Any other sign is bare land."""
    town = Town(len(picture.split()), cells(picture, "S"))
    for cell in cells(picture, "#"):
        town.build_neutral(cell)
    town.roads = cells(picture, "=")
    return town


@pytest.mark.parametrize(
    "picture",
    [
        pytest.param("... .#. ...", id="a ring"),
        pytest.param(".#. !#! !!!", id="dead ends"),
        pytest.param("S#. !!! ..#", id="a last entrance"),
        pytest.param("!#! !#! !#!", id="two districts"),
        pytest.param(".#! #!! !!!", id="a lone cell cut off"),
        pytest.param("!#! S#! ##!", id="a lone cell that a site needs"),
        pytest.param(".#. ### ###", id="two lone cells"),
        pytest.param("!#! ### !##", id="three lone cells"),
        pytest.param("S#! #!! !!!", id="a site walled in"),
        pytest.param(".## ### ###", id="the last open cell"),
        pytest.param("### ### ###", id="no open cell"),
    ],
)
def test_the_marked_cells_are_indispensable(picture):
    assert town_of(picture).indispensable() == cells(picture, "!")


def test_the_shortcuts_agree_with_taking_each_cell_away():
    def is_sound_without(town, cell):
        rest = nx.restricted_view(town.land, [cell], [])
        reached = all(any(abs(r - y) + abs(c - x) == 1 for y, x in rest) for r, c in town.sites)
        return reached and (not rest or nx.is_connected(rest))

    rng = random.Random(0)
    for _ in range(300):
        signs = rng.choice(["......#S", "...##S", ".#"])
        picture = " ".join("".join(rng.choices(signs, k=4)) for _ in range(4))
        town = town_of(picture)
        open_cells = set(product(range(4), repeat=2)) - cells(picture, "#S")
        assert town.indispensable() == {c for c in open_cells if not is_sound_without(town, c)}, picture


@pytest.mark.parametrize(
    ("picture", "length"),
    [
        pytest.param("S=S === ...", 1, id="one road between"),
        pytest.param("SS. ==. ...", 2, id="wall to wall"),
        pytest.param("S.S =.= ===", 5, id="round bare land"),
        pytest.param("S#S =#= =.=", None, id="a gap in the road"),
        pytest.param("S.S ... ...", None, id="no roads"),
    ],
)
def test_route_length(picture, length):
    assert town_of(picture).route_length(*cells(picture, "S")) == length
