"""The island with its harbours, and what each player holds. Hands lie open."""

from rulewright.pictures import Board, Piece, Position, Shape, Space, Table

LAND = {"brick": "#e0906a", "lumber": "#6fae7a", "wool": "#c9e59a", "grain": "#f5d96b", "ore": "#b4bac4"}
DESERT, SEA = "#efe3c2", "#cfe6f7"


def hexagon(position: Position, name: str, at: int) -> Space:
    state, title = position.state, position.name("Hex", name)
    if at >= len(state["terrain"]):
        return Space(name=title)
    resource, number = state["terrain"][at], state["numbers"].get(name) or ""
    kind = position.name("Resource", resource) if resource else position.say("desert")
    content = number
    if name == state["robber"]:
        content, kind = Piece("R", colour="#333333"), f"{number} {kind}".strip()
    return Space(content, name=title, caption=kind, colour=LAND.get(resource, DESERT))


def island(position: Position) -> Board:
    state = position.state
    hexes, corners, paths = (position.places(each, margin=1) for each in ("Hex", "Corner", "Path"))
    spaces = {cell: hexagon(position, name, at) for at, (name, cell) in enumerate(hexes.items())}
    edges = {}
    buildings: dict[tuple[tuple[int, int], ...], Piece] = {}
    for at, quay in enumerate(position.ask("QUAYS")):
        (sea,) = set(paths[quay]) - set(hexes.values())
        edges[paths[quay]] = Piece("~", colour=SEA)
        spaces[sea] = Space(colour=SEA)
        if at < len(state["harbours"]):
            resource = state["harbours"][at]
            kind = position.name("Resource", resource) if resource else position.say("any")
            spaces[sea] = Space("2:1" if resource else "3:1", caption=kind, colour=SEA)
    for seat, roads in enumerate(state["roads"]):
        edges |= {paths[each]: Piece(owner=seat) for each in roads}
        buildings |= {corners[each]: Piece(form="house", owner=seat) for each in state["settlements"][seat]}
        buildings |= {corners[each]: Piece(form="tile", owner=seat) for each in state["cities"][seat]}
    return Board(spaces, edges=edges, corners=buildings, slant=1)


def holdings(position: Position) -> Table:
    state, say = position.state, position.say
    rows: list[list[Shape]] = [
        [
            "",
            "",
            say("points"),
            *(position.name("Resource", each) for each in LAND),
            say("cards"),
            say("knights"),
        ]
    ]
    for seat, hand in enumerate(state["hands"]):
        counts = [*map(hand.count, LAND), len(state["cards"][seat]), state["knights"][seat]]
        name = position.name("Seat", seat) + (" ◂" if seat == state["turn"] else "")
        rows.append([Piece(owner=seat), name, position.ask("open_points", seat), *(n or "·" for n in counts)])
    return Table([*rows, ["", say("Bank"), "", *map(state["bank"].count, LAND), len(state["deck"])]])


def view(position: Position) -> Shape:
    state, say = position.state, position.say
    key: list[Shape] = [
        *(Piece(form="house"), say("settlement"), Piece(form="tile"), say("city")),
        *(Piece("R", colour="#333333"), say("robber"), say("~ harbour"), say("◂ in turn")),
    ]
    awards = {say("Longest Road"): state["longest_road"], say("Largest Army"): state["largest_army"]}
    held = [f"{award}: {position.name('Seat', seat)}" for award, seat in awards.items() if seat is not None]
    return Table([[island(position)], [Table([key])], [holdings(position)], [Table([held])]])
