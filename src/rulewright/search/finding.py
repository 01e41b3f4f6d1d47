"""Searching games for a short one that shows something."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from rulewright.search.reducer import Goal, shrink, with_usual_parameters
from rulewright.semantics.traces import Trace

_Key = TypeVar("_Key", bound=Hashable)

#: How many of the shortest finds are shrunk.
_SHRUNK = 2
#: A game with the parameters of the first is easier to follow, and is preferred up to this length.
_SHORT = 30


class Effort(NamedTuple):
    """In moves. Counting those and not seconds makes a search repeat."""

    #: How many to play before giving up.
    moves: float
    #: How many more after the first find, which is rarely a short one.
    patience: int = 0
    #: About how many to spend on shrinking a find.
    shrinking: int = 0


def find(
    goals: Mapping[_Key, Goal],
    games: Iterable[Trace],
    effort: Effort,
    *,
    given: Collection[str] | None = None,
    costs: Mapping[_Key, Callable[[Trace], int]] | None = None,
) -> dict[_Key, Trace]:
    """For each goal that one of the games meets, the best game that does.

    If `given` is not None, the other parameters are put back to their defaults where that can be done. For a goal
    with `costs`, a game counts as that many moves.
    """
    finds: dict[_Key, list[Trace]] = {key: [] for key in goals}
    left, games, first = dict.fromkeys(goals, effort.moves), iter(games), None
    while (sought := [key for key in goals if left[key] > 0]) and (game := next(games, None)):
        first = first or game.rules.setup
        for key in sought:
            left[key] -= costs[key](game) if costs and key in costs else len(game.states)
            if shown := goals[key](game):
                finds[key].append(shown)
                # A game of a few moves is not worth bettering.
                left[key] = min(left[key], effort.patience, len(shown.moves) ** 2 * 20)

    def rank(trace: Trace) -> tuple[bool, int]:
        return trace.rules.setup != first or len(trace.moves) > _SHORT, len(trace.moves)

    def reduced(trace: Trace, goal: Goal) -> Trace:
        if effort.shrinking:
            trace = shrink(trace, goal, attempts=effort.shrinking // len(trace.states))
        return trace if given is None else with_usual_parameters(trace, goal, given)

    def best(traces: list[Trace], goal: Goal) -> Trace:
        shortest = sorted(traces, key=lambda each: len(each.moves))
        usual = [each for each in shortest if each.rules.setup == first and len(each.moves) <= 3 * _SHORT]
        return min(
            (reduced(each, goal) for each in [*dict.fromkeys(usual[:1] + shortest)][:_SHRUNK]), key=rank
        )

    return {key: best(traces, goals[key]) for key, traces in finds.items() if traces}
