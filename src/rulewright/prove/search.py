"""Refuting theorems by play. A solver's model may be unreachable; a game from the opening position never is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from rulewright.lang.spec import Spec, Theorem
from rulewright.prove.leaks import first_leak
from rulewright.prove.sampling import small_setup
from rulewright.run.codec import Json
from rulewright.run.moves import Move
from rulewright.run.playing import play, random_style
from rulewright.run.records import Record, record_of
from rulewright.run.replay import replay
from rulewright.run.rules import Rules, State, rules_for
from rulewright.run.setup import Setup
from rulewright.run.shrinking import shrink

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
    """The shortest start of a game that breaks a theorem. `states` has the opening, and then one for each move."""
    match theorem.kind:
        case "invariant":
            broken = (at for at, state in enumerate(states) if not rules.holds(theorem, state))
        case "transition":
            broken = (
                at + 1
                for at, move in enumerate(moves)
                if move.action in (theorem.actions or rules.spec.actions)
                and not rules.holds(theorem, states[at], states[at + 1])
            )
        case "no-dead-end":
            is_stuck = rules.winners(states[-1]) is None and not rules.legal_moves(states[-1])
            return Violation(list(moves)) if is_stuck else None
        case "ranking":
            first: dict[State, int] = {}
            repeats = (
                (at, start) for at, state in enumerate(states) if (start := first.setdefault(state, at)) < at
            )
            return next((Violation(list(moves[:at]), loop=start) for at, start in repeats), None)
        case "secret":
            leak = first_leak(rules, theorem, moves, states)
            return Violation(leak.one, twin=leak.other, note=leak.note) if leak else None
    return next((Violation(list(moves[:at])) for at in broken), None)


def _played(rules: Rules, moves: Iterable[Move]) -> tuple[list[Move], list[State]]:
    """The moves up to the first illegal one, and their states."""
    legal, states = [], [rules.opening()]
    for move in moves:
        if rules.refusal(states[-1], move):
            break
        legal.append(move)
        states.append(rules.apply(states[-1], move))
    return legal, states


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
    def shows(moves: list[Move]) -> list[Move] | None:
        again = violation(rules, theorem, *_played(rules, moves))
        return None if again is None else again.moves

    return shrink(rules, moves, shows, attempts=500)


def _records(theorem: Theorem, rules: Rules, moves: list[Move]) -> tuple[Record, ...]:
    # The last word is the interpreter's, so that no fault of the compiler can refute a theorem.
    referee = Rules(rules.setup)
    final = violation(referee, theorem, *_played(referee, moves))
    assert final is not None, f"the compiled rules break {theorem.id}, but the interpreter does not"
    note = f"Breaks {theorem.id}: {rules.setup.prose(theorem.text)} {final.note}".strip()
    records = tuple(
        record_of(rules, game, loop=final.loop, note=note)
        for game in (final.moves, final.twin)
        if game is not None
    )
    assert all(replay(rules, record).objection is None for record in records)
    return records
