"""Evaluating theorems along a game."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rulewright.ir.spec import Theorem, TheoremKind
from rulewright.search.counterexamples import Counterexample
from rulewright.search.leaks import first_leak
from rulewright.search.reducer import Goal
from rulewright.semantics.moves import CHANCE, Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.traces import Trace, Turn


class Monitor:
    """`in_state`, `across` and `among` give the claims that fail at one place. `watch` asks them along a whole game."""

    def __init__(self, rules: Rules, claims: Iterable[Theorem]) -> None:
        self._rules = rules
        self._claims = defaultdict[TheoremKind, list[Theorem]](list)
        for claim in claims:
            self._claims[claim.kind].append(claim)
        self.in_state = rules.checker(self._claims["invariant"])
        self._across = rules.checker(self._claims["transition"])

    def across(self, turn: Turn) -> list[Theorem]:
        return [each for each in self._across(turn.before, turn.after) if each.speaks_of(turn.move.action)]

    def among(self, state: State, legal: list[Move]) -> list[Theorem]:
        """Those that say that play can go on."""
        if not legal:
            return self._claims["no-dead-end"] if self._rules.winners(state) is None else []
        return [
            claim
            for claim in self._claims["odds"]
            if (moves := [move for move in legal if claim.speaks_of(move.action)])
            and not any(self._rules.outcomes(state, moves).values())
        ]

    def watch(self, trace: Trace) -> Iterator[Counterexample]:
        """The first counterexample to each claim, before the first illegal move."""
        trace = trace.prefix(trace.refused[0]) if trace.refused else trace
        found: set[str] = set()
        for claim, length, loop in self._failures(trace):
            if claim.id not in found:
                found.add(claim.id)
                yield Counterexample(claim, trace.prefix(length), loop)
        yield from filter(None, (first_leak(secret, trace) for secret in self._claims["secret"]))

    def _failures(self, trace: Trace) -> Iterator[tuple[Theorem, int, int | None]]:
        rules, claims, first_seen = self._rules, self._claims, dict[State, int]()
        for length, state in enumerate(trace.states):
            broken = self.in_state(state)
            if length and claims["transition"]:
                broken += self.across(trace.turn(length - 1))
            # Where a move follows, and has odds, there is no need to list the others.
            move = trace.moves[length] if length < len(trace.moves) else None
            if not move or (claims["odds"] and move.by == CHANCE and rules.odds(state, move) <= 0):
                broken += self.among(state, rules.legal_moves(state))
            yield from ((claim, length, None) for claim in broken)
            if claims["ranking"] and (loop := first_seen.setdefault(state, length)) < length:
                yield claims["ranking"][0], length, loop


def counterexample(theorem: Theorem, trace: Trace) -> Counterexample | None:
    return next(Monitor(trace.rules, [theorem]).watch(trace), None)


def breaks(theorem: Theorem) -> Goal:
    return lambda trace: found.trace if (found := counterexample(theorem, trace)) else None
