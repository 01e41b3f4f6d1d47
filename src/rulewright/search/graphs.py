"""The states that play can reach and the moves between them, found by breadth."""

from array import array
from collections.abc import Collection, Iterator, Sequence

from rulewright.ir.spec import Theorem
from rulewright.semantics.families import Family
from rulewright.semantics.moves import Move, Range
from rulewright.semantics.rules import Rules, State


class Graph:
    """States are numbered as they are found, and visited in that order. It has room for `limit` of them."""

    def __init__(self, rules: Rules, limit: int) -> None:
        self.rules, self.limit = rules, limit
        self.begin(rules.opening())

    def begin(self, root: State) -> None:
        """Afresh, with this as the state 0."""
        self._numbers, self._states = {root: 0}, [root]
        #: Where the moves of the visited states lead, one state after the other, and where those of each end.
        self.successors, self.ends = array("I"), array("Q", [0])
        self.is_full = False
        #: Whether a move has gone untried because of the depth.
        self.is_cut = False
        #: Whether a move leads to a state that was found no later than its own. If not, play cannot go in circles.
        self.leads_back = False

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, number: int) -> State:
        return self._states[number]

    @property
    def visited(self) -> int:
        return len(self.ends) - 1

    def after(self, number: int) -> Sequence[int]:
        return self.successors[self.ends[number] : self.ends[number + 1]] if number < self.visited else ()

    def moves(self, number: int) -> Iterator[Move]:
        for move in self.rules.legal_moves(self[number]):
            if isinstance(move, Family) or any(isinstance(arg, Range) for arg in move.args):
                # No more than the limit can be tried, however wide a range is.
                yield from move.spelt_out(lambda arg: arg.numbers[: self.limit + 1])
            else:
                yield move

    def visit(self, stop: int, claims: Collection[Theorem], *, goes_on: bool) -> Sequence[int]:
        """Visits some of the states before `stop`, and names at least those at which one of the claims fails."""
        number, following = self.visited, array("I")
        for move in self.moves(number):
            if not goes_on:
                self.is_cut = True
                break
            after = self.rules.apply(self[number], move)
            is_new = after not in self._numbers
            if len(following) >= self.limit or (is_new and len(self) >= self.limit):
                self.is_full = True
                return [number]
            if is_new:
                self._states.append(after)
            following.append(self._numbers.setdefault(after, len(self) - 1))
        self.successors += following
        self.leads_back |= any(each <= number for each in following)
        self.ends.append(len(self.successors))
        return [number]
