"""The board."""

from rulewright.pictures import Board, Piece, Position, Shape, Space


def view(position: Position) -> Shape:
    spaces = {(row, column): Space() for row in range(3) for column in range(3)}
    for player, cells in position.state["marks"].items():
        spaces |= {cell: Space(Piece(owner=player)) for cell in cells}
    return Board(spaces, coordinates=True)
