"""The spec as the oracle of a test."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from rulewright.compiler import rules_for
from rulewright.conform.planning.near_misses import NearMisses
from rulewright.search.coverage import Mask, coverage_map
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import State
from rulewright.semantics.setup import Setup


class Oracle:
    """A setup that is ready to be played and traced."""

    def __init__(self, setup: Setup) -> None:
        self.spec, self.setup = setup.spec, setup
        self.coverage, self.rules = coverage_map(setup.spec), rules_for(setup)
        #: What the moves that engines have written stand for, by their `repr`.
        self.decoded: dict[str, Move] = {}

    def under(self, readings: Mapping[str, str]) -> "Oracle":
        setup = self.setup
        return oracle_for(Setup(self.spec, setup.params, {**setup.readings, **readings}, setup.start))

    @cached_property
    def near_misses(self) -> NearMisses:
        return NearMisses(self.rules)

    @cached_property
    def opening_points(self) -> Mask:
        return self.rules.opening_points()

    def lone_flaw(self, state: State, move: Move) -> int | None:
        """The position of the guard that forbids a move, if nothing else does."""
        action, broken = self.spec.actions[move.action], self.rules.broken_guards(state, move)
        if (
            len(broken) != 1
            or move.by not in self.rules.actors(action)
            or self.rules.winners(state) is not None
        ):
            return None
        return next(at for at, guard in enumerate(action.guards) if guard is broken[0])


@lru_cache(maxsize=32)
def oracle_for(setup: Setup) -> Oracle:
    return Oracle(setup)
