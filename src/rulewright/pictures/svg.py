"""Shapes as SVG. Colour never carries a meaning alone: an owner also has a mark, and a kind a caption."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest
from math import cos, pi, sin

from rulewright.pictures.ink import Drawing, document, element, lettering, points, text_width
from rulewright.pictures.shapes import Board, Cell, Line, Piece, Shape, Space, Table, extent
from rulewright.run.words import Words

# Okabe and Ito's colours, which the colour-blind can tell apart, each with a colour for writing on it.
_PLAYERS = [
    ("#0072b2", "#fff"), ("#c44e00", "#fff"), ("#f0e442", "#000"), ("#007f5f", "#fff"),
    ("#cc79a7", "#000"), ("#56b4e9", "#000"), ("#e69f00", "#000"), ("#222", "#fff"),
]  # fmt: skip
#: For players who are all called after colours.
_NAMED = dict(
    zip(["blue", "red", "yellow", "green", "pink", "cyan", "orange", "black"], _PLAYERS, strict=True)
)
_NAMED["white"] = ("#fff", "#000")
_TONES = ["#cfe6f7", "#ecd3e6", "#e3d2bb", "#cde9d7", "#fbe38e", "#f9d0bb"]
_GROUNDS = {"plain": "#f6f3ea", "tinted": "#e2dac2", "dark": "#73777d"}
_DASHES = ["none", "7 4", "1 5", "9 4 1 4"]
_SPACE, _SMALL_SPACE, _TYPE, _GAP, _MARGIN = 38, 26, 13, 6, 18


def draw(shape: Shape, words: Words, *, title: str, against: Shape | None = None) -> str:
    """`against` is the picture of another position. The spaces that differ from it are outlined."""
    return document(_drawing(shape, against, words), title)


def _drawing(shape: Shape, other: Shape | None, words: Words) -> Drawing:
    match shape:
        case Piece():
            size = _SPACE if str(shape.caption) else _SMALL_SPACE
            return Drawing(size, size).put(_piece(shape, size, words), size / 2, size / 2)
        case Board():
            return _board(shape, other if isinstance(other, Board) else shape, words)
        case Table():
            return _table(shape, other if isinstance(other, Table) else shape, words)
    if not (text := str(shape)):
        return Drawing(0, 0)
    return Drawing(text_width(text, _TYPE), _TYPE + 3).put(lettering(text, _TYPE, anchor="start"), 0, 8)


def _table(table: Table, other: Table, words: Words) -> Drawing:
    others = {(y, x): each for y, row in enumerate(other.rows) for x, each in enumerate(row)}
    rows = [
        [_drawing(each, others.get((y, x)), words) for x, each in enumerate(row)]
        for y, row in enumerate(table.rows)
    ]
    widths = [max(each.width for each in column) for column in zip_longest(*rows, fillvalue=Drawing(0, 0))]
    heights = [max((each.height for each in row), default=0) for row in rows]
    lefts = [0, *accumulate(width and width + 2 * _GAP for width in widths)]
    tops = [0, *accumulate(height and height + _GAP / 2 for height in heights)]
    body = Drawing(max(lefts[-1] - 2 * _GAP, 0), max(tops[-1] - _GAP / 2, 0))
    for shapes, row, top, height in zip(table.rows, rows, tops, heights, strict=False):
        is_one_line = height <= _SPACE and not any(isinstance(each, Table) for each in shapes)
        for each, left, width in zip(row, lefts, widths, strict=False):
            x = left + ((width - each.width) / 2 if table.title and len(widths) == 1 else 0)
            body.include(each, x, top + ((height - each.height) / 2 if is_one_line else 0))
    if not table.title:
        return body
    width = max(body.width, text_width(table.title, _TYPE + 1)) + 2 * _GAP
    framed = Drawing(width, body.height + 24 + 2 * _GAP)
    frame = element("rect", width=width, height=framed.height - _GAP / 2, rx=6, fill="none", stroke="#b9b4a5")
    framed.put(frame, 0, _GAP / 2).put(lettering(table.title, _TYPE, anchor="start", bold=True), _GAP, 16)
    return framed.include(body, _GAP, 24 + _GAP)


def _board(board: Board, other: Board, words: Words) -> Drawing:
    rows, columns = extent(board)
    size = _SMALL_SPACE if board.small else _SPACE
    margin = _MARGIN if board.coordinates else 0
    pitch, overhang = (size * 3**0.5 / 2, size * 0.29) if board.slant else (size, 0)

    def middle(cell: Cell) -> tuple[float, float]:
        row, column = cell
        shift = abs(board.slant) * (row if board.slant > 0 else rows - 1 - row) / 2
        return margin + (column + shift + 0.5) * size, margin + overhang / 2 + (row + 0.5) * pitch

    drawing = Drawing(
        margin + (columns + abs(board.slant) * (rows - 1) / 2) * size, margin + rows * pitch + overhang
    )
    if board.coordinates:
        for column in range(columns):
            drawing.put(lettering(words.column(column), 11), middle((0, column))[0], margin / 2 - 1)
        for row in range(rows):
            x, y = middle((row, 0))
            drawing.put(lettering(words.row(row), 11), x - (size + margin) / 2 - 1, y)
    for cell, space in board.spaces.items():
        drawing.put(_ground(space, board, size), *middle(cell))
    for svg in _lines(
        board.lines, {cell: middle(cell) for line in board.lines for cell in line.cells}, words
    ):
        drawing.put(svg, 0, 0)
    for cell, space in board.spaces.items():
        if isinstance(space.content, Piece):
            drawing.put(_piece(space.content, size, words), *middle(cell))
        elif word := str(space.content):
            fill, kind = ("#fff", "on-dark") if space.ground == "dark" else (None, None)
            drawing.put(lettering(word, 11, fit=size - 3, fill=fill, kind=kind), *middle(cell))
    for cell, space in board.spaces.items():
        if other.spaces.get(cell) != space:
            outline = _outline(board, size - 2)
            halo = element("polygon", points=outline, fill="none", stroke="#fff", stroke_width=5)
            ring = element(
                "polygon", "", "changed", points=outline, fill="none", stroke="#d1006f", stroke_width=3
            )
            drawing.put(halo + ring, *middle(cell))
    return drawing


def _outline(board: Board, size: float) -> str:
    return _polygon([size / 3**0.5] * 6) if board.slant else _polygon([size / 2**0.5] * 4, turn=pi / 4)


def _polygon(radii: list[float], turn: float = 0) -> str:
    angles = (turn + 2 * pi * corner / len(radii) for corner in range(len(radii)))
    return points(
        (radius * sin(angle), -radius * cos(angle)) for radius, angle in zip(radii, angles, strict=True)
    )


def _ground(space: Space, board: Board, size: float) -> str:
    if space.ground == "point":
        return element("circle", r=4, fill="#777")
    outline = _outline(board, size)
    return element("polygon", "", space.ground, points=outline, fill=_GROUNDS[space.ground], stroke="#a5a092")


def _colours(owner: int | str, words: Words) -> tuple[str, str]:
    if all(each in _NAMED for each in words.players):
        return _NAMED[str(owner)]
    return _PLAYERS[words.players.index(owner) % len(_PLAYERS)]


def _lines(lines: Sequence[Line], middles: dict[Cell, tuple[float, float]], words: Words) -> Iterator[str]:
    for line in lines:
        if line.owner is None:
            path = points(middles[cell] for cell in line.cells)
            yield element("polyline", points=path, fill="none", stroke="#777", stroke_width=2)
    # Routes may share cells, so each runs in a lane of its own.
    routes = [(line, line.owner) for line in lines if line.owner is not None]
    for number, (line, owner) in enumerate(routes):
        lane = (number - (len(routes) - 1) / 2) * min(7, 28 / len(routes))
        path = points((x + lane, y + lane) for x, y in map(middles.__getitem__, line.cells))
        pen = {"points": path, "fill": "none", "stroke_linejoin": "round", "stroke_linecap": "round"}
        dashes = _DASHES[words.players.index(owner) % len(_DASHES)]
        yield element("polyline", **pen, stroke="#fff", stroke_width=5)
        yield element(
            "polyline", **pen, stroke=_colours(owner, words)[0], stroke_width=2.5, stroke_dasharray=dashes
        )


def _piece(piece: Piece, size: float, words: Words) -> str:
    if piece.owner is not None:
        fill, ink = _colours(piece.owner, words)
    else:
        fill, ink = "#d9d9d9" if piece.tone is None else _TONES[piece.tone % len(_TONES)], "#000"
    caption = str(piece.caption)
    label = str(piece.label) or ("" if piece.owner is None else words.mark(piece.owner))
    # In grey, a player's colour is as dark as dark ground, so more of the space shows round it.
    half = size / 2 - (2 if piece.owner is None else 3.5)
    paint = {"fill": fill, "stroke": "#999" if fill == _NAMED["black"][0] else "#333"}
    # A caption takes the lower third of a piece.
    rise = -size * 0.15 if caption else 0
    if piece.form == "disc":
        svg = element("circle", r=half if caption else size * 0.35, **paint)
    elif piece.form == "house":
        corners = [(-0.7, 0.75), (-0.7, -0.15), (0, -0.8), (0.7, -0.15), (0.7, 0.75)]
        svg = element("polygon", points=points((x * half, y * half) for x, y in corners), **paint)
    else:
        svg = element("rect", x=-half, y=-half, width=2 * half, height=2 * half, rx=3, **paint)
    if piece.form == "star":
        star = _polygon([size * 0.23, size * 0.1] * 5)
        svg += element("polygon", points=star, fill=ink, transform=f"translate(0 {rise:.1f})")
    elif label:
        svg += lettering(label, size * 0.42, fit=1.6 * half, y=rise, fill=ink, bold=True)
    if caption:
        is_alone = not label and piece.form != "star"
        svg += lettering(caption, 10, fit=1.85 * half, y=0 if is_alone else size * 0.24, fill=ink)
    return svg
