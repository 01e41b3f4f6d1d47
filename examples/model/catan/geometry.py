"""The names of hexes, corners and paths, and which touch which."""

ROWS = ("abc", "defg", "hijkl", "mnop", "qrs")
HEXES = tuple("".join(ROWS))
HARBOUR_PATHS = ("a_nw", "b_ne", "g_ne", "l_e", "p_se", "r_se", "q_sw", "m_w", "d_w")

# The grid is stretched so that every corner has whole coordinates. Both lists run clockwise from the top.
CORNER_OFFSETS = {"n": (0, -2), "ne": (1, -1), "se": (1, 1), "s": (0, 2), "sw": (-1, 1), "nw": (-1, -1)}
SIDES = ("ne", "e", "se", "sw", "w", "nw")


def _name_corners() -> dict[str, list[str]]:
    names: dict[tuple[int, int], str] = {}
    rings: dict[str, list[str]] = {}
    for row, hexes in enumerate(ROWS):
        for column, hex in enumerate(hexes):
            x, y = 2 * column - len(hexes), 3 * row
            rings[hex] = [
                names.setdefault((x + dx, y + dy), f"{hex}_{point}")
                for point, (dx, dy) in CORNER_OFFSETS.items()
            ]
    return rings


def _name_paths(rings: dict[str, list[str]]) -> dict[str, frozenset[str]]:
    names: dict[frozenset[str], str] = {}
    for hex, ring in rings.items():
        for index, side in enumerate(SIDES):
            names.setdefault(frozenset((ring[index - 5], ring[index])), f"{hex}_{side}")
    return {name: ends for ends, name in names.items()}


CORNERS_OF = _name_corners()
ENDS_OF = _name_paths(CORNERS_OF)
CORNERS = tuple(dict.fromkeys(corner for ring in CORNERS_OF.values() for corner in ring))
PATHS = tuple(ENDS_OF)
HEXES_AT = {corner: [hex for hex in HEXES if corner in CORNERS_OF[hex]] for corner in CORNERS}
#: For each corner, the paths that leave it and the corner that each leads to.
EXITS = {
    corner: {path: end for path, ends in ENDS_OF.items() if corner in ends for end in ends - {corner}}
    for corner in CORNERS
}
