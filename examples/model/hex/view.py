"""The board, and who needs which edges."""

from rulewright.pictures import Board, Piece, Position, Shape, Space, Table

WOOD = "#d8c39a"


def view(position: Position) -> Shape:
    owners = {position.ask("colour_of", player): player for player in ("first", "second")}
    letters = {colour: position.name("Colour", colour)[0].upper() for colour in owners}
    board = position.ask("board")
    spaces = {
        (row, column): Space(letters.get(colour, ""), colour=colour or WOOD)
        for row, colours in enumerate(board)
        for column, colour in enumerate(colours)
    }
    # The rim is made of the edges between a space and a cell off the board.
    rim = {
        ((row, column), beyond): "white" if 0 <= row + down < len(board) else "black"
        for row, column in spaces
        for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1))
        if (beyond := (row + down, column + right)) not in spaces
    }
    aims = {"black": position.say("top to bottom"), "white": position.say("left to right")}
    key = Table(
        [
            [Piece(letters[colour], colour=colour), position.name("Player", owners[colour]), aim]
            for colour, aim in aims.items()
        ]
    )
    return Table([[Board(spaces, edges=rim, coordinates=True, slant=1)], [key]])
