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
_GAMES_A_SETUP = 30
#: After the first counterexample, this many more are compared with it, for some shrink much further than others.
_RIVALS = 2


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
    spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str], random: Random, budget: int
) -> Iterator[tuple[Rules, list[Move], list[State]]]:
    rules = rules_for(Setup(spec, params, readings))
    while budget > 0:
        for _ in range(_GAMES_A_SETUP):
            moves, states = [], {rules.opening(): None}
            path = [rules.opening()]
            for move, state in play(rules, random_style(spec, random), random):
                moves.append(move)
                path.append(state)
                if state in states:
                    break
                states[state] = None
            yield rules, moves, path
            if (budget := budget - len(path)) <= 0:
                return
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
    found: dict[str, list[tuple[Record, ...]]] = {theorem.id: [] for theorem in theorems}
    patience = dict.fromkeys(found, moves)
    for rules, game, states in _games(spec, params, readings, Random(seed), moves) if theorems else ():
        sought = [each for each in theorems if len(found[each.id]) <= _RIVALS and patience[each.id] > 0]
        if not sought:
            break
        for theorem in sought:
            patience[theorem.id] -= len(states)
            if shown := violation(rules, theorem, game, states):
                found[theorem.id].append(_counterexample(rules, theorem, shown))
                patience[theorem.id] = min(patience[theorem.id], moves // 20)
    return {id: min(each, key=lambda records: len(records[0].moves)) for id, each in found.items() if each}


def _counterexample(rules: Rules, theorem: Theorem, shown: Violation) -> tuple[Record, ...]:
    def shows(moves: list[Move]) -> list[Move] | None:
        again = violation(rules, theorem, *_played(rules, moves))
        return None if again is None else again.moves

    shortest = shrink(rules, shown.moves, shows, attempts=500)
    # The last word is the interpreter's, so that no fault of the compiler can refute a theorem.
    referee = Rules(rules.setup)
    final = violation(referee, theorem, *_played(referee, shortest))
    assert final is not None, f"the compiled rules break {theorem.id}, but the interpreter does not"
    note = f"Breaks {theorem.id}: {rules.setup.prose(theorem.text)} {final.note}".strip()
    records = tuple(
        record_of(rules, game, loop=final.loop, note=note)
        for game in (final.moves, final.twin)
        if game is not None
    )
    assert all(replay(rules, record).objection is None for record in records)
    return records
