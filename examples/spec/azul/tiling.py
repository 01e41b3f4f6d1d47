"""Tiling the walls"""

from rulewright.spec import Multiset, line, outcome, rule, then

from .parts import FACTORY_SIZE, PENALTIES, Colour, Factory, Phase, Row, Seat, Space, after, now
from .rulings import MarkerUntaken, NoTiles


@rule("The wall")
def space_for(row: Row, colour: Colour) -> Space:
    """Each row of the wall has one space for each colour, one further to the right than in the row above."""
    return Space(row, row + list(Colour).index(colour))


def room_in(seat: Seat, row: Row) -> int:
    return row + 1 - len(now.lines[seat][row])


@rule("The end of a round")
def end_round() -> None:
    """Each player goes through their pattern lines from the top, and then pays for their floor."""
    for seat in Seat:
        for row in Row:
            then(tile(seat, row))
        then(pay_for_the_floor(seat))
    then(begin_round())


@rule("Setting a tile")
def tile(seat: Seat, row: Row) -> None:
    """From a full line, move one tile to the wall and score it. The others go to the lid. A line that is not full
    stays as it is.
    """
    colour = next((each for each in now.lines[seat][row]), None)
    if colour is not None and room_in(seat, row) == 0:
        after.walls[seat] = now.walls[seat] | {space_for(row, colour)}
        after.scores[seat] = now.scores[seat] + points(seat, space_for(row, colour))
        after.lid = now.lid + now.lines[seat][row] - Multiset([colour])
        after.lines[seat][row] = Multiset()


@rule("Scoring a tile")
def points(seat: Seat, space: Space) -> int:
    """A tile scores the length of the run that it makes across, and of the one that it makes down. A tile with no
    neighbour makes no run, and scores 1.
    """
    runs = len(line(space, (0, 1), now.walls[seat])), len(line(space, (1, 0), now.walls[seat]))
    return max(sum(run for run in runs if run > 1), 1)


@rule("Paying for the floor")
def pay_for_the_floor(seat: Seat) -> None:
    """The spaces of your floor cost {PENALTIES}. Your score never falls below 0. The tiles go to the lid."""
    used = len(now.floors[seat]) + int(now.marker == seat)
    after.scores[seat] = max(now.scores[seat] - sum(PENALTIES[:used]), 0)
    after.lid = now.lid + now.floors[seat]
    after.floors[seat] = Multiset()


def full_rows(seat: Seat) -> int:
    """The complete rows of a player's wall."""
    return sum(all(Space(row, column) in now.walls[seat] for column in Row) for row in Row)


@rule("The last round")
def is_last_round() -> bool:
    """The game ends after a round in which someone has completed a row of their wall. {NoTiles}"""
    return any(full_rows(seat) > 0 for seat in Seat) or (NoTiles.game_ends and not now.bag and not now.lid)


@rule("The next round")
def begin_round() -> None:
    """Whoever has the marker puts it back, and begins the next round. {MarkerUntaken}"""
    after.marker = None
    if is_last_round():
        after.scores = {seat: now.scores[seat] + bonus(seat) for seat in Seat}
        after.phase = Phase.over
    else:
        otherwise = now.starter if MarkerUntaken.same_player else Seat(now.starter + 1)
        starter = otherwise if now.marker is None else now.marker
        after.starter = starter
        after.turn = starter
        after.phase = Phase.filling
        then(go_on_filling())


def to_fill() -> Factory | None:
    return next((factory for factory in Factory if len(now.factories[factory]) < FACTORY_SIZE), None)


@rule("An empty bag")
def go_on_filling() -> None:
    """If the bag runs out, pour the lid into it. If that is empty too, play with the factories as they are."""
    if to_fill() is None or not (now.bag or now.lid):
        after.phase = Phase.drafting
    elif not now.bag:
        after.bag = now.lid
        after.lid = Multiset()


@rule("Bonuses")
def bonus(seat: Seat) -> int:
    """At the end, score 2 for each complete row of your wall, 7 for each column, and 10 for each colour."""
    columns = sum(all(Space(row, column) in now.walls[seat] for row in Row) for column in Row)
    colours = sum(all(space_for(row, colour) in now.walls[seat] for row in Row) for colour in Colour)
    return 2 * full_rows(seat) + 7 * columns + 10 * colours


def standing(seat: Seat) -> tuple[int, int]:
    return now.scores[seat], full_rows(seat)


@outcome("Winning")
def winners() -> set[Seat] | None:
    """The highest score wins, and then the most complete rows. Players who are level on both share the win."""
    if now.phase != Phase.over:
        return None
    return {seat for seat in Seat if standing(seat) == max(standing(each) for each in Seat)}
