"""Boards of any shape: their spaces, corners and edges, where each lies, and which touch."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

Layer: TypeAlias = Literal["spaces", "corners", "edges"]
Tiling: TypeAlias = Literal["hexagons", "squares"]
#: Across and down, in units that make every centre and corner whole.
Point: TypeAlias = tuple[int, int]

#: Clockwise: the name of each corner and its offset from the centre, and the name of the edge that leads on from it.
_OUTLINES: dict[Tiling, list[tuple[str, Point, str]]] = {
    "hexagons": [
        ("n", (0, -2), "ne"), ("ne", (1, -1), "e"), ("se", (1, 1), "se"),
        ("s", (0, 2), "sw"), ("sw", (-1, 1), "w"), ("nw", (-1, -1), "nw"),
    ],
    "squares": [("nw", (-1, -1), "n"), ("ne", (1, -1), "e"), ("se", (1, 1), "s"), ("sw", (-1, 1), "w")],
}  # fmt: skip
_ROW_HEIGHTS: dict[Tiling, int] = {"hexagons": 3, "squares": 2}
#: In a drawing, it stands for no space.
HOLE = "."
#: Their corners and edges then stay within the size of a finite type.
MAX_SPACES = 1_500


class Misdrawn(ValueError):
    """A text that shows no board."""


class Place(NamedTuple):
    name: str
    #: On a tiling, its corners. On a network, the spaces that it is or that it joins.
    outline: tuple[Point | str, ...]


@dataclass(frozen=True, eq=False)
class Geometry:
    #: That of the type of its spaces.
    name: str
    #: None for a network, which has no corners and whose edges are its links.
    tiling: Tiling | None
    places: dict[Layer, list[Place]]


@lru_cache(maxsize=64)
def touching(board: Geometry, layer: Layer, other: Layer) -> tuple[frozenset[int], ...]:
    """For each place of one layer, the positions of those of the other that lie at it or, in its own, beside it."""
    if layer == other:
        between: Layer = "edges" if layer != "edges" else "corners" if board.tiling else "spaces"
        back = touching(board, between, layer)
        return tuple(
            frozenset(each for link in links for each in back[link]) - {position}
            for position, links in enumerate(touching(board, layer, between))
        )
    outlines, at = [set(each.outline) for each in board.places[other]], defaultdict(list)
    for position, outline in enumerate(outlines):
        for point in outline:
            at[point].append(position)
    return tuple(
        frozenset(it for point in own for it in at[point] if own <= outlines[it] or own >= outlines[it])
        for own in (set(each.outline) for each in board.places[layer])
    )


def drawn(name: str, tiling: Tiling | None, drawing: str) -> Geometry:
    if len(drawing.split()) > MAX_SPACES * (1 if tiling else 4):
        raise Misdrawn(f"a board that is drawn has at most {MAX_SPACES:,} spaces")
    board = _tiled(name, tiling, drawing) if tiling else _network(name, drawing)
    if not board.places["spaces"]:
        raise Misdrawn("this names no space")
    for layer, places in board.places.items():
        for its_name, count in Counter(each.name for each in places).items():
            if count > 1 or not its_name.isidentifier():
                problem = f"is the name of {count} {layer}" if count > 1 else "is no name of Python"
                raise Misdrawn(f"'{its_name}' {problem}")
    return board


def _tiled(name: str, tiling: Tiling, drawing: str) -> Geometry:
    """A corner or an edge is named after the first space that it touches, and its compass point there."""
    layers: dict[Layer, dict[frozenset[Point], Place]] = {"spaces": {}, "corners": {}, "edges": {}}
    for space, (x, y) in _centres(tiling, drawing):
        corners = [(x + across, y + down) for _, (across, down), _ in _OUTLINES[tiling]]
        found: list[tuple[Layer, str, Sequence[Point]]] = [("spaces", space, corners)]
        for (corner, _, edge), ends in zip(_OUTLINES[tiling], pairwise([*corners, corners[0]]), strict=True):
            found += ("corners", f"{space}_{corner}", ends[:1]), ("edges", f"{space}_{edge}", ends)
        for layer, its_name, outline in found:
            layers[layer].setdefault(frozenset(outline), Place(its_name, tuple(outline)))
    return Geometry(name, tiling, {layer: list(places.values()) for layer, places in layers.items()})


def _centres(tiling: Tiling, drawing: str) -> Iterator[tuple[str, Point]]:
    lines = [line for line in drawing.expandtabs().splitlines() if line.strip()]
    rows = [list(re.finditer(r"\S+", line)) for line in lines]
    pitch = min((right.start() - left.start() for row in rows for left, right in pairwise(row)), default=2)
    for down, row in enumerate(rows):
        for word in row:
            across, rest = divmod(2 * (word.start() - rows[0][0].start()), pitch)
            if rest or across % 2 != (down % 2 if tiling == "hexagons" else 0):
                raise Misdrawn(f"'{word[0]}' is out of line")
            if word[0] != HOLE:
                yield word[0], (across, down * _ROW_HEIGHTS[tiling])


def _network(name: str, drawing: str) -> Geometry:
    """Each line names spaces that are linked one to the next. An edge is named after its ends."""
    lines = [line.split() for line in drawing.splitlines()]
    spaces = {space: Place(space, (space,)) for line in lines for space in line}
    edges: dict[frozenset[str], Place] = {}
    for ends in (pair for line in lines for pair in pairwise(line)):
        if ends[0] == ends[1]:
            raise Misdrawn(f"'{ends[0]}' is linked to itself")
        edges.setdefault(frozenset(ends), Place("_".join(ends), ends))
    return Geometry(name, None, {"spaces": list(spaces.values()), "edges": list(edges.values())})
