"""Refuting theorems by play. A solver's model may be unreachable; a game from the opening position never is."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from rulewright.lang.spec import Spec, Theorem
from rulewright.prove.leaks import first_leak
from rulewright.run.audit import first_breach
from rulewright.run.codec import Json
from rulewright.run.games import states_of
from rulewright.run.moves import Move
from rulewright.run.parameters import small_setup
from rulewright.run.playing import play, random_style
from rulewright.run.records import Record, record_of
from rulewright.run.replay import replay
from rulewright.run.rules import Rules, State, rules_for
from rulewright.run.setup import Setup
from rulewright.run.shrinking import Shows, shrink

#: How many moves a search plays before it gives up. Counting moves and not seconds makes it repeat.
SEARCH_MOVES = 200_000
_GAMES_A_SETUP = 10
#: A secret is tried on this many twins of a game or so, and each counts against the budget.
_COST_OF_A_SECRET = 10
#: The first counterexample is rarely a short one, so play goes on for this many moves, and the shortest are shrunk.
_PATIENCE, _SHRUNK = 20_000, 2


@dataclass(frozen=True)
class Violation:
    moves: list[Move]
    loop: int | None = None
    #: For a secret: the game that differs from this one in the secret alone, and the player who can tell.
    twin: list[Move] | None = None
    note: str = ""


def violation(
    rules: Rules, theorem: Theorem, moves: Sequence[Move], states: Sequence[State]
) -> Violation | None:
    """The shortest start of a game that breaks a theorem. `states` are those of `states_of`."""
    if theorem.kind == "secret":
        leak = first_leak(rules, theorem, moves[: len(states) - 1], states)
        return Violation(leak.one, twin=leak.other, note=leak.note) if leak else None
    breach = first_breach(rules, theorem, moves, states)
    return Violation(breach.moves, breach.loop) if breach else None


def shows_violation(rules: Rules, theorem: Theorem) -> Shows:
    def shows(moves: list[Move]) -> list[Move] | None:
        found = violation(rules, theorem, moves, states_of(rules, moves))
        return found.moves if found else None

    return shows


def _games(
    spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str], random: Random
) -> Iterator[tuple[Rules, list[Move], list[State]]]:
    """Games without end, first with the default parameters. One that comes back to a state stops there."""
    rules = rules_for(Setup(spec, params, readings))
    while True:
        for _ in range(_GAMES_A_SETUP):
            moves, states = [], [rules.opening()]
            seen = set(states)
            for move, state in play(rules, random_style(spec, random), random):
                moves.append(move)
                states.append(state)
                if state in seen:
                    break
                seen.add(state)
            yield rules, moves, states
        rules = rules_for(small_setup(spec, params, readings, random))


def refute(
    spec: Spec,
    params: Mapping[str, Json],
    readings: Mapping[str, str],
    theorems: Sequence[Theorem],
    *,
    seed: int = 0,
    moves: int = SEARCH_MOVES,
) -> dict[str, tuple[Record, ...]]:
    """For each theorem that random play breaks, a shrunk game that shows it; for a secret, two."""
    found: dict[Theorem, list[tuple[Rules, Violation]]] = {theorem: [] for theorem in theorems}
    patience = dict.fromkeys(theorems, moves)
    games = _games(spec, params, readings, Random(seed))
    while sought := [theorem for theorem in theorems if patience[theorem] > 0]:
        rules, game, states = next(games)
        for theorem in sought:
            patience[theorem] -= len(states) * (_COST_OF_A_SECRET if theorem.kind == "secret" else 1)
            if shown := violation(rules, theorem, game, states):
                found[theorem].append((rules, shown))
                # A game of a few moves is not worth bettering.
                patience[theorem] = min(patience[theorem], _PATIENCE, len(shown.moves) ** 2 * 20)
    counterexamples = {}
    for theorem, violations in found.items():
        shortest = sorted(violations, key=lambda each: len(each[1].moves))[:_SHRUNK]
        if shrunk := [(rules, _shrunk(rules, theorem, shown.moves)) for rules, shown in shortest]:
            counterexamples[theorem.id] = _records(theorem, *min(shrunk, key=lambda each: len(each[1])))
    return counterexamples


def _shrunk(rules: Rules, theorem: Theorem, moves: list[Move]) -> list[Move]:
    return shrink(rules, moves, shows_violation(rules, theorem), attempts=500)


def _records(theorem: Theorem, rules: Rules, moves: list[Move]) -> tuple[Record, ...]:
    # The last word is the interpreter's, so that no fault of the compiler can refute a theorem.
    referee = Rules(rules.setup)
    final = violation(referee, theorem, moves, states_of(referee, moves))
    assert final is not None, f"the compiled rules break {theorem.id}, but the interpreter does not"
    note = f"Breaks {theorem.id}: {rules.setup.prose(theorem.text)} {final.note}".strip()
    records = tuple(
        record_of(rules, game, loop=final.loop, note=note)
        for game in (final.moves, final.twin)
        if game is not None
    )
    assert all(replay(rules, record).objection is None for record in records)
    return records
