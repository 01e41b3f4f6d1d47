"""Following a list of moves from the opening position."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulewright.run.moves import Move
from rulewright.run.rules import Rules, State


class Turn(NamedTuple):
    before: State
    move: Move
    #: None if the move is illegal.
    after: State | None

    @property
    def is_legal(self) -> bool:
        return self.after is not None


def turns_of(rules: Rules, moves: Iterable[Move]) -> Iterator[Turn]:
    """Each move, legal or not. An illegal one changes nothing."""
    state = rules.opening()
    for move in moves:
        after = None if rules.refusal(state, move) else rules.apply(state, move)
        yield Turn(state, move, after)
        state = state if after is None else after


def states_of(rules: Rules, moves: Iterable[Move]) -> list[State]:
    """The opening, and the state after each move up to the first illegal one."""
    states = [rules.opening()]
    for move in moves:
        if rules.refusal(states[-1], move):
            break
        states.append(rules.apply(states[-1], move))
    return states
