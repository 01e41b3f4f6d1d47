"""Evaluating a spec's theorems along a game."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rulewright.lang.analysis import body_of, variables_read
from rulewright.lang.spec import Spec, Theorem
from rulewright.lang.syntax import hyphenated
from rulewright.run.codec import brief
from rulewright.run.games import states_of
from rulewright.run.moves import Move
from rulewright.run.playing import odds_of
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
    claimed = (each for each in others if each.id not in broken)
    return [*checked_invariants(setup), *claimed, *odds_claims(setup.spec)]


def odds_claims(spec: Spec) -> list[Theorem]:
    """That chance can be drawn. Play tests this, and the prover does not: its theorems cover every legal outcome."""
    return [
        Theorem(
            f"odds-of-{hyphenated(name)}",
            "odds",
            f"Whenever chance can play `{name}`, some outcome has odds above 0.",
            action.odds.span,
            actions=(name,),
        )
        for name, action in spec.actions.items()
        if action.odds
    ]


def every_claim(spec: Spec) -> dict[str, Theorem]:
    return spec.theorems | {each.id: each for each in odds_claims(spec)}


def lacks_odds(rules: Rules, claim: Theorem, state: State, legal: Iterable[Move]) -> bool:
    moves = [move for move in legal if claim.speaks_of(move.action)]
    return bool(moves) and not any(odds_of(rules, state, moves).values())


def values_read(rules: Rules, theorem: Theorem, states: Sequence[State]) -> list[str]:
    """A line for each variable that a theorem reads, as a game leaves it. A picture may show only some."""
    spec = rules.spec
    if theorem.function is None or theorem.kind == "ranking":
        return []
    read = {*variables_read(spec, *body_of(spec, theorem.function)), *theorem.kept_in}
    shown = states[-2:] if theorem.kind == "transition" else states[-1:]
    lines = []
    for variable, *values in zip(spec.variables.values(), *map(rules.values, shown), strict=True):
        if variable.name in read:
            texts = (
                brief(rules.setup.codec.encode(variable.type, each), 300) for each in dict.fromkeys(values)
            )
            lines.append(f"{variable.name} = {', and after the last move '.join(texts)}")
    return lines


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
            case "odds":
                # Where a move with odds follows, there is no need to list the others.
                move = moves[length] if length < len(states) - 1 else None
                is_suspect = not move or (theorem.speaks_of(move.action) and rules.odds(state, move) <= 0)
                fails = is_suspect and lacks_odds(rules, theorem, state, rules.legal_moves(state))
            case "secret":
                return None
        if fails:
            return Breach(theorem, list(moves[:length]), loop)
    return None
