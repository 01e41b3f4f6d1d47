"""The table: Medici sits on the left of the harbours, and Strozzi on the right."""

from typing import Any

from rulewright.pictures import Board, Piece, Position, Shape, Space, Table

SIDES = ("medici", "strozzi")
GOODS = ("cloth", "dye", "fur", "spice", "gold")


def view(position: Position) -> Shape:
    harbours = [[harbour(position, number)] for number in range(len(position.params["harbours"]))]
    return Table([[houses(position)], *harbours, [market(position)]])


def in_a_row(spaces: list[Space], *, small: bool = False) -> Board:
    return Board({(0, column): space for column, space in enumerate(spaces)}, small=small)


def tile(position: Position, tile: dict[str, Any]) -> Piece:
    good = tile["good"]
    return Piece(str(tile["value"]), form="tile", caption=position.name("Good", good), tone=GOODS.index(good))


def hold(position: Position, side: str, ship: int) -> Board:
    tiles = [Space(tile(position, each)) for each in position.state["cargo"][side][ship]]
    return in_a_row(tiles + [Space()] * position.ask("room", side, ship))


def houses(position: Position) -> Table:
    """Each house's money, where its ships are, and the cargo of those that have not docked."""
    state, sizes = position.state, position.params["ships"]
    rows: list[list[Shape]] = [
        ["", "", "", *(position.name("Ship", ship) for ship in range(len(sizes)))],
        ["", "", position.say("Money"), *(position.say("holds {tiles}", tiles=size) for size in sizes)],
    ]
    loaded: list[list[Shape]] = []
    for side in SIDES:
        berths = state["berth"][side]
        places = [position.say("at home") if at is None else position.name("Harbour", at) for at in berths]
        rows.append([Piece(owner=side), position.name("Side", side), state["money"][side], *places])
        loaded += [
            [Piece(owner=side), position.name("Ship", ship), hold(position, side, ship)]
            for ship, at in enumerate(berths)
            if at is None and state["cargo"][side][ship]
        ]
    return Table([[Table(rows)], [Table(loaded)]])


def harbour(position: Position, number: int) -> Table:
    """The two berths, and below them the tracks, whose left halves are Medici's."""
    medici, strozzi = (berth(position, side, number) for side in SIDES)
    tracks: list[list[Shape]] = [
        [position.name("Good", good), track(position, number, good), position.name("Good", good)]
        for good in position.params["harbours"][number]
    ]
    names = [moored(position, side, number) for side in SIDES]
    berths = Table([["", *names, ""], [Piece(owner="medici"), medici, strozzi, Piece(owner="strozzi")]])
    return Table([[berths], [Table(tracks)]], title=position.name("Harbour", number))


def moored(position: Position, side: str, harbour: int) -> str:
    ships = position.ask("ships_in", side, harbour)
    ship = position.name("Ship", ships[0]) if ships else position.say("no ship")
    return f"{position.name('Side', side)}: {ship}"


def berth(position: Position, side: str, harbour: int) -> Board:
    """A berth is as long as the longest ship, so that the picture keeps its shape."""
    ships = position.ask("ships_in", side, harbour)
    spaces = list(hold(position, side, ships[0]).spaces.values()) if ships else []
    water = [Space(ground="point")] * (max(position.params["ships"]) - len(spaces))
    return in_a_row(spaces + water)


def track(position: Position, harbour: int, good: str) -> Board:
    end = position.params["track"]
    printed = {end: str(position.ask("LARGE_BONUS")), end - 1: str(position.ask("SMALL_BONUS"))}
    spaces = []
    for lead in range(end, -end - 1, -1):
        has_marker = position.state["markers"][harbour][good] == lead
        content = Piece(tone=GOODS.index(good)) if has_marker else printed.get(abs(lead), "")
        spaces.append(Space(content, ground="plain" if lead else "tinted"))
    return in_a_row(spaces, small=True)


def market(position: Position) -> Table:
    state = position.state
    row: list[Shape] = [
        position.say("Round {number}", number=state["round"]),
        position.say("Bag: {tiles}", tiles=len(state["bag"])),
    ]
    if state["lot"]:
        lot = in_a_row([Space(tile(position, each)) for each in state["lot"]])
        row += [position.say("Lot:"), lot]
    if state["phase"] == "answering":
        row.append(position.say("Price: {amount}", amount=state["price"]))
    return Table([row])
