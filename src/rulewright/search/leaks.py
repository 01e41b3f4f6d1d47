"""Finding a broken secret: two games that differ in it alone, and a player who can tell them apart."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain, count, islice
from operator import length_hint

from rulewright.ir.spec import Theorem
from rulewright.search.counterexamples import Counterexample
from rulewright.search.lock_step import lock_step
from rulewright.semantics.families import listed
from rulewright.semantics.moves import Move, Range, describe_actor
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.sights import sights_of
from rulewright.semantics.traces import Trace

#: Of one family of moves.
_MOST_TWINS = 100
#: Twins are followed move by move, so more games are a better use of the time than more of one game. These limit the
#: forks for each action, the moves of all their twins, and those of one.
_MOST_FORKS, _MOST_FOLLOWED, _LONGEST = 16, 800, 150
#: All twins are compared with the one game.
_sights_in_the_game = lru_cache(maxsize=256)(sights_of)


def first_leak(secret: Theorem, trace: Trace) -> Counterexample | None:
    forks, allowance = Counter[str](), iter(range(_MOST_FOLLOWED))
    for fork, (state, move, _, _) in enumerate(trace.turns()):
        hidden = _hidden(trace.rules, secret, move)
        forks[move.action] += bool(hidden)
        is_tried = hidden and forks[move.action] <= _MOST_FORKS and length_hint(allowance)
        for twin in _twins(trace.rules, state, move, hidden) if is_tried else ():
            if leak := _follow(
                secret, trace, trace.prefix(fork).play_legal(twin), islice(allowance, _LONGEST)
            ):
                return leak
    return None


def leak_between(secret: Theorem, trace: Trace, twin: Trace) -> Counterexample | None:
    """Of two games that differ in one move."""
    fork = next(at for at, move in enumerate(twin.moves) if move != trace.moves[at])
    return _follow(secret, trace, twin.prefix(fork + 1), count())


def _hidden(rules: Rules, secret: Theorem, move: Move) -> list[int]:
    """The positions of the arguments that the other players do not see."""
    action = rules.spec.actions[move.action]
    if secret.is_exact:
        return [at for at, each in enumerate(action.arguments) if each.name in action.concealed]
    return list(range(len(move.args))) if secret.is_made_by(move.action) else []


def _kin(rules: Rules, state: State, move: Move) -> list[Move]:
    """The legal moves of the same actor and action."""
    return [each for each in rules.legal_moves(state) if (each.by, each.action) == (move.by, move.action)]


def _twins(rules: Rules, state: State, move: Move, hidden: list[int]) -> Iterator[Move]:
    """Its kin with other hidden arguments: the two extremes, and the next best."""

    def ends(limits: Range) -> list[int]:
        return sorted({*limits.numbers[:3], *limits.numbers[-2:]})

    def disguised(single: Move) -> Move:
        return move._replace(
            args=tuple(it if at in hidden else move.args[at] for at, it in enumerate(single.args))
        )

    singles = (
        single for each in _kin(rules, state, move) for single in islice(each.spelt_out(ends), _MOST_TWINS)
    )
    others = [
        each
        for each in dict.fromkeys(map(disguised, singles))
        if each != move and not rules.refusal(state, each)
    ]
    return iter(dict.fromkeys([*others[:2], *others[-1:]]))


def _follow(secret: Theorem, trace: Trace, forked: Trace, allowance: Iterable[int]) -> Counterexample | None:
    """Plays on in both games for as long as the secret should hold. They differ in the last move of `forked`."""
    assert secret.function is not None
    rules, fork, is_out = trace.rules, len(forked.moves) - 1, replace(secret, function=secret.until)
    viewers = list(rules.players)

    def leak(at: int, viewer: int, what: str) -> Counterexample:
        who = describe_actor(rules.setup, viewer)
        remark = f"The two games differ at move {fork} only, and {who} can tell by {what}."
        twin = Trace(rules, forked.moves + trace.moves[fork + 1 : at + 1])
        return Counterexample(secret, trace.prefix(at + 1), twin=twin, remark=remark)

    turns = chain([(trace.turn(fork), forked.turn(fork))], lock_step(trace, rules, forked.state, fork + 1))
    for at, (one, other) in enumerate((pair for _, pair in zip(allowance, turns, strict=False)), start=fork):
        is_excused = not secret.is_exact and rules.holds(is_out, one.before, one.after)
        if (
            at > fork
            and not is_excused
            and (what := _shown(rules, secret, one.move, one.before, other.before))
        ):
            return leak(at, viewers[0], what)
        if not other.is_legal or (is_excused and rules.holds(is_out, other.before, other.after)):
            break
        if secret.is_exact:
            sights = (
                _sights_in_the_game(rules, one.before, one.move),
                sights_of(rules, other.before, other.move),
            )
            viewers = [each for each in viewers if sights[0][each] == sights[1][each]]
        for viewer in list(viewers):
            known = [rules.evaluate(secret.function, each.after, viewer) for each in (one, other)]
            knows = known[0] != known[1]
            if knows and secret.is_made_by(one.move.action):
                viewers.remove(viewer)  # This player made the secret, or is meant to see it.
            elif what := _difference(rules, one.after, other.after, viewer) or (
                "what they know" if knows else ""
            ):
                return leak(at, viewer, what)
        if not viewers or one.after == other.after:
            break
    return None


def _shown(rules: Rules, theorem: Theorem, move: Move, one: State, other: State) -> str:
    """What gives away that a move is made in the one state, and not in the other."""
    action, it = rules.spec.actions[move.action], f"the last move, `{move.action}`"
    is_hidden = theorem.is_made_by(move.action) or (theorem.is_exact and bool(action.concealed))
    if theorem.is_exact and any(
        each.is_open for each in (action.guards if is_hidden else rules.broken_guards(other, move))
    ):
        return ""
    if not _kin(rules, other, move) if is_hidden else rules.refusal(other, move):
        return f"{it}, which is legal in only one of them"
    if is_hidden or not (action.has_public_odds if theorem.is_exact else action.is_chance):
        return ""
    here, there = (_probability(rules, state, move) for state in (one, other))
    return "" if here == there else f"{it}, whose probability is {here} in one and {there} in the other"


def _probability(rules: Rules, state: State, move: Move) -> Fraction:
    odds = rules.outcomes(state, _kin(rules, state, move))
    return Fraction(odds[move], sum(odds.values()) or 1)


def _difference(rules: Rules, one: State, other: State, viewer: int) -> str:
    def seen(state: State) -> dict[str, object]:
        return {
            **rules.view(state, viewer),
            "their legal moves": [*listed(move for move in rules.legal_moves(state) if move.by == viewer)],
        }

    there = seen(other)
    return next((name for name, value in seen(one).items() if value != there[name]), "")
