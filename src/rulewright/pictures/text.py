"""Shapes as lines of text."""

from itertools import pairwise, zip_longest

from rulewright.pictures.labels import caption_of, footnote_of, label_of
from rulewright.pictures.shapes import (
    Board,
    Cell,
    Piece,
    Shape,
    Space,
    Table,
    extent,
    middle_of,
    pieces_between,
)
from rulewright.semantics.words import Words

_FORMS = {"disc": "({})", "tile": "[{}]", "house": "/{}\\", "star": "*{}*", "card": "[{}]", "figure": "{}"}
_GROUNDS = {"plain": ".", "tinted": ":", "dark": "###", "point": "+"}


def write(shape: Shape, words: Words) -> str:
    text = "\n".join(line.rstrip() for line in _lines(shape, words)).strip("\n")
    # Nothing wraps in a drawing, and a plain space fits every encoding.
    return text.replace("\N{NO-BREAK SPACE}", " ")


def _lines(shape: Shape, words: Words) -> list[str]:
    match shape:
        case Piece():
            return [_piece(shape, words, " ")]
        case Board():
            return _board(shape, words)
        case Table():
            return _table(shape, words)
    return str(shape).splitlines()


def _inscription(piece: Piece, words: Words, gap: str) -> str:
    return gap.join(filter(None, (label_of(piece, words), caption_of(piece, words))))


def _piece(piece: Piece, words: Words, gap: str) -> str:
    text = _inscription(piece, words, gap)
    return _FORMS[piece.form].format(text or ("^" if piece.form == "house" else "o"))


def _space(space: Space, words: Words, *, is_tall: bool) -> list[str]:
    """One line or, on a board that has names, three."""
    content = _piece(space.content, words, "") if isinstance(space.content, Piece) else str(space.content)
    if is_tall:
        return [space.name, content or _GROUNDS[space.ground], footnote_of(space, words)]
    return [content + footnote_of(space, words) or _GROUNDS[space.ground]]


def _between(cells: tuple[Cell, ...], piece: Piece, words: Words) -> str:
    if len(cells) > 2:
        return _piece(piece, words, "")
    bar = "|" if cells[0][0] == cells[1][0] else "="
    return bar + (_inscription(piece, words, "") or bar) + bar


def _board(board: Board, words: Words) -> list[str]:
    rows, columns = extent(board)
    is_tall = any(each.name for each in board.spaces.values())
    texts = {cell: _space(space, words, is_tall=is_tall) for cell, space in board.spaces.items()}
    between = {cells: _between(cells, piece, words) for cells, piece in pieces_between(board).items()}
    if not rows:
        return []
    if rows == 1 and not (board.coordinates or board.small or board.lines or between or is_tall):
        return [" ".join(texts.get((0, column), " ")[0] for column in range(columns))]
    across, down = _joints(board)
    # An odd width has a middle for lines to meet, and half of it and a gap is whole, for hexagons.
    width = max([3, *(len(text) for each in texts.values() for text in each)]) | 1
    gap = max(map(len, between.values()), default=3 if is_tall else 1) | 1
    pitch = width + gap + (2 if between or is_tall else 0)
    # Between two rows of hexagons lie corners, then edges, then corners again.
    depth = 4 if is_tall or (between and board.slant) else 2 if between or down else 1
    left = min(0, middle_of([(rows - 1, 0)], board.slant)[0])
    letters: dict[tuple[int, int], str] = {}

    def middle(*cells: Cell) -> tuple[int, int]:
        x, y = middle_of(cells, board.slant)
        return round(y * depth), round((x - left) * pitch) + width // 2

    def put(text: str, line: int, centre: int) -> None:
        letters.update({(line, at): letter for at, letter in enumerate(text, centre - len(text) // 2)})

    for line, centre in map(middle, across):
        put("-" * (pitch + 1), line, centre + pitch // 2)
    for line, centre in map(middle, down):
        letters.update({(line + step, centre): "|" for step in range(depth)})
    for cell, its_texts in texts.items():
        line, centre = middle(cell)
        for at, text in enumerate(its_texts, line - is_tall):
            put(text, at, centre)
    for cells, text in between.items():
        put(text, *middle(*cells))
    if board.coordinates:
        for column in range(columns):
            put(words.column(column), -depth if between else -1 - is_tall, middle((0, column))[1])
        for row in range(rows):
            line, centre = middle((row, 0))
            number = words.row(row, rows).rjust(len(words.ordinal(rows - 1)))
            end = centre - width // 2 - 1 - (gap + 1 if between else 0)
            put(number, line, end - (len(number) + 1) // 2)
    typed = _typed(letters, height=(rows - 1) * depth + 1, width=middle((0, columns - 1))[1] + width // 2 + 1)
    # The cells that a board of hexagons leaves out would be a wide margin.
    indent = min((at for _, at in letters), default=0) if is_tall and board.slant else 0
    return [line[max(indent, 0) :].rstrip() for line in typed] if is_tall else typed


def _typed(letters: dict[tuple[int, int], str], *, height: int, width: int) -> list[str]:
    """Letters by line and place. They fill at least `height` by `width`, and may jut out on any side."""
    lines, places = zip((0, 0), (height - 1, width - 1), *letters, strict=True)
    return [
        "".join(letters.get((line, at), " ") for at in range(min(places), max(places) + 1))
        for line in range(min(lines), max(lines) + 1)
    ]


def _joints(board: Board) -> tuple[set[Cell], set[Cell]]:
    """The cells that a line of the board joins to the next one across, and to the next one down."""
    across: set[Cell] = set()
    down: set[Cell] = set()
    for line in board.lines:
        for (top, left), (bottom, right) in map(sorted, pairwise(line.cells) if line.owner is None else ()):
            if top == bottom:
                across |= {(top, column) for column in range(left, right)}
            elif left == right:
                down |= {(row, left) for row in range(top, bottom)}
    return across, down


def _table(table: Table, words: Words) -> list[str]:
    blocks = [[_lines(each, words) for each in row] for row in table.rows]
    widths = [
        max((len(line) for block in column for line in block), default=0)
        for column in zip_longest(*blocks, fillvalue=list[str]())
    ]
    lines = [
        "  ".join(part.ljust(width) for part, width in zip(parts, widths, strict=False) if width)
        for row in blocks
        for parts in zip_longest(*row, fillvalue="")
    ]
    return [table.title, *(f"  {line}" for line in lines)] if table.title else lines
