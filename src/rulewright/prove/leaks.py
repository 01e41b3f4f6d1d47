"""Finding a broken secret: two games that differ in it alone, and a player who can tell them apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rulewright.lang.spec import Theorem
from rulewright.run.moves import CHANCE, Move, Range, describe_actor
from rulewright.run.playing import odds_of
from rulewright.run.rules import Rules, State


@dataclass(frozen=True)
class Leak:
    one: list[Move]
    other: list[Move]
    note: str


def first_leak(rules: Rules, theorem: Theorem, moves: Sequence[Move], states: Sequence[State]) -> Leak | None:
    for at, move in enumerate(moves):
        for twin in _twins(rules, states[at], move) if theorem.is_made_by(move.action) else ():
            if leak := _follow(rules, theorem, moves, states, at, twin):
                return leak
    return None


def _kin(rules: Rules, state: State, move: Move) -> list[Move]:
    """The legal moves of the same actor and action."""
    return [each for each in rules.legal_moves(state) if (each.by, each.action) == (move.by, move.action)]


def _twins(rules: Rules, state: State, move: Move) -> Iterator[Move]:
    """Its kin with other arguments: the two extremes, and the next best."""

    def ends(limits: Range) -> list[int]:
        return sorted({*limits.numbers[:3], *limits.numbers[-2:]})

    singles = (single for each in _kin(rules, state, move) for single in each.spelt_out(ends))
    others = [single for single in singles if single != move]
    return iter(dict.fromkeys([*others[:2], *others[-1:]]))


def _follow(
    rules: Rules, theorem: Theorem, moves: Sequence[Move], states: Sequence[State], fork: int, twin: Move
) -> Leak | None:
    """Plays on in both games for as long as the secret should hold."""
    assert theorem.function is not None
    is_out = replace(theorem, function=theorem.until)
    viewers, other = list(rules.players), states[fork]
    other_moves = [*moves[:fork], twin, *moves[fork + 1 :]]

    def leak(at: int, viewer: int, what: str) -> Leak:
        who = describe_actor(rules.setup, viewer)
        note = f"The two games differ at move {fork} only, and {who} can tell by {what}."
        return Leak(list(moves[: at + 1]), other_moves[: at + 1], note)

    for at in range(fork, len(moves)):
        one, is_excused = states[at + 1], rules.holds(is_out, states[at], states[at + 1])
        if at > fork and not is_excused and (what := _shown(rules, theorem, moves[at], states[at], other)):
            return leak(at, viewers[0], what)
        if rules.refusal(other, other_moves[at]):
            break
        before, other = other, rules.apply(other, other_moves[at])
        if is_excused and rules.holds(is_out, before, other):
            break
        for viewer in list(viewers):
            knows = rules.evaluate(theorem.function, one, viewer) != rules.evaluate(
                theorem.function, other, viewer
            )
            if knows and theorem.is_made_by(moves[at].action):
                viewers.remove(viewer)  # This player made the secret, or is meant to see it.
            elif what := _difference(rules, one, other, viewer) or ("what they know" if knows else ""):
                return leak(at, viewer, what)
        if not viewers:
            break
    return None


def _shown(rules: Rules, theorem: Theorem, move: Move, one: State, other: State) -> str:
    """What gives away that a move is made in the one state, and not in the other."""
    is_hidden, it = theorem.is_made_by(move.action), f"the last move, `{move.action}`"
    if not _kin(rules, other, move) if is_hidden else rules.refusal(other, move):
        return f"{it}, which is legal in only one of them"
    if is_hidden or move.by != CHANCE:
        return ""
    here, there = (_probability(rules, state, move) for state in (one, other))
    return "" if here == there else f"{it}, whose probability is {here} in one and {there} in the other"


def _probability(rules: Rules, state: State, move: Move) -> Fraction:
    odds = odds_of(rules, state, _kin(rules, state, move))
    return Fraction(odds[move], sum(odds.values()) or 1)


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
