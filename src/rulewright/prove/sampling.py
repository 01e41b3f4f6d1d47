"""Played positions that show a proof's hypotheses to be possible."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from rulewright.errors import RulewrightError
from rulewright.lang.spec import Spec
from rulewright.run.codec import Json
from rulewright.run.interpreter import Values
from rulewright.run.moves import Move
from rulewright.run.parameters import small_setup
from rulewright.run.playing import play, random_style
from rulewright.run.rules import rules_for

_SETUPS, _GAMES, _MOVES = 6, 10, 500


@dataclass(frozen=True)
class Witness:
    params: dict[str, Json]
    state: Values
    move: Move | None


def witnesses(
    spec: Spec, params: Mapping[str, Json], readings: Mapping[str, str], random: Random
) -> dict[str | None, Witness]:
    """A position for each action that random play reaches, and under None one without a move."""
    found: dict[str | None, Witness] = {}
    for _ in range(_SETUPS):
        try:
            rules = rules_for(small_setup(spec, params, readings, random))
        except RulewrightError:
            break  # The spec's assumptions may rule out a whole case.
        found.setdefault(None, Witness(rules.setup.params, rules.values(rules.opening()), None))
        for _ in range(_GAMES):
            before = rules.opening()
            for move, state in play(rules, random_style(spec, random), random, _MOVES):
                if move.action not in found:
                    found[move.action] = Witness(rules.setup.params, rules.values(before), move)
                before = state
            if len(found) > len(spec.actions):
                return found
    return found
