"""Evaluating a spec's theorems along a game."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.lang.spec import Theorem
from rulewright.run.games import states_of
from rulewright.run.moves import Move
from rulewright.run.rules import Rules, State
from rulewright.run.setup import Setup, broken_by


class Breach(NamedTuple):
    theorem: Theorem
    #: The start of the game that it takes.
    moves: list[Move]
    #: The moves from this index on lead back to the state before it.
    loop: int | None = None


def checked_invariants(setup: Setup) -> list[Theorem]:
    """All but those that the readings declare that they break, and the helpers that serve those."""
    theorems, broken = setup.spec.theorems, broken_by(setup.spec, setup.readings)
    pending = [theorems[id] for id in broken if id in theorems]
    while pending:
        uses = pending.pop().uses
        for theorem in setup.spec.invariants:
            serves = theorem.is_helper and not theorem.range_of and (uses is None or theorem.id in uses)
            if serves and theorem.id not in broken:
                broken.add(theorem.id)
                pending.append(theorem)
    return [theorem for theorem in setup.spec.invariants if theorem.id not in broken]


def not_claimed(setup: Setup) -> set[str]:
    """The theorems that the readings declare broken, and those that the game waives."""
    return {*broken_by(setup.spec, setup.readings), *setup.spec.waived}


def claims_of(setup: Setup) -> list[Theorem]:
    """The theorems that one game can refute, and that are not declared broken."""
    broken = not_claimed(setup)
    others = (each for each in setup.spec.theorems.values() if each.kind not in ("invariant", "secret"))
    return [*checked_invariants(setup), *(each for each in others if each.id not in broken)]


def breaches(rules: Rules, claims: Sequence[Theorem], moves: Sequence[Move]) -> Iterator[Breach]:
    """The first breach of each claim, before the first illegal move."""
    states = states_of(rules, moves)
    return filter(None, (first_breach(rules, each, moves, states) for each in claims))


def first_breach(
    rules: Rules, theorem: Theorem, moves: Sequence[Move], states: Sequence[State]
) -> Breach | None:
    """`states` has the opening, and the state after each move that counts. It takes two games to show a secret."""
    first_seen: dict[State, int] = {}
    for length, state in enumerate(states):
        loop = None
        match theorem.kind:
            case "invariant":
                fails = not rules.holds(theorem, state)
            case "transition":
                applies = length > 0 and theorem.speaks_of(moves[length - 1].action)
                fails = applies and not rules.holds(theorem, states[length - 1], state)
            case "no-dead-end":
                fails = length == len(states) - 1 and rules.is_stuck(state)
            case "ranking":
                loop = first_seen.setdefault(state, length)
                fails = loop < length
            case "secret":
                return None
        if fails:
            return Breach(theorem, list(moves[:length]), loop)
    return None
