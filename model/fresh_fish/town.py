"""The board: what stands where, which cells must become roads, and how far it is by road."""

from collections.abc import Iterable

import networkx as nx

from .pieces import Cell


class Town:
    """The land and its buildings. Who has reserved or owns what is kept by the players."""

    def __init__(self, size: int, centres: Iterable[Cell]) -> None:
        # The open cells, paved or not, each joined to its neighbours. Building removes a node.
        self.land: nx.Graph[Cell] = nx.grid_2d_graph(size, size)
        self.roads: set[Cell] = set()
        self.neutral_buildings: set[Cell] = set()
        # Centres and businesses: the buildings that need a way in.
        self.sites: set[Cell] = set()
        for centre in centres:
            self.build_site(centre)

    def build_site(self, cell: Cell) -> None:
        self.land.remove_node(cell)
        self.sites.add(cell)

    def build_neutral(self, cell: Cell) -> None:
        self.land.remove_node(cell)
        self.neutral_buildings.add(cell)

    def unpaved(self) -> set[Cell]:
        """The open cells that are not roads, reserved or not."""
        return set(self.land) - self.roads

    def entrances(self, site: Cell) -> set[Cell]:
        return {cell for cell in beside(site) if cell in self.land}

    def is_sound(self) -> bool:
        """Whether the open cells hang together, and reach every site."""
        return nx.number_connected_components(self.land) <= 1 and all(map(self.entrances, self.sites))

    def indispensable(self) -> set[Cell]:
        """The open cells without which the town would not be sound."""
        return self._needed_for_connection() | self._needed_for_access()

    def _needed_for_connection(self) -> set[Cell]:
        districts = list(nx.connected_components(self.land))
        if len(districts) <= 1:
            return set(nx.articulation_points(self.land))
        # A split town stays split whichever cell is taken away, with one exception:
        # there are just two districts, and that cell is the whole of one of them.
        dispensable = set(nx.isolates(self.land)) if len(districts) == 2 else set()
        return set(self.land) - dispensable

    def _needed_for_access(self) -> set[Cell]:
        needed: set[Cell] = set()
        for entrances in map(self.entrances, self.sites):
            if not entrances:
                # This site is walled in with or without any one cell, so every cell fails the test.
                return set(self.land)
            if len(entrances) == 1:
                needed |= entrances
        return needed

    def route_length(self, start: Cell, goal: Cell) -> int | None:
        """The fewest road cells that link two sites, if any do. Sharing a wall is no link."""
        first, last = beside(start) & self.roads, beside(goal) & self.roads
        layers = nx.bfs_layers(self.land.subgraph(self.roads), list(first))
        for length, reached in enumerate(layers, start=1):
            if last.intersection(reached):
                return length
        return None


def beside(cell: Cell) -> set[Cell]:
    """The four cells that share an edge with this one. Some may lie off the board."""
    row, column = cell
    return {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
