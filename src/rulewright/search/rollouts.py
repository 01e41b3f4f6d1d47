"""Playing games out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from random import Random
from typing import TypeVar, cast

from rulewright.compiler import rules_for
from rulewright.compiler.builds import Build
from rulewright.compiler.layout import Overflow
from rulewright.compiler.rules import NativeRules
from rulewright.search.native.playing import Player, Sieve, Stretch
from rulewright.search.policies import Luck, Policy, Weighted, random_policy
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace

_Program = TypeVar("_Program")

#: A search gives a game up when one state has come more often than this, for it is going round in circles.
MOST_VISITS = 4
_GAMES_A_SETUP = 10


def rollout(
    trace: Trace,
    policy: Policy,
    random: Random,
    cap: int | None = None,
    *,
    visits: int = 0,
    hints: Sequence[Move] = (),
    traces: bool = False,
) -> Trace:
    """Plays on until nobody can move, the trace has `cap` moves, or a state has come more often than `visits`.

    The hints are played in turn, and the policy stands in for each that is illegal. `traces` adds to `trace.points`.
    """
    first, seen, cap = (
        len(trace.moves),
        Counter([trace.state]),
        trace.rules.spec.move_cap if cap is None else cap,
    )
    luck = random if isinstance(random, Luck) else Luck(random.getrandbits(64))
    for stretch in stretches(trace, policy, luck, cap, hints, traces):
        seen.update(stretch.states if visits else ())
        if visits and len(seen) + visits <= len(trace.states) - first and max(seen.values()) > visits:
            trace.cut(first + _first_too_often(trace.states[first:], visits))
            break
    return trace


def _first_too_often(states: Sequence[State], visits: int) -> int:
    counters = defaultdict[State, Iterator[int]](count)
    return next(at for at, state in enumerate(states) if next(counters[state]) == visits)


def stretches(
    trace: Trace,
    policy: Policy,
    luck: Luck,
    cap: int,
    hints: Sequence[Move] = (),
    traces: bool = False,
) -> Iterator[Stretch]:
    """Adds to the trace a stretch at a time: many moves by native code, or one that is beyond it by Python."""
    rules, first = trace.rules, len(trace.moves)
    while len(trace.moves) < cap:
        state, ahead, stretch = trace.state, hints[len(trace.moves) - first :], None
        if isinstance(rules, NativeRules) and isinstance(policy, Weighted) and isinstance(state, bytes):
            with suppress(Overflow):
                player = program_of(Player, rules.build, traces)
                stretch = player.play(rules.settings, state, policy, luck, cap - len(trace.moves), ahead)
        if not (stretch and (stretch.moves or stretch.is_last)):
            stretch = _one_move(rules, state, ahead, policy, luck, traces)
        trace.moves += stretch.moves
        trace.states += stretch.states
        trace.points += stretch.points
        yield stretch
        if stretch.is_last:
            return


def _one_move(
    rules: Rules, state: State, hints: Sequence[Move], policy: Policy, luck: Luck, traces: bool
) -> Stretch:
    if not (legal := rules.legal_moves(state)):
        return Stretch((), (), (), is_last=True)
    move = (
        hints[0] if hints and not rules.refusal(state, hints[0]) else policy.choose(rules, state, legal, luck)
    )
    return Stretch([move], [rules.apply(state, move)], [rules.points(state, move)] if traces else (), False)


def promising_luck(
    trace: Trace, policy: Policy, random: Random, cap: int, known: Mapping[str, int], moves: int
) -> tuple[Luck, int]:
    """For a rollout that takes some action to a point not `known`, if one is found in about so many moves.

    It also gives the moves that were tried. That is none where native code cannot try them.
    """
    rules, state, seeds = trace.rules, trace.state, Luck(random.getrandbits(64))
    if isinstance(rules, NativeRules) and isinstance(policy, Weighted) and isinstance(state, bytes):
        with suppress(Overflow):
            sieve = program_of(Sieve, rules.build)
            return sieve.sift(rules.settings, state, policy, seeds, moves, cap - len(trace.moves), known)
    return seeds, 0


def program_of(kind: Callable[..., _Program], build: Build, *options: Hashable) -> _Program:
    """Each is made once, and lives as long as its build."""
    with build.machine.lock:
        if (key := (kind, options)) not in build.programs:
            try:
                build.programs[key] = kind(build, *options)
            except Overflow:
                build.programs[key] = None
    if build.programs[key] is None:
        raise Overflow
    return cast(_Program, build.programs[key])


def varied_games(setups: Iterable[Setup], random: Random, cap: int | None = None) -> Iterator[Trace]:
    """A few games of each setup, each by a policy of its own."""
    for rules in map(rules_for, setups):
        for _ in range(_GAMES_A_SETUP):
            yield rollout(Trace(rules), random_policy(rules.spec, random), random, cap, visits=MOST_VISITS)
