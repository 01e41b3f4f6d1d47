"""The town, and what each player holds."""

from collections.abc import Iterator

import networkx as nx

from rulewright.pictures import Board, Line, Piece, Position, Shape, Space, Table


def view(position: Position) -> Shape:
    return Table([[town(position)], [key(position)], [players(position)], [supply(position)]])


def town(position: Position) -> Board:
    state, size = position.state, position.params["size"]
    spaces = {(row, column): Space() for row in range(size) for column in range(size)}
    spaces |= {cell: Space(ground="dark") for cell in state["roads"]}
    spaces |= {cell: Space(Piece(form="house")) for cell in state["buildings"]}
    for kind, cell in position.params["centres"].items():
        spaces[cell] = Space(Piece(form="star", caption=position.name("Kind", kind)))
    for seat, (plots, sites) in enumerate(zip(state["plots"], state["sites"], strict=True)):
        spaces |= {cell: Space(Piece(owner=seat)) for cell in plots}
        for kind, cell in sites.items():
            if cell is not None:
                spaces[cell] = Space(Piece(form="tile", owner=seat, caption=position.name("Kind", kind)))
    return Board(spaces, lines=list(winning_routes(position)), coordinates=True)


def winning_routes(position: Position) -> Iterator[Line]:
    """Everybody's routes at once would hide the town."""
    size, roads = position.params["size"], position.state["roads"]
    for seat in position.ask("winners") or ():
        for kind, site in position.state["sites"][seat].items():
            if site is not None and position.ask("route", site, kind) is not None:
                centre = position.params["centres"][kind]
                ways = nx.grid_2d_graph(size, size).subgraph([*roads, site, centre]).copy()
                ways.remove_edges_from([(site, centre)])
                yield Line(nx.shortest_path(ways, site, centre), owner=seat)


def key(position: Position) -> Table:
    meanings = {
        position.say("centre"): Space(Piece(form="star")),
        position.say("plot"): Space(Piece(owner=0)),
        position.say("business"): Space(Piece(form="tile", owner=0)),
        position.say("road"): Space(ground="dark"),
        position.say("neutral building"): Space(Piece(form="house")),
    }
    entries = [Table([[Board({(0, 0): space}, small=True), word]]) for word, space in meanings.items()]
    return Table([entries[:3], entries[3:]])


def players(position: Position) -> Table:
    state, scores = position.state, position.ask("scores")
    last = position.say("Score") if scores else position.say("Not built")
    rows: list[list[Shape]] = [["", "", position.say("Money"), position.say("Markers"), last]]
    for seat, sites in enumerate(state["sites"]):
        unbuilt = [not_built(position, seat, kind) for kind, site in sites.items() if site is None]
        numbers = [str(state["money"][seat]), str(state["markers"][seat])]
        note = str(scores[seat]) if scores else ", ".join(unbuilt) or "–"
        rows.append([Piece(owner=seat), position.name("Seat", seat), *numbers, note])
    return Table(rows)


def not_built(position: Position, seat: int, kind: str) -> str:
    """A business that was received and found no plot is lost for good."""
    state, name = position.state, position.name("Kind", kind)
    is_in_hand = (state["phase"], state["builder"], state["offer"]) == ("building", seat, kind)
    is_lost = kind in state["owned"][seat] and not is_in_hand
    return position.say("{kind} (lost)", kind=name) if is_lost else name


def supply(position: Position) -> Table:
    state = position.state
    if state["phase"] == "over":
        return Table([])
    row: list[Shape] = [
        position.say("In turn: {player}", player=position.name("Seat", state["turn"])),
        position.say("Pile: {tiles}", tiles=position.ask("tiles_left")),
    ]
    if state["offer"] is not None:
        row.append(position.say("Drawn: {tile}", tile=position.name("Tile", state["offer"])))
    return Table([row])
