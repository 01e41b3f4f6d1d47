"""Making a game as short and plain as it can be while it still shows something."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from typing import TypeAlias

from rulewright.compiler import rules_for
from rulewright.ir.types import INT
from rulewright.semantics.moves import Move, decode_move, encode_move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

#: Takes a game, and returns the start of it that shows the thing sought, or None. That may end in an illegal move.
Goal: TypeAlias = Callable[[Trace], Trace | None]

_MOST_NUMBERS = 100


def shrink(trace: Trace, goal: Goal, *, attempts: int = 1500) -> Trace:
    """A shorter game that still meets the goal. The last move may be illegal, and the others are legal.

    Cutting moves out of a game usually makes the rest illegal, so each candidate is repaired before it is tried.
    The effort is counted in attempts rather than seconds, so that the result repeats.
    """
    best, tried, improved = trace, {tuple(trace.moves)}, True
    numbers = min(attempts, _MOST_NUMBERS)
    while improved and attempts > 0:
        improved = False
        for size in _cut_sizes(len(best.moves)):
            start = len(best.moves) - 1 - size
            while start >= 0 and attempts > 0:
                for adapts in (False, True):
                    candidate = _repaired(best.prefix(start), best.moves[start + size :], adapts=adapts)
                    if tuple(candidate.moves) in tried:
                        continue
                    tried.add(tuple(candidate.moves))
                    attempts -= 1
                    if (shown := goal(candidate)) and len(shown.moves) < len(best.moves):
                        best, improved = shown, True
                        break
                start = min(start - max(size // 2, 1), len(best.moves) - 1 - size)
    return _with_small_numbers(best, goal, numbers)


def _cut_sizes(length: int) -> list[int]:
    halves = [length >> shift for shift in range(1, length.bit_length())]
    return [size for size in halves if size > 8] + [size for size in range(8, 0, -1) if size < length]


def _repaired(trace: Trace, moves: Sequence[Move], *, adapts: bool) -> Trace:
    """Goes on with the moves that are still legal. If it `adapts`, an illegal one gives way to its nearest kin."""
    rules = trace.rules
    for index, move in enumerate(moves):
        if not rules.refusal(trace.state, move):
            trace.play_legal(move)
        elif adapts and (
            kin := [each for each in rules.legal_moves(trace.state) if each.action == move.action]
        ):
            trace.play_legal(
                max(kin, key=lambda each: (each.args == move.args, each.by == move.by)).example()
            )
        elif index == len(moves) - 1:
            trace.play(move)
    return trace


def _whole(goal: Goal, trace: Trace, moves: Sequence[Move]) -> Trace | None:
    """What the goal makes of a trace that has just these moves, if it takes them all."""
    shown = goal(trace) if trace.moves == moves else None
    return shown if shown and shown.moves == moves else None


def numbers_in(trace: Trace) -> Iterator[tuple[int, int]]:
    """The integer arguments of a game: the position of each one's move, and its own."""
    actions = trace.rules.spec.actions.items()
    numbers = {name: [at for at, each in enumerate(it.arguments) if each.type == INT] for name, it in actions}
    return ((index, position) for index, move in enumerate(trace.moves) for position in numbers[move.action])


def _with_small_numbers(trace: Trace, goal: Goal, attempts: int) -> Trace:
    numbers = ((index, at) for index, at in numbers_in(trace) if trace.moves[index].args[at] != 0)
    for index, position in list(islice(numbers, attempts)):
        number = trace.moves[index].args[position]
        for smaller in (each for each in (0, 10) if each < abs(number)):
            rest = [trace.moves[index].with_arg(position, smaller), *trace.moves[index + 1 :]]
            candidate = _repaired(trace.prefix(index), rest, adapts=False)
            if shown := _whole(goal, candidate, trace.moves[:index] + rest):
                trace = shown
                break
    return trace


def with_usual_parameters(trace: Trace, goal: Goal, given: Collection[str]) -> Trace:
    """Puts back the default of each parameter that is not given, and that the game does not depend on."""
    chosen = trace.rules.setup.params
    for name in reversed([name for name in chosen if name not in given]):
        setup, fewer = trace.rules.setup, {key: each for key, each in chosen.items() if key != name}
        try:
            plainer = Setup(setup.spec, fewer, setup.readings, setup.start)
            same = [decode_move(plainer, encode_move(setup, move)) for move in trace.moves]
        except RulewrightError:
            continue
        candidate = trace if plainer == setup else Trace(rules_for(plainer), same)
        if not candidate.probes and _whole(goal, candidate, same):
            trace, chosen = candidate, fewer
    return trace
