"""Visiting every reachable state of a small game."""

from array import array
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from rulewright.compiler.layout import Overflow
from rulewright.compiler.rules import NativeRules
from rulewright.formats.records import Record
from rulewright.ir.analysis import bounds, integer_arguments
from rulewright.ir.nodes import Local
from rulewright.ir.spec import GAME_ENDS, Action, Spec
from rulewright.search.claims import every_claim
from rulewright.search.counterexamples import Counterexample
from rulewright.search.graphs import Graph
from rulewright.search.monitor import Monitor
from rulewright.search.native.exploring import NativeGraph
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.traces import Trace, Turn
from rulewright.support.errors import RulewrightError


class Survey(NamedTuple):
    #: For each set of winners, the number of sequences of moves that lead to it. None if it is not known,
    #: because states are unvisited or play can go round in a circle.
    games: Counter[frozenset[int]] | None
    #: For each theorem that fails, a game that shows it.
    counterexamples: dict[str, Record]

    @property
    def results(self) -> list[tuple[list[int], int]]:
        """`games`, in the order of the players."""
        return sorted((sorted(winners), count) for winners, count in (self.games or {}).items())


class Exploration:
    """A search by breadth, so that the first game to break a theorem is a shortest one.

    The search can be stopped at any time, and then surveyed.
    """

    def __init__(
        self, rules: Rules, limit: int, depth: int | None = None, *, checks_theorems: bool = True
    ) -> None:
        """It stops at `limit` states, and goes no further than `depth` moves."""
        _refuse_unbounded_arguments(rules)
        self.rules, self.depth, self._wanted = rules, depth, limit
        self.theorems = [
            each for each in every_claim(rules.spec).values() if checks_theorems and each.kind != "secret"
        ]
        self.states = Graph(rules, limit)
        if isinstance(rules, NativeRules):
            with suppress(Overflow):
                self.states = NativeGraph(rules, limit, self.theorems)
        #: The moves from the opening to its first state.
        self._way_in: Sequence[Move] = ()
        #: How many moves it takes to reach the state that is being visited.
        self._distance = 0
        #: For each broken theorem, the state where it breaks and, if a move breaks it, that move.
        self._broken: dict[str, tuple[int, list[Move]]] = {}

    def begin_after(self, moves: Sequence[Move], depth: int) -> None:
        """Afresh, from where these moves lead."""
        self._way_in, self.depth, self._distance, self._broken = moves, depth, 0, {}
        try:
            self.states.begin(Trace(self.rules, moves).state)
        except Overflow:
            self._begin_without_native_code()

    def _begin_without_native_code(self) -> None:
        self.states, self._distance, self._broken = Graph(self.rules, self._wanted), 0, {}
        self.states.begin(Trace(self.rules, self._way_in).state)

    @property
    def limit(self) -> int:
        return self.states.limit

    @property
    def is_short_of_memory(self) -> bool:
        return self.limit < self._wanted

    @property
    def visited(self) -> int:
        return self.states.visited

    @property
    def is_finished(self) -> bool:
        """Whether all states within the depth have been visited."""
        return self.visited == len(self.states)

    @property
    def is_complete(self) -> bool:
        return self.is_finished and not self.states.is_cut

    def by_depth(self) -> list[int]:
        """How many sequences of 1, 2 and more legal moves there are, as far as that is known."""
        assert self.depth is not None
        counts, ways = [], Counter({0: 1})
        for _ in range(self.depth if self.is_finished else self._distance):
            ways, before = Counter[int](), ways
            for number, count in before.items():
                for following in self.states.after(number):
                    ways[following] += count
            counts.append(ways.total())
        return counts

    def search(self) -> Iterator[None]:
        """Yields now and then, until all states are visited or the limit is reached."""
        try:
            yield from self._search()
        except Overflow:
            self._begin_without_native_code()
            yield from self._search()

    def _search(self) -> Iterator[None]:
        graph, monitor = self.states, Monitor(self.rules, self.theorems)
        further = 1  # The first state that lies a move further out.
        while not (self.is_finished or graph.is_full):
            if self.visited == further:
                self._distance, further = self._distance + 1, len(graph)
            claims = [each for each in self.theorems if each.id not in self._broken]
            for number in graph.visit(further, claims, goes_on=self._distance != self.depth):
                self._examine(monitor, number)
            yield

    def _examine(self, monitor: Monitor, number: int) -> None:
        rules, state = self.rules, self.states[number]
        for theorem in monitor.in_state(state) + monitor.among(state, rules.legal_moves(state)):
            self._broken.setdefault(theorem.id, (number, []))
        if any(each.kind == "transition" for each in self.theorems):
            for move, following in zip(self.states.moves(number), self.states.after(number), strict=False):
                for theorem in monitor.across(Turn(state, move, self.states[following], True)):
                    self._broken.setdefault(theorem.id, (number, [move]))

    def survey(self, *, in_haste: bool = False, counts_games: bool = True) -> Survey:
        """What has been found. In haste, games are not counted and circles are not looked for."""
        counterexamples = {
            id: self._record(id, [*self._way_in, *self._way_to(number), *last])
            for id, (number, last) in self._broken.items()
        }
        if in_haste:
            return Survey(None, counterexamples)
        order = self._in_order()
        if len(order) < len(self.states):
            on_a_circle = self._on_a_circle()
            way_in = self._way_to(on_a_circle)
            moves = way_in + self._way(on_a_circle, on_a_circle)
            counterexamples[GAME_ENDS] = self._record(GAME_ENDS, moves, len(way_in))
        can_count = counts_games and self.is_complete and len(order) == len(self.states)
        return Survey(self._games(order) if can_count else None, counterexamples)

    def steps(self) -> Iterator[tuple[int, int]]:
        """The numbers of the states before and after each move that has been tried, nearest to the opening first."""
        for number in range(self.visited):
            yield from ((number, following) for following in dict.fromkeys(self.states.after(number)))

    def game_to(self, number: int, following: int | None = None) -> Trace:
        """A shortest game that ends in this state, or in the move from it to the following one."""
        last = [] if following is None else [self._move(number, following)]
        return Trace(self.rules, [*self._way_to(number), *last])

    def _record(self, id: str, moves: list[Move], loop: int | None = None) -> Record:
        return Counterexample(every_claim(self.rules.spec)[id], Trace(self.rules, moves), loop).records[0]

    def _in_order(self) -> Sequence[int]:
        """The states, each before those that it leads to. Any that a circle leads to are left out."""
        graph = self.states
        if not graph.leads_back:
            return range(len(graph))
        waiting = array("I", [0]) * len(graph)
        for following in graph.successors:
            waiting[following] += 1
        # Nothing leads to the opening, nor to a state that was found by the visit which the limit has cut short.
        order = array("I", (number for number, count in enumerate(waiting) if not count))
        for number in order:  # It grows as it is read.
            for following in graph.after(number):
                waiting[following] -= 1
                if not waiting[following]:
                    order.append(following)
        return order

    def _on_a_circle(self) -> int:
        """A state that play can come back to, by a search in depth. There must be one."""
        done, path = set[int](), {0: iter(self.states.after(0))}
        while True:
            following = next((each for each in path[next(reversed(path))] if each not in done), None)
            if following is None:
                done.add(path.popitem()[0])
            elif following in path:
                return following
            else:
                path[following] = iter(self.states.after(following))

    def _games(self, order: Sequence[int]) -> Counter[frozenset[int]]:
        graph, games = self.states, Counter[frozenset[int]]()
        successors, ends, ways = graph.successors, graph.ends, [0] * len(graph)
        ways[0] = 1
        for number in order:
            count, ways[number], after = ways[number], 0, successors[ends[number] : ends[number + 1]]
            for following in after:
                ways[following] += count
            if not after and (winners := self.rules.winners(graph[number])) is not None:
                games[winners] += count
        return games

    def _way_to(self, goal: int) -> list[Move]:
        return self._way(0, goal) if goal else []

    def _way(self, start: int, goal: int) -> list[Move]:
        """The fewest moves, one at least, that lead from one state to another."""
        came_from: dict[int, int] = {}
        pending = deque([start])
        while goal not in came_from:
            number = pending.popleft()
            for following in self.states.after(number):
                if following not in came_from:
                    came_from[following] = number
                    pending.append(following)
        way = [goal, came_from[goal]]
        while way[-1] != start:
            way.append(came_from[way[-1]])
        return [self._move(number, following) for number, following in pairwise(reversed(way))]

    def _move(self, number: int, following: int) -> Move:
        return next(islice(self.states.moves(number), self.states.after(number).index(following), None))


def unbounded_argument(spec: Spec) -> tuple[Action, Local] | None:
    """One that has no upper limit, so that the moves cannot all be tried."""
    arguments = ((action, each) for action in spec.actions.values() for each in integer_arguments(action))
    return next((pair for pair in arguments if not bounds(*pair).highs), None)


def _refuse_unbounded_arguments(rules: Rules) -> None:
    if found := unbounded_argument(rules.spec):
        action, argument = found
        raise RulewrightError(
            f"{argument.span}: the argument '{argument.name}' of {action.name} has no upper limit, so"
            f" the moves cannot all be tried. Add a guard such as `require({argument.name} <= 10)`."
        )
