"""The measures in played states, as arrays with an axis for each key, and a last one for the states."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, islice, pairwise, takewhile, zip_longest
from math import prod
from random import Random
from typing import Any, TypeAlias

import numpy as np

from rulewright.compiler import rules_for
from rulewright.compiler.layout import Overflow
from rulewright.compiler.rules import NativeRules
from rulewright.infer.measures import Measure, Wording, measures_of
from rulewright.ir import nodes as ir
from rulewright.ir.analysis import all_guards, body_of, reach
from rulewright.ir.rounds import round_counter
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import Definition, Spec
from rulewright.ir.types import INT, Type, tuple_of
from rulewright.search.parameters import bulk
from rulewright.search.rollouts import varied_games
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.support.errors import RulewrightError

Array: TypeAlias = np.ndarray[Any, Any]

_MOVES_PLAYED, _MOST_GAMES, _MOST_STATES = 200_000, 4000, 24_000
#: The most numbers in one measure of a state, in all of them, and in all states together.
_WIDEST, _MOST_COLUMNS, _MOST_NUMBERS = 800, 12_000, 25_000_000
#: How often the comprehensions of one measure may go round.
_MOST_ROUNDS = 30_000
#: What the interpreter can do in a few seconds: moves, and numbers.
_SLOW_MOVES, _SLOW_NUMBERS = 2000, 300_000
#: Greater numbers are cut to this, so that no weighted sum of a few overflows.
_LARGEST = 2**24
_ALL = "the measures"


class Samples:
    """Where a key's type has more values in one setup than in another, the arrays have room for the most."""

    def __init__(self, wording: Wording, setups: Sequence[Setup], random: Random, deadline: float) -> None:
        self.wording, spec = wording, wording.spec
        listed = measures_of(wording)
        self.sizes = _largest_sizes({key for each in listed for key in each.keys}, setups)
        rounds = round_counter(spec, max(setups, key=bulk).sizes)

        def is_cheap(measure: Measure) -> bool:
            with suppress(Diagnostic):
                return self._width(measure) <= _WIDEST and rounds(measure.table) <= _MOST_ROUNDS
            return False

        narrow = list(filter(is_cheap, listed))
        ends = accumulate(map(self._width, narrow))
        self.measures = [each for each, end in zip(narrow, ends, strict=True) if end <= _MOST_COLUMNS]
        columns = max(sum(map(self._width, self.measures)), 1)
        share = min(_MOST_STATES, _MOST_NUMBERS // columns) // len(setups)

        measuring, blocks, turns, count = _measuring(spec, self.measures), [], [], 0
        for setup in takewhile(lambda _: time.time() < deadline, setups):
            with suppress(RulewrightError):  # A measure may pass a limit that play does not.
                rules = rules_for(Setup(measuring, setup.params, setup.readings))
                states, moves = _played(rules_for(setup), _MOVES_PLAYED // len(setups), share, random)
                rows = _measured(rules, states, _SLOW_NUMBERS // columns // len(setups))
                blocks.append((setup, rows, count))
                turns += [
                    (count + one, count + other, on)
                    for one, other, on in moves
                    if max(one, other) < len(rows)
                ]
                count += len(rows)
        self.count = count
        before, after, goes_on = np.array(turns, np.intp).reshape(-1, 3).T
        #: The states from which a move was played, and those before and after the moves that did not end the game.
        self.movers, self.turns = before, (before[goes_on > 0], after[goes_on > 0])
        self.values = [np.zeros((*self.shape(each.keys), count), np.int32) for each in self.measures]
        #: For each value of a key, the states whose setup has it.
        self.exists = {key: np.zeros((size, count), bool) for key, size in self.sizes.items()}
        self._where: dict[tuple[Type, ...], Array] = {}
        for block in blocks:
            self._enter(*block)

    def shape(self, keys: Sequence[Type]) -> tuple[int, ...]:
        return tuple(self.sizes[key] for key in keys)

    def _width(self, measure: Measure) -> int:
        return prod(self.shape(measure.keys))

    def _enter(self, setup: Setup, rows: Array, first: int) -> None:
        sizes, states, start = _largest_sizes(set(self.sizes), [setup]), slice(first, first + len(rows)), 0
        for key, size in sizes.items():
            self.exists[key][:size, states] = True
        for measure, values in zip(self.measures, self.values, strict=True):
            shape = [sizes[key] for key in measure.keys]
            block = rows[:, start : (start := start + prod(shape))].T.reshape(*shape, len(rows))
            values[(*map(slice, shape), states)] = block

    def where(self, keys: tuple[Type, ...]) -> Array:
        """Which entries of an array over these keys mean something."""
        if keys not in self._where:
            self._where[keys] = np.ones((*self.shape(keys), self.count), bool)
            for at, key in enumerate(keys):
                self._where[keys] &= aligned(self.exists[key], [at], len(keys))
        return self._where[keys]

    def meant(self, keys: tuple[Type, ...], values: Array) -> Array:
        """Those entries, in a row."""
        return values.ravel() if self.where(keys).all() else values[self.where(keys)]


def packed(truths: Array) -> Array:
    """With 64 states to a word."""
    bits = np.packbits(truths, axis=-1, bitorder="little")
    padding = [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 8)]
    return np.ascontiguousarray(np.pad(bits, padding)).view(np.uint64)


def aligned(values: Array, places: Sequence[int], axes: int) -> Array:
    """With its keys moved to these places among so many, so that it broadcasts against others."""
    padded = values.reshape((*values.shape[:-1], *[1] * (axes - len(places)), values.shape[-1]))
    return np.moveaxis(padded, range(len(places)), places)


def numbers_named(spec: Spec) -> set[int]:
    """Those in the rules and the claims, and their neighbours. A limit that is none of them is likely an accident."""
    nodes = reach(spec, *all_guards(spec), *body_of(spec, *spec.definitions, *spec.effects))
    found = {0, *(node.value for node in nodes if isinstance(node, ir.Literal) and node.type == INT)}
    return {sign * each + step for each in found for sign in (1, -1) for step in (-1, 0, 1)}


def _largest_sizes(keys: set[Type], setups: Sequence[Setup]) -> Mapping[Type, int]:
    return {key: max(len(setup.interpreter.domain(key)) for setup in setups) for key in sorted(keys, key=str)}


def _measuring(spec: Spec, measures: Sequence[Measure]) -> Spec:
    span = spec.effects[spec.opening].span
    calls = [ir.Call(span, each.table.type, f"measure {at}", ()) for at, each in enumerate(measures)]
    bodies = {call.function: each.table for call, each in zip(calls, measures, strict=True)}
    bodies[_ALL] = ir.op(span, tuple_of(span, *(each.type for each in calls)), "record", *calls)
    added = {name: Definition(name, "", span, (), None, body) for name, body in bodies.items()}
    return replace(spec, definitions=spec.definitions | added)


def _played(
    rules: Rules, moves: int, wanted: int, random: Random
) -> tuple[list[State], list[tuple[int, int, bool]]]:
    """States, and the moves between them with whether play goes on. Rare kinds get as many as common ones."""
    kinds = defaultdict[tuple[str, ...], dict[tuple[State, State], None]](dict)
    moves = moves if isinstance(rules, NativeRules) else min(moves, _SLOW_MOVES)
    for game in islice(
        varied_games([rules.setup] * _MOST_GAMES, random), moves * _MOST_GAMES // _MOVES_PLAYED
    ):
        actions = ["", *(move.action for move in game.moves), "" if game.winners is None else "the end"]
        for at, turn in enumerate(pairwise(game.states)):
            kinds[actions[at], actions[at + 1], actions[at + 2]][turn] = None
        if (moves := moves - len(game.states)) <= 0:
            break
    numbers, turns = {rules.opening(): 0}, []
    shuffled = [
        [(kind, each) for each in random.sample([*found], len(found))] for kind, found in kinds.items()
    ]
    for kind, (before, after) in filter(None, (each for row in zip_longest(*shuffled) for each in row)):
        if len(numbers) >= wanted:
            break
        pair = numbers.setdefault(before, len(numbers)), numbers.setdefault(after, len(numbers))
        turns.append((*pair, kind[-1] != "the end"))
    return list(numbers), turns


def _measured(rules: Rules, states: Sequence[State], slowly: int) -> Array:
    """A row for each state, up to the one at which too many were beyond native code."""
    rows: list[Array] = []
    for state in states:
        try:
            if not isinstance(rules, NativeRules):
                raise Overflow
            row = np.frombuffer(rules.build.value_of[_ALL].ask(rules.settings, state), np.int64)
        except Overflow:
            if rows and (slowly := slowly - 1) < 0:
                break
            row = np.array([*_flat(rules.setup.interpreter.call(_ALL, (), rules.values(state)))], object)
        rows.append(row.clip(-_LARGEST, _LARGEST).astype(np.int32))
    return np.array(rows)


def _flat(value: Any) -> Iterator[int]:
    for each in value:
        yield from _flat(each) if isinstance(each, tuple) else [each]
