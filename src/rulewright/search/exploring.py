"""Visiting every reachable state of a small game."""

from array import array
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rulewright.formats.records import Record
from rulewright.ir.analysis import bounds, integer_arguments
from rulewright.ir.nodes import Local
from rulewright.ir.spec import GAME_ENDS, Action, Spec
from rulewright.search.claims import every_claim
from rulewright.search.counterexamples import Counterexample
from rulewright.search.monitor import Monitor
from rulewright.semantics.moves import Move, Range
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

    States are numbered as they are found. The search can be stopped at any time, and then surveyed.
    """

    def __init__(
        self, rules: Rules, limit: int, depth: int | None = None, *, checks_theorems: bool = True
    ) -> None:
        """It stops at `limit` states, and goes no further than `depth` moves."""
        _refuse_unbounded_arguments(rules)
        self.rules, self.limit, self.depth = rules, limit, depth
        #: How many moves it takes to reach the state that is being visited, and whether one has gone untried.
        self._distance, self._is_cut = 0, False
        self.theorems = [
            each for each in every_claim(rules.spec).values() if checks_theorems and each.kind != "secret"
        ]
        self.states = [rules.opening()]
        self._numbers = {self.states[0]: 0}
        #: For each state whose moves have all been tried, where they lead, in their order.
        self._successors: list[Sequence[int]] = []
        #: For each broken theorem, the state where it breaks and, if a move breaks it, that move.
        self._broken: dict[str, tuple[int, list[Move]]] = {}

    @property
    def visited(self) -> int:
        return len(self._successors)

    @property
    def is_finished(self) -> bool:
        """Whether all states within the depth have been visited."""
        return self.visited == len(self.states)

    @property
    def is_complete(self) -> bool:
        return self.is_finished and not self._is_cut

    def by_depth(self) -> list[int]:
        """How many sequences of 1, 2 and more legal moves there are, as far as that is known."""
        assert self.depth is not None
        counts, ways = [], Counter({0: 1})
        for _ in range(self.depth if self.is_finished else self._distance):
            ways, before = Counter[int](), ways
            for number, count in before.items():
                for following in self._successors[number]:
                    ways[following] += count
            counts.append(ways.total())
        return counts

    def search(self) -> Iterator[None]:
        """Yields after each state, until all are visited or the limit is reached."""
        rules, monitor = self.rules, Monitor(self.rules, self.theorems)
        has_transitions = any(each.kind == "transition" for each in self.theorems)

        further = 1  # The first state that lies a move further out.

        # The list grows as it is read.
        for number, state in enumerate(self.states):
            if number == further:
                self._distance, further = self._distance + 1, len(self.states)
            legal, successors = rules.legal_moves(state), array("L")
            for theorem in monitor.in_state(state) + monitor.among(state, legal):
                self._broken.setdefault(theorem.id, (number, []))
            if legal and self._distance == self.depth:
                self._is_cut, legal = True, []
            for move in self._spelt_out(legal):
                after = rules.apply(state, move)
                for theorem in monitor.across(Turn(state, move, after, True)) if has_transitions else ():
                    self._broken.setdefault(theorem.id, (number, [move]))
                is_new = after not in self._numbers
                if len(successors) >= self.limit or (is_new and len(self.states) >= self.limit):
                    return
                if is_new:
                    self.states.append(after)
                    self._numbers[after] = len(self.states) - 1
                successors.append(self._numbers[after])
            self._successors.append(successors)
            yield

    def survey(self, *, in_haste: bool = False) -> Survey:
        """What has been found. In haste, games are not counted and circles are not looked for."""
        counterexamples = {
            id: self._record(id, [*self._way_to(number), *last])
            for id, (number, last) in self._broken.items()
        }
        if in_haste:
            return Survey(None, counterexamples)
        order, on_a_circle = self._in_order()
        if on_a_circle is not None:
            way_in = self._way_to(on_a_circle)
            moves = way_in + self._way(on_a_circle, on_a_circle)
            counterexamples[GAME_ENDS] = self._record(GAME_ENDS, moves, len(way_in))
        can_count = self.is_complete and on_a_circle is None
        return Survey(self._games(order) if can_count else None, counterexamples)

    def steps(self) -> Iterator[tuple[int, int]]:
        """The numbers of the states before and after each move that has been tried, nearest to the opening first."""
        for number, successors in enumerate(self._successors):
            yield from ((number, following) for following in dict.fromkeys(successors))

    def game_to(self, number: int, following: int | None = None) -> Trace:
        """A shortest game that ends in this state, or in the move from it to the following one."""
        last = [] if following is None else [self._move(number, following)]
        return Trace(self.rules, [*self._way_to(number), *last])

    def _record(self, id: str, moves: list[Move], loop: int | None = None) -> Record:
        return Counterexample(every_claim(self.rules.spec)[id], Trace(self.rules, moves), loop).records[0]

    def _spelt_out(self, legal: list[Move]) -> Iterator[Move]:
        for move in legal:
            if any(isinstance(arg, Range) for arg in move.args):
                # No more than the limit can be tried, however wide a range is.
                yield from move.spelt_out(lambda arg: arg.numbers[: self.limit + 1])
            else:
                yield move

    def _next(self, number: int) -> Sequence[int]:
        return self._successors[number] if number < self.visited else ()

    def _in_order(self) -> tuple[list[int], int | None]:
        """The states, each before those that it leads to, or else a state that play can come back to."""
        done: dict[int, None] = {}
        path = {0: iter(self._next(0))}
        while path:
            last = next(reversed(path))
            following = next((each for each in path[last] if each not in done), None)
            if following is None:
                done[path.popitem()[0]] = None
            elif following in path:
                return [], following
            else:
                path[following] = iter(self._next(following))
        return list(reversed(done)), None

    def _games(self, order: list[int]) -> Counter[frozenset[int]]:
        games, ways = Counter[frozenset[int]](), Counter({0: 1})
        for number in order:
            count = ways.pop(number)
            for following in self._next(number):
                ways[following] += count
            if not self._next(number) and (winners := self.rules.winners(self.states[number])) is not None:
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
            for following in self._next(number):
                if following not in came_from:
                    came_from[following] = number
                    pending.append(following)
        way = [goal, came_from[goal]]
        while way[-1] != start:
            way.append(came_from[way[-1]])
        return [self._move(number, following) for number, following in pairwise(reversed(way))]

    def _move(self, number: int, following: int) -> Move:
        moves = self._spelt_out(self.rules.legal_moves(self.states[number]))
        return list(moves)[self._next(number).index(following)]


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
