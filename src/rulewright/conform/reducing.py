"""The shortest game that still shows a mistake."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from rulewright.conform.chart import Mask, Table
from rulewright.conform.referee import Sighting
from rulewright.run.moves import Move
from rulewright.run.rules import Rules, State
from rulewright.run.shrinking import shrink

#: Plays moves afresh, and returns what goes wrong.
Look: TypeAlias = Callable[[Sequence[Move]], list[Sighting]]


def walk(rules: Rules, moves: Sequence[Move]) -> Iterator[tuple[State, Move, bool]]:
    """Each move, with the state before it and whether it is legal."""
    state = rules.opening()
    for move in moves:
        is_legal = rules.refusal(state, move) is None
        yield state, move, is_legal
        state = rules.apply(state, move) if is_legal else state


def probes_in(rules: Rules, moves: Sequence[Move]) -> list[int]:
    """The positions of the illegal moves before the last."""
    return [index for index, (_, _, is_legal) in enumerate(walk(rules, moves[:-1])) if not is_legal]


def reduced(table: Table, sighting: Sighting, look: Look, *, telltale: Mask, attempts: int) -> Sighting:
    """Probes stay in the game only if the mistake needs them, which means that refusing one changed something."""
    rules = table.rules
    telltale &= sighting.points if sighting.moves else 0

    def seen_in(moves: Sequence[Move]) -> Sighting | None:
        alike = (
            each for each in look(moves) if each.is_like(sighting) and each.points & telltale == telltale
        )
        return next(alike, None)

    best = _with_fewest_probes(rules, sighting, seen_in)
    culprits = list(dict.fromkeys(best.moves[index] for index in probes_in(rules, best.moves)))[:3]
    start = _without(best.moves, probes_in(rules, best.moves))
    shown = {tuple(start): best}

    def shows(moves: list[Move]) -> list[Move] | None:
        steps = list(walk(rules, moves))
        # The spec can tell that most candidates are hopeless, and is much faster than the engine.
        if sighting.kind == "allows" and not culprits and (not steps or steps[-1][2]):
            return None
        if telltale and not any(table.points(state, move) & telltale for state, move, _ in reversed(steps)):
            return None
        probed = [
            each
            for state, move, _ in steps
            for each in (*(it for it in culprits if rules.refusal(state, it)), move)
        ]
        if (found := seen_in(probed)) is None:
            return None
        plain = _without(found.moves, probes_in(rules, found.moves))
        shown[tuple(plain)] = found
        return plain

    return _with_fewest_probes(rules, shown[tuple(shrink(rules, start, shows, attempts=attempts))], seen_in)


def _with_fewest_probes(
    rules: Rules, best: Sighting, seen_in: Callable[[Sequence[Move]], Sighting | None]
) -> Sighting:
    size = len(probes_in(rules, best.moves))
    while size:
        start = 0
        while chunk := probes_in(rules, best.moves)[start : start + size]:
            found = seen_in(_without(best.moves, chunk))
            if found and len(found.moves) < len(best.moves):
                best = found
            else:
                start += size
        size //= 2
    return best


def _without(moves: Sequence[Move], positions: list[int]) -> list[Move]:
    gone = set(positions)
    return [move for index, move in enumerate(moves) if index not in gone]
