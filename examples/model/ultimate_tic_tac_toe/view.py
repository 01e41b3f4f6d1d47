"""The nine boards. Those that may be played in are tinted."""

from itertools import product

from rulewright.pictures import Board, Piece, Position, Shape, Space, Table

PLACES = list(product(range(3), range(3)))


def view(position: Position) -> Shape:
    return Table([[small_board(position, (row, column)) for column in range(3)] for row in range(3)])


def small_board(position: Position, board: tuple[int, int]) -> Table:
    is_live = (
        position.ask("winners") is None
        and position.ask("is_open", board)
        and position.ask("may_play_in", board)
    )
    spaces = {}
    for cell in PLACES:
        player = position.ask("mark_in", board, cell)
        spaces[cell] = Space(Piece(owner=player) if player else "", ground="tinted" if is_live else "plain")
    title = position.name("Place", board)
    if owner := position.state["owner"][board[0]][board[1]]:
        title = position.say("{board}: {player}", board=title, player=position.name("Player", owner))
    return Table([[Board(spaces, small=True)]], title=title)
