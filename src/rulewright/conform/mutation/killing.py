"""Putting a mutant through games that the spec has played."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from random import Random

from rulewright.compiler import rules_for
from rulewright.ir.analysis import body_of, functions_called, playing_functions
from rulewright.ir.mutants import Mutant
from rulewright.ir.source import SpecError
from rulewright.ir.spec import Spec
from rulewright.ir.specialising import folded, specialised
from rulewright.search.claims import claims_of
from rulewright.search.lock_step import Edit, first_divergence
from rulewright.search.monitor import Monitor
from rulewright.search.policies import random_policy
from rulewright.search.rollouts import rollout
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.support.errors import RulewrightError

_THEOREM_BOARDS, _THEOREM_GAMES, _THEOREM_MOVES = 2, 3, 400


@dataclass(frozen=True)
class Noted:
    """The moves of one game of a check."""

    params: dict[str, Json]
    readings: dict[str, str]
    moves: Sequence[Move]
    #: The observables that are compared at the start and after each move, or None for all.
    compared: Sequence[Collection[str]] | None = None


class Bench:
    """Games under one set of readings."""

    def __init__(self, spec: Spec, games: Sequence[Noted]) -> None:
        self._spec, self.readings = spec, games[0].readings
        self.games = [_Original(spec, each) for each in games]

    @cached_property
    def functions(self) -> set[str]:
        """Those that play can call under these readings, constants included."""
        live = specialised(self._spec, self.readings)
        names = playing_functions(live)
        return {*names, *functions_called(live, *body_of(live, *names))}


class _Original:
    """A game as the spec plays it."""

    def __init__(self, spec: Spec, game: Noted) -> None:
        self.game, self._spec = game, spec

    @cached_property
    def rules(self) -> Rules:
        return rules_for(Setup(self._spec, self.game.params, self.game.readings))

    @cached_property
    def trace(self) -> Trace:
        return Trace(self.rules, self.game.moves)


class Planted:
    """A mutant, ready to be played."""

    def __init__(self, mutant: Mutant, base: Spec) -> None:
        self._spec, self._base, self._function = mutant.planted(base), base, mutant.function
        self._rules: dict[Setup, Rules | None] = {}
        self._edit = Edit.of(base, lambda node: node is mutant.old)

    def matters_on(self, bench: Bench) -> bool:
        """False if the mistake lies in a part that only other readings use."""
        before, after = (
            [folded(bench.readings, node) for node in body_of(each, self._function)]
            for each in (self._base, self._spec)
        )
        return before != after and self._function in bench.functions

    def fails(self, bench: Bench) -> bool:
        try:
            return self.matters_on(bench) and any(map(self._departs_from, bench.games))
        except SpecError:  # It has passed a limit in a game where the spec keeps within them.
            return True

    def _rules_like(self, original: _Original) -> Rules | None:
        """None if the mistake makes these parameters unfit for play."""
        if (setup := original.rules.setup) not in self._rules:
            try:
                self._rules[setup] = rules_for(Setup(self._spec, setup.params, setup.readings))
            except RulewrightError:
                self._rules[setup] = None
        return self._rules[setup]

    def _departs_from(self, original: _Original) -> bool:
        if (theirs := self._rules_like(original)) is None:
            return True
        compared = original.game.compared
        return bool(
            first_divergence(original.trace, theirs, self._edit, compared=compared, lists_moves=False)
        )

    def breaks_a_theorem(self, bench: Bench, random: Random) -> bool:
        """On games that the mutant plays by its own rules. This evaluates the theorems, and proves nothing."""
        boards = {repr(each.game.params): each for each in bench.games}
        for original in list(boards.values())[:_THEOREM_BOARDS]:
            if (rules := self._rules_like(original)) is None:
                continue
            monitor = Monitor(rules, claims_of(rules.setup))
            for _ in range(_THEOREM_GAMES):
                with suppress(SpecError):  # A game that passes a limit shows nothing about a theorem.
                    game = rollout(Trace(rules), random_policy(self._spec, random), random, _THEOREM_MOVES)
                    if any(monitor.watch(game)):
                        return True
        return False
