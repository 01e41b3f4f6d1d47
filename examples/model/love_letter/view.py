"""The table with open hands: each player's tokens, cards and discards."""

from collections.abc import Sequence

from rulewright.pictures import Piece, Position, Shape, Table

#: From the Guard, who is worth 1, to the Princess.
COURT = {
    "guard": "#dfe3e8",
    "priest": "#cfe6f7",
    "baron": "#cde9d7",
    "handmaid": "#e4efc0",
    "prince": "#fbe38e",
    "king": "#f9d0bb",
    "countess": "#dcd0f0",
    "princess": "#f7c6d9",
}
IN_A_ROW = 4


def cards(position: Position, names: Sequence[str]) -> Shape:
    faces = [
        Piece(
            list(COURT).index(each) + 1, form="card", caption=position.name("Card", each), colour=COURT[each]
        )
        for each in names
    ]
    return Table([faces[at : at + IN_A_ROW] for at in range(0, len(faces), IN_A_ROW)] or [["–"]])


def player(position: Position, seat: int) -> Table:
    state, say = position.state, position.say
    notes = {
        say("in turn"): seat == state["turn"] and state["phase"] != "over",
        say("protected"): seat in state["protected"],
        say("out"): seat in state["out"],
    }
    tokens = state["tokens"][seat]
    hearts = "♥" * tokens + "♡" * (position.params["goal"] - tokens)
    return Table(
        [[position.name("Seat", seat)], [hearts], *([note] for note, holds in notes.items() if holds)]
    )


def view(position: Position) -> Shape:
    state, say = position.state, position.say
    players: list[list[Shape]] = [
        [player(position, seat), cards(position, hand), cards(position, state["discards"][seat])]
        for seat, hand in enumerate(state["hands"])
    ]
    piles = {say("deck"): len(state["deck"]), say("aside"): len(state["aside"])}
    backs = [Piece(f"{count}×", form="card", caption=name, colour="#8c1d33") for name, count in piles.items()]
    face_up = [cards(position, state["face_up"])] if state["face_up"] else []
    return Table([[Table([[*backs, *face_up]])], [Table([["", say("Hand"), say("Discards")], *players])]])
