"""The three squares, with files and ranks, and the men in hand."""

from rulewright.pictures import Board, Line, Piece, Position, Shape, Space, Table

FILES = "abcdefg"


def cell_of(point: str) -> tuple[int, int]:
    return 7 - int(point[1]), 1 + FILES.index(point[0])


def view(position: Position) -> Shape:
    lines = position.ask("LINES")
    spaces = {(7 - rank, 0): Space(str(rank)) for rank in range(1, 8)}
    spaces |= {(7, column): Space(file) for column, file in enumerate(FILES, start=1)}
    spaces |= {cell_of(point): Space(ground="point") for line in lines for point in line}
    for player, points in position.state["men"].items():
        spaces |= {cell_of(point): Space(Piece(owner=player), ground="point") for point in points}
    board = Board(spaces, lines=[Line([cell_of(point) for point in line]) for line in lines])
    hands = Table(
        [
            [Piece(owner=player), position.name("Player", player), position.say("{men} in hand", men=men)]
            for player, men in position.state["hand"].items()
        ]
    )
    return Table([[board], [hands]])
