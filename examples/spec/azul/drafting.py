"""Taking tiles"""

from rulewright.spec import Chance, Multiset, action, odds, opening, require, rule, then

from .parts import PENALTIES, TILES, Colour, Factory, Phase, Row, Seat, after, now
from .rulings import FloorByChoice
from .tiling import end_round, go_on_filling, room_in, space_for, to_fill


@opening("The start")
def set_up() -> None:
    """Put the {len(TILES)} tiles in the bag, and lay out {Factory.count} factories. The first seat begins."""
    after.bag = TILES


@action("Filling the factories")
def fill(by: Chance, colour: Colour) -> None:
    """A round begins by drawing {FACTORY_SIZE} tiles from the bag for each factory."""
    require(now.phase == Phase.filling)
    require(colour in now.bag)
    odds(now.bag.count(colour))
    if (factory := to_fill()) is not None:
        after.bag = now.bag - Multiset([colour])
        after.factories[factory] = now.factories[factory] + Multiset([colour])
    then(go_on_filling())


@rule("Which line")
def can_take(seat: Seat, row: Row, colour: Colour) -> bool:
    """A pattern line takes tiles if it has room, holds no other colour, and its row of the wall lacks the colour."""
    is_unmixed = set(now.lines[seat][row]) <= {colour}
    return room_in(seat, row) > 0 and is_unmixed and space_for(row, colour) not in now.walls[seat]


@rule("Placing the tiles")
def may_place(seat: Seat, colour: Colour, row: Row | None) -> bool:
    """Put the tiles that you take in one of your pattern lines. {FloorByChoice}"""
    if row is not None:
        return can_take(seat, row, colour)
    return FloorByChoice.allowed or not any(can_take(seat, each, colour) for each in Row)


def offer(factory: Factory | None) -> Multiset[Colour]:
    return now.centre if factory is None else now.factories[factory]


@action("Taking tiles")
def take(by: Seat, factory: Factory | None, colour: Colour, row: Row | None) -> None:
    """In your turn, take all tiles of one colour from a factory, and push the rest to the centre. Or take all of one
    colour from the centre. The first to do that in a round also takes the marker, and puts it on their floor.
    """
    require(now.phase == Phase.drafting)
    require(by == now.turn)
    require(colour in offer(factory))
    require(may_place(by, colour, row))
    taken = offer(factory).count(colour)
    rest = offer(factory) - Multiset({colour: taken})
    if factory is not None:
        after.factories[factory] = Multiset()
        after.centre = now.centre + rest
    else:
        after.centre = rest
        after.marker = by if now.marker is None else now.marker
    placed = 0 if row is None else min(taken, room_in(by, row))
    if row is not None:
        after.lines[by][row] = now.lines[by][row] + Multiset({colour: placed})
    then(drop(by, colour, taken - placed))
    then(end_turn())


@rule("The floor")
def drop(seat: Seat, colour: Colour, count: int) -> None:
    """Tiles that do not fit fall to your floor, which has {len(PENALTIES)} spaces. Any more go to the lid."""
    room = max(len(PENALTIES) - len(now.floors[seat]) - int(now.marker == seat), 0)
    after.floors[seat] = now.floors[seat] + Multiset({colour: min(count, room)})
    after.lid = now.lid + Multiset({colour: count - room})


@rule("The end of a turn")
def end_turn() -> None:
    """The players take turns, going up the seats, until the factories and the centre are empty."""
    if now.centre or any(now.factories.values()):
        after.turn = Seat(now.turn + 1)
    else:
        end_round()
