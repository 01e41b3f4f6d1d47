"""Counting the sequences of moves to a depth at which the states no longer fit in one table."""

from collections.abc import Iterator

from rulewright.formats.records import Record
from rulewright.search.exploring import Exploration
from rulewright.semantics.moves import Move


class Count:
    """It explores from each first move in turn or, if that is still too much, from each second one, and so on."""

    def __init__(self, exploration: Exploration, most_visits: int) -> None:
        """The exploration has a depth, and has filled its table."""
        assert exploration.depth is not None
        self._exploration, self._most = exploration, most_visits
        self.by_depth = [0] * exploration.depth
        #: A state counts once for each part that has it.
        self.visited = 0
        self.counterexamples: dict[str, Record] = dict(exploration.survey(in_haste=True).counterexamples)
        self.is_finished = False

    def search(self) -> Iterator[None]:
        part, depth, too_deep = self._exploration, len(self.by_depth), len(self.by_depth)
        pending: list[tuple[tuple[Move, ...], int]] = [((), 1)]
        while pending:
            way, times = pending.pop()
            is_split = depth - len(way) >= too_deep
            part.begin_after(way, 1 if is_split else depth - len(way))
            yield from part.search()
            self.counterexamples = part.survey(in_haste=True).counterexamples | self.counterexamples
            if self.visited > self._most or (not part.is_finished and part.depth == 1):
                return
            if not part.is_finished:
                too_deep = depth - len(way)
                pending.append((way, times))
                continue
            self.visited += 1 if is_split else part.visited
            for at, count in enumerate(part.by_depth(), start=len(way)):
                self.by_depth[at] += times * count
            if is_split:
                successors = list(part.states.after(0))
                moves = dict(zip(successors, part.states.moves(0), strict=True))
                pending += (
                    ((*way, move), times * successors.count(number)) for number, move in moves.items()
                )
        self.is_finished = True
