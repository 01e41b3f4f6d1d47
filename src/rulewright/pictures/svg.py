"""Shapes as SVG. Colour never carries a meaning alone: an owner also has a mark, and a kind a caption."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, product, zip_longest
from math import atan2, cos, degrees, pi, sin

from rulewright.pictures.colours import ink_on, lightness, of_player, paint, pale
from rulewright.pictures.ink import Drawing, document, element, lettering, points, text_width
from rulewright.pictures.labels import caption_of, footnote_of, label_of
from rulewright.pictures.shapes import (
    Board,
    Cell,
    Line,
    Piece,
    Shape,
    Space,
    Table,
    extent,
    middle_of,
    pieces_between,
)
from rulewright.semantics.words import Words

_GROUNDS = {"plain": "#f6f3ea", "tinted": "#e2dac2", "dark": "#73777d"}
_DASHES = ["none", "7 4", "1 5", "9 4 1 4"]
_SMALL_SPACE, _SPACE, _LARGE_SPACE, _CARD = 26, 38, 74, 64
_TYPE, _GAP, _MARGIN = 13, 6, 18


def draw(shape: Shape, words: Words, *, title: str, against: Shape | None = None) -> str:
    """`against` is the picture of another position. The spaces that differ from it are outlined."""
    return document(_drawing(shape, against, words), title)


def _drawing(shape: Shape, other: Shape | None, words: Words) -> Drawing:
    match shape:
        case Piece(form="card"):
            return Drawing(_CARD * 0.8, _CARD).put(_piece(shape, _CARD, words), _CARD * 0.4, _CARD / 2)
        case Piece():
            size = _SPACE if caption_of(shape, words) else _SMALL_SPACE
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
    between, before = pieces_between(board), pieces_between(other)
    is_crowded = any(
        each.name or (each.content != "" and footnote_of(each, words)) for each in board.spaces.values()
    )
    has_names = any(each.name for each in board.spaces.values())
    size = _SMALL_SPACE if board.small else _LARGE_SPACE if between or is_crowded else _SPACE
    # What lies on the outermost edges and corners juts out.
    rim = size * 0.2 if between or has_names else 3 if board.edges else 0
    margin = rim + (_MARGIN if board.coordinates else 0)
    pitch, overhang = (size * 3**0.5 / 2, size * 0.29) if board.slant else (size, 0)
    # The cells that a board of hexagons leaves out would be wide margins.
    is_cropped = board.slant and board.spaces and not (board.coordinates or board.lines)
    outermost = board.spaces if is_cropped else product((0, rows - 1), (0, columns - 1))
    across = [middle_of([cell], board.slant)[0] for cell in outermost]
    left, right = (min(across), max(across) + 1) if columns else (0, 0)

    def middle(*cells: Cell) -> tuple[float, float]:
        x, y = middle_of(cells, board.slant)
        return margin + (x - left + 0.5) * size, margin + overhang / 2 + (y + 0.5) * pitch

    drawing = Drawing(margin + (right - left) * size + rim, margin + rows * pitch + overhang + rim)
    if board.coordinates:
        for column in range(columns):
            drawing.put(lettering(words.column(column), 11), middle((0, column))[0], _MARGIN / 2 - 1)
        for row in range(rows):
            x, y = middle((row, 0))
            drawing.put(lettering(words.row(row, rows), 11), x - (size + _MARGIN) / 2 - rim - 1, y)
    for cell, space in board.spaces.items():
        drawing.put(_ground(space, board, size), *middle(cell))
    for svg in _lines(
        board.lines, {cell: middle(cell) for line in board.lines for cell in line.cells}, words
    ):
        drawing.put(svg, 0, 0)
    for cell, space in board.spaces.items():
        if svg := _content(space, size, words):
            drawing.put(svg, *middle(cell))
    for edge, lying in board.edges.items():
        (x1, y1), (x2, y2) = map(middle, edge)
        length = size / 3**0.5 if board.slant else size
        drawing.put(_edge(lying, length, degrees(atan2(y2 - y1, x2 - x1)), words), *middle(*edge))
    for corner, standing in board.corners.items():
        plinth = element("circle", r=size * 0.19, fill="#fff", stroke="#a5a092")
        drawing.put(plinth + _piece(standing, size * 0.42, words), *middle(*corner))
    for cell, space in board.spaces.items():
        if other.spaces.get(cell) != space:
            drawing.put(_ring("polygon", points=_outline(board, size - 2)), *middle(cell))
    for cells in sorted(between | before):
        if between.get(cells) != before.get(cells):
            drawing.put(_ring("circle", r=size * 0.21), *middle(*cells))
    return drawing


def _ring(tag: str, **geometry: object) -> str:
    """What marks a change."""
    halo = element(tag, **geometry, fill="none", stroke="#fff", stroke_width=5)
    return halo + element(tag, "", "changed", **geometry, fill="none", stroke="#d1006f", stroke_width=3)


def _outline(board: Board, size: float) -> str:
    return _polygon([size / 3**0.5] * 6) if board.slant else _polygon([size / 2**0.5] * 4, turn=pi / 4)


def _polygon(radii: list[float], turn: float = 0) -> str:
    angles = (turn + 2 * pi * corner / len(radii) for corner in range(len(radii)))
    return points(
        (radius * sin(angle), -radius * cos(angle)) for radius, angle in zip(radii, angles, strict=True)
    )


def _ground(space: Space, board: Board, size: float) -> str:
    if space.ground == "point":
        return element("circle", r=4, fill=paint(space.colour or "#777"))
    fill, kind = (paint(space.colour), None) if space.colour else (_GROUNDS[space.ground], space.ground)
    return element("polygon", "", kind, points=_outline(board, size), fill=fill, stroke="#a5a092")


def _content(space: Space, size: float, words: Words) -> str:
    fill, kind = ("#fff", "on-dark") if space.ground == "dark" else (None, None)
    if space.colour and space.ground != "point":
        fill, kind = ink_on(space.colour), None
    footnote = footnote_of(space, words)
    rise = -size * 0.12 if footnote and not space.name else 0
    if isinstance(space.content, Piece):
        piece = _piece(space.content, min(size, _SPACE), words)
        svg = f'<g transform="translate(0 {rise:.1f})">{piece}</g>' if rise else piece
    else:
        word, height = str(space.content), 17 if size == _LARGE_SPACE else 11
        svg = word and lettering(word, height, y=rise, fit=size - 3, fill=fill, kind=kind)
    if footnote:
        y, fit = (size * (0.27 if space.name else 0.22), size * 0.66) if svg else (0, size * 0.85)
        svg += lettering(footnote, 10, y=y, fit=fit, fill=fill, kind=kind)
    if space.name:
        svg += lettering(space.name, 10, y=-size * 0.28, fit=size * 0.6, fill=fill, kind=kind, bold=True)
    return svg


def _edge(lying: Piece | str, length: float, angle: float, words: Words) -> str:
    """A bar, at right angles to the way from one cell to the other. A piece's label stands upright on it."""

    def bar(colour: str, width: float, length: float) -> str:
        box = {"x": -width / 2, "y": -length / 2, "width": width, "height": length, "rx": 2}
        return element("rect", **box, **_painted(colour), transform=f"rotate({angle:.0f})")

    if isinstance(lying, str):
        return bar(lying, 5, length + 2)
    colour = _colour(lying, words)
    # The white bar beneath parts it from a space of the same colour.
    svg = bar("white", 11, length * 0.85 + 3) + bar(colour, 7, length * 0.85)
    if label := label_of(lying, words) or caption_of(lying, words):
        width = min(max(14, text_width(label, 10) + 4), length * 0.8)
        svg += element("rect", x=-width / 2, y=-7, width=width, height=14, rx=7, **_painted(colour))
        svg += lettering(label, 10, fit=width - 3, fill=ink_on(colour), bold=True)
    return svg


def _lines(lines: Sequence[Line], middles: dict[Cell, tuple[float, float]], words: Words) -> Iterator[str]:
    for line in lines:
        if line.owner is None:
            path, stroke = points(middles[cell] for cell in line.cells), paint(line.colour or "#777")
            if line.colour:  # It may be the colour of the page.
                yield element("polyline", points=path, fill="none", stroke="#777", stroke_width=5)
            yield element(
                "polyline", points=path, fill="none", stroke=stroke, stroke_width=3 if line.colour else 2
            )
    # Routes may share cells, so each runs in a lane of its own.
    routes = [(line, line.owner) for line in lines if line.owner is not None]
    for number, (line, owner) in enumerate(routes):
        lane = (number - (len(routes) - 1) / 2) * min(7, 28 / len(routes))
        path = points((x + lane, y + lane) for x, y in map(middles.__getitem__, line.cells))
        pen = {"points": path, "fill": "none", "stroke_linejoin": "round", "stroke_linecap": "round"}
        dashes = _DASHES[words.players.index(owner) % len(_DASHES)]
        colour = line.colour or of_player(owner, words)
        yield element("polyline", **pen, stroke="#555" if lightness(colour) > 0.6 else "#fff", stroke_width=5)
        yield element("polyline", **pen, stroke=paint(colour), stroke_width=2.5, stroke_dasharray=dashes)


def _colour(piece: Piece, words: Words) -> str:
    if piece.colour:
        return piece.colour
    if piece.owner is not None:
        return of_player(piece.owner, words)
    return "#d9d9d9" if piece.tone is None else pale(piece.tone)


def _painted(colour: str) -> dict[str, str]:
    """A black piece needs a light outline, to show on a dark page."""
    return {"fill": paint(colour), "stroke": "#999" if lightness(colour) < 0.05 else "#333"}


def _piece(piece: Piece, size: float, words: Words) -> str:
    colour = _colour(piece, words)
    label, caption, ink, look = (
        label_of(piece, words),
        caption_of(piece, words),
        ink_on(colour),
        _painted(colour),
    )
    if piece.form == "figure":
        # The halo keeps it legible on any ground, and fills a figure that is drawn in outline.
        halo = {
            "stroke": "#fff",
            "stroke_width": size * 0.1,
            "stroke_linejoin": "round",
            "paint_order": "stroke",
        }
        return element(
            "text", label, y=size * 0.3, font_size=size * 0.86, text_anchor="middle", fill="#111", **halo
        )
    # In grey, a player's colour is as dark as dark ground, so more of the space shows round it.
    half = size / 2 - (2 if piece.owner is None else 3.5)
    reach = half * 0.82 if piece.form == "card" else half
    # A caption takes the lower third of a piece.
    rise = -size * 0.15 if caption else 0
    if piece.form == "disc":
        svg = element("circle", r=half if caption else size * 0.35, **look)
    elif piece.form == "house":
        corners = [(-0.7, 0.75), (-0.7, -0.15), (0, -0.8), (0.7, -0.15), (0.7, 0.75)]
        svg = element("polygon", points=points((x * half, y * half) for x, y in corners), **look)
    else:
        svg = element("rect", x=-reach, y=-half, width=2 * reach, height=2 * half, rx=3, **look)
    if piece.form == "star":
        star = _polygon([size * 0.23, size * 0.1] * 5)
        svg += element("polygon", points=star, fill=ink, transform=f"translate(0 {rise:.1f})")
    elif label:
        svg += lettering(label, size * 0.42, fit=1.6 * reach, y=rise, fill=ink, bold=True)
    if caption:
        is_alone = not label and piece.form != "star"
        svg += lettering(caption, 10, fit=1.85 * reach, y=0 if is_alone else size * 0.24, fill=ink)
    return svg
