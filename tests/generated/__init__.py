"""Seeded, well-typed specs made of every type and construct, to hold the back ends against each other.

spec = toy(game_text(seed, formulas=20))     # `formula_names(spec)` are definitions without arguments
state = random_state(Setup(spec), Random(0))
"""

import pytest

from tests.generated.games import formula_names, game_text, game_with_claims
from tests.generated.values import any_move, any_setup, random_state

__all__ = ["any_move", "any_setup", "formula_names", "game_text", "game_with_claims", "random_state", "seeds"]


def seeds(quick, slow):
    """The first seeds for every run, and the rest for the slow tier."""
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, slow))]
