"""A game so far: its moves, and the states that they lead to."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple

from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State


class Turn(NamedTuple):
    before: State
    move: Move
    after: State
    is_legal: bool


class Trace:
    """An illegal move stays in the trace, and changes nothing."""

    def __init__(self, rules: Rules, moves: Iterable[Move] = ()) -> None:
        self.rules = rules
        self.moves: list[Move] = []
        #: The opening, and the state after each move.
        self.states = [rules.opening()]
        #: The positions of the illegal moves.
        self.refused: list[int] = []
        #: The points of each move, if rollouts have traced them all.
        self.points: list[int] = []
        for move in moves:
            self.play(move)

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def winners(self) -> frozenset[int] | None:
        return self.rules.winners(self.state)

    @property
    def probes(self) -> list[int]:
        """The positions of the illegal moves before the last."""
        return [position for position in self.refused if position < len(self.moves) - 1]

    @property
    def refusal(self) -> str | None:
        """The rule that forbids the last move."""
        is_refused = len(self.moves) - 1 in self.refused
        return self.rules.refusal(self.state, self.moves[-1]) if is_refused else None

    def play(self, move: Move) -> "Trace":
        if not self.rules.refusal(self.state, move):
            return self.play_legal(move)
        self.refused.append(len(self.moves))
        self.moves.append(move)
        self.states.append(self.state)
        return self

    def play_legal(self, move: Move) -> "Trace":
        """Spares the guards, for a move that is known to meet them."""
        self.states.append(self.rules.apply(self.states[-1], move))
        self.moves.append(move)
        return self

    def prefix(self, length: int) -> "Trace":
        """A trace of its own, with the first moves of this one."""
        part = copy(self)
        part.cut(length)
        return part

    def cut(self, length: int) -> None:
        self.moves, self.points, self.states = (
            self.moves[:length],
            self.points[:length],
            self.states[: length + 1],
        )
        self.refused = [position for position in self.refused if position < length]

    def turn(self, position: int) -> Turn:
        position %= len(self.moves)
        before, after = self.states[position : position + 2]
        return Turn(before, self.moves[position], after, position not in self.refused)

    def turns(self, start: int = 0) -> Iterator[Turn]:
        return map(self.turn, range(start, len(self.moves)))

    def without_refused(self) -> list[Move]:
        return [turn.move for turn in self.turns() if turn.is_legal]
