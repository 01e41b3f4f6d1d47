from random import Random

import networkx as nx
import pytest

from rulewright.compiler import rules_for
from rulewright.semantics.setup import Setup

GAME = '''
class Player(Index):
    count = 1

class Cell(Grid):
    rows = {rows}
    columns = {columns}
    steps = {steps}

class Table(State):
    cells: set[Cell]
    one: Cell
    other: Cell

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """It starts."""

@outcome("Winning")
def winners() -> set[Player] | None:
    """Nobody wins."""
    return None

@observable
def is_whole() -> bool:
    return connected(now.cells)

@observable
def beside() -> set[Cell]:
    return {{cell for cell in Cell if neighbours(cell) & now.cells}}

@observable
def spare() -> set[Cell]:
    return {{cell for cell in Cell if connected(now.cells - {{cell}})}}

@observable
def region() -> set[Cell]:
    return reachable({{now.one}}, through=now.cells)

@observable
def length() -> int | None:
    return distance(now.one, now.other, through=now.cells)
'''
STEP_SETS = [((0, 1), (1, 0)), ((0, 1), (1, 0), (1, -1)), ((1, 2), (2, 1), (1, -2), (2, -1)), ((0, 7),)]


@pytest.mark.usefixtures("all_native")
@pytest.mark.parametrize("steps", STEP_SETS)
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 4), (3, 3), (8, 8), (9, 10), (3, 64), (9, 67)])
def test_connectivity_agrees_with_networkx(toy, rows, columns, steps):
    rules, random = rules_for(Setup(toy(GAME.format(rows=rows, columns=columns, steps=steps)))), Random(0)
    graph = nx.empty_graph(rows * columns)
    graph.add_edges_from(
        (row * columns + column, (row + down) * columns + column + across)
        for row in range(rows)
        for column in range(columns)
        for down, across in steps
        if row + down < rows and 0 <= column + across < columns
    )

    def connected(cells):
        return not cells or nx.is_connected(graph.subgraph(cells))

    def seen(name, state):
        return rules.evaluate(rules.spec.observables[name], state)

    def cells_of(name, state):
        return {row * columns + column for row, column in seen(name, state)}

    for density in [0, 0.2, 0.7, 0.7, 0.9] * (5 if len(graph) < 20 else 1):
        one, other = random.choices(list(graph), k=2)
        cells = {cell for cell in graph if random.random() < density}
        region = nx.node_connected_component(graph.subgraph(cells), one) if one in cells else set()
        # The last has more cells than the one before, so `reachable` goes on from what it found then.
        for some in (cells, region | {other}, region, cells | {one}):
            state, within = rules.state_of((frozenset(some), one, other)), graph.subgraph(some)
            assert seen("is_whole", state) == connected(some)
            assert cells_of("beside", state) == {each for cell in some for each in graph[cell]}
            assert cells_of("region", state) == (
                nx.node_connected_component(within, one) if one in some else set()
            )
            sample = set(random.sample(list(graph), min(len(graph), 10)))
            assert cells_of("spare", state) & sample == {cell for cell in sample if connected(some - {cell})}
            starts = some & set(graph[one])
            lengths = nx.multi_source_dijkstra_path_length(within, starts) if starts else {}
            assert seen("length", state) == min(
                (lengths[it] + 1 for it in graph[other] if it in lengths), default=None
            )
