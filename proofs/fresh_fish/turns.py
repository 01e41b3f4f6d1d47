"""Whose turn it is."""

from rulewright.spec import neighbours, transition
from spec.fresh_fish.building import build
from spec.fresh_fish.components import Seat
from spec.fresh_fish.rulings import NowhereToReserve
from spec.fresh_fish.state import Phase, after, all_plots, free_cells, now, tiles_left
from spec.fresh_fish.turn import reserve, skip


@transition(title="Turns go round", on=[reserve, build, skip], uses=[])
def turns_go_round() -> bool:
    """Reserving, building or skipping passes the turn up one seat, but a player who builds out of turn
    costs nobody a turn.
    """
    is_out_of_turn = now.phase == Phase.building and now.builder != now.turn
    return after.turn == (now.turn if is_out_of_turn else Seat(now.turn + 1))


@transition(title="Skipping is a last resort", on=[skip], uses=[])
def skipping_is_a_last_resort() -> bool:
    """A player who skips has no plot or no tile to draw. They also have no marker in hand or no free cell
    is left, unless the reading in force can put all free cells out of reach.
    """
    return (not now.plots[now.turn] or tiles_left() == 0) and (
        now.markers[now.turn] == 0 or not free_cells() or NowhereToReserve.no_fallback
    )


@transition(title="Plots adjoin", on=[reserve], uses=[])
def plots_adjoin() -> bool:
    """Reserving changes only the plots of the player in turn, and counts as a first turn. After that turn, a
    player gets no plot away from all roads and plots while a free cell lies beside one.
    """
    anchors = now.roads | all_plots()
    near = {cell for cell in free_cells() if neighbours(cell) & anchors}
    gained = after.plots[now.turn] - now.plots[now.turn]
    return (
        all(after.plots[seat] == now.plots[seat] for seat in Seat if seat != now.turn)
        and now.turn in after.started
        and (now.turn not in now.started or gained <= near or not near)
    )
