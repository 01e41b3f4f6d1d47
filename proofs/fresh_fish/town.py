"""The town holds together."""

from rulewright.spec import afterwards, connected, helper, invariant, neighbours, transition
from spec.fresh_fish.components import Kind, Seat
from spec.fresh_fish.ending import route
from spec.fresh_fish.expropriation import must_be_road
from spec.fresh_fish.state import Phase, after, all_plots, now, open_cells, served_cells, tiles_left

from .pieces import plots_are_open_land, the_builder_can_build


@helper(uses=[plots_are_open_land, the_builder_can_build])
def forced_roads_are_laid() -> bool:
    """Every cell that may not be built on is a road already."""
    return all(cell in now.roads for cell in open_cells() if must_be_road(cell))


@invariant(
    title="The town stays in one piece",
    uses=[forced_roads_are_laid, plots_are_open_land, the_builder_can_build],
)
def roads_connected() -> bool:
    """The open cells, roads and unbuilt land together, are always one connected network."""
    return connected(open_cells())


@invariant(
    title="Nothing is walled in",
    uses=[forced_roads_are_laid, roads_connected, plots_are_open_land, the_builder_can_build],
)
def sites_have_access() -> bool:
    """Each centre and each built business always has an open cell beside it."""
    return all(neighbours(site) & open_cells() for site in served_cells())


@helper(uses=[plots_are_open_land, the_builder_can_build])
def roads_are_open() -> bool:
    """Nothing stands on a road."""
    return now.roads <= open_cells()


@transition(title="A road stays a road", uses=[roads_are_open, plots_are_open_land, the_builder_can_build])
def roads_stay_roads() -> bool:
    """No move removes a road, or puts a marker or a building on one."""
    return now.roads <= after.roads and now.roads <= afterwards(open_cells() - all_plots())


@transition(title="No road without need", uses=[])
def no_road_without_need() -> bool:
    """A move that leaves tiles in the pile lays a road only where the open cells would otherwise fall apart,
    or a centre or a business would have no open cell beside it.
    """
    land = afterwards(open_cells())
    return afterwards(tiles_left()) == 0 or all(
        not connected(land - {road})
        or any(neighbours(site) & land <= {road} for site in afterwards(served_cells()))
        for road in after.roads - now.roads
    )


@helper(uses=[roads_are_open, plots_are_open_land, the_builder_can_build])
def the_board_ends_full() -> bool:
    """At the end, the roads are exactly the open cells."""
    return now.phase != Phase.over or now.roads == open_cells()


@invariant(title="The roads end as one network", uses=[the_board_ends_full, roads_connected])
def roads_end_as_one_network() -> bool:
    """At the end, the roads themselves are one connected network."""
    return now.phase != Phase.over or connected(now.roads)


@invariant(
    title="Every business gets a route", uses=[the_board_ends_full, roads_connected, sites_have_access]
)
def routes_exist() -> bool:
    """At the end, each built business has a route to its centre, of one road or more."""
    return now.phase != Phase.over or all(
        (length := route(site, kind)) is not None and length >= 1
        for seat in Seat
        for kind in Kind
        if (site := now.sites[seat][kind]) is not None
    )
