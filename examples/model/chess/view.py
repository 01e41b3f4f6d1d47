"""The board from White's side, and who is to move."""

from rulewright.pictures import Board, Piece, Position, Shape, Space, Table

ROWS_COUNT_UP = True
KINDS = ("king", "queen", "rook", "bishop", "knight", "pawn")
FIGURES = {"white": "♔♕♖♗♘♙", "black": "♚♛♜♝♞♟"}
LIGHT, DARK = "#f0dcb8", "#b98d62"


def square(piece: dict[str, str] | None, is_dark: bool) -> Space:
    figure = Piece(FIGURES[piece["side"]][KINDS.index(piece["kind"])], form="figure") if piece else ""
    return Space(figure, ground="tinted" if is_dark else "plain", colour=DARK if is_dark else LIGHT)


def status(position: Position) -> str:
    turn, winners = position.state["turn"], position.ask("winners")
    if winners:
        return position.say("Checkmate: {side} has won.", side=position.name("Side", winners[0]))
    if winners is not None:
        return position.say("The game is drawn.")
    if position.ask("is_in_check", turn):
        return position.say("{side} is in check.", side=position.name("Side", turn))
    return position.say("{side} to move.", side=position.name("Side", turn))


def view(position: Position) -> Shape:
    squares = {
        (row, column): square(piece, (row + column) % 2 == 1)
        for row, pieces in enumerate(position.state["board"])
        for column, piece in enumerate(pieces)
    }
    return Table([[Board(squares, coordinates=True)], [status(position)]])
