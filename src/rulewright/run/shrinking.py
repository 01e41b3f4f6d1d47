"""Making a game as short and plain as it can be while it still shows something."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from rulewright.lang.types import INT
from rulewright.run.moves import Move
from rulewright.run.rules import Rules, State

#: Takes a game, and returns the part of it that shows the thing sought, or None.
Shows = Callable[[list[Move]], list[Move] | None]


def shrink(rules: Rules, moves: Sequence[Move], shows: Shows, *, attempts: int = 1500) -> list[Move]:
    """A shorter game that still shows the thing. The last move may be illegal, and the others are legal.

    Cutting moves out of a game usually makes the rest illegal, so each candidate is repaired before it is tried.
    The effort is counted in attempts rather than seconds, so that the result repeats.
    """
    best, tried = list(moves), {tuple(moves)}
    improved, numbers = True, min(attempts, 100)
    while improved and attempts > 0:
        improved = False
        for size in _cut_sizes(len(best)):
            start = len(best) - 1 - size
            while start >= 0 and attempts > 0:
                for candidate in _repairs(rules, best[:start], best[start + size :]):
                    if tuple(candidate) in tried:
                        continue
                    tried.add(tuple(candidate))
                    attempts -= 1
                    if (shown := shows(candidate)) is not None and len(shown) < len(best):
                        best, improved = shown, True
                        break
                start = min(start - max(size // 2, 1), len(best) - 1 - size)
    return _with_small_numbers(rules, best, shows, numbers)


def _cut_sizes(length: int) -> list[int]:
    halves = [length >> shift for shift in range(1, length.bit_length())]
    return [size for size in halves if size > 8] + [size for size in range(8, 0, -1) if size < length]


def _repairs(rules: Rules, head: list[Move], tail: list[Move]) -> Iterator[list[Move]]:
    state = rules.opening()
    for move in head:
        state = rules.apply(state, move)
    for adapts in (False, True):
        yield head + _repaired(rules, state, tail, adapts=adapts)


def _repaired(rules: Rules, state: State, moves: list[Move], *, adapts: bool) -> list[Move]:
    """The moves that are still legal. If it `adapts`, an illegal one gives way to its nearest legal kin."""
    kept = []
    for index, move in enumerate(moves):
        if rules.refusal(state, move) is not None:
            kin = [each for each in rules.legal_moves(state) if each.action == move.action] if adapts else []
            if not kin:
                kept += [move] if index == len(moves) - 1 else []
                continue
            move = max(kin, key=lambda each: (each.args == move.args, each.by == move.by)).example()
        kept.append(move)
        state = rules.apply(state, move)
    return kept


def _with_small_numbers(rules: Rules, moves: list[Move], shows: Shows, attempts: int) -> list[Move]:
    arguments = (
        (index, position)
        for index, move in enumerate(moves)
        for position, argument in enumerate(rules.spec.actions[move.action].arguments)
        if argument.type == INT and move.args[position] != 0
    )
    for index, position in list(islice(arguments, attempts)):
        candidate = [*moves[:index], moves[index].with_arg(position, 0), *moves[index + 1 :]]
        if (
            _repaired(rules, rules.opening(), candidate, adapts=False) == candidate
            and shows(candidate) == candidate
        ):
            moves = candidate
    return moves
