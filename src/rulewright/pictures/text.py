"""Shapes as lines of text."""

from itertools import pairwise, zip_longest

from rulewright.pictures.shapes import Board, Cell, Piece, Shape, Space, Table, extent
from rulewright.run.words import Words

_FORMS = {"disc": "({})", "tile": "[{}]", "house": "/{}\\", "star": "*{}*"}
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


def _piece(piece: Piece, words: Words, gap: str) -> str:
    label = str(piece.label) or ("" if piece.owner is None else words.mark(piece.owner))
    text = gap.join(filter(None, (label, str(piece.caption))))
    return _FORMS[piece.form].format(text or ("^" if piece.form == "house" else "o"))


def _space(space: Space, words: Words) -> str:
    if isinstance(space.content, Piece):
        return _piece(space.content, words, "")
    return str(space.content) or _GROUNDS[space.ground]


def _board(board: Board, words: Words) -> list[str]:
    rows, columns = extent(board)
    texts = {cell: _space(space, words) for cell, space in board.spaces.items()}
    if rows == 1 and not (board.coordinates or board.small or board.lines):
        return [" ".join(texts.get((0, column), " ") for column in range(columns))]
    across, down = _joints(board)
    # An odd width has a middle for lines to meet, and half of it and a gap is whole, for hexagons.
    width = max([3, *map(len, texts.values())]) | 1
    margin = len(words.row(rows - 1)) + 1 if board.coordinates else 0

    def indent(row: int) -> str:
        return " " * ((width + 1) // 2 * (row if board.slant > 0 else rows - 1 - row) * abs(board.slant))

    def cell(row: int, column: int) -> str:
        left, right = ("-" if (row, each) in across else " " for each in (column - 1, column))
        text = texts.get((row, column), "|" if (row, column) in down else left)
        return left * ((width - len(text)) // 2) + text + right * ((width - len(text) + 1) // 2 + 1)

    lines = []
    if board.coordinates:
        lines.append(
            indent(0) + " " * margin + " ".join(words.column(each).center(width) for each in range(columns))
        )
    for row in range(rows):
        number = f"{words.row(row)} ".rjust(margin) if board.coordinates else ""
        lines.append(indent(row) + number + "".join(cell(row, column) for column in range(columns))[:-1])
        if down and row < rows - 1:
            bars = ("|" if (row, column) in down else "" for column in range(columns))
            lines.append(indent(row) + " " * margin + " ".join(bar.center(width) for bar in bars))
    return lines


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
