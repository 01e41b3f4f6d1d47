"""The board, and who needs which edges."""

from rulewright.pictures import Board, Piece, Position, Shape, Space, Table


def view(position: Position) -> Shape:
    owners = {position.ask("colour_of", player): player for player in ("first", "second")}
    stones = {
        colour: Piece(position.name("Colour", colour)[0].upper(), owner=owners[colour]) for colour in owners
    }
    spaces = {
        (row, column): Space(stones.get(colour, ""))
        for row, colours in enumerate(position.ask("board"))
        for column, colour in enumerate(colours)
    }
    aims = {"black": position.say("top to bottom"), "white": position.say("left to right")}
    key = Table(
        [[stones[colour], position.name("Player", owners[colour]), aim] for colour, aim in aims.items()]
    )
    return Table([[Board(spaces, coordinates=True, slant=1)], [key]])
