from rulewright.spec import Multiset, helper, invariant, transition
from spec.azul.parts import PENALTIES, TILES, Colour, Phase, Row, Seat, after, now
from spec.azul.tiling import room_in, space_for, to_fill


@invariant(title="No score is negative", uses=[])
def score_never_negative() -> bool:
    """No score is ever below 0."""
    return all(score >= 0 for score in now.scores.values())


@transition(title="Walls only grow", uses=[])
def walls_only_grow() -> bool:
    """No tile ever leaves a wall."""
    return all(now.walls[seat] <= after.walls[seat] for seat in Seat)


@invariant(title="Floors do not overflow", uses=[])
def floors_fit() -> bool:
    """No floor holds more than {len(PENALTIES)} tiles."""
    return all(len(floor) <= len(PENALTIES) for floor in now.floors.values())


@invariant(title="Pattern lines are in order", uses=[])
def lines_are_in_order() -> bool:
    """A pattern line has no more tiles than spaces, all of one colour, which its row of the wall lacks."""
    return all(
        room_in(seat, row) >= 0
        and len(set(now.lines[seat][row])) <= 1
        and all(space_for(row, colour) not in now.walls[seat] for colour in now.lines[seat][row])
        for seat in Seat
        for row in Row
    )


@helper(uses=[])
def there_is_a_tile_to_move() -> bool:
    """While filling there is a tile in the bag and a factory for it, and while drafting one on the table."""
    if now.phase == Phase.filling:
        return bool(now.bag) and to_fill() is not None
    return now.phase == Phase.over or bool(now.centre) or any(now.factories.values())


@invariant(title="No tile is lost", uses=[lines_are_in_order])
def tiles_conserved() -> bool:
    """Each tile is in exactly one place: the bag, the lid, the table, a pattern line, a floor or a wall."""
    lines = sum((line for seat in Seat for line in now.lines[seat].values()), Multiset())
    walls = Multiset(
        colour
        for seat in Seat
        for row in Row
        for colour in Colour
        if space_for(row, colour) in now.walls[seat]
    )
    table = sum(now.factories.values(), now.centre)
    return sum(now.floors.values(), now.bag + now.lid + table + lines + walls) == TILES
