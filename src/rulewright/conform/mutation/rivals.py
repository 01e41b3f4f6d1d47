"""Putting a mutant through games that the spec has played."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from random import Random

from rulewright.conform.mutation.mutants import Mutant
from rulewright.conform.planning.specialise import folded, specialised
from rulewright.errors import RulewrightError
from rulewright.lang.analysis import all_guards, body_of, functions_called, playing_functions, reach
from rulewright.lang.source import SpecError
from rulewright.lang.spec import Spec
from rulewright.run.audit import breaches, claims_of
from rulewright.run.codec import Json
from rulewright.run.games import Turn, turns_of
from rulewright.run.moves import Move
from rulewright.run.playing import play, random_style
from rulewright.run.rules import Rules, State, rules_for
from rulewright.run.setup import Setup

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
    def turns(self) -> list[Turn]:
        return list(turns_of(self.rules, self.game.moves))


class Rival:
    """A mutant. While it is in the same state as the spec, only what uses the changed function is worked out."""

    def __init__(self, mutant: Mutant, base: Spec) -> None:
        self._spec, self._base, self._function = mutant.planted(base), base, mutant.function
        self._rules: dict[Setup, Rules | None] = {}

        def is_touched(name: str) -> bool:
            return mutant.function in (name, *functions_called(base, *body_of(base, name)))

        self._actions = {name for name, action in base.actions.items() if is_touched(action.effect)}
        self._observables = {name for name, function in base.observables.items() if is_touched(function)}
        is_in_a_guard = any(node is mutant.old for node in reach(base, *all_guards(base)))
        if is_in_a_guard or "winners" in self._observables:
            self._observables.add("to_move")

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
        ours, compared = original.rules, original.game.compared
        if (theirs := self._rules_like(original)) is None:
            return True
        right, state, names = ours.opening(), theirs.opening(), [*self._spec.observables, "to_move"]

        def looks_different(position: int) -> bool:
            suspects = self._observables if state == right else names
            return any(
                _observed(theirs, state, name) != _observed(ours, right, name)
                for name in suspects
                if compared is None or name in compared[position]
            )

        if looks_different(0):
            return True
        for position, (_, move, after) in enumerate(original.turns, start=1):
            if state == right and move.action not in self._actions and "winners" not in self._observables:
                state = state if after is None else after
            elif (theirs.refusal(state, move) is None) != (after is not None):
                return True
            elif after is not None:
                state = theirs.apply(state, move)
            right = right if after is None else after
            if after is not None and looks_different(position):
                return True
        return False

    def breaks_a_theorem(self, bench: Bench, random: Random) -> bool:
        """On games that the mutant plays by its own rules. This evaluates the theorems, and proves nothing."""
        boards = {repr(each.game.params): each for each in bench.games}
        for original in list(boards.values())[:_THEOREM_BOARDS]:
            if (rules := self._rules_like(original)) is None:
                continue
            claims = claims_of(rules.setup)
            for _ in range(_THEOREM_GAMES):
                game = play(rules, random_style(self._spec, random), random, _THEOREM_MOVES)
                with suppress(SpecError):  # A game that passes a limit shows nothing about a theorem.
                    if any(breaches(rules, claims, [move for move, _ in game])):
                        return True
        return False


def _observed(rules: Rules, state: State, name: str) -> Json:
    return rules.to_move(state) if name == "to_move" else rules.evaluate(rules.spec.observables[name], state)
