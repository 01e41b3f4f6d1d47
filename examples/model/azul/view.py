"""The factories and the centre, and each player's pattern lines, wall and floor."""

from collections.abc import Sequence

from rulewright.pictures import Board, Piece, Position, Shape, Space, Table

#: The letter of each colour, and how it is printed on an empty wall.
COLOURS = {
    "blue": ("B", "#d3e6f3"),
    "yellow": ("Y", "#faf6cf"),
    "red": ("R", "#f6dad3"),
    "black": ("K", "#d4d4d4"),
    "white": ("W", "#fbfbfb"),
}
MARKER = Piece("1", tone=3)
SIZE = 5


def tile(colour: str) -> Piece:
    return Piece(COLOURS[colour][0], form="tile", colour=colour)


def tray(pieces: Sequence[Piece], rows: int, columns: int) -> Board:
    spaces = [*map(Space, pieces), *[Space()] * (rows * columns - len(pieces))]
    return Board({divmod(at, columns): space for at, space in enumerate(spaces)}, small=True)


def player_board(position: Position, seat: int) -> Table:
    state, spaces = position.state, {}
    for row, line in enumerate(state["lines"][seat]):
        for at in range(row + 1):
            spaces[row, SIZE - 1 - at] = Space(tile(line[at]) if at < len(line) else "")
        for colour, (letter, shade) in COLOURS.items():
            _, column = space = position.ask("space_for", row, colour)
            content = tile(colour) if space in state["walls"][seat] else letter.lower()
            spaces[row, SIZE + 1 + column] = Space(content, colour=shade)
    dropped = [MARKER] * (state["marker"] == seat) + [tile(each) for each in state["floors"][seat]]
    floor = {
        (0, at): Space(dropped[at] if at < len(dropped) else f"-{cost}", ground="tinted")
        for at, cost in enumerate(position.ask("PENALTIES"))
    }
    title = position.say(
        "{player} · score {score}", player=position.name("Seat", seat), score=state["scores"][seat]
    )
    if state["phase"] == "drafting" and seat == state["turn"]:
        title = position.say("{title} · in turn", title=title)
    return Table([[Board(spaces, small=True)], [Board(floor, small=True)]], title=title)


def view(position: Position) -> Shape:
    state, say = position.state, position.say
    factories = [
        Table([[tray([tile(each) for each in tiles], 2, 2)]], title=position.name("Factory", at))
        for at, tiles in enumerate(state["factories"])
    ]
    heap = [MARKER] * (state["marker"] is None) + [tile(each) for each in state["centre"]]
    centre = Table([[tray(heap, 2, max(6, (len(heap) + 1) // 2))]], title=say("Centre"))
    stock = Table([[say("In the bag"), len(state["bag"])], [say("In the lid"), len(state["lid"])]])
    boards = [player_board(position, seat) for seat in range(len(state["scores"]))]
    key = [part for colour in COLOURS for part in (tile(colour), position.name("Colour", colour))]
    return Table(
        [
            [Table([factories[:5], factories[5:]])],
            [Table([[centre, stock]])],
            [Table([boards[:2], boards[2:]])],
            [Table([[*key, MARKER, say("marker")]])],
        ]
    )
