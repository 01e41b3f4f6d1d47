import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from rulewright.compiler.boards import Board
from rulewright.compiler.runtime import mask_of, members

STEP_SETS = [[(0, 1), (1, 0)], [(0, 1), (1, 0), (1, -1)], [(1, 2), (2, 1), (1, -2), (2, -1)], [(0, 7)]]


@given(st.integers(1, 6), st.integers(1, 6), st.sampled_from(STEP_SETS), st.randoms(use_true_random=True))
def test_connectivity_agrees_with_networkx(rows, columns, steps, random):
    board = Board(rows, columns, (*steps, *((-down, -across) for down, across in steps)))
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

    density = random.choice([0.2, 0.7, 0.9])
    cells = {cell for cell in graph if random.random() < density}
    assert board.connected(mask_of(cells)) == connected(cells)
    assert set(members(board.spread(mask_of(cells)))) == {other for cell in cells for other in graph[cell]}
    spare = board.spare(mask_of(cells)) & mask_of(graph)
    assert set(members(spare)) == {cell for cell in graph if connected(cells - {cell})}
