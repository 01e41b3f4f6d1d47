"""Finding a broken secret: two games that differ in it alone, and a player who can tell them apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulewright.lang.spec import Theorem
from rulewright.run.moves import Move, describe_actor
from rulewright.run.rules import Rules, State


@dataclass(frozen=True)
class Leak:
    one: list[Move]
    other: list[Move]
    note: str


def first_leak(rules: Rules, theorem: Theorem, moves: Sequence[Move], states: Sequence[State]) -> Leak | None:
    for at, move in enumerate(moves):
        for twin in _twins(rules, states[at], move) if move.action in (theorem.actions or ()) else ():
            if leak := _follow(rules, theorem, moves, states, at, twin):
                return leak
    return None


def _twins(rules: Rules, state: State, move: Move) -> Iterator[Move]:
    """The same actor's same action with other arguments: the two extremes, and the next best."""
    kin = [each for each in rules.legal_moves(state) if (each.by, each.action) == (move.by, move.action)]
    others = [single for each in kin for single in each.spelt_out() if single != move]
    return iter(dict.fromkeys([*others[:2], *others[-1:]]))


def _follow(
    rules: Rules, theorem: Theorem, moves: Sequence[Move], states: Sequence[State], fork: int, twin: Move
) -> Leak | None:
    """Plays on in both games for as long as the secret should hold."""
    assert theorem.function is not None
    is_out = replace(theorem, function=theorem.until)
    viewers, other = list(rules.players), states[fork]
    other_moves = [*moves[:fork], twin, *moves[fork + 1 :]]
    for at in range(fork, len(moves)):
        if rules.refusal(other, other_moves[at]):
            break
        before, other = other, rules.apply(other, other_moves[at])
        one = states[at + 1]
        if rules.holds(is_out, states[at], one) and rules.holds(is_out, before, other):
            break
        for viewer in list(viewers):
            knows = rules.evaluate(theorem.function, one, viewer) != rules.evaluate(
                theorem.function, other, viewer
            )
            if knows and moves[at].action in (theorem.actions or ()):
                viewers.remove(viewer)  # This player made the secret, or is meant to see it.
            elif what := _difference(rules, one, other, viewer) or ("what they know" if knows else ""):
                who = describe_actor(rules.setup, viewer)
                note = f"The two games differ at move {fork} only, and {who} can tell by {what}."
                return Leak(list(moves[: at + 1]), other_moves[: at + 1], note)
        if not viewers:
            break
    return None


def _difference(rules: Rules, one: State, other: State, viewer: int) -> str:
    def seen(state: State) -> dict[str, object]:
        views = {name: rules.evaluate(function, state, viewer) for name, function in rules.spec.views.items()}
        return {
            **rules.observe(state),
            **views,
            "their legal moves": [move for move in rules.legal_moves(state) if move.by == viewer],
        }

    there = seen(other)
    return next((name for name, value in seen(one).items() if value != there[name]), "")
