"""Evaluating a spec's theorems along a game."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.lang.spec import GAME_ENDS, NO_DEAD_END, Theorem
from rulewright.run.moves import Move
from rulewright.run.rules import Rules
from rulewright.run.setup import Setup, broken_by
from rulewright.run.simulation import checked_invariants


class Breach(NamedTuple):
    theorem: Theorem
    #: The number of moves that it takes.
    length: int
    loop: int | None = None


def claims_of(setup: Setup) -> list[Theorem]:
    """The theorems that one game can refute, and that these readings do not declare broken."""
    broken = broken_by(setup.spec, setup.readings)
    others = (each for each in setup.spec.theorems.values() if each.kind not in ("invariant", "secret"))
    return [*checked_invariants(setup), *(each for each in others if each.id not in broken)]


def breaches(rules: Rules, claims: Sequence[Theorem], moves: Sequence[Move]) -> Iterator[Breach]:
    """The first breach of each claim in a game of legal moves."""
    standing = {each.id: each for each in claims}
    state, visited = rules.opening(), dict[object, int]()
    for length, move in enumerate([None, *moves]):
        before, state = state, state if move is None else rules.apply(state, move)
        failed = [
            each
            for each in standing.values()
            if (each.kind == "invariant" and not rules.holds(each, state))
            or (
                each.kind == "transition"
                and move is not None
                and (each.actions is None or move.action in each.actions)
                and not rules.holds(each, before, state)
            )
        ]
        for each in failed:
            yield Breach(standing.pop(each.id), length)
        if visited.setdefault(state, length) < length and GAME_ENDS in standing:
            yield Breach(standing.pop(GAME_ENDS), length, visited[state])
    if NO_DEAD_END in standing and rules.winners(state) is None and not rules.legal_moves(state):
        yield Breach(standing[NO_DEAD_END], len(moves))
